package ldscope.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import ldscope.analysis.Analysis;
import ldscope.analysis.Scenario;
import ldscope.compare.Comparison;
import ldscope.source.Source;
import ldscope.sysroot.Refusal;
import picocli.CommandLine.Option;

/** The options that set the two sides of a comparison apart. */
final class Sides {
    @Option(names = "--left-env", order = 22, paramLabel = "NAME=VALUE", description = "Like --env, for A alone.")
    private List<String> leftVariables = new ArrayList<>();

    @Option(names = "--right-env", order = 23, paramLabel = "NAME=VALUE", description = "Like --env, for B alone.")
    private List<String> rightVariables = new ArrayList<>();

    @Option(names = "--left-env-file", order = 24, paramLabel = "FILE", description = "Like --env-file, for A alone.")
    private List<Path> leftFiles = new ArrayList<>();

    @Option(names = "--right-env-file", order = 25, paramLabel = "FILE", description = "Like --env-file, for B alone.")
    private List<Path> rightFiles = new ArrayList<>();

    @Option(names = "--right-without-gpu", order = 26, description = "Like --without-gpu, for B alone.")
    private boolean rightWithoutGpu;

    boolean areSet() {
        return rightWithoutGpu
                || Stream.of(leftVariables, rightVariables, leftFiles, rightFiles)
                        .anyMatch(given -> !given.isEmpty());
    }

    /** Where an option sets the sides apart, one path, or the root alone, stands for both. */
    List<Source> open(List<String> paths, Examined examined, Console console) {
        if (paths.size() > 2 || (paths.size() < 2 && !areSet())) {
            throw new Refusal("name two things to compare, or one with a --left- or --right- option");
        }
        Source left = examined.open(paths.stream().limit(1).toList(), console);
        boolean same = paths.stream().distinct().count() < 2;
        return List.of(left, same ? left : examined.open(paths.subList(1, 2), console));
    }

    Comparison compare(List<Source> sources, Examined examined, boolean checkingFixes, Console console) {
        Source left = sources.get(0);
        Source right = sources.get(1);
        Scenario before = examined.scenario(left).plus(Examined.changes(leftFiles, leftVariables, left));
        Scenario after = examined.scenario(right).plus(Examined.changes(rightFiles, rightVariables, right));
        return Comparison.of(
                Analysis.run(left, before.checkingFixes(checkingFixes), console.progress()),
                Analysis.run(
                        right,
                        after.withoutGpu(after.withoutGpu() || rightWithoutGpu).checkingFixes(checkingFixes),
                        console.progress()));
    }
}
