package ldscope.shell;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits text into words and operators as a POSIX shell does. It expands nothing, and never refuses. */
public final class ShellReader {
    private static final Pattern OPERATOR = Pattern.compile("&&|\\|\\||;;|\\|&|[;&|()\\n]");
    private static final Pattern REDIRECTION = Pattern.compile("(\\d?(?:<<<|<<-?|>>|>\\||[<>]&?)|&>>?)[ \\t]*+");
    private static final Pattern PARAMETER = Pattern.compile("\\$(?:\\{(\\w++)}|([\\d@*#?$!-]|\\w++))");

    public sealed interface Token permits Word, Operator, Redirection {
        /** Its index in the text. */
        int start();
    }

    /** Such as {@code ;}, {@code &&}, {@code |} or a line's end. */
    public record Operator(String text, int start) implements Token {}

    /** The {@code document} is the lines that {@code <<} takes in. */
    public record Redirection(String operator, Word target, String document, int start) implements Token {}

    private final String text;
    private final int limit;
    private final List<Word.Piece> pieces = new ArrayList<>();
    private final StringBuilder pending = new StringBuilder();
    private boolean pendingIsQuoted;
    private String unclosed = "";
    private int at;

    private ShellReader(String text, int start, int limit) {
        this.text = text;
        this.at = start;
        this.limit = limit;
    }

    /** Without comments. */
    public static List<Token> tokens(String text) {
        List<Token> tokens = new ArrayList<>();
        Matcher operator = OPERATOR.matcher(text);
        Matcher redirection = REDIRECTION.matcher(text);
        int documentsEnd = 0;
        for (int at = 0; at < text.length(); ) {
            char c = text.charAt(at);
            if (c == ' ' || c == '\t' || text.startsWith("\\\n", at)) {
                at += c == '\\' ? 2 : 1;
            } else if (c == '#') {
                at = text.indexOf('\n', at) < 0 ? text.length() : text.indexOf('\n', at);
            } else if (redirection.region(at, text.length()).lookingAt()) {
                Word target = word(text, redirection.end());
                String document = "";
                if (redirection.group(1).matches("\\d?<<-?")) {
                    int from = Math.max(documentsEnd, nextLine(text, target.end()));
                    Matcher end = Pattern.compile("(?md)^\t*" + Pattern.quote(target.text()) + "$\n?|\\z")
                            .matcher(text)
                            .region(from, text.length());
                    document = end.find() ? text.substring(from, end.start()) : "";
                    documentsEnd = end.end();
                }
                tokens.add(new Redirection(redirection.group(1), target, document, at));
                at = target.end();
            } else if (text.startsWith("((", at) && text.indexOf("))", at) > 0) {
                int end = text.indexOf("))", at) + 2;
                for (; text.startsWith(")", end); end++) {}
                tokens.add(new Word(List.of(new Word.Code(text.substring(at, end), false)), at, end, ""));
                at = end;
            } else if (operator.region(at, text.length()).lookingAt()) {
                tokens.add(new Operator(operator.group(), at));
                at = c == '\n' ? Math.max(operator.end(), documentsEnd) : operator.end();
            } else {
                Word word = word(text, at);
                tokens.add(word);
                at = word.end();
            }
        }
        return tokens;
    }

    private static int nextLine(String text, int from) {
        Matcher end = Pattern.compile("(?<!\\\\)\n").matcher(text);
        return end.find(from) ? end.end() : text.length();
    }

    /** A bracket that the word opens, as in {@code f()}, is part of it. That of an array or of {@code <(...)} may hold blanks. */
    private static Word word(String text, int start) {
        int[] depth = {0};
        boolean[] holdsBlanks = {false};
        return word(text, start, text.length(), at -> {
            char c = text.charAt(at);
            holdsBlanks[0] |= c == '(' && (at == start || text.charAt(at - 1) == '=');
            depth[0] += c == '(' ? 1 : c == ')' ? -1 : 0;
            return depth[0] < 0 || (" \t\n;&|<>".indexOf(c) >= 0 && !(holdsBlanks[0] && depth[0] > 0));
        });
    }

    /**
     * One word, for a format that quotes as a shell does and ends its values in its own way.
     *
     * @param endsAt is asked, in order, of each index that is not quoted
     */
    public static Word word(String text, int start, int limit, IntPredicate endsAt) {
        ShellReader reader = new ShellReader(text, start, limit);
        while (reader.at < limit && !endsAt.test(reader.at)) {
            reader.piece(false);
        }
        reader.flush();
        return new Word(reader.pieces, start, reader.at, reader.unclosed);
    }

    private void piece(boolean quoted) {
        char c = text.charAt(at);
        if (c == '\\') {
            escape(quoted);
        } else if (c == '$' || c == '`') {
            expansion(quoted);
        } else if (quoted || (c != '"' && c != '\'')) {
            add(text.substring(at, ++at), quoted);
        } else {
            if (at + 1 == limit || text.charAt(at + 1) == c) {
                add("", true);
            }
            for (at++; at < limit && text.charAt(at) != c; ) {
                if (c == '"') {
                    piece(true);
                } else {
                    add(text.substring(at, ++at), true);
                }
            }
            close(String.valueOf(c));
        }
    }

    /** In double quotes, a backslash escapes only what is special there. */
    private void escape(boolean quoted) {
        if (++at == limit) {
            unclosed = "\\";
        } else if (text.charAt(at) == '\n') {
            at++;
        } else {
            add(quoted && "\"\\$`".indexOf(text.charAt(at)) < 0 ? "\\" : text.substring(at, ++at), true);
        }
    }

    private void expansion(boolean quoted) {
        int start = at;
        Matcher parameter = PARAMETER.matcher(text).region(at, limit);
        char opener = text.charAt(at) == '`' || at + 1 == limit ? text.charAt(at) : text.charAt(at + 1);
        int kind = (quoted ? "({`" : "({`'").indexOf(opener);
        if (parameter.lookingAt()) {
            flush();
            pieces.add(
                    new Word.Parameter(parameter.group(), parameter.group(parameter.group(1) == null ? 2 : 1), quoted));
            at = parameter.end();
        } else if (kind < 0 || (opener == '`' && text.charAt(at) == '$')) {
            add(text.substring(at, ++at), quoted);
        } else {
            at += opener == '`' ? 1 : 2;
            skipTo(opener, ")}`'".charAt(kind));
            flush();
            pieces.add(new Word.Code(text.substring(start, at), quoted));
        }
    }

    /** Past the closer that matches. One in quotes does not count. */
    private void skipTo(char opener, char closer) {
        char quote = 0;
        for (int depth = 1; at < limit; at++) {
            char c = text.charAt(at);
            if (c == '\\' && quote != '\'') {
                at++;
            } else if (quote != 0) {
                quote = c == quote ? 0 : quote;
            } else if (c == closer && --depth == 0) {
                break;
            } else if (c == opener) {
                depth++;
            } else if (opener != closer && (c == '"' || c == '\'')) {
                quote = c;
            }
        }
        close(String.valueOf(opener));
    }

    private void close(String opener) {
        unclosed = at < limit ? unclosed : opener;
        at = Math.min(at + 1, limit);
    }

    private void add(String part, boolean quoted) {
        if (quoted != pendingIsQuoted) {
            flush();
        }
        pendingIsQuoted = quoted;
        pending.append(part);
    }

    private void flush() {
        if (pendingIsQuoted || !pending.isEmpty()) {
            pieces.add(new Word.Text(pending.toString(), pendingIsQuoted));
        }
        pending.setLength(0);
        pendingIsQuoted = false;
    }
}
