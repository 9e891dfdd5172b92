package ldscope.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import ldscope.analysis.Analysis;
import ldscope.analysis.Scenario;
import ldscope.compare.Comparison;
import ldscope.diagnosis.Change;
import ldscope.source.Source;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Refusal;
import picocli.CommandLine.Option;

/** The options that set the two sides of a comparison apart. */
final class Sides {
    static final String ROOTS = "name two images, snapshots, or folders with their own loader";

    private static final String NOT_TWO =
            "name two things to compare, or one with --without, or with a --left- or --right- option";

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

    private boolean isOne;

    boolean areSet() {
        return rightWithoutGpu
                || Stream.of(leftVariables, rightVariables, leftFiles, rightFiles)
                        .anyMatch(given -> !given.isEmpty());
    }

    /** Where an option sets the sides apart, one path, or the root alone, stands for both. {@code --without} is then for the right alone. */
    List<Source> open(List<String> paths, Examined examined, Progress progress) {
        if (paths.size() > 2 || (paths.isEmpty() && examined.root == null && !areSet())) {
            throw new Refusal(NOT_TWO);
        }
        isOne = paths.size() < 2;
        Source left = examined.open(paths.stream().limit(1).toList(), progress);
        boolean same = paths.stream().distinct().count() < 2;
        Source right = same ? left : examined.open(paths.subList(1, 2), progress);
        if (!same
                && examined.container.bindsInPlace()
                && left.kind() == Source.Kind.THIS_MACHINE
                && right.kind() == Source.Kind.THIS_MACHINE) {
            throw new Refusal("--bind changes nothing, since neither side is a root: " + ROOTS);
        }
        return List.of(left, right);
    }

    Comparison compare(List<Source> sources, Examined examined, boolean checkingFixes, Progress progress) {
        Source left = sources.get(0);
        Source right = sources.get(1);
        Scenario asked = examined.conditions.scenario(right);
        Scenario asItIs = isOne
                ? asked.withChanges(asked.changes().stream()
                        .filter(change -> !(change instanceof Change.RemovePackage))
                        .toList())
                : examined.conditions.scenario(left);
        if (isOne && !areSet() && asItIs.equals(asked)) {
            throw new Refusal(NOT_TWO);
        }
        Scenario before = asItIs.plus(ScenarioOptions.changes(leftFiles, leftVariables, left));
        Scenario after = asked.plus(ScenarioOptions.changes(rightFiles, rightVariables, right));
        return Comparison.withModules(
                Analysis.run(left, before.checkingFixes(checkingFixes), progress),
                Analysis.run(
                        right,
                        after.withoutGpu(after.withoutGpu() || rightWithoutGpu).checkingFixes(checkingFixes),
                        progress),
                progress);
    }
}
