package ldscope.paste.clues;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A catalogue's pattern: words as a program prints them, in any case and however they are spaced or quoted.
 * {@code <name>} is one word, {@code <name lib*>} one that fits, {@code (a|b)} either, and {@code ...} a few lines of anything.
 */
public final class Wording {
    private static final Pattern PLACEHOLDER = Pattern.compile("<([a-z]++)(?: ([^<>\\s]++))?>");

    private static final Pattern SYNTAX = Pattern.compile(PLACEHOLDER
            + "|\\((?=[^|\\n]*+\\|)((?:[^()]|\\([^()]*+\\))*\\|(?:[^()]|\\([^()]*+\\))*+)\\)| ?\\.\\.\\. ?");
    private static final Pattern TOKEN = Pattern.compile(SYNTAX + "|(?s:.)");
    private static final String LETTER = "[^" + Phrase.NOT_IN_NAME + "]";
    private static final Map<String, Wording> KNOWN = new ConcurrentHashMap<>();
    private static final String GAP = "(?s:.{0,400}?)";

    /** One place where it stands, with the words that filled the placeholders. */
    public record Match(Span span, String quote, Map<String, String> words) {}

    private final String source;

    private final List<String> names;

    private final List<String> phrases;
    private @Nullable Pattern pattern;

    /** The window reads its text again at each key. */
    public static Wording of(String source) {
        return KNOWN.computeIfAbsent(source, Wording::new);
    }

    private Wording(String source) {
        this.source = Phrase.oneLine(source);
        phrases = phrases(this.source);
        names = PLACEHOLDER
                .matcher(source)
                .results()
                .map(placeholder -> placeholder.group(1))
                .distinct()
                .toList();
    }

    public List<String> names() {
        return names;
    }

    public boolean isWordless() {
        return PLACEHOLDER.matcher(source).replaceAll("").chars().noneMatch(Character::isLetterOrDigit);
    }

    /** Only a text that has its phrases is searched, so most patterns are never compiled. */
    public List<Match> in(PastedText text) {
        List<Match> matches = new ArrayList<>();
        text.find(
                phrases,
                this::pattern,
                m -> matches.add(new Match(
                        Span.of(m),
                        Phrase.oneLine(m.group()),
                        names.stream()
                                .filter(name -> m.group(name) != null)
                                .collect(toMap(name -> name, name -> Phrase.word(m, name))))));
        return matches;
    }

    private synchronized Pattern pattern() {
        if (pattern == null) {
            pattern = Pattern.compile(expression(), Pattern.CASE_INSENSITIVE);
        }
        return pattern;
    }

    /** Phrases of which every match has one, the longer the better. */
    private static List<String> phrases(String part) {
        Stream<List<String>> own = Arrays.stream(SYNTAX.matcher(part)
                        .replaceAll("\n")
                        .toLowerCase(Locale.ROOT)
                        .split("[\n`'\"]", -1))
                .map(String::strip)
                .map(List::of);
        Stream<List<String>> either = SYNTAX.matcher(part)
                .results()
                .filter(token -> token.group(3) != null)
                .map(token -> choices(token)
                        .flatMap(choice -> phrases(choice).stream())
                        .toList());
        return Stream.concat(own, either)
                .max(Comparator.comparing(
                        all -> all.stream().mapToInt(String::length).min().orElse(0)))
                .orElseThrow();
    }

    private static Stream<String> choices(MatchResult token) {
        return Arrays.stream(token.group(3).split("\\|(?![^()]*+\\))", -1));
    }

    private String expression() {
        String start =
                source.startsWith("<") ? "(?<!" + LETTER + ")" : source.matches("[\\w(].*") ? "(?<![a-z0-9])" : "";
        return start + translate(source, new HashSet<>()) + (source.matches(".*\\d") ? "(?!\\d)" : "");
    }

    private static String translate(String part, Set<String> seen) {
        StringBuilder regex = new StringBuilder();
        for (Matcher token = TOKEN.matcher(part); token.find(); ) {
            String text = token.group();
            if (token.group(1) != null) {
                String word = token.group(2) == null
                        ? LETTER + "{1,512}"
                        : Arrays.stream(token.group(2).split("\\*", -1))
                                .map(Pattern::quote)
                                .collect(joining(LETTER + "{0,512}"));
                regex.append(
                        seen.add(token.group(1))
                                ? "(?<" + token.group(1) + ">" + word + ")"
                                : "\\k<" + token.group(1) + ">");
            } else if (token.group(3) != null) {
                regex.append(
                        choices(token).map(choice -> translate(choice, seen)).collect(joining("|", "(?:", ")")));
            } else if (text.length() > 1) {
                // "of 1 ..." must not match "of 16".
                regex.append("(?!(?<=\\d)\\d)").append(GAP);
            } else {
                regex.append(text.equals(" ") ? "\\s++" : "`'\"".contains(text) ? "[`'‘’“”\"]?+" : Pattern.quote(text));
            }
        }
        return regex.toString();
    }
}
