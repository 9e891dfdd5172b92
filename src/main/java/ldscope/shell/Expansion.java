package ldscope.shell;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import ldscope.catalogue.CaptureRules;
import ldscope.catalogue.Starters;
import ldscope.elf.Tokens;
import ldscope.sysroot.Glob;
import ldscope.sysroot.Lookup;
import ldscope.sysroot.SearchPath;

/** Turns words into the fields that a command gets: braces, {@code ~}, parameters, {@code $(...)}, splitting and patterns. */
final class Expansion {
    private static final Pattern BRACES = Pattern.compile("\\{(?:(\\d{1,9})\\.\\.(\\d{1,9})|([^{}]*,[^{}]*))}");
    private static final Pattern PARAMETER = Pattern.compile(
            "\\$\\{([#!]?)(\\w+|[@*#?$!-])(?:\\[([^]]*)])?(:?[-=+?]|##?|%%?|//?|)(.*)}", Pattern.DOTALL);

    /** No path, and no list of them, is longer. */
    private static final int LONGEST = 1 << 17;

    private static final int MOST_FIELDS = 1000;

    private final Shell shell;

    Expansion(Shell shell) {
        this.shell = shell;
    }

    /** The fields of one word, as they are built. */
    private final class Fields {
        final List<String> done = new ArrayList<>();
        final StringBuilder current = new StringBuilder();
        final boolean splits;
        boolean begun;
        boolean isPattern;

        Fields(boolean splits) {
            this.splits = splits;
        }

        void literal(String text, boolean quoted) {
            current.append(
                    current.length() + text.length() > LONGEST
                            ? shell.transcript.unknown("a value of such a length")
                            : text);
            begun |= quoted || !text.isEmpty();
            isPattern |= !quoted && text.matches("(?s).*([*?]|\\[.*]).*");
        }

        void values(List<String> values, boolean quoted) {
            String separators = splits && !quoted
                    ? String.join(
                            "",
                            shell.state.get("IFS").filter(set -> !set.isEmpty()).orElse(List.of(" \t\n")))
                    : "";
            for (int index = 0; index < values.size(); index++) {
                List<String> parts = separators.isEmpty() || Unknown.isIn(separators)
                        ? List.of(values.get(index))
                        : Tokens.split(values.get(index), separators);
                for (int part = 0; part < parts.size(); part++) {
                    if (index + part > 0 && splits) {
                        end();
                    }
                    literal((index > 0 && !splits ? " " : "") + parts.get(part), quoted);
                }
            }
        }

        void end() {
            if (begun) {
                done.addAll(
                        isPattern && splits && !shell.state.has("noglob")
                                ? matching(current.toString())
                                : List.of(current.toString()));
            }
            current.setLength(0);
            begun = false;
            isPattern = false;
        }
    }

    List<String> fields(List<Word> words) {
        Fields fields = new Fields(true);
        for (Word word : words) {
            for (List<Word.Piece> pieces :
                    alternatives(word.pieces()).limit(MOST_FIELDS).toList()) {
                add(pieces, false, fields);
                fields.end();
            }
        }
        return fields.done;
    }

    /** Where a word is not split, as in an assignment. */
    String text(Word word) {
        Fields fields = new Fields(false);
        add(word.pieces(), false, fields);
        return fields.current.toString();
    }

    /** Where a word is matched against text. What stood in quotes stands for itself. */
    String pattern(Word word) {
        StringBuilder pattern = new StringBuilder();
        for (Word.Piece piece : word.pieces()) {
            String text = text(new Word(List.of(piece), 0, 0, ""));
            pattern.append(piece.quoted() ? literal(text) : text);
        }
        return pattern.toString();
    }

    static String literal(String text) {
        return text.replaceAll("[*?\\[]", "[$0]");
    }

    static Word word(String text) {
        return ShellReader.word(text, 0, text.length(), at -> false);
    }

    private static Stream<List<Word.Piece>> alternatives(List<Word.Piece> pieces) {
        for (int index = 0; index < pieces.size(); index++) {
            Matcher braces = BRACES.matcher(pieces.get(index).source());
            if (pieces.get(index) instanceof Word.Text text && !text.quoted() && braces.find()) {
                int at = index;
                String form = braces.group(3) == null && braces.group(1).matches("0.+")
                        ? "%0" + braces.group(1).length() + "d"
                        : "%d";
                Stream<String> choices = braces.group(3) != null
                        ? Stream.of(braces.group(3).split(",", -1))
                        : IntStream.of(1, 2).map(group -> Integer.parseInt(braces.group(group))).min().stream()
                                .flatMap(low -> IntStream.rangeClosed(
                                                low,
                                                Integer.parseInt(braces.group(1))
                                                        + Integer.parseInt(braces.group(2))
                                                        - low)
                                        .limit(MOST_FIELDS))
                                .mapToObj(number -> String.format(Locale.ROOT, form, number));
                List<List<Word.Piece>> all = new ArrayList<>();
                choices.takeWhile(unused -> all.size() < MOST_FIELDS).forEach(choice -> {
                    List<Word.Piece> chosen = new ArrayList<>(pieces);
                    chosen.set(
                            at,
                            new Word.Text(
                                    text.source().substring(0, braces.start())
                                            + choice
                                            + text.source().substring(braces.end()),
                                    false));
                    alternatives(chosen).forEach(all::add);
                });
                return all.stream();
            }
        }
        return Stream.of(pieces);
    }

