package ldscope.share;

import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Severity;
import ldscope.drawing.Legible;
import ldscope.report.ReportWriter;
import ldscope.sysroot.Prose;

/** A report as HTML. Nothing that it is given can become markup. */
final class Html implements ReportWriter {
    private static final int MOST_LINES = 400;

    /** A path, a library's name, a variable or a symbol, without the sentence's own punctuation. */
    private static final Pattern NAME =
            Pattern.compile("(?<![^\\s(])[^\\s(]*?(?:/|\\.so\\b|_|\\$)\\S*?(?=[,.:;)]*+(?:\\s|$))");

    private final StringBuilder html = new StringBuilder();
    private final List<Finding> findings;
    private final String pictures;

    /** @param findings a finding goes by its place among these */
    Html(List<Finding> findings, String pictures) {
        this.findings = findings;
        this.pictures = pictures;
    }

    static String escape(String text) {
        return Legible.text(text)
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;");
    }

    /** With names set as code. */
    static String inline(String text) {
        StringBuilder marked = new StringBuilder();
        int done = 0;
        for (Matcher name = NAME.matcher(text); name.find(); done = name.end()) {
            marked.append(escape(text.substring(done, name.start())))
                    .append("<code>")
                    .append(escape(name.group()))
                    .append("</code>");
        }
        return marked + escape(text.substring(done));
    }

    Html markup(String markup) {
        html.append(markup).append('\n');
        return this;
    }

    @Override
    public int room() {
        return 30;
    }

    @Override
    public Html heading(int level, String text) {
        return markup(
                "<h" + (level - 1) + ">" + (level == 2 ? escape(text) : inline(text)) + "</h" + (level - 1) + ">");
    }

    @Override
    public Html paragraph(String text) {
        return markup("<p>" + inline(text) + "</p>");
    }

    @Override
    public Html labelled(String label, String text) {
        return markup("<p><b>" + escape(label) + "</b> " + inline(text) + "</p>");
    }

    @Override
    public Html picture(String description) {
        String aside = "<aside aria-label=\"" + escape(description) + "\">\n" + pictures + "</aside>\n";
        return markup("</header>\n" + (pictures.isEmpty() ? "" : aside) + "<main>");
    }

    @Override
    public Html list(List<String> items) {
        return items.isEmpty()
                ? this
                : markup(bounded(items)
                        .map(item -> "<li>" + inline(item) + "</li>")
                        .collect(Collectors.joining("\n", "<ul>", "</ul>")));
    }

    @Override
    public Html code(String language, List<String> lines) {
        return lines.isEmpty()
                ? this
                : markup(bounded(lines)
                        .map(Html::escape)
                        .collect(Collectors.joining(
                                "\n", "<pre class=\"" + escape(language) + "\"><code>", "</code></pre>")));
    }

    @Override
    public Html table(List<List<String>> rows) {
        if (rows.size() < 2) {
            return this;
        }
        markup("<table>").row("th", rows.get(0));
        rows.stream().skip(1).forEach(row -> row("td", row));
        return markup("</table>");
    }

    private void row(String tag, List<String> cells) {
        markup(cells.stream()
                .map(cell -> "<" + tag + ">" + inline(cell) + "</" + tag + ">")
                .collect(Collectors.joining("", "<tr>", "</tr>")));
    }

    @Override
    public Html folded(String summary, Consumer<ReportWriter> writing) {
        Html content = new Html(findings, "");
        writing.accept(content);
        return content.html.isEmpty()
                ? this
                : markup("<details><summary>" + escape(summary) + "</summary>\n" + content + "</details>");
    }

    @Override
    public Html finding(Finding finding, String heading, Consumer<ReportWriter> content) {
        int number = findings.indexOf(finding);
        boolean open = number == 0 && finding.severity() != Severity.NOTE;
        markup("<details class=\"finding " + finding.severity().id() + "\" data-finding=\"" + number + "\""
                + (open ? " open" : "") + "><summary>" + inline(heading) + "</summary>");
        content.accept(this);
        return markup("</details>");
    }

    private static Stream<String> bounded(List<String> lines) {
        return Prose.atMost(MOST_LINES, lines).stream();
    }

    @Override
    public String toString() {
        return html.toString();
    }
}
