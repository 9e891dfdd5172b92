package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.Arrival;
import ldscope.diagnosis.evidence.Breakage;
import ldscope.diagnosis.evidence.Breakages;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.diagnosis.evidence.Groups;
import ldscope.diagnosis.evidence.Impact;
import ldscope.diagnosis.evidence.OwnLoads;
import ldscope.diagnosis.evidence.Symptoms;
import ldscope.elf.ElfFile;
import ldscope.elf.Reference;
import ldscope.graph.Use;
import ldscope.loader.LoadedObject;
import ldscope.loader.Request;

/** A part that a library opens itself lacks a symbol or a version. */
public final class BrokenParts implements DiagnosticRule {
    @Override
    public List<Claim> claims(Evidence evidence) {
        return Groups.by(evidence.ownLoads(), own -> own.opener().file()).values().stream()
                .map(same -> Claim.of(
                        Cause.BROKEN_PART,
                        unbound(evidence, same),
                        breakage -> withPrograms(evidence, breakage),
                        left -> finding(evidence, new Breakages(evidence, left))))
                .toList();
    }

    /** Each part was tried alone, so what it lacks counts only if no other has it. */
    private static List<Breakage> unbound(Evidence evidence, List<OwnLoads> same) {
        List<Breakage> real = new ArrayList<>();
        Map<Reference, ElfFile> definers = new HashMap<>();
        for (OwnLoads own : same) {
            List<Breakage> lacking = Breakage.in(
                    evidence,
                    own.uses().stream()
                            .map(Use::opening)
                            .filter(opening -> !opening.program().isStray())
                            .toList());
            if (!lacking.isEmpty()) {
                Set<ElfFile> company = new LinkedHashSet<>(own.company());
                own.vital(lacking)
                        .filter(breakage -> !isSupplied(breakage, company, definers))
                        .forEach(real::add);
            }
        }
        return real;
    }

    /** If the library that fails a part also stops a program, those are symptoms of one fault. */
    private static Symptoms withPrograms(Evidence evidence, Breakage breakage) {
        Stream<Breakage> others = evidence.breakages().stream()
                .filter(other -> other.culprit().file() == breakage.culprit().file()
                        && evidence.impact(other.opening()) == Impact.PROGRAM);
        return new Symptoms(
                List.of(),
                Stream.concat(Stream.of(breakage), others).toList(),
                breakage.provider().stream().toList());
    }

    /** The file that had a symbol in one process mostly has it in the next, so it is asked first. */
    private static boolean isSupplied(Breakage breakage, Set<ElfFile> company, Map<Reference, ElfFile> definers) {
        Reference symbol = breakage.symbol().orElse(null);
        if (symbol == null) {
            return false;
        } else if (company.contains(definers.get(symbol))) {
            return true;
        }
        Optional<ElfFile> definer = company.stream().filter(breakage::isMetBy).findFirst();
        definer.ifPresent(elf -> definers.put(symbol, elf));
        return definer.isPresent();
    }

    private static Finding finding(Evidence evidence, Breakages breakages) {
        Breakage example = breakages.example();
        Request request = example.opening().first().request();
        LoadedObject part = request.provider().orElseThrow();
        Finding.Builder finding = Finding.of(
                example.symbol().isEmpty() ? Kind.MISSING_VERSION : Kind.UNDEFINED_SYMBOL,
                Severity.WARNING,
                part.name(),
                request.by().name() + " opens " + part.name() + " itself, which finds no "
                        + Words.list(breakages.what()));
        finding.detail(Arrival.sentence(part));
        breakages.describe(finding);
        evidence.copies.insteadOf(request).stream()
                .filter(copy -> !example.isAskedBy(copy.elf()))
                .findFirst()
                .ifPresent(copy -> evidence.contest(new Use(example.opening(), request))
                        .offer(finding.detail("Another copy, " + copy.file().path() + ", does not."), copy));
        finding.fix(Fix.advice("Reinstall " + request.by().name() + " and " + part.name() + " together"));
        List<Use> uses = breakages.all().stream()
                .map(breakage -> breakage.opening().first())
                .distinct()
                .toList();
        return evidence.blame(finding, uses).build();
    }
}
