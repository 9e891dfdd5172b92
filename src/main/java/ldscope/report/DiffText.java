package ldscope.report;

import java.util.ArrayList;
import java.util.List;
import ldscope.analysis.Analysis;
import ldscope.analysis.Verdict;
import ldscope.compare.Comparison;
import ldscope.compare.Difference;
import ldscope.compare.Fleet;
import ldscope.compare.ModulePair;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.plugin.Program;
import ldscope.report.Terminal.Style;
import ldscope.source.Source;

/** {@code diff} as text: a line for each cause, most consequential first. */
public final class DiffText {
    private static final int MOST_NODES_NAMED = 12;
    private static final int MOST_STOPPED = 40;

    private DiffText() {}

    /** When verbose, what a line sums up is printed under it. */
    public static void print(Comparison comparison, boolean verbose, Terminal out) {
        side("left  ", comparison, comparison.left(), out);
        side("right ", comparison, comparison.right(), out);
        if (!comparison.differences().isEmpty()) {
            List<String> broken = comparison.modules().stream()
                    .filter(ModulePair::breaks)
                    .map(pair -> pair.module().name())
                    .toList();
            out.line()
                    .line(
                            comparison.stopped().isEmpty() && broken.isEmpty()
                                    ? Style.STRONG
                                    : Style.of(Severity.ERROR),
                            comparison.headline());
            stopped("Modules: ", broken, !broken.stream().allMatch(comparison.headline()::contains), verbose, out);
            List<String> programs = comparison.stopped().stream()
                    .map(Comparison::nameOf)
                    .distinct()
                    .toList();
            if (broken.isEmpty()
                    && programs.isEmpty()
                    && !comparison.isIncomplete()
                    && (comparison.isWhatIf() || comparison.right().container().isPresent())) {
                out.line(Style.GOOD, "No program that both sides have stops.");
            }
            stopped(
                    broken.isEmpty() ? "" : "Programs: ",
                    programs,
                    !programs.stream().allMatch(comparison.headline()::contains),
                    verbose,
                    out);
        }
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
        out.line();
        if (isBare(comparison.left()) && isBare(comparison.right())) {
            out.line("Neither root has a program. To see which of yours would stop, add --bind FOLDER.");
        }
        comparison.matching().ambiguities().forEach(sentence -> out.line(Style.FAINT, sentence + "."));
        if (comparison.differences().isEmpty()) {
            out.line(comparison.isIncomplete() ? Style.WARNING : Style.GOOD, comparison.headline() + ".");
        } else {
            boolean more = !verbose
                    && comparison.differences().stream()
                            .anyMatch(it -> !it.details().isEmpty());
            out.line(
                    Style.FAINT,
                    comparison.tally() + ", from left to right"
                            + (more ? " (--verbose prints what each sums up)." : "."));
        }
        Limits.of(comparison).text(out);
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

    /** Unless the headline has named them all. */
    private static void stopped(String label, List<String> names, boolean unnamed, boolean verbose, Terminal out) {
        if (unnamed) {
            List<String> shown =
                    new ArrayList<>(names.subList(0, verbose ? names.size() : Math.min(names.size(), MOST_STOPPED)));
            if (shown.size() < names.size()) {
                shown.add("and " + (names.size() - shown.size()) + " more");
            }
            shown.set(0, label + shown.get(0));
            TextTable.wrapped(shown, 100).forEach(line -> out.line("  " + line));
        }
    }

    private static void side(String side, Comparison comparison, Analysis analysis, Terminal out) {
        out.text(Style.FAINT, side)
                .text(Style.STRONG, comparison.reading(analysis))
                .line(": " + Verdict.of(analysis) + ".");
    }

    /** Their names, where the line has no room for all. */
    static List<String> lostPlugins(Difference difference) {
        boolean unnamed = difference.topic() == Difference.Topic.PLUGIN
                && difference.direction() == Difference.Direction.REMOVED
                && difference.details().size() > 4;
        return unnamed ? TextTable.wrapped(List.of(difference.left().value().split(", ")), 100) : List.of();
    }

    private static void line(Difference difference, boolean verbose, Terminal out) {
        Style style = difference.harm().map(Style::of).orElse(difference.cures() ? Style.GOOD : Style.PLAIN);
        out.text("  ").text(style, difference.direction().glyph()).line(" " + difference.message());
        // Where findings are all that a cause changes, they are the point of its line.
        if (verbose
                || (difference.topic() == Difference.Topic.FINDING
                        && (difference.harm().isPresent() || difference.cures()))) {
            difference.details().forEach(detail -> out.line(Style.FAINT, "      " + detail));
        }
    }

    private static boolean isBare(Analysis side) {
        return side.source().kind() != Source.Kind.THIS_MACHINE
                && side.source().paths().equals(List.of("/"))
                && side.programs().stream().allMatch(Program::isStray);
    }
}
