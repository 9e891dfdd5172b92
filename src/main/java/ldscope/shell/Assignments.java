package ldscope.shell;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gives variables their values: by {@code NAME=VALUE}, by {@code export} and its kin, and by arithmetic. */
record Assignments(Shell shell) {
    private static final int MOST_MEMBERS = 4096;

    /** Marks a variable whose values the shell turns into numbers, or into one case. */
    private static final String CONVERTS = "converts ";

    private static final Pattern ASSIGNMENT = Pattern.compile("([A-Za-z_]\\w*)(\\[.*?])?(\\+?)=(.*)", Pattern.DOTALL);

    static boolean assigns(Word word) {
        return !word.pieces().isEmpty()
                && !word.pieces().get(0).quoted()
                && word.pieces().get(0).source().matches("(?s)[A-Za-z_].*")
                && ASSIGNMENT.matcher(word.text()).matches();
    }

    void assign(Word word) {
        boolean isArray = word.pieces().get(0) instanceof Word.Code;
        Matcher parts = ASSIGNMENT.matcher(isArray ? word.text() : shell.expansion.text(word));
        if (!parts.matches()) {
            return;
        }
        String name = parts.group(1);
        String value = parts.group(4);
        List<String> old = parts.group(3).isEmpty()
                ? List.of()
                : shell.expansion.value(name).stream()
                        .map(Unknown::withoutUnset)
                        .filter(part -> !part.isEmpty())
                        .toList();
        if (isArray) {
            List<Word> members = ShellReader.tokens(value.substring(1, value.length() - 1)).stream()
                    .filter(Word.class::isInstance)
                    .map(Word.class::cast)
                    .toList();
            shell.state.set(
                    name,
                    Stream.concat(old.stream(), shell.expansion.fields(members).stream())
                            .limit(MOST_MEMBERS)
                            .toList(),
                    shell.transcript);
        } else {
            boolean isConverted = shell.state.has(CONVERTS + name) && !(old.isEmpty() && value.matches("\\d+"));
            shell.set(
                    name,
                    parts.group(2) != null || isConverted
                            ? shell.transcript.unknown("$" + name)
                            : String.join("", old) + value);
        }
    }

    /** What it assigns becomes unknown. */
    ExitStatus calculate(String expression) {
        OptionalLong value = Arithmetic.of(expression, shell.expansion);
        if (value.isPresent()) {
            return ExitStatus.of(value.getAsLong() != 0);
        }
        Pattern.compile("([a-zA-Z_]\\w*+)\\s*(?:[-+*/%]?=(?!=)|\\+\\+|--)|(?:\\+\\+|--)([a-zA-Z_]\\w*)")
                .matcher(expression)
                .results()
                .map(found -> Objects.requireNonNullElse(found.group(1), found.group(2)))
                .forEach(name -> shell.set(name, shell.transcript.unknown(expression)));
        return ExitStatus.UNKNOWN;
    }

    /** For {@code export} and its kin, whose assignments are not split into fields. */
    ExitStatus declare(List<Word> words) {
        String command = words.get(0).text();
        String options = words.stream()
                        .map(Word::text)
                        .filter(word -> word.matches("[-+][a-zA-Z]+"))
                        .collect(Collectors.joining())
                + (command.equals("export") ? "-x" : "");
        for (Word typed : words.subList(1, words.size())) {
            for (Word word : assigns(typed)
                    ? List.of(typed)
                    : shell.expansion.fields(List.of(typed)).stream()
                            .map(Word::plain)
                            .toList()) {
                String name = nameIn(word);
                ShellState.Function function = shell.state.functions.get(name);
                if (Unknown.isIn(name)) {
                    return shell.faults.loseTo(name, "what is exported");
                } else if (options.contains("n") && !command.equals("export")) {
                    return shell.faults.lose(command, "a variable that stands for another is not followed", "");
                } else if (function != null && options.contains("f") && options.contains("x")) {
                    shell.transcript.exportedFunctions.put(name, function);
                } else if (name.matches("\\w+") && !options.matches(".*[fFp].*")) {
                    declare(word, command, options);
                }
            }
        }
        return ExitStatus.TRUE;
    }

    private void declare(Word word, String command, String options) {
        ShellState state = shell.state;
        String name = nameIn(word);
        Map<String, List<String>> hidden = shell.hidden.peek();
        if (hidden != null && command.matches("local|declare|typeset") && !options.contains("g")) {
            hidden.putIfAbsent(name, state.get(name).orElse(List.of()));
        }
        if (options.matches(".*[ilu].*")) {
            state.turn(CONVERTS + name, true);
        }
        boolean withdraws = options.matches(".*(n|\\+\\w*x).*");
        boolean exports = options.contains("x") && !withdraws;
        if (exports) {
            state.exported.add(name);
        }
        if (assigns(word)) {
            assign(word);
        } else if (exports) {
            state.get(name).filter(values -> !values.isEmpty()).ifPresent(values -> shell.set(name, values.get(0)));
        }
        if (withdraws) {
            state.unexport(name, shell.transcript);
        }
    }

    /** A line of assignments ends as the last command in their values does. */
    ExitStatus all(List<Word> assignments) {
        shell.state.last = ExitStatus.TRUE;
        assignments.forEach(this::assign);
        return shell.state.last;
    }

    /** Those in front of a command are exported, and hold for it alone. */
    ExitStatus during(List<Word> assignments, Command command) {
        Map<String, List<String>> outer = new HashMap<>();
        for (Word assignment : assignments) {
            String name = nameIn(assignment);
            outer.putIfAbsent(name, shell.state.get(name).orElse(List.of()));
            shell.state.exported.add(name);
            assign(assignment);
        }
        ExitStatus status = shell.state.flow == ShellState.Flow.ON ? command.run(shell) : ExitStatus.FALSE;
        outer.forEach((name, values) -> shell.state.set(name, values, shell.transcript));
        return status;
    }

    private static String nameIn(Word assignment) {
        return assignment.text().split("[\\[+=]", 2)[0];
    }
}