    private void add(List<Word.Piece> pieces, boolean inQuotes, Fields fields) {
        boolean assigns = !pieces.isEmpty() && pieces.get(0).source().matches("(?s)\\w+\\+?=.*");
        for (int index = 0; index < pieces.size(); index++) {
            Word.Piece piece = pieces.get(index);
            boolean quoted = inQuotes || piece.quoted();
            String source = piece.source();
            if (piece instanceof Word.Text) {
                String start = assigns ? "(?<=[=:])" : index == 0 ? "^" : "(?!)";
                fields.literal(
                        quoted || !source.contains("~")
                                ? source
                                : Pattern.compile(start + "~(\\w*)(?![^/:])")
                                        .matcher(source)
                                        .replaceAll(this::home),
                        quoted);
            } else if (piece instanceof Word.Parameter parameter) {
                parameter("${" + parameter.name() + "}", source, quoted, fields);
            } else if (source.startsWith("${")) {
                parameter(source, source, quoted, fields);
            } else if (source.startsWith("$'")) {
                fields.literal(
                        source.substring(2, Math.max(2, source.length() - 1))
                                .replace("\\n", "\n")
                                .replace("\\t", "\t"),
                        true);
            } else if (source.matches("(?s)`.*`|\\$\\((?!\\().*\\)")) {
                String code = source.substring(source.startsWith("`") ? 1 : 2, source.length() - 1);
                fields.values(
                        List.of(shell.output(
                                source.startsWith("`") ? code.replaceAll("\\\\([\\\\$`])", "$1") : code, source)),
                        quoted);
            } else if (source.startsWith("$((")) {
                OptionalLong value = Arithmetic.of(source.substring(1), this);
                fields.literal(
                        value.isPresent() ? String.valueOf(value.getAsLong()) : shell.transcript.unknown(source), true);
            } else {
                fields.literal(source.startsWith("$") ? shell.transcript.unknown(source) : source, true);
            }
        }
    }

    private String home(MatchResult tilde) {
        List<String> home = tilde.group(1).isEmpty() ? value("HOME") : List.of();
        return Matcher.quoteReplacement(home.isEmpty() ? shell.transcript.unknown(tilde.group()) : home.get(0));
    }

    private void parameter(String braced, String source, boolean quoted, Fields fields) {
        Matcher parts = PARAMETER.matcher(braced);
        if (!parts.matches() || (parts.group(4).isEmpty() && !parts.group(5).isEmpty())) {
            fields.literal(shell.transcript.unknown(source), true);
            return;
        }
        String name = parts.group(1).equals("!") ? joined(parts.group(2)) : parts.group(2);
        String index = Objects.requireNonNullElse(parts.group(3), name.matches("[@*]") ? name : "0");
        String operator = parts.group(4);
        List<String> values = members(
                value(name),
                index.matches("[@*]") ? index : text(word(index.replaceFirst("^[a-zA-Z_]\\w*$", "\\$$0"))),
                source);
        String joined = String.join(" ", values);
        Word operand = word(parts.group(5));
        if (parts.group(1).equals("#")) {
            values = List.of(
                    Unknown.isIn(joined)
                            ? joined
                            : String.valueOf(index.matches("[@*]") ? values.size() : joined.length()));
        } else if (operator.matches(":?[-=+]")) {
            // A script that is examined with no arguments takes its defaults.
            boolean isSet = (operator.startsWith(":") || Unknown.isIn(joined))
                    ? !Unknown.withoutUnset(joined).isEmpty()
                    : !values.isEmpty();
            isSet &= !(name.matches("[1-9]\\d*") && shell.state.has(ShellState.UNKNOWN_ARGUMENTS));
            if (isSet && operator.endsWith("+") && !Unknown.isSomething(joined) && Unknown.isIn(joined)) {
                fields.literal(joined, true);
                return;
            } else if (operator.endsWith("=") && !isSet) {
                values = List.of(text(operand));
                shell.set(name, values.get(0));
            } else if (isSet == operator.endsWith("+")) {
                add(operand.pieces(), quoted, fields);
                fields.begun |= quoted;
                return;
            } else if (operator.endsWith("+")) {
                values = List.of();
            }
        } else if (operator.matches("[#%/]+")) {
            values = values.stream()
                    .map(value -> edited(value, operator, parts.group(5), source))
                    .toList();
        } else if (values.isEmpty()
                && !index.matches("[@*]")
                && (operator.endsWith("?") || shell.state.has("nounset"))) {
            shell.faults.unbound(name);
        }
        fields.values(index.equals("@") ? values : List.of(String.join(" ", values)), quoted);
    }

