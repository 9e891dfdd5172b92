package ldscope.shell;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * One word of a shell line, with its quotes taken off and nothing expanded.
 *
 * @param end the index just past it in the text
 * @param unclosed the quote, bracket or backslash in it that nothing closes; else empty
 */
public record Word(List<Piece> pieces, int start, int end, String unclosed) implements ShellReader.Token {
    public sealed interface Piece {
        /** As it would stand in a word that is read again. */
        String source();

        /** Whether it stood in quotes, or behind a backslash. */
        boolean quoted();
    }

    /** Plain text. */
    public record Text(String source, boolean quoted) implements Piece {}

    /** {@code $NAME} or <code>${NAME}</code>. */
    public record Parameter(String source, String name, boolean quoted) implements Piece {}

    /** What takes a shell to work out: {@code $(...)}, backquotes, {@code $'...'}, or braces with more than a name in them. */
    public record Code(String source, boolean quoted) implements Piece {}

    /** Text that needs no more expanding. */
    static Word plain(String text) {
        return new Word(List.of(new Text(text, false)), 0, 0, "");
    }

    /** With each parameter and each piece of code as it was typed. */
    public String text() {
        return expand(Parameter::source);
    }

    public String expand(Function<Parameter, String> value) {
        return pieces.stream()
                .map(piece -> piece instanceof Parameter parameter ? value.apply(parameter) : piece.source())
                .collect(Collectors.joining());
    }
}
