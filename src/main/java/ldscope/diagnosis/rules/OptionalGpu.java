package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.Copies;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.diagnosis.evidence.Groups;
import ldscope.diagnosis.evidence.Impact;
import ldscope.elf.Soname;
import ldscope.graph.Edge;
import ldscope.graph.Use;
import ldscope.loader.Load;
import ldscope.loader.LoadedObject;
import ldscope.plugin.Plugin;
import ldscope.sysroot.RootFile;

/** A GPU library, there or not, that a process reaches only through a plugin or an inferred {@code dlopen}. */
public final class OptionalGpu implements DiagnosticRule {
    @Override
    public List<Claim> claims(Evidence evidence) {
        Predicate<Edge> isOfGpu = edge -> evidence.catalogue.gpu(edge.name()).isPresent();
        List<Use> absent = evidence.uses(edge -> edge.answer() == Edge.Answer.NOT_FOUND && isOfGpu.test(edge));
        absent.removeIf(use -> isRequired(evidence, use));
        Map<String, List<Use>> absentByName =
                Groups.by(absent, use -> use.request().name());
        List<Use> present = evidence.uses(edge -> edge.answer() == Edge.Answer.PROVIDED
                && isOfGpu.test(edge)
                && !absentByName.containsKey(edge.name())
                && edge.uses().stream().noneMatch(use -> isRequired(evidence, use)));
        present.removeIf(OptionalGpu::isLoadedAnyway);
        List<Claim> claims = new ArrayList<>();
        absentByName.forEach((name, all) ->
                claims.add(evidence.claim(Cause.ABSENT_GPU_LIBRARY, all, uses -> absent(evidence, name, uses))));
        Groups.by(present, use -> use.request().name())
                .forEach((name, all) ->
                        claims.add(evidence.claim(Cause.GPU_OPTIONAL, all, uses -> present(evidence, name, uses))));
        return claims;
    }

    private static boolean isRequired(Evidence evidence, Use use) {
        return use.isEssential() && evidence.impact(use) != Impact.NOTHING;
    }

    private static boolean isLoadedAnyway(Use use) {
        Load load = use.provider().load();
        return !use.isEssential()
                && (load.isStartup() || use.program().dlopens().contains(load));
    }

    private static Finding.Builder present(Evidence evidence, String name, List<Use> uses) {
        LoadedObject library = evidence.example(uses).provider();
        return Finding.of(
                        Kind.OPTIONAL_GPU,
                        Severity.NOTE,
                        name,
                        name + " is here, and only " + Words.subjects(wanters(uses), "want") + " it")
                .file(library.path())
                .detail("A node without it runs all the same.");
    }

    private static Finding.Builder absent(Evidence evidence, String name, List<Use> uses) {
        Use example = evidence.example(uses);
        boolean gpuNode =
                evidence.gpus.hasDriverFor(evidence.catalogue.gpu(name).orElseThrow());
        boolean matters = uses.stream().anyMatch(use -> use.opening().happens() && !use.isEssential());
        List<Copies.Copy> copies = gpuNode && matters ? evidence.copies.insteadOf(example.request()) : List.of();
        Optional<Plugin> requested = uses.stream()
                .flatMap(use -> use.plugin().stream())
                .filter(plugin -> plugin.offer().requested())
                .findFirst();
        String wanters = Words.list(wanters(uses));
        Finding.Builder finding;
        if (!copies.isEmpty()) {
            finding = Finding.of(
                    Kind.OPTIONAL_GPU,
                    Severity.WARNING,
                    name,
                    "This machine has a GPU driver, but " + wanters + " cannot find " + name);
            finding.detail(Copies.offThePath(copies.subList(0, 1)) + ". That GPU support is lost.")
                    .rival(name, copies.get(0).file());
            evidence.fixes.toFind(finding, example.request(), copies.get(0).folder());
        } else if (requested.isPresent()) {
            finding = Finding.of(
                    Kind.OPTIONAL_GPU,
                    Severity.WARNING,
                    name,
                    "A parameter asks for " + requested.get().component().label() + ", which cannot find " + name);
            finding.fix(Fix.advice("Do not ask for it on nodes without a GPU"));
        } else {
            finding = Finding.of(
                    Kind.OPTIONAL_GPU,
                    Severity.NOTE,
                    name,
                    name + " is absent, and only " + Words.subjects(wanters(uses), "want") + " it");
            finding.detail("That is harmless unless this node is meant to use a GPU.");
            uses.stream()
                    .flatMap(use -> use.plugin().stream())
                    .filter(plugin -> plugin.state().isTried()
                            && !plugin.offer().manner().silent()
                            && !plugin.offer().manner().hush().isEmpty())
                    .findFirst()
                    .ifPresent(plugin -> finding.fix(Fix.setting(
                            plugin.component().system() + "'s \"(ignored)\" warnings are harmless; to silence them",
                            plugin.offer().manner().hush())));
        }
        uses.forEach(use -> finding.file(use.asker().path()));
        example.plugin().flatMap(Plugin::complaint).ifPresent(finding::quote);
        return finding;
    }

    private static List<String> wanters(List<Use> uses) {
        return uses.stream()
                .map(use -> Soname.stem(use.plugin()
                        .flatMap(Plugin::file)
                        .map(RootFile::name)
                        .orElse(use.asker().name())))
                .distinct()
                .sorted()
                .toList();
    }
}
