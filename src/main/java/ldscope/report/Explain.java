package ldscope.report;

import java.io.Writer;
import ldscope.diagnosis.Severity;
import ldscope.paste.Explanation;
import ldscope.paste.NextStep;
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
        NextStep next = explanation.next();
        out.line().line("A snapshot would settle " + String.join("; ", explanation.unsettled()) + ".");
        if (!next.withoutJava().isEmpty()) {
            out.line(Style.FAINT, "Where there is no Java, the script that 'ldscope collector' prints takes one:")
                    .line(Style.FAINT, "    " + next.withoutJava());
        }
        out.line("Where there is ldscope, run this on that machine:")
                .text("    ")
                .line(Style.COMMAND, next.command());
    }

    public static void json(Explanation explanation, Writer out) {
        Json.document(out, json -> {
            Json.objects(json, "findings", explanation.conclusions(), (conclusion, unused) -> {
                CheckJson.finding(conclusion.finding(), json);
                json.writeBooleanField("ignored", false);
                json.writeStringField("confidence", conclusion.confidence().id());
                Json.strings(json, "causes", conclusion.causes());
                int[] lines =
                        conclusion.lines().stream().mapToInt(Integer::intValue).toArray();
                json.writeFieldName("lines");
                json.writeArray(lines, 0, lines.length);
            });
            Json.strings(json, "unsettled", explanation.unsettled());
            json.writeStringField("command", explanation.next().command());
        });
    }
}
