package ldscope.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Words;
import ldscope.sysroot.Prose;

/**
 * Markdown of a bounded size, in which names stay text: any word that could be markup, a link or a mention is set as
 * code, which is also how a path or a library reads best.
 */
final class Markdown implements ReportWriter {
    private static final int MOST_BYTES = 25_000;
    private static final int MOST_LINES = 40;
    private static final int MOST_CHARACTERS = 600;

    private static final Pattern WORD = Pattern.compile("(\\(?)(\\S+?)([,.:;)]*+)(?= |$)");
    private static final Pattern PROSE =
            Pattern.compile("[\"']?+[\\p{L}\\p{N}][\\p{L}\\p{N}'\"-]*+|[0-9][0-9.]*+|[→−≠=]");
    private static final Pattern BACKTICKS = Pattern.compile("`++");

    private final List<String> blocks = new ArrayList<>();

    @Override
    public Markdown heading(int level, String text) {
        return block("#".repeat(level) + " " + inline(text));
    }

    @Override
    public Markdown paragraph(String text) {
        return block(inline(text));
    }

    @Override
    public Markdown labelled(String label, String text) {
        return block("**" + label + "** " + inline(text));
    }

    @Override
    public int room() {
        return 4;
    }

    @Override
    public Markdown picture(String description) {
        return block("![" + description + "](" + BugReport.PICTURE_FILE + ")");
    }

    @Override
    public Markdown table(List<List<String>> rows) {
        if (rows.size() < 2) {
            return this;
        }
        List<String> lines = new ArrayList<>();
        rows.forEach(row -> lines.add(
                row.stream().map(cell -> inline(cell).replace("|", "\\|")).collect(joining(" | ", "| ", " |"))));
        lines.add(1, "|---".repeat(rows.get(0).size()) + "|");
        return block(bounded(lines).collect(joining("\n")));
    }

    @Override
    public Markdown finding(Finding finding, String heading, Consumer<ReportWriter> content) {
        content.accept(heading(3, heading));
        return this;
    }

    @Override
    public Markdown list(List<String> items) {
        return items.isEmpty()
                ? this
                : block(bounded(items).map(item -> "- " + inline(item)).collect(joining("\n")));
    }

    @Override
    public Markdown code(String language, List<String> lines) {
        // A command that is cut short would be wrong, so shell lines are kept whole.
        UnaryOperator<String> line = language.equals("sh") ? Terminal::escape : Markdown::printable;
        String code = bounded(lines).map(line).collect(joining("\n"));
        String fence = fence(code, 3);
        return lines.isEmpty() ? this : block(fence + language + "\n" + code + "\n" + fence);
    }

    @Override
    public Markdown folded(String summary, Consumer<ReportWriter> writing) {
        Markdown content = new Markdown();
        writing.accept(content);
        return content.blocks.isEmpty()
                ? this
                : block("<details>\n<summary>" + summary + "</summary>\n\n" + String.join("\n\n", content.blocks)
                        + "\n\n</details>");
    }

    /** Blocks that would pass the size limit are left out whole, and counted. */
    String text() {
        StringBuilder text = new StringBuilder();
        int room = MOST_BYTES;
        int omitted = 0;
        for (String block : blocks) {
            int size = block.getBytes(UTF_8).length + 2;
            if (size <= room) {
                room -= size;
                text.append(block).append("\n\n");
            } else {
                omitted++;
            }
        }
        return (omitted == 0
                        ? text.toString().stripTrailing()
                        : text + "Left out to keep this small: " + Words.count(omitted, "part") + ".")
                + "\n";
    }

    private Markdown block(String block) {
        blocks.add(block);
        return this;
    }

    private static Stream<String> bounded(List<String> lines) {
        return Prose.atMost(MOST_LINES, lines).stream();
    }

    private static String printable(String text) {
        return Terminal.escape(text.length() <= MOST_CHARACTERS ? text : text.substring(0, MOST_CHARACTERS) + "…");
    }

    private static String inline(String text) {
        return WORD.matcher(printable(text).strip())
                .replaceAll(word -> Matcher.quoteReplacement(word.group(1) + word(word.group(2)) + word.group(3)));
    }

    private static String word(String word) {
        if (PROSE.matcher(word).matches()) {
            return word;
        }
        String fence = fence(word, 1);
        return fence.length() == 1 ? fence + word + fence : fence + " " + word + " " + fence;
    }

    /** Longer than any run of backticks in the text, so that nothing in it can end it. */
    private static String fence(String text, int least) {
        int longest = BACKTICKS
                .matcher(text)
                .results()
                .mapToInt(run -> run.group().length())
                .max()
                .orElse(0);
        return "`".repeat(Math.max(least, longest + 1));
    }
}
