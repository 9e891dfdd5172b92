package ldscope.shell;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import ldscope.sysroot.Refusal;
import org.jspecify.annotations.Nullable;

/** Reads the grammar of sh and bash. As in a shell, the commands before a syntax error still count. */
public final class Parser {
    private static final int MOST_NESTED = 100;
    private static final Set<String> CLOSERS =
            Set.of("then", "elif", "else", "fi", "do", "done", "esac", "}", ")", ";;");

    private final String text;
    private final List<ShellReader.Token> tokens;
    private final int[] lineEnds;
    private final List<Command.Simple> simples = new ArrayList<>();
    private int at;
    private int nested;

    private Parser(String text) {
        this.text = text;
        this.tokens = ShellReader.tokens(text);
        this.lineEnds = IntStream.range(0, text.length())
                .filter(index -> text.charAt(index) == '\n')
                .toArray();
    }

    static Command parse(String text) {
        return new Parser(text).all();
    }

    /** The words of each simple command, in whichever branch it stands. */
    public static List<List<Word>> commands(String text) {
        Parser parser = new Parser(text);
        parser.all();
        return parser.simples.stream().map(Command.Simple::words).toList();
    }

    private Command all() {
        List<Command> commands = new ArrayList<>();
        try {
            list(commands);
            if (at < tokens.size()) {
                throw unexpected();
            }
        } catch (Refusal error) {
            int line = line();
            commands.add(shell -> shell.on(line).faults.lose("syntax", Objects.requireNonNull(error.getMessage()), ""));
        }
        return shell -> shell.sequence(commands);
    }

    private Command list(List<Command> commands) {
        for (skipBlankLines(); at < tokens.size() && !CLOSERS.contains(peek()); skipBlankLines()) {
            Command command = andOr();
            if (take("&")) {
                commands.add(shell -> shell.subshell(command).or(ExitStatus.TRUE));
            } else if (take(";") || take("\n") || at == tokens.size() || CLOSERS.contains(peek())) {
                commands.add(command);
            } else {
                throw unexpected();
            }
        }
        return shell -> shell.sequence(commands);
    }

    private Command until(String closer) {
        Command list = list(new ArrayList<>());
        expect(closer);
        return list;
    }

    private Command andOr() {
        Command all = pipeline();
        for (int length = 0; peek().equals("&&") || peek().equals("||"); length++) {
            if (length > MOST_NESTED) {
                throw new Refusal("more than " + MOST_NESTED + " commands are chained");
            }
            boolean and = take("&&") || !take("||");
            skipBlankLines();
            Command left = all;
            Command right = pipeline();
            all = shell -> shell.branches.andOr(left, and, right);
        }
        return all;
    }

    private Command pipeline() {
        if (take("time")) {
            take("-p");
        }
        boolean negated = take("!");
        List<Command> stages = new ArrayList<>(List.of(command()));
        while (take("|") || take("|&")) {
            skipBlankLines();
            stages.add(command());
        }
        Command whole = stages.size() == 1 ? stages.get(0) : shell -> shell.pipeline(stages);
        return negated ? shell -> shell.branches.tested(whole).not() : whole;
    }

    private Command command() {
        if (++nested > MOST_NESTED) {
            throw new Refusal("blocks are nested more than " + MOST_NESTED + " deep");
        }
        int line = line();
        Optional<Command> compound = compound(line);
        nested--;
        if (compound.isEmpty()) {
            return simple();
        }
        List<ShellReader.Redirection> redirections = new ArrayList<>();
        for (; next() instanceof ShellReader.Redirection redirection; at++) {
            redirections.add(redirection);
        }
        return shell -> new Redirections(redirections).around(shell.on(line), compound.get());
    }

    private Optional<Command> compound(int line) {
        String first = peek();
        Matcher function = Pattern.compile("([\\w:.+-]+)\\(\\)(\\{?)").matcher(first);
        if (function.matches() || (peek(1).equals("(") && peek(2).equals(")")) || take("function")) {
            String name = word().text();
            if (peek(1).equals(")") && take("(")) {
                expect(")");
            }
            skipBlankLines();
            Command body = name.endsWith("{") ? until("}") : command();
            return Optional.of(shell -> shell.define(name.replaceFirst("\\(.*", ""), body));
        } else if (take("if")) {
            return Optional.of(conditional(line));
        } else if (take("while") || take("until")) {
            Command test = until("do");
            Command body = until("done");
            Command holds =
                    first.equals("while") ? test : shell -> test.run(shell).not();
            return Optional.of(shell -> shell.branches.loop(holds, body, line));
        } else if (take("for") || take("select")) {
            return Optional.of(forEach(line));
        } else if (take("case")) {
            return Optional.of(choice(line));
        } else if (take("{")) {
            return Optional.of(until("}"));
        } else if (take("(")) {
            Command inner = until(")");
            return Optional.of(shell -> shell.subshell(inner));
        } else if (take("[[")) {
            List<Word> words = new ArrayList<>();
            while (!take("]]")) {
                if (next() instanceof Word || next() == null) {
                    words.add(word());
                } else if (!take("\n")) {
                    words.add(Word.plain(peek()));
                    at++;
                }
            }
            return Optional.of(shell -> new Conditions(shell, true).testTyped(words));
        }
        return Optional.empty();
    }

