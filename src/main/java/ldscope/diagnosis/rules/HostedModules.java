package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import ldscope.catalogue.Known;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.Breakage;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.diagnosis.evidence.Groups;
import ldscope.diagnosis.evidence.Symptoms;
import ldscope.elf.Reference;
import ldscope.plugin.Program;
import ldscope.sysroot.PosixPath;

/** Modules that nothing examined opens, and whose host supplies their symbols: one finding for each host. One that is named has no verdict. */
public final class HostedModules implements DiagnosticRule {
    @Override
    public List<Claim> claims(Evidence evidence) {
        List<Breakage> unblamed =
                evidence.breakages().stream().filter(HostedModules::mayBeOfHost).toList();
        Map<String, List<Breakage>> byHost = new LinkedHashMap<>();
        Groups.by(unblamed, Breakage::program).forEach((module, lacking) -> {
            List<Reference> symbols = lacking.stream()
                    .map(breakage -> breakage.symbol().orElseThrow())
                    .toList();
            host(evidence, module, symbols)
                    .ifPresent(host -> byHost.computeIfAbsent(host, name -> new ArrayList<>())
                            .addAll(lacking));
        });
        List<Claim> claims = new ArrayList<>();
        byHost.forEach(
                (host, all) -> claims.add(Claim.of(Cause.AWAITS_HOST, all, Symptoms::of, left -> finding(host, left))));
        return claims;
    }

    private static boolean mayBeOfHost(Breakage breakage) {
        Program module = breakage.program();
        return !module.image().isExecutable()
                && module.imports().subject().isEmpty()
                && !module.image().isLinkTime()
                && breakage.opening().isEssential()
                && breakage.symbol().isPresent()
                && breakage.blamed().isEmpty();
    }

    /** The catalogue knows some hosts by their symbols. In a scan, any other is the examined file that defines the first, and most of the rest. */
    private static Optional<String> host(Evidence evidence, Program module, List<Reference> symbols) {
        Optional<String> known = evidence.catalogue.all(Known.ModuleHost.class).stream()
                .filter(host -> symbols.stream().anyMatch(symbol -> host.supplies(symbol.name())))
                .filter(host -> module.isStray() || !host.programs().isEmpty())
                .map(Known.ModuleHost::name)
                .findFirst();
        if (known.isPresent() || !module.isStray()) {
            return known;
        }
        return evidence.graph.nodes().stream()
                .filter(node -> !evidence.catalogue.isRuntime(node.label()))
                .filter(node -> node.elf()
                        .filter(elf -> elf.symbols().satisfies(symbols.get(0)))
                        .isPresent())
                .max(Comparator.comparingLong(node -> symbols.stream()
                        .filter(node.elf().orElseThrow().symbols()::satisfies)
                        .count()))
                .map(node -> evidence.catalogue.all(Known.ModuleHost.class).stream()
                        .filter(host -> host.programs().contains(node.label()))
                        .map(Known.ModuleHost::name)
                        .findFirst()
                        .orElse(node.label()));
    }

    private static Finding finding(String host, List<Breakage> breakages) {
        Set<Program> modules = Groups.by(breakages, Breakage::program).keySet();
        Finding.Builder finding = Finding.of(
                        Kind.UNDEFINED_SYMBOL,
                        modules.stream().allMatch(Program::isStray) ? Severity.NOTE : Severity.WARNING,
                        host,
                        Words.count(modules.size(), "module") + (modules.size() == 1 ? " takes" : " take")
                                + " symbols from " + host + " when opened")
                .detail("Nothing examined opens " + Words.list(modules, module -> PosixPath.name(module.path()))
                        + ". To judge one, check its host with --dlopen.");
        modules.forEach(module -> finding.file(module.path()).program(module.path()));
        return finding.build();
    }
}
