package ldscope.source;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import ldscope.shell.ShellReader;
import ldscope.shell.Word;
import ldscope.sysroot.Refusal;
import org.jspecify.annotations.Nullable;

/** Variables as {@code env}, {@code env -0} or {@code export -p} print them, or as a dotenv file or a plain script sets them. */
public final class EnvFile {
    private static final String NAME = "[A-Za-z_][\\w.]*+";
    private static final Pattern EXPORT =
            Pattern.compile("(?:export|(?:declare|typeset)(?: ++-[a-zA-Z]++)++)[ \\t]++(?!-)");
    private static final Pattern ASSIGNMENT = Pattern.compile("(" + NAME + ")[ \\t]*+(\\+?)=");
    private static final Pattern SETENV = Pattern.compile("setenv[ \\t]++(" + NAME + ")(?![^\\s;])");
    private static final Pattern UNSET =
            Pattern.compile("(?:unset(?: -v)?|unsetenv|export -n)[ \\t]++(\\w[\\w \\t]*+)");
    private static final Pattern BARE_NAME = Pattern.compile(NAME + "(?![^\\s;])");
    private static final Pattern BLANKS = Pattern.compile("[ \\t]*+(?:\\\\\n[ \\t]*+)?");
    private static final Pattern SEPARATOR = Pattern.compile(";|&&");
    private static final Pattern END = Pattern.compile("(?m)#|$");

    /** Outside {@code export}, a value may hold spaces and semicolons, as {@code env} prints them. */
    private static final Pattern END_OF_BARE_VALUE = Pattern.compile("[ \\t]#|[ \\t]&&|;(?:\\s|\\z|export |unset )");

    private static final Pattern SECOND_ASSIGNMENT = Pattern.compile("([ \\t;])(" + NAME + ")\\+?=");
    private static final Pattern COMMAND = Pattern.compile(" (?:\\./|--?[a-zA-Z])");
    private static final Pattern HOME = Pattern.compile("(?<=^|:)~(?=/)");

    /** Colour codes, and what a web page adds unseen. */
    private static final Pattern INVISIBLE = Pattern.compile("\\e\\[[\\d;]*+[mK]|\\e\\(B|[\\u200B\\uFEFF]");

    private static final Pattern CURLY_QUOTE = Pattern.compile("[\\u2018-\\u201F]");
    private static final String USE_A_SHELL = "needs a shell to work out; source the file, and save the output of env";

    /** The loader's own, which a shell script would have had to quote. */
    private static final Set<String> TOKENS = Set.of("ORIGIN", "LIB", "PLATFORM");

    private final String fileName;
    private final String text;
    private final Map<String, String> inherited;
    private final Map<String, String> values = new LinkedHashMap<>();

    /** Variables that do not matter, and whose values cannot be known. A prompt string can hold anything. */
    private final Set<String> doubtful = new HashSet<>();

    private final ShellLines shell = new ShellLines();
    private int statement;
    private int at;

    private EnvFile(String fileName, String text, Map<String, String> inherited) {
        this.fileName = fileName;
        this.text = text;
        this.inherited = inherited;
    }

    /**
     * The loader and plugin variables in a file, in order. One that it unsets is empty.
     *
     * @param inherited what {@code $NAME} means when the file has not set it
     */
    public static Map<String, String> read(Path file, Map<String, String> inherited) {
        return parse(file.toString(), TypedFile.text(file), inherited);
    }

    static Map<String, String> parse(String fileName, String text, Map<String, String> inherited) {
        String plain = INVISIBLE
                .matcher(text)
                .replaceAll("")
                .replace("\r\n", "\n")
                .replace('\r', '\n')
                .replace('\u00A0', ' ');
        EnvFile file = new EnvFile(fileName, plain, inherited);
        if (text.indexOf('\0') >= 0) {
            Arrays.stream(text.split("\0"))
                    .map(entry -> entry.split("=", 2))
                    .filter(pair -> pair.length == 2)
                    .forEach(pair -> file.values.put(pair[0], pair[1]));
        } else {
            file.readLines();
        }
        if (file.values.isEmpty()
                && plain.lines().map(String::strip).anyMatch(line -> !line.isEmpty() && !line.startsWith("#"))) {
            throw new Refusal(
                    fileName + ": holds no NAME=VALUE line; save the output of env, env -0 or export -p as UTF-8");
        }
        file.values.keySet().removeIf(name -> !Variables.isRelevant(name));
        return file.values;
    }

    private void readLines() {
        for (; at < text.length(); at = endOfLine() + 1) {
            statement = shell.isInFunction() ? statement : at;
            if (!shell.isOfFunction(text.substring(at, endOfLine()))) {
                do {
                    take(BLANKS);
                    statement = at;
                    readStatement();
                    take(BLANKS);
                } while (take(SEPARATOR) != null);
            }
        }
        if (shell.isInFunction()) {
            throw refusal("this function is never closed");
        }
    }

    private void readStatement() {
        MatchResult found;
        if (take(EXPORT) != null) {
            readExports();
        } else if ((found = take(ASSIGNMENT)) != null) {
            assign(found.group(1), !found.group(2).isEmpty(), false);
        } else if ((found = take(SETENV)) != null) {
            assign(found.group(1), false, true);
            requireEnd(found.group(1));
        } else if ((found = take(UNSET)) != null) {
            for (String name : found.group(1).strip().split("\\s+", -1)) {
                set(name, "");
            }
        } else if (!sees(END)) {
            if (!shell.isHarmless(text.substring(at, endOfLine()))) {
                throw refusal("this line " + USE_A_SHELL);
            }
            at = endOfLine();
        }
    }

