package ldscope.report;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import ldscope.analysis.Analysis;
import ldscope.analysis.NotChecked;
import ldscope.compare.Comparison;
import ldscope.compare.Fleet;
import ldscope.report.Terminal.Style;

/**
 * What an answer does not vouch for. Every form of an answer ends with it, and says nothing if it is empty.
 *
 * @param notChecked clauses
 * @param caveats sentences on how the source was read
 */
record Limits(List<String> notChecked, List<String> caveats) {
    private static final int WIDTH = 120;

    static Limits of(Analysis analysis) {
        return new Limits(NotChecked.of(analysis).clauses(), analysis.source().caveats());
    }

    static Limits of(Comparison comparison) {
        return new Limits(
                NotChecked.of(comparison.left())
                        .plus(NotChecked.of(comparison.right()))
                        .clauses(),
                Stream.of(comparison.left(), comparison.right())
                        .flatMap(side -> side.source().caveats().stream())
                        .distinct()
                        .toList());
    }

    static Limits of(Fleet fleet) {
        return new Limits(fleet.notChecked().clauses(), List.of());
    }

    void text(Terminal out) {
        if (!notChecked.isEmpty() || !caveats.isEmpty()) {
            out.line();
        }
        String line = "Not checked: " + String.join("; ", notChecked) + ".";
        if (notChecked.size() > 1 && line.length() > WIDTH) {
            out.line(Style.FAINT, "Not checked:");
            notChecked.forEach(clause -> out.line(Style.FAINT, "  " + clause));
        } else if (!notChecked.isEmpty()) {
            out.line(Style.FAINT, line);
        }
        caveats.forEach(caveat -> out.line(Style.FAINT, caveat));
    }

    void json(JsonGenerator json) throws IOException {
        Json.strings(json, "notChecked", notChecked);
        Json.strings(json, "caveats", caveats);
    }

    /** A report has the caveats in its head. */
    void fold(ReportWriter page) {
        page.folded("What was not checked", part -> part.list(notChecked));
    }
}
