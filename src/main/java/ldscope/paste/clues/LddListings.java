package ldscope.paste.clues;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import ldscope.paste.clues.Clue.Missing;
import ldscope.paste.clues.Clue.Resolved;
import ldscope.paste.clues.Clue.Unbound;
import ldscope.paste.clues.Passage.Origin;
import org.jspecify.annotations.Nullable;

/** Finds the output of {@code ldd} and {@code ldd -r}, and tells one run's from the next. */
final class LddListings {
    private static final String ADDRESS = "\\(0x\\p{XDigit}++\\)";
    private static final Pattern PART = Phrase.of("(?m)"
            + "(?<![\\w.-])(?<command>ldd)\\h"
            + "|^<heading>:$"
            + "|<name> => (?:(?<missing>not found)|(?<spaced>/(?:(?!=>)[^\\n()]){1,512}?)\\h" + ADDRESS
            + "|(?=\\S{0,255}?/)<path>|" + ADDRESS + ")"
            + "|<direct>\\h" + ADDRESS
            + "|undefined symbol: <symbol>(?:, version <version>)? \\((?!ignored|fatal)<in>\\)");
    /** What a shell line holds around the names of the files. */
    private static final Pattern SHELL_SYNTAX =
            Pattern.compile("[\"']|`(?:which )?|\\$\\((?:which|command -v) |\\)|(?:\\d?>|\\|).*");

    private final SortedMap<Integer, Passage> found = new TreeMap<>();
    private final Set<String> resolved = new HashSet<>();
    private Set<String> arguments = Set.of();
    private List<Clue> clues = new ArrayList<>();
    private List<Span> spans = new ArrayList<>();
    private @Nullable String subject;

    private LddListings() {}

    /** The listings by where they start in the text. */
    static SortedMap<Integer, Passage> in(PastedText pasted) {
        String text =
                pasted.holds("=>") || pasted.holds("(0x") || pasted.holds("undefined symbol") ? pasted.plain() : "";
        LddListings listings = new LddListings();
        int lineEnd = 0;
        for (Matcher m = PART.matcher(text); m.find(); ) {
            if (m.group("command") == null) {
                listings.read(m);
            } else if (m.start() >= lineEnd) {
                lineEnd = text.indexOf('\n', m.end()) < 0 ? text.length() : text.indexOf('\n', m.end());
                if (!pasted.isProse(m.start())) {
                    listings.command(text.substring(m.end(), lineEnd));
                }
            }
        }
        listings.begin(null);
        return listings.found;
    }

    private void command(String rest) {
        arguments = Arrays.stream(SHELL_SYNTAX.matcher(rest).replaceAll("").split(" "))
                .filter(word -> !word.isEmpty() && !word.startsWith("-"))
                .collect(toSet());
        // "ldd says:" is prose, and several arguments get a heading each.
        begin(
                arguments.size() == 1 && !rest.endsWith(":")
                        ? arguments.iterator().next()
                        : null);
    }

    private void read(Matcher m) {
        if (m.group("heading") != null) {
            String heading = m.group("heading");
            begin(heading.contains("/") || heading.contains(".so") || arguments.contains(heading) ? heading : null);
        } else if (m.group("symbol") != null) {
            add(m, new Unbound(m.group("symbol"), m.group("in"), m.group("version"), null));
        } else {
            entry(m, m.group("name") != null ? m.group("name") : m.group("direct"));
        }
    }

    private void entry(Matcher m, String name) {
        if (!name.contains(".so")) {
            return;
        }
        if (m.group("missing") != null) {
            if (resolved.contains(name)) {
                begin(null);
            }
            add(m, new Missing(name, null));
            return;
        }
        // One run lists the vDSO first and never resolves a name twice, so either marks a run whose command was cut.
        boolean vdso = name.startsWith("linux-");
        if (vdso ? !clues.isEmpty() : resolved.contains(name)) {
            begin(null);
        }
        String path = m.group("spaced") != null ? m.group("spaced") : m.group("path");
        if (!vdso) {
            resolved.add(name);
            add(m, new Resolved(name.substring(name.lastIndexOf('/') + 1), path != null ? path : name));
        }
    }

    private void add(Matcher m, Clue clue) {
        clues.add(clue);
        spans.add(Span.of(m));
    }

    private void begin(@Nullable String next) {
        if (!clues.isEmpty()) {
            found.put(spans.get(0).start(), new Passage(Origin.LDD, subject, clues, spans, ""));
            spans = new ArrayList<>();
            clues = new ArrayList<>();
            resolved.clear();
        }
        subject = next;
    }
}
