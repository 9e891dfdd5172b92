package ldscope.report;

import java.io.Writer;
import java.util.List;
import ldscope.diagnosis.Severity;
import ldscope.paste.Explanation;
import ldscope.report.Terminal.Style;

/** {@code explain}, as text and as JSON. */
public final class Explain {
    private Explain() {}

    /** A paste has few notes, and they may be its whole answer, so none is summed up. */
    public static void text(Explanation explanation, Terminal out) {
        out.line(Style.FAINT, "Read " + explanation.reading() + ".");
        Style style = explanation.reaches(Severity.WARNING)
                ? Style.of(explanation.findings().get(0).severity())
                : Style.GOOD;
        out.line(style, explanation.verdict() + ".");
        CheckText.findings(explanation.findings(), true, out);
        out.line().line("A snapshot would settle:");
        explanation.unsettled().forEach(question -> out.line("  - " + question));
        out.line("On that machine, or with the script that 'ldscope collector' prints if it has no Java:");
        out.text("    ").line(Style.COMMAND, explanation.snapshotCommand());
    }

    public static void json(Explanation explanation, Writer out) {
        Json.document(out, json -> {
            CheckJson.findings(json, explanation.findings(), List.of());
            Json.strings(json, "unsettled", explanation.unsettled());
        });
    }
}
