package ldscope.report;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.Internal;
import ldscope.analysis.Analysis;
import ldscope.analysis.Loads;
import ldscope.analysis.Scenario;
import ldscope.analysis.Verdict;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Change;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.packages.InstalledPackage;
import ldscope.report.Terminal.Style;
import ldscope.report.TextTable.Cell;
import ldscope.source.Source;

/** {@code check} as text: the verdict, then the findings, worst first. */
public final class CheckText {

    /** More errors and warnings than this no longer fit on a screen. */
    private static final int MANY = 5;

    private static final int LONG = 140;

    /**
     * How much is printed.
     *
     * @param brief a line for each finding
     * @param baseline what it knows is only counted, unless {@code verbose}
     */
    @Internal
    public record Form(boolean verbose, boolean brief, Baseline baseline) {}

    private CheckText() {}

    /**
     * Prints the whole report.
     *
     * @param verbose whether notes and ignored findings are printed in full, and not just counted
     */
    public static void print(Analysis analysis, boolean verbose, Terminal out) {
        print(analysis, new Form(verbose, false, Baseline.NONE), out);
    }

    @Internal
    public static void print(Analysis analysis, Form form, Terminal out) {
        boolean verbose = form.verbose();
        Verdict verdict = Verdict.of(analysis);
        Style style = analysis.reaches(Severity.WARNING)
                ? Style.of(analysis.findings().get(0).severity())
                : Style.GOOD;
        reading(analysis, out);
        analysis.source().run().ifPresent(run -> RunText.print(analysis, run, verbose, out));
        boolean isCalm =
                !analysis.reaches(Severity.WARNING) && analysis.ignored().isEmpty();
        out.text(style, verdict.headline()).line(isCalm ? "." : ": " + verdict.tally() + ".");
        List<Finding> shown = since(form.baseline(), analysis.findings(), verbose, out);
        if (form.brief()) {
            shown.stream()
                    .filter(finding -> verbose || finding.severity() != Severity.NOTE)
                    .forEach(finding -> headline(finding, out));
        } else {
            summary(shown, out);
            findings(shown, analysis::packagesOf, verbose, out);
        }
        ignored(analysis.ignored(), verbose, out);
        if (!form.brief()
                && analysis.source().kind() != Source.Kind.THIS_MACHINE
                && shown.stream().flatMap(finding -> finding.fixes().stream()).anyMatch(Fix::verified)) {
            out.line().line(Style.FAINT, "The paths are those of the examined system: apply fixes there.");
        }
        new Limits(verdict.notChecked(), analysis.source().caveats()).text(out);
    }

    /** The first line of every text output. */
    static void reading(Analysis analysis, Terminal out) {
        out.line(Style.FAINT, examined(analysis) + ".");
    }

    /** The last line of another command's output, if it shows less than was asked about. */
    static void ifWithheld(Analysis analysis, Terminal out) {
        if (Verdict.isWithheld(analysis)) {
            referral(analysis, out);
        }
    }

    /** The verdict of an analysis that has an error or a warning. */
    static void referral(Analysis analysis, Terminal out) {
        out.line()
                .text(
                        Style.of(analysis.findings().get(0).severity()),
                        Verdict.of(analysis).toString())
                .line(". See 'ldscope check'.");
    }

    static String examined(Analysis analysis) {
        return "Examined " + analysis.reading() + conditions(analysis.scenario());
    }

    /** Such as ", without a GPU"; empty if there are none. */
    static String conditions(Scenario scenario) {
        List<String> modules = Loads.in(scenario);
        List<String> removed = scenario.changes().stream()
                .flatMap(
                        change -> change instanceof Change.RemovePackage gone ? Stream.of(gone.name()) : Stream.empty())
                .toList();
        return (scenario.linkTime() ? ", at link time" : "")
                + (scenario.withoutGpu() ? ", without a GPU" : "")
                + (modules.isEmpty() ? "" : ", after 'module load " + String.join(" ", modules) + "'")
                + (modules.isEmpty() && scenario.has(Scenario.Extra.OWN_MODULES)
                        ? ", each program under its own module"
                        : "")
                + (removed.isEmpty() ? "" : ", without " + Words.list(removed));
    }

    /** The findings to show beside a baseline, after a line on how many are new. */
    private static List<Finding> since(Baseline baseline, List<Finding> findings, boolean verbose, Terminal out) {
        if (baseline == Baseline.NONE) {
            return findings;
        }
        long alarms = findings.stream()
                .filter(finding -> finding.severity() != Severity.NOTE && baseline.isNew(finding))
                .count();
        out.line(
                alarms == 0
                        ? "No error or warning is new since the baseline."
                        : "New since the baseline: " + Words.count(alarms, "finding") + ".");
        return findings.stream()
                .filter(finding -> verbose || baseline.isNew(finding))
                .map(finding -> {
                    List<String> added = baseline.newIn(finding);
                    return added.isEmpty() || added.size() >= finding.programs().size()
                            ? finding
                            : finding.ledBy("It is new for " + Words.list(added) + ".");
                })
                .toList();
    }