    private Command conditional(int line) {
        Command test = until("then");
        Command then = list(new ArrayList<>());
        int next = line();
        if (peek().equals("elif") && ++nested > MOST_NESTED) {
            throw new Refusal("blocks are nested more than " + MOST_NESTED + " deep");
        }
        boolean more = take("elif");
        Command otherwise =
                more ? conditional(next) : take("else") || peek().equals("fi") ? until("fi") : until("else");
        nested -= more ? 1 : 0;
        return shell -> shell.branches.choose(shell.branches.tested(test), then, otherwise, line);
    }

    private Command forEach(int line) {
        Word name = word();
        List<Word> items = new ArrayList<>();
        skipBlankLines();
        if (take("in")) {
            while (next() instanceof Word) {
                items.add(word());
            }
        } else {
            items.add(ShellReader.word("\"$@\"", 0, 4, index -> false));
        }
        take(";");
        skipBlankLines();
        expect("do");
        Command body = until("done");
        if (name.text().startsWith("((")) {
            return shell -> shell.branches.loop(counting -> counting.assignments.calculate(name.text()), body, line);
        }
        return shell -> shell.branches.forEach(name.text(), shell.expansion.fields(items), body, line);
    }

    private Command choice(int line) {
        Word subject = word();
        skipBlankLines();
        expect("in");
        List<Command.Arm> arms = new ArrayList<>();
        for (skipBlankLines(); !take("esac"); skipBlankLines()) {
            take("(");
            List<Word> patterns = new ArrayList<>();
            do {
                patterns.add(word());
            } while (take("|"));
            expect(")");
            arms.add(new Command.Arm(patterns, list(new ArrayList<>())));
            take(";;");
        }
        return shell -> shell.branches.match(shell.expansion.text(subject), arms, line);
    }

    private Command simple() {
        int first = at;
        List<Word> words = new ArrayList<>();
        List<ShellReader.Redirection> redirections = new ArrayList<>();
        int end = 0;
        while (at < tokens.size() && !(next() instanceof ShellReader.Operator)) {
            if (next() instanceof ShellReader.Redirection redirection) {
                redirections.add(redirection);
                end = redirection.target().end();
                at++;
            } else {
                words.add(word());
                end = words.get(words.size() - 1).end();
            }
        }
        if (at == first) {
            throw unexpected();
        }
        int start = tokens.get(first).start();
        simples.add(
                new Command.Simple(text.substring(start, end), words, redirections, lineAt(start), lineAt(end - 1)));
        return simples.get(simples.size() - 1);
    }

    /** An array's brackets stay as they were typed, since its members are words of their own. */
    private Word word() {
        if (!(next() instanceof Word word)) {
            throw unexpected();
        } else if (!word.unclosed().isEmpty()) {
            throw new Refusal("it has a " + word.unclosed() + " that nothing closes");
        }
        at++;
        String typed = text.substring(word.start(), word.end());
        return typed.matches("(?s)\\w+\\+?=\\(.*\\)")
                ? new Word(List.of(new Word.Code(typed, false)), word.start(), word.end(), "")
                : word;
    }

    private ShellReader.@Nullable Token next() {
        return at < tokens.size() ? tokens.get(at) : null;
    }

    private String peek() {
        return peek(0);
    }

    /** An operator, or a word as it was typed: in quotes, a keyword is none. */
    private String peek(int ahead) {
        ShellReader.Token token = at + ahead < tokens.size() ? tokens.get(at + ahead) : null;
        return token instanceof Word word
                ? text.substring(word.start(), word.end())
                : token instanceof ShellReader.Operator operator ? operator.text() : token == null ? "" : "<";
    }

    private boolean take(String expected) {
        boolean found = peek().equals(expected);
        at += found ? 1 : 0;
        return found;
    }

    private void expect(String expected) {
        if (!take(expected)) {
            throw unexpected();
        }
    }

    private void skipBlankLines() {
        while (peek().equals("\n")) {
            at++;
        }
    }

    private Refusal unexpected() {
        return new Refusal(
                next() == null
                        ? "it ends in the middle of a command"
                        : "a shell expects no " + (peek().equals("\n") ? "line end" : peek()) + " here");
    }

    private int line() {
        return tokens.isEmpty()
                ? 1
                : lineAt(tokens.get(Math.min(at, tokens.size() - 1)).start());
    }

    private int lineAt(int index) {
        int found = Arrays.binarySearch(lineEnds, index);
        return (found < 0 ? -found - 1 : found) + 1;
    }
}
