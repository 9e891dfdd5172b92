package ldscope.paste.clues;

import static java.util.Map.entry;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Removes what terminals, launchers, mail and trackers put around a program's output. */
final class Decoration {
    private static final Pattern TERMINAL_ESCAPE = Pattern.compile("\\e\\[[0-9;?]{0,40}+[A-Za-z]");
    private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cf}\\p{Cc}\\uFFFD&&[^\\t]]");
    private static final Pattern BLANKS = Pattern.compile("\\h++");
    private static final Pattern MARKDOWN_LINK =
            Pattern.compile("\\[([^\\[\\]\\s]{1,255}+)]\\(https?://[^\\s()]{1,512}+\\)");
    private static final Pattern BOLD = Pattern.compile("(?<!\\*)\\*\\*(?!\\*)");
    /** As HTML, JSON and Python's repr write them. */
    private static final Map<String, String> ESCAPES = Map.ofEntries(
            entry("&gt;", ">"),
            entry("&lt;", "<"),
            entry("&nbsp;", " "),
            entry("&quot;", "\""),
            entry("&#39;", "'"),
            entry("\\r\\n", "\n"),
            entry("\\n", "\n"),
            entry("\\t", " "),
            entry("\\\"", "\""),
            entry("\\'", "'"),
            entry("\\/", "/"),
            entry("\\u003e", ">"),
            entry("\\u003c", "<"),
            entry("\\u0027", "'"));

    private static final Pattern ESCAPE =
            Pattern.compile(ESCAPES.keySet().stream().map(Pattern::quote).collect(Collectors.joining("|")));
    private static final Pattern LINE_LABELS = Pattern.compile("""
            ^(?:\\ ?(?:
                >                                     # quoted mail or comment
              | \\#>                                  # R's reprex
              | `{3,}+(?:[a-z-]*+$)? | ~{3,}+[a-z-]*+ # code fence
              | \\[[\\w.@,:-]{1,80}+]<std(?:out|err)>: # mpirun --tag-output
              | \\[[\\w.-]{1,80}+:\\d++]               # Open MPI's [host:pid]
              | \\d{1,7}+:(?=\\ |$)                    # srun --label, and LD_DEBUG's process
            | \\[rank\\d++]:                          # torchrun
              | \\d{4}-\\d\\d-\\d\\dT[\\d:.]++Z          # a CI log's time
              | \\#\\d++\\ \\d++\\.\\d++                  # docker build's step
            )){1,12}+""", Pattern.COMMENTS);

    private Decoration() {}

    /** The same lines, trimmed, with one space for each run of blanks. */
    static String strip(String text) {
        String unescaped = text.indexOf('\\') < 0 && text.indexOf('&') < 0
                ? text
                : ESCAPE.matcher(text).replaceAll(escape -> ESCAPES.getOrDefault(escape.group(), ""));
        return unescaped.lines().map(Decoration::stripLine).collect(Collectors.joining("\n"));
    }

    /** Most lines have nothing to remove, and a search for that takes longer than this look. */
    private static String stripLine(String line) {
        String plain = line;
        if (line.contains("  ") || line.chars().anyMatch(c -> c < ' ' || c > '~' || c == '*' || c == ']')) {
            String visible = INVISIBLE
                    .matcher(TERMINAL_ESCAPE.matcher(line).replaceAll(""))
                    .replaceAll("");
            plain = BLANKS.matcher(BOLD.matcher(MARKDOWN_LINK.matcher(visible).replaceAll("$1"))
                            .replaceAll(""))
                    .replaceAll(" ");
        }
        Matcher labels = LINE_LABELS.matcher(plain);
        return plain.substring(labels.lookingAt() ? labels.end() : 0).strip();
    }
}
