package ldscope.paste;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import ldscope.catalogue.Known;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.paste.clues.PastedText;
import ldscope.paste.clues.Wording;
import ldscope.paste.clues.Wording.Match;
import ldscope.sysroot.Refusal;

/** A catalogue's {@code [message]}: how to tell it, what it means, and what to do. */
final class KnownMessage {

    private final Known.Message section;
    private final List<Wording> patterns;
    private final Kind kind;
    private final Severity severity;

    /** Refuses a section that could never work, and says why. */
    KnownMessage(Known.Message section) {
        this.section = section;
        patterns = section.patterns().stream().map(Wording::of).toList();
        kind = choice("kind", section.kind(), Kind.values(), Kind::id, Kind.KNOWN_MESSAGE);
        severity = choice("severity", section.severity(), Severity.values(), Severity::id, Severity.ERROR);
        if (patterns.isEmpty()) {
            throw refusal("it has no pattern");
        }
        if (patterns.stream().anyMatch(Wording::isWordless)) {
            throw refusal("a pattern has no word of its own");
        }
        if (Arrays.stream(Confidence.values())
                .allMatch(confidence -> said(confidence).isEmpty())) {
            throw refusal("it has no cause: give certain, likely or possible");
        }
        Stream.of(
                        List.of(section.says(), section.subject()),
                        section.certain(),
                        section.likely(),
                        section.possible(),
                        section.fixes())
                .flatMap(List::stream)
                .flatMap(line -> Wording.of(line).names().stream())
                .filter(name -> !name.equals("get")
                        && !patterns.stream()
                                .allMatch(pattern -> pattern.names().contains(name)))
                .findFirst()
                .ifPresent(name -> {
                    throw refusal("<" + name + "> is not in every pattern");
                });
    }

    private <T> T choice(String key, String typed, T[] choices, Function<T, String> id, T usual) {
        String value = typed.toLowerCase(Locale.ROOT);
        return value.isEmpty()
                ? usual
                : Arrays.stream(choices)
                        .filter(choice -> id.apply(choice).equals(value))
                        .findFirst()
                        .orElseThrow(() -> refusal("its " + key + " '" + value + "' is not one of "
                                + Arrays.stream(choices).map(id).toList()));
    }

    private Refusal refusal(String why) {
        return new Refusal("the catalogue's [message " + section.name() + "]: " + why);
    }

    /** Without a headline of its own, it only adds causes to the loader's message in which it stands. */
    boolean standsAlone() {
        return !section.says().isEmpty();
    }

    /** Whether it is mostly the echo of another failure. */
    boolean follows() {
        return section.follows();
    }

    List<Match> in(PastedText text) {
        List<Match> matches =
                patterns.stream().flatMap(pattern -> pattern.in(text).stream()).toList();
        return matches.isEmpty()
                        || holds(text, section.unless())
                        || !(section.with().isEmpty() || holds(text, section.with()))
                ? List.of()
                : matches;
    }

    private static boolean holds(PastedText text, List<String> lines) {
        return lines.stream()
                .anyMatch(
                        line -> Wording.of(line).in(text).stream().anyMatch(match -> !text.isInSentence(match.span())));
    }

    /** The first cause carries the fixes, and has the section's name. */
    List<Cause> causes(Match match, Context context) {
        Signs signs = signs(match, context);
        List<Cause> causes = new ArrayList<>();
        for (Confidence confidence : Confidence.values()) {
            for (String text : said(confidence)) {
                causes.add(new Cause(
                        section.name() + (causes.isEmpty() ? "" : " " + (causes.size() + 1)),
                        confidence,
                        0,
                        signs.sentence(List.of(text)).orElse(text),
                        causes.isEmpty() ? signs.fixes(section.fixes()) : List.of()));
            }
        }
        return causes;
    }

    private Signs signs(Match match, Context context) {
        Signs signs = new Signs("message", context);
        match.words().forEach(signs::put);
        return signs.put(
                "get",
                context.machine.howToGet(
                        signs.sentence(List.of(section.subject())).orElse("it")));
    }

    Draft draft(Match match, Context context) {
        Signs signs = signs(match, context);
        String subject = section.subject().isEmpty()
                ? section.name()
                : signs.sentence(List.of(section.subject())).orElse(section.name());
        String message = signs.sentence(List.of(section.says())).orElse(section.says());
        return new Draft(kind, severity, subject, message)
                .causes(causes(match, context))
                .quote(match.quote());
    }

    private List<String> said(Confidence confidence) {
        return switch (confidence) {
            case CERTAIN -> section.certain();
            case LIKELY -> section.likely();
            case POSSIBLE -> section.possible();
        };
    }
}
