package ldscope.paste;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import ldscope.catalogue.Known;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Harm;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.paste.clues.PastedText;
import ldscope.paste.clues.Wording;
import ldscope.paste.clues.Wording.Match;
import ldscope.shell.Quoting;
import ldscope.sysroot.Refusal;

/** A catalogue's {@code [message]}: how to tell it, what it means, and what to do. */
final class KnownMessage {
    private static final Pattern WITH_COMMAND = Pattern.compile("(.+): `([^`]+)`");
    private static final Pattern SETTING = Pattern.compile("unset (\\w+)|export (\\w+)=([\\w.,/-]+)");

    private final Known.Message section;
    private final List<Wording> patterns;
    private final Kind kind;
    private final Severity severity;

    /** Refuses a section that could never work, and says why. */
    KnownMessage(Known.Message section) {
        this.section = section;
        patterns = section.patterns().stream().map(Wording::new).toList();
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
                .flatMap(line -> new Wording(line).names().stream())
                .filter(name ->
                        !patterns.stream().allMatch(pattern -> pattern.names().contains(name)))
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
        return lines.stream().anyMatch(line -> !new Wording(line).in(text).isEmpty());
    }

    /** The first cause carries the fixes. */
    List<Cause> causes(Match match) {
        List<Cause> causes = new ArrayList<>();
        for (Confidence confidence : Confidence.values()) {
            for (String text : said(confidence)) {
                causes.add(new Cause(
                        confidence,
                        match.fill(text),
                        causes.isEmpty()
                                ? section.fixes().stream()
                                        .map(template -> fix(template, match))
                                        .toList()
                                : List.of()));
            }
        }
        return causes;
    }

    private static Fix fix(String template, Match match) {
        Matcher parts = WITH_COMMAND.matcher(template);
        if (!parts.matches()) {
            return Fix.advice(match.fill(template));
        }
        Matcher setting = SETTING.matcher(parts.group(2));
        if (!setting.matches()) {
            return Fix.running(match.fill(parts.group(1)), match.fill(parts.group(2), Quoting::quote), Harm.REBUILD);
        }
        return Fix.setting(
                match.fill(parts.group(1)),
                setting.group(1) != null ? Map.of(setting.group(1), "") : Map.of(setting.group(2), setting.group(3)));
    }

    Draft draft(Match match) {

        String subject = section.subject().isEmpty() ? section.name() : match.fill(section.subject());
        return new Draft(kind, severity, subject, match.fill(section.says()))
                .causes(causes(match))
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
