package ldscope.paste;

import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Removes what terminals, launchers, mail and trackers put around a program's output. */
final class Decoration {
    private static final Pattern TERMINAL_ESCAPE = Pattern.compile("\\e\\[[0-9;?]{0,40}+[A-Za-z]");
    private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cf}\\p{Cc}\\uFFFD&&[^\\t]]");
    private static final Pattern BLANKS = Pattern.compile("\\h++");
    private static final Pattern LINE_LABELS = Pattern.compile("""
            ^(?:\\ ?(?:
                >                                     # quoted mail or comment
              | `{3,}+(?:[a-z-]*+$)? | ~{3,}+[a-z-]*+ # code fence
              | \\[[\\w.@,:-]{1,80}+]<std(?:out|err)>: # mpirun --tag-output
              | \\[[\\w.-]{1,80}+:\\d++]               # Open MPI's [host:pid]
              | \\d{1,6}+:(?=\\ |$)                    # srun --label
              | \\d{4}-\\d\\d-\\d\\dT[\\d:.]++Z          # a CI log's time
              | \\#\\d++\\ \\d++\\.\\d++                  # docker build's step
            )){1,12}+""", Pattern.COMMENTS);

    private Decoration() {}

    /** The same lines, trimmed, with one space for each run of blanks. */
    static String strip(String text) {
        return text.lines().map(Decoration::stripLine).collect(Collectors.joining("\n"));
    }

    private static String stripLine(String line) {
        String visible =
                INVISIBLE.matcher(TERMINAL_ESCAPE.matcher(line).replaceAll("")).replaceAll("");
        String plain = visible.replace("&gt;", ">").replace("&lt;", "<").replace("&nbsp;", " ");
        return LINE_LABELS
                .matcher(BLANKS.matcher(plain).replaceAll(" "))
                .replaceFirst("")
                .strip();
    }
}
