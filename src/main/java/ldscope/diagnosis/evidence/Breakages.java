package ldscope.diagnosis.evidence;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Words;
import ldscope.elf.ElfFile;
import ldscope.plugin.Plugin;

/** Breakages with one cause, and what a finding says of them. */
public record Breakages(Evidence evidence, List<Breakage> all) {
    /** The one that the loader reports first, in the program with most at stake. */
    public Breakage example() {
        return Collections.min(
                all,
                Comparator.comparing((Breakage breakage) -> evidence.impact(breakage.opening()))
                        .thenComparing(Breakage::deferred)
                        .thenComparing(Breakage::opening, evidence.bestKnown()));
    }

    public Impact impact() {
        return evidence.impact(example().opening());
    }

    public List<String> what() {
        return all.stream().map(Breakage::what).distinct().toList();
    }

    /** When it strikes, the loader's words, and who is hit. */
    public void describe(Finding.Builder finding) {
        Breakage example = example();
        Impact impact = impact();
        List<Breakage> worst = all.stream()
                .filter(breakage -> evidence.impact(breakage.opening()) == impact)
                .toList();
        if (impact == Impact.PLUGIN) {
            List<String> plugins = Evidence.pluginsOf(worst.stream().map(Breakage::opening));
            finding.detail(
                    example.deferred()
                            ? Words.subjects(plugins, "open") + ", and the first such call ends the process."
                            : "Lost with it: " + Words.list(plugins) + ".");
            worst.forEach(breakage ->
                    breakage.opening().plugin().flatMap(Plugin::file).ifPresent(file -> finding.file(file.path())));
        } else if (impact == Impact.PROGRAM && example.deferred()) {
            finding.detail("Functions are bound lazily here, so it starts, and dies at the first such call.");
        }
        Evidence.quote(finding, example.opening(), example.message().get());
        for (Breakage breakage : all) {

            finding.file(breakage.asker().path());
        }
        worst.forEach(breakage -> Evidence.affects(finding, breakage.program(), example.program()));
    }

    /** Whether a file has all that the blamed provider lacks. */
    public boolean areMetBy(ElfFile elf) {
        List<Breakage> blamed =
                all.stream().filter(breakage -> breakage.blamed().isPresent()).toList();
        return !blamed.isEmpty() && blamed.stream().allMatch(breakage -> breakage.isMetBy(elf));
    }
}