    private List<String> members(List<String> array, String index, String source) {
        if (index.matches("[@*]")) {
            return array;
        }
        return index.matches("\\d{1,9}") && (index.equals("0") || !Unknown.isIn(String.join("", array)))
                ? array.stream().skip(Integer.parseInt(index)).limit(1).toList()
                : List.of(shell.transcript.unknown(source));
    }

    /** Takes a pattern off the start or the end, or replaces plain text. */
    private String edited(String value, String operator, String operand, String source) {
        List<String> operands = Stream.of(
                        operator.startsWith("/") ? operand.split("(?<!\\\\)/", 2) : new String[] {operand})
                .map(part -> operator.startsWith("/") ? text(word(part)) : pattern(word(part)))
                .toList();
        String pattern = operands.get(0);
        if (Unknown.isIn(value + pattern) || (operator.startsWith("/") && pattern.matches("(?s)[#%].*|.*[*?\\[].*"))) {
            return Unknown.withoutUnset(value).isEmpty() ? value : shell.transcript.unknown(source);
        } else if (operator.startsWith("/")) {
            String with = Matcher.quoteReplacement(operands.size() > 1 ? operands.get(1) : "");
            Matcher found = Pattern.compile(pattern.isEmpty() ? "(?!)" : Pattern.quote(pattern))
                    .matcher(value);
            return operator.length() == 1 ? found.replaceFirst(with) : found.replaceAll(with);
        }
        for (int tried = 0; tried <= value.length(); tried++) {
            int length = operator.length() == 1 ? tried : value.length() - tried;
            int cut = operator.startsWith("#") ? length : value.length() - length;
            if (Glob.matchesWithSets(
                    pattern, operator.startsWith("#") ? value.substring(0, cut) : value.substring(cut))) {
                return operator.startsWith("#") ? value.substring(cut) : value.substring(0, cut);
            }
        }
        return value;
    }

    String joined(String name) {
        return String.join("", value(name));
    }

    /** None if it is known to be unset. */
    List<String> value(String name) {
        ShellState state = shell.state;
        List<String> arguments = state.get("@").orElse(List.of());
        if (name.matches("[@*#]|[1-9]\\d{0,8}")) {
            if (state.has(ShellState.UNKNOWN_ARGUMENTS)) {
                return List.of(shell.transcript.unknown("$" + name));
            }
            return name.equals("#")
                    ? List.of(String.valueOf(arguments.size()))
                    : members(
                            arguments,
                            name.matches("[@*]") ? name : String.valueOf(Integer.parseInt(name) - 1),
                            "$" + name);
        }
        return switch (name) {
            case "PWD" -> List.of(state.environment.cwd());
            case "?" ->
                List.of(
                        state.last == ExitStatus.TRUE
                                ? "0"
                                : state.last == ExitStatus.FALSE ? "1" : shell.transcript.unknown("$?"));
            default -> state.get(name).orElseGet(() -> inherited(name));
        };
    }

    /** A source keeps only the variables that bear on loading, so of any other it cannot say that it is unset. */
    private List<String> inherited(String name) {
        if (name.equals("PATH")) {
            return List.of(SearchPath.USUAL);
        } else if (!name.matches("HOME|USER")
                && Glob.matchesAny(CaptureRules.words("variables"), name)
                && !Starters.COMMANDS.areSetForJobs(name)) {
            return List.of();
        }
        boolean isSet = !name.matches("\\w+") || Starters.COMMANDS.areSetForJobs(name);
        return List.of(shell.context
                .caller()
                .apply(name)
                .orElseGet(() -> new Unknown("$" + name, shell.transcript.lines(), !isSet).mark()));
    }

    /** A pattern that matches nothing stays as it is. */
    private List<String> matching(String pattern) {
        Environment environment = shell.environment();
        String absolute = environment.absolute(pattern);
        List<Lookup.Unknown> unseen = new ArrayList<>();
        List<String> paths =
                Unknown.isIn(absolute) ? List.of() : environment.root().glob(absolute, unseen::add);
        boolean isUnusual = Stream.of("globstar", "dotglob", "nocaseglob").anyMatch(shell.state::has)
                || (paths.isEmpty() && shell.state.has("nullglob"));
        if (!unseen.isEmpty() || Unknown.isIn(absolute) || isUnusual) {
            return List.of(
                    pattern.contains("=") || pattern.startsWith("-")
                            ? pattern
                            : shell.transcript.unknown(Unknown.shown(pattern)));
        }
        int skipped = absolute.length() - pattern.length();
        return paths.isEmpty()
                ? List.of(pattern)
                : paths.stream()
                        .map(path -> path.substring(Math.min(skipped, path.length())))
                        .toList();
    }
}
