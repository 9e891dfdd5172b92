package ldscope.report;

import java.util.List;
import ldscope.analysis.Analysis;
import ldscope.analysis.RunSummary;
import ldscope.diagnosis.Words;
import ldscope.report.Terminal.Style;
import ldscope.report.TextTable.Cell;
import ldscope.sysroot.PosixPath;
import ldscope.trace.Run;

/** How a run ended, and its processes. */
final class RunText {
    private static final int MOST_DIFFERENCES = 3;

    private RunText() {}

    static void print(Analysis analysis, Run run, boolean verbose, Terminal out) {
        RunSummary summary = RunSummary.of(analysis, run);
        out.line(run.recording().status() > 0 ? Style.WARNING : Style.PLAIN, summary.headline());
        TextTable table = new TextTable();
        List<RunSummary.Entry> shown = summary.entries().stream()
                .filter(entry -> verbose || !entry.routine())
                .toList();
        for (RunSummary.Entry entry : shown) {
            table.add(
                    new Cell(Style.FAINT, entry.count() + " ×"),
                    new Cell(Style.STRONG, entry.name()),
                    new Cell(Style.PLAIN, entry.loaded()),
                    new Cell(entry.worst().map(Style::of).orElse(Style.FAINT), entry.fate()),
                    new Cell(Style.FAINT, PosixPath.parent(entry.program().path())));
        }
        table.print("  ", out);
        List<RunSummary.Entry> folded = summary.entries().stream()
                .filter(entry -> !verbose && entry.routine())
                .toList();
        if (!folded.isEmpty()) {
            out.line(
                    Style.FAINT,
                    "  and helpers with nothing wrong: "
                            + Words.list(
                                    folded.stream().map(RunSummary.Entry::name).toList()));
        }
        for (RunSummary.Entry entry : shown) {
            if (!entry.differences().isEmpty()) {
                String odd = entry.name() + " (pid " + Words.list(entry.pids()) + ")";
                out.line(Style.WARNING, odd + " differs from the other " + entry.name() + ":");
                entry.differences().stream()
                        .limit(verbose ? Long.MAX_VALUE : MOST_DIFFERENCES)
                        .forEach(line -> out.line("  " + line));
            }
        }
        summary.remarks().forEach(remark -> out.line(Style.NOTE, remark));
        out.line();
    }
}
