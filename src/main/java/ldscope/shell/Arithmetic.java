package ldscope.shell;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.OptionalLong;
import java.util.regex.Pattern;

/** Works out what stands in {@code $((...))}, if it is whole numbers, known variables and plain operators. */
final class Arithmetic {
    private static final Pattern TOKEN = Pattern.compile("\\w++|&&|\\|\\||[<>=!]=|\\+\\+|--|\\S");
    private static final int LONGEST = 200;

    /** The loosest first. */
    private static final List<List<String>> LEVELS = List.of(
            List.of("||"),
            List.of("&&"),
            List.of("==", "!="),
            List.of("<", "<=", ">", ">="),
            List.of("+", "-"),
            List.of("*", "/", "%"));

    private final Deque<String> tokens = new ArrayDeque<>();
    private final Expansion expansion;

    private Arithmetic(Expansion expansion) {
        this.expansion = expansion;
    }

    static OptionalLong of(String expression, Expansion expansion) {
        Arithmetic sum = new Arithmetic(expansion);
        TOKEN.matcher(expansion.text(Expansion.word(expression)))
                .results()
                .limit(LONGEST)
                .forEach(token -> sum.tokens.add(token.group()));
        try {
            long value = sum.tokens.size() < LONGEST ? sum.level(0) : 0;
            return sum.tokens.isEmpty() ? OptionalLong.of(value) : OptionalLong.empty();
        } catch (ArithmeticException | NumberFormatException | NoSuchElementException notPlain) {
            return OptionalLong.empty();
        }
    }

    private long level(int level) {
        if (level == LEVELS.size()) {
            return operand();
        }
        long value = level(level + 1);
        while (!tokens.isEmpty() && LEVELS.get(level).contains(tokens.getFirst())) {
            String operator = tokens.pop();
            long right = level(level + 1);
            value = switch (operator) {
                case "+" -> value + right;
                case "-" -> value - right;
                case "*" -> value * right;
                case "/" -> value / right;
                case "%" -> value % right;
                case "||" -> value != 0 || right != 0 ? 1 : 0;
                case "&&" -> value != 0 && right != 0 ? 1 : 0;
                default -> operator.matches(value < right ? "<=?|!=" : value > right ? ">=?|!=" : "[<>=]=") ? 1 : 0;
            };
        }
        return value;
    }

    private long operand() {
        String token = tokens.pop();
        if (token.equals("(")) {
            long value = level(0);
            if (!tokens.pop().equals(")")) {
                throw new ArithmeticException();
            }
            return value;
        }
        return token.equals("-")
                ? -operand()
                : Long.decode(token.matches("[a-zA-Z_]\\w*") ? String.join(" ", expansion.value(token)) : token);
    }
}
