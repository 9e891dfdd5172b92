package ldscope.paste.clues;

import java.util.regex.MatchResult;

/** A stretch of the plain text. */
public record Span(int start, int end) {
    public static Span of(MatchResult match) {
        return new Span(match.start(), match.end());
    }
}
