package ldscope.report;

import java.util.List;
import java.util.function.Consumer;
import ldscope.Internal;
import ldscope.diagnosis.Finding;

/** Writes a report as Markdown, or as a web page. Whatever it is given stays text. */
@Internal
public interface ReportWriter {
    /** How many findings it has room for in full. */
    int room();

    ReportWriter heading(int level, String text);

    ReportWriter paragraph(String text);

    /** A paragraph that opens with fixed words in bold. */
    ReportWriter labelled(String label, String text);

    /** The place of the picture, which ends the report's head. */
    ReportWriter picture(String description);

    ReportWriter list(List<String> items);

    /** Lines in the language "sh" are there to be copied. */
    ReportWriter code(String language, List<String> lines);

    /** The first row heads the columns. */
    ReportWriter table(List<List<String>> rows);

    /** Closed until it is clicked, and left out if it is empty. The summary is fixed words. */
    ReportWriter folded(String summary, Consumer<ReportWriter> content);

    ReportWriter finding(Finding finding, String heading, Consumer<ReportWriter> content);
}
