package ldscope.report;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import ldscope.analysis.Analysis;
import ldscope.analysis.Verdict;
import ldscope.compare.Comparison;
import ldscope.compare.Difference;
import ldscope.compare.Fleet;
import ldscope.compare.ModulePair;
import ldscope.diagnosis.Words;
import ldscope.plugin.Program;
import ldscope.report.Terminal.Style;
import ldscope.source.Source;
import ldscope.sysroot.Prose;

/** {@code diff} as text: a line for each cause, most consequential first. */
public final class DiffText {
    private static final int MOST_NODES_NAMED = 12;
    private static final int MOST_STOPPED = 40;
    private static final int LONG = 140;

    private DiffText() {}

    /** When verbose, what a line sums up is printed under it. */
    public static void print(Comparison comparison, boolean verbose, Terminal out) {
        sides(comparison, out);
        out.line();
        if (comparison.differences().isEmpty()) {
            out.line(comparison.isIncomplete() ? Style.WARNING : Style.GOOD, comparison.headline() + ".");
        } else {
            headline(comparison, verbose, out);
            differences(comparison, verbose, out);
        }
        comparison.matching().ambiguities().forEach(sentence -> out.line(Style.FAINT, sentence + "."));
        if (isBare(comparison.left()) && isBare(comparison.right())) {
            out.line("Neither root has a program. To see which of yours would stop, add --bind FOLDER.");
        }
        Limits.of(comparison).text(out);
    }

    /** Beside a long path, a verdict gets a line of its own. */
    private static void sides(Comparison comparison, Terminal out) {
        List<Analysis> sides = List.of(comparison.left(), comparison.right());
        List<String> readings = sides.stream().map(comparison::reading).toList();
        List<String> verdicts =
                sides.stream().map(side -> Verdict.of(side) + ".").toList();
        boolean fit = IntStream.of(0, 1)
                .allMatch(
                        side -> readings.get(side).length() + verdicts.get(side).length() <= LONG);
        for (int side = 0; side < 2; side++) {
            out.text(Style.FAINT, side == 0 ? "left  " : "right ").text(Style.STRONG, readings.get(side));
            (fit ? out.text(": ") : out.line().text("      ")).line(verdicts.get(side));
        }
    }

    /** Then the modules and programs that stop, unless it has named them all. */
    private static void headline(Comparison comparison, boolean verbose, Terminal out) {
        List<String> modules = comparison.modules().stream()
                .filter(ModulePair::breaks)
                .map(pair -> pair.module().name())
                .toList();
        List<String> programs =
                comparison.stopped().stream().map(Comparison::nameOf).distinct().toList();
        boolean anyStops = !modules.isEmpty() || !programs.isEmpty();
        out.line(anyStops ? Style.ERROR : Style.STRONG, comparison.headline());
        if (!modules.stream().allMatch(comparison.headline()::contains)) {
            names("Modules: ", modules, verbose, out);
        }
        if (!programs.stream().allMatch(comparison.headline()::contains)) {
            names(modules.isEmpty() ? "" : "Programs: ", programs, verbose, out);
        }
        boolean asksWhatStops =
                comparison.isWhatIf() || comparison.right().container().isPresent();
        if (asksWhatStops && !anyStops && !comparison.isIncomplete()) {
            out.line(Style.GOOD, "No program that loads on the left fails on the right.");
        }
    }

    private static void differences(Comparison comparison, boolean verbose, Terminal out) {
        String heading = "";
        for (Difference difference : comparison.differences()) {
            if (!difference.heading().equals(heading)) {
                heading = difference.heading();
                out.line().line(Style.STRONG, heading);
            }
            line(difference, verbose, out);
            if (!verbose) {
                lostPlugins(difference).forEach(names -> out.line(Style.FAINT, "      " + names));
            }
        }
        boolean hasMore = !verbose
                && comparison.differences().stream()
                        .anyMatch(it -> !it.details().isEmpty());
        out.line()
                .line(
                        Style.FAINT,
                        comparison.tally() + ", from left to right"
                                + (hasMore ? " (--verbose prints what each sums up)." : "."));
    }

    public static void print(Fleet fleet, boolean verbose, Terminal out) {
        if (fleet.groups().size() == 1) {
            out.line(fleet.isIncomplete() ? Style.WARNING : Style.GOOD, fleet.headline() + ".")
                    .line(fleet.groups().get(0).verdict() + ".");
        } else {
            out.line(fleet.size() + " nodes resolve in " + fleet.groups().size()
                    + " ways. Each group is compared with the first, the largest.");
            fleet.groups()
                    .forEach(group -> group(group, group.equals(fleet.groups().get(0)), verbose, out.line()));
        }
        Limits.of(fleet).text(out);
    }

    private static void group(Fleet.Group group, boolean isUsual, boolean verbose, Terminal out) {
        List<String> nodes = group.nodes();
        boolean allNamed = nodes.size() > 4 && (verbose || (!isUsual && nodes.size() <= MOST_NODES_NAMED));
        out.text(Style.STRONG, allNamed ? String.join(", ", nodes) : Words.list(nodes))
                .line(Style.FAINT, " (" + Words.count(nodes.size(), "node") + ")");
        out.line("  " + group.verdict() + ".");
        group.differences().forEach(difference -> line(difference, verbose, out));
    }

    private static void names(String label, List<String> names, boolean verbose, Terminal out) {
        List<String> shown = new ArrayList<>(verbose ? names : Prose.atMost(MOST_STOPPED, names));
        shown.set(0, label + shown.get(0));
        TextTable.wrapped(shown).forEach(line -> out.line("  " + line));
    }

    /** Their names, where the line has no room for all. */
    static List<String> lostPlugins(Difference difference) {
        boolean unnamed = difference.topic() == Difference.Topic.PLUGIN
                && difference.direction() == Difference.Direction.REMOVED
                && difference.details().size() > 4;
        return unnamed ? TextTable.wrapped(List.of(difference.left().value().split(", "))) : List.of();
    }

    private static void line(Difference difference, boolean verbose, Terminal out) {
        Style style = difference.harm().map(Style::of).orElse(difference.cures() ? Style.GOOD : Style.PLAIN);
        out.text("  ").text(style, difference.direction().glyph()).line(" " + difference.message());
        // Where findings are all that a cause changes, they are the point of its line.
        if (verbose || (difference.topic() == Difference.Topic.FINDING && difference.isSerious())) {
            difference.details().forEach(detail -> out.line(Style.FAINT, "      " + detail));
        }
    }

    private static boolean isBare(Analysis side) {
        return side.source().kind() != Source.Kind.THIS_MACHINE
                && side.source().paths().equals(List.of("/"))
                && side.programs().stream().allMatch(Program::isStray);
    }
}
