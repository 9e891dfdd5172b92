package ldscope.source;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import ldscope.sysroot.Refusal;

/** Variables as {@code env}, {@code env -0} or {@code export -p} print them, or as a dotenv file holds them. */
public final class EnvFile {
    private static final Pattern ASSIGNMENT = Pattern.compile(
            "\\s*+(?:(?:export|(?:declare|typeset)\\s++-[a-zA-Z]++)\\s++)?([A-Za-z_][\\w.]*+)\\s*+=[ \\t]*+");
    private static final Pattern REFERENCE = Pattern.compile("\\$(?:\\{(\\w++)\\}|(\\w++))");

    /** The loader's own, which a shell script would have had to quote. */
    private static final Set<String> TOKENS = Set.of("ORIGIN", "LIB", "PLATFORM");

    private final String fileName;
    private final String text;
    private final Map<String, String> values = new LinkedHashMap<>();
    private final Map<String, String> inherited;
    private int at;

    private EnvFile(String fileName, String text, Map<String, String> inherited) {
        this.fileName = fileName;
        this.text = text;
        this.inherited = inherited;
    }

    /**
     * The loader and plugin variables in a file, in order.
     *
     * @param inherited what {@code $NAME} means when the file has not set it
     */
    public static Map<String, String> read(Path file, Map<String, String> inherited) {
        return parse(file.toString(), TypedFile.text(file), inherited);
    }

    static Map<String, String> parse(String fileName, String text, Map<String, String> inherited) {
        EnvFile file = new EnvFile(
                fileName,
                text.indexOf('\0') >= 0 ? text : text.replace("\r\n", "\n").replace('\r', '\n'),
                inherited);
        if (text.indexOf('\0') >= 0) {
            Arrays.stream(text.split("\0"))
                    .map(entry -> entry.split("=", 2))
                    .filter(pair -> pair.length == 2)
                    .forEach(pair -> file.values.put(pair[0], pair[1]));
        } else {
            file.readLines();
        }
        if (file.values.isEmpty()
                && text.lines().map(String::strip).anyMatch(line -> !line.isEmpty() && !line.startsWith("#"))) {
            throw new Refusal(
                    fileName + ": holds no NAME=VALUE line; save the output of env, env -0 or export -p as UTF-8");
        }
        file.values.keySet().removeIf(name -> !Variables.isRelevant(name));
        return file.values;
    }

    /** Other lines are passed over: {@code env} prints shell functions and multi-line values as they are. */
    private void readLines() {
        Matcher assignment = ASSIGNMENT.matcher(text);
        for (int number = 1; at < text.length(); number++) {
            int start = at;
            if (assignment.region(at, endOfLine()).lookingAt()) {
                at = assignment.end();
                String name = assignment.group(1);
                // Only a variable that matters may run over lines or be refused; a prompt string can hold anything.
                values.put(name, value(name, number, Variables.isRelevant(name)));
            }
            at = endOfLine() + 1;
            number += (int) text.substring(start, Math.min(at - 1, text.length()))
                    .chars()
                    .filter(c -> c == '\n')
                    .count();
        }
    }

    private String value(String name, int line, boolean strict) {
        String where = fileName + ", line " + line + ": " + name;
        StringBuilder value = new StringBuilder();
        int end = strict ? text.length() : endOfLine();
        int significant = 0;
        char quote = 0;
        for (; at < end && (quote != 0 || text.charAt(at) != '\n'); at++) {
            char c = text.charAt(at);
            if (quote == 0 && c == '#' && Character.isWhitespace(text.charAt(at - 1))) {
                break;
            } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
                quote = quote == 0 ? c : 0;
            } else if (c == '\\' && quote != '\'' && at + 1 < end) {
                value.append(text.charAt(++at) == '\n' ? "" : text.substring(at, at + 1));
            } else if (c == '$' && quote != '\'') {
                value.append(reference(name, where, strict));
            } else {
                value.append(c);
            }
            significant = quote != 0 || !Character.isWhitespace(c) ? value.length() : significant;
            if (value.length() > TypedFile.LIMIT) {
                throw new Refusal(where + " expands to more than the limit of " + (TypedFile.LIMIT >> 20) + " MiB");
            }
        }
        if (quote != 0 && strict) {
            throw new Refusal(where + " has a quote that is never closed");
        }
        return value.substring(0, significant);
    }

    /** As in a shell, a variable that extends itself may start out unset. Any other unknown name would be a guess. */
    private String reference(String assigned, String where, boolean strict) {
        Matcher reference = REFERENCE.matcher(text).region(at, text.length());
        if (!reference.lookingAt()) {
            if (strict && (text.startsWith("$(", at) || text.startsWith("${", at))) {
                throw new Refusal(where + " needs a shell to work out; source the file, and save the output of env");
            }
            return "$";
        }
        at = reference.end() - 1;
        String name = Objects.requireNonNullElse(reference.group(1), reference.group(2));
        String known = values.getOrDefault(name, inherited.get(name));
        if (TOKENS.contains(name) || (known == null && !strict)) {
            return reference.group();
        } else if (known == null && !name.equals(assigned)) {
            throw new Refusal(where + " uses $" + name + ", which the file does not set");
        }
        return Objects.requireNonNullElse(known, "");
    }

    private int endOfLine() {
        int end = text.indexOf('\n', at);
        return end < 0 ? text.length() : end;
    }
}