    /** Many findings are first counted, a line for each kind. */
    private static void summary(List<Finding> findings, Terminal out) {
        List<Finding> alarms = findings.stream()
                .filter(finding -> finding.severity() != Severity.NOTE)
                .toList();
        if (alarms.size() <= MANY) {
            return;
        }
        TextTable table = new TextTable();
        for (List<Finding> alike : byKind(alarms)) {
            Finding first = alike.get(0);
            List<String> subjects = alike.stream().map(Finding::subject).toList();
            table.add(
                    new Cell(
                            Style.of(first.severity()),
                            Words.count(alike.size(), first.severity().id())),
                    new Cell(Style.FAINT, first.kind().id()),
                    new Cell(Style.PLAIN, Words.list(subjects)));
        }
        table.print("  ", out.line());
        out.line(Style.FAINT, "  (--brief gives a line for each)");
    }

    /** In groups of one severity and kind, which keep their order. */
    static Collection<List<Finding>> byKind(List<Finding> findings) {
        return findings.stream()
                .collect(Collectors.groupingBy(
                        finding -> List.of(finding.severity(), finding.kind()),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values();
    }

    public static void findings(List<Finding> findings, boolean verbose, Terminal out) {
        findings(findings, finding -> List.of(), verbose, out);
    }

    private static void findings(
            List<Finding> findings, Function<Finding, List<InstalledPackage>> owners, boolean verbose, Terminal out) {
        List<Finding> notes = new ArrayList<>();
        for (Finding finding : findings) {
            if (verbose || finding.severity() != Severity.NOTE) {
                finding(finding, owners.apply(finding), out.line());
            } else {
                notes.add(finding);
            }
        }
        if (!notes.isEmpty()) {
            notes(notes, out.line());
        }
    }

    /** Every healthy install has notes, so they are only counted. The exceptions are what someone may have come for. */
    private static void notes(List<Finding> notes, Terminal out) {
        out.line(
                Style.FAINT,
                Words.count(notes.size(), "note") + " on what does no harm here (--verbose shows "
                        + (notes.size() == 1 ? "it)" : "them)"));
        notes.stream().filter(note -> note.kind() == Kind.SLOW_START).forEach(note -> headline(note, out));
        // Open MPI prints these on every start, and they look like errors.
        notes.stream()
                .filter(note ->
                        note.kind() == Kind.OPTIONAL_GPU && !note.fixes().isEmpty())
                .limit(1)
                .forEach(note -> {
                    headline(note, out);
                    fix(note.fixes().get(0), out);
                });
    }

    /** A pattern for a whole kind may catch more than was meant, so the causes of ignored errors and warnings are always named. */
    private static void ignored(List<Finding> ignored, boolean verbose, Terminal out) {
        List<String> causes = ignored.stream()
                .filter(finding -> finding.severity() != Severity.NOTE)
                .map(finding -> finding.cause().id() + " (" + finding.severity().id() + ")")
                .toList();
        if (verbose && !ignored.isEmpty()) {
            out.line();
            ignored.forEach(finding -> out.line(Style.FAINT, "ignored " + finding.key() + ": " + finding.message()));
        } else if (!causes.isEmpty()) {
            out.line().line(Style.FAINT, "Ignored: " + Words.list(causes) + ".");
        }
    }

    private static void headline(Finding finding, Terminal out) {
        out.text(Style.of(finding.severity()), finding.severity().id())
                .text(Style.FAINT, " [" + finding.kind().id() + "] ")
                .line(Style.STRONG, message(finding));
    }

    /** Led by the line of the script that causes it. */
    static String message(Finding finding) {
        OptionalInt line = finding.setup().line();
        return (line.isPresent() && finding.cause() != Cause.NOT_FOLLOWED ? "Line " + line.getAsInt() + ": " : "")
                + finding.message();
    }

    private static void finding(Finding finding, List<InstalledPackage> owners, Terminal out) {
        headline(finding, out);
        if (!finding.chainLabels().isEmpty()) {
            out.text("  " + String.join(" → ", finding.chainLabels()));
            out.line(
                    Style.FAINT,
                    finding.programs().size() > 1 ? "  (" + finding.programs().size() + " programs affected)" : "");
        } else if (finding.programs().size() > 1) {
            out.line(Style.FAINT, "  " + finding.programs().size() + " programs affected");
        }
        finding.details().forEach(detail -> detail(detail, out));
        Packages.sentence(owners, finding).ifPresent(sentence -> out.line("  " + sentence));
        finding.quote().ifPresent(quote -> out.line(Style.FAINT, "  > " + quote));
        finding.bestFixes().forEach(fix -> fix(fix, out));
    }

    private static void fix(Fix fix, Terminal out) {
        out.text("  ")
                .text(Style.GOOD, fix.heading())
                .line(" " + fix.text() + (fix.command().isEmpty() ? "" : ":"));
        fix.command().lines().forEach(line -> out.text("      ").line(Style.COMMAND, line));
        fix.costs().forEach(cost -> out.line(Style.FAINT, "      " + cost));
    }

    /** A long one gets a line for each sentence, which suits a terminal of any width. The later ones stand further in. */
    private static void detail(String paragraph, Terminal out) {
        String[] sentences = paragraph.split("(?<=[^ .]\\.) (?=[A-Z])", paragraph.length() <= LONG ? 1 : 0);
        for (int i = 0; i < sentences.length; i++) {
            out.line((i == 0 ? "  " : "    ") + sentences[i]);
        }
    }
}