    private void readExports() {
        String last = "";
        for (boolean more = true; more; take(BLANKS)) {
            MatchResult found = take(ASSIGNMENT);
            if (found != null) {
                last = found.group(1);
                assign(last, !found.group(2).isEmpty(), true);
            } else {
                more = take(BARE_NAME) != null;
            }
        }
        requireEnd(last);
    }

    private void requireEnd(String name) {
        take(BLANKS);
        if (!sees(END) && !sees(SEPARATOR)) {
            doubt(name, "is followed by other words; put its value in quotes");
            if (!shell.isHarmless(text.substring(at, endOfLine()))) {
                throw refusal("this line " + USE_A_SHELL);
            }
        }
    }

    private void assign(String name, boolean appends, boolean isWord) {
        String value = value(name, isWord);
        if (CURLY_QUOTE.matcher(value).find()) {
            doubt(name, "has curly quotes; type straight ones");
        }
        set(name, appends ? values.getOrDefault(name, inherited.getOrDefault(name, "")) + value : value);
    }

    private void set(String name, String value) {
        if (shell.isConditional()) {
            doubt(name, "is set under a condition, which " + USE_A_SHELL);
        }
        values.put(name, value);
    }

    /** @param isWord whether it ends where a shell's word would */
    private String value(String name, boolean isWord) {
        int start = at;
        take(BLANKS);
        if (at > start && (sees(END) || (isWord && sees(ASSIGNMENT)))) {
            return "";
        }
        // A stray quote in what env prints must not swallow the lines after it.
        int end = isWord || Variables.isRelevant(name) ? text.length() : endOfLine();
        int from = at;
        Word word = ShellReader.word(text, from, end, index -> {
            at = index;
            return endsValue(name, isWord, from);
        });
        at = word.end();
        StringBuilder value = new StringBuilder();
        for (Word.Piece piece : word.pieces()) {
            boolean isLast = piece == word.pieces().get(word.pieces().size() - 1);
            value.append(expand(piece, name, isWord, isLast));
            if (value.length() > TypedFile.LIMIT) {
                throw refusal(name + " expands to more than the limit of " + (TypedFile.LIMIT >> 20) + " MiB");
            }
        }
        if (word.unclosed().matches("[\"']") && isWord) {
            throw refusal(name + " has a quote that is never closed");
        } else if (word.unclosed().matches("[\"']")) {
            doubt(name, "has a quote that is never closed");
        }
        return value.toString();
    }

    private boolean endsValue(String name, boolean isWord, int start) {
        char c = text.charAt(at);
        if (c != ';' && !Character.isWhitespace(c)) {
            return false;
        } else if (isWord || c == '\n' || sees(END_OF_BARE_VALUE)) {
            return true;
        }
        if (name.startsWith("LD_") && sees(COMMAND)) {
            doubt(name, "is followed by a command; give it a line of its own, or put the value in quotes");
        }
        Matcher second = matcher(SECOND_ASSIGNMENT);
        // Open MPI's own lists of variables have the form A=1;B=2.
        if (second.lookingAt() && (c != ';' || text.indexOf('=', start) >= at)) {
            doubt(
                    Variables.isRelevant(name) ? name : second.group(2),
                    "shares its line with another assignment; give each a line, or put the value in quotes");
        }
        return false;
    }

    private String expand(Word.Piece piece, String assigned, boolean isWord, boolean isLast) {
        if (piece instanceof Word.Parameter parameter && !TOKENS.contains(parameter.name())) {
            return valueOf(parameter.name(), assigned);
        } else if (piece instanceof Word.Code) {
            doubt(assigned, USE_A_SHELL);
        } else if (piece instanceof Word.Text plain && !plain.quoted()) {
            String kept = isLast ? plain.source().stripTrailing() : plain.source();
            return isWord
                    ? HOME.matcher(kept).replaceAll(tilde -> Matcher.quoteReplacement(valueOf("HOME", assigned)))
                    : kept;
        }
        return piece.source();
    }

    /** As in a shell, a variable that extends itself may start out unset. Any other unknown name would be a guess. */
    private String valueOf(String name, String assigned) {
        String known = values.getOrDefault(name, inherited.get(name));
        if (doubtful.contains(name)) {
            doubt(assigned, "uses $" + name + ", which " + USE_A_SHELL);
        } else if (known == null && !name.equals(assigned)) {
            doubt(assigned, "uses $" + name + ", which the file does not set");
        }
        return Objects.requireNonNullElse(known, "");
    }

    private void doubt(String name, String why) {
        if (Variables.isRelevant(name)) {
            throw refusal(name + " " + why);
        }
        doubtful.add(name);
    }

    private Refusal refusal(String why) {
        long line = 1 + text.chars().limit(statement).filter(c -> c == '\n').count();
        return new Refusal(fileName + ", line " + line + ": " + why);
    }

    private Matcher matcher(Pattern pattern) {
        return pattern.matcher(text).region(at, text.length());
    }

    private boolean sees(Pattern pattern) {
        return matcher(pattern).lookingAt();
    }

    private @Nullable MatchResult take(Pattern pattern) {
        Matcher matcher = matcher(pattern);
        if (!matcher.lookingAt()) {
            return null;
        }
        at = matcher.end();
        return matcher;
    }

    private int endOfLine() {
        int end = text.indexOf('\n', at);
        return end < 0 ? text.length() : end;
    }
}
