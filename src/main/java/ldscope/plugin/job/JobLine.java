package ldscope.plugin.job;

import java.util.regex.Pattern;
import ldscope.shell.Parser;
import ldscope.shell.ShellReader;
import ldscope.shell.Word;
import ldscope.sysroot.Refusal;

/** The line that starts a job. */
public record JobLine(String text) {
    /** Far above any real line. */
    private static final int LONGEST = 1 << 16;

    private static final Pattern NAMES_FILES =
            Pattern.compile("LD_.*|PWD|.*(?:PATH|PREFIX|_path|param_files)|(?:OPAL|PMIX|PRTE|UCX)_.*DIR");

    /** Of a line that someone typed or pasted. Refuses one that no shell would take. */
    public static JobLine parse(String typed) {
        if (typed.length() > LONGEST) {
            throw new Refusal("the job's line is longer than the limit of " + LONGEST + " characters");
        }
        String text = asMeant(typed);
        for (ShellReader.Token token : ShellReader.tokens(text)) {
            if (token instanceof Word word && !word.unclosed().isEmpty()) {
                throw new Refusal("the job's line has a " + word.unclosed() + " that nothing closes");
            }
        }
        if (Parser.commands(text).isEmpty()) {
            throw new Refusal("the job's line names no program");
        }
        return new JobLine(text);
    }

    /** Undoes what copying from a script, a terminal or a web page does. */
    private static String asMeant(String typed) {
        return typed.replace("\ufeff", "")
                .replace('\u00a0', ' ')
                .replace("\r\n", "\n")
                .replaceAll("\\\\[ \t]*\n", "")
                .replaceAll("[\u2018\u2019]", "'")
                .replaceAll("[\u201c\u201d]", "\"")
                .replaceAll("(?<= )[\u2013\u2014](?=\\w)", "--")
                .replaceAll("(?<= )--(?=\\w )", "-")
                .strip()
                .replaceFirst("^\\$ ", "");
    }

    static boolean namesFiles(String variable) {
        return NAMES_FILES.matcher(variable).matches();
    }
}
