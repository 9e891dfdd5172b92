package ldscope.paste;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import ldscope.paste.Clue.Missing;
import ldscope.paste.Clue.Resolved;
import ldscope.paste.Clue.Unbound;
import ldscope.paste.Passage.Origin;
import org.jspecify.annotations.Nullable;

/** Finds the output of {@code ldd} and {@code ldd -r}, and tells one run's from the next. */
final class LddListings {
    private static final String ADDRESS = "\\(0x\\p{XDigit}++\\)";
    private static final Pattern PART = Phrase.of("(?m)"
            + "(?:^|(?<=[$#%>❯➜]\\h|[$#%]))(?:(?:\\w++=\\S*+|sudo|env|srun|-\\S++)\\h){0,8}+"
            + "(?:/usr/bin/)?ldd\\h(?<arguments>[^\\n|]{1,4096}+)"
            + "|^<heading>:$"
            + "|<name> => (?:(?<missing>not found)|(?<spaced>/(?:(?!=>)[^\\n()]){1,512}?)\\h" + ADDRESS
            + "|(?=\\S{0,255}?/)<path>|" + ADDRESS + ")"
            + "|<direct>\\h" + ADDRESS
            + "|undefined symbol: <symbol>(?:, version <version>)? \\((?!ignored|fatal)<in>\\)");
    private static final Pattern WHICH = Pattern.compile("[\"']|`(?:which )?|\\$\\((?:which|command -v) |\\)|\\d?>.*");

    private final SortedMap<Integer, Passage> found = new TreeMap<>();
    private final Set<String> resolved = new HashSet<>();
    private List<String> arguments = List.of();
    private List<Clue> clues = new ArrayList<>();
    private @Nullable String subject;
    private int start;

    private LddListings() {}

    /** The listings by where they start in the text. */
    static SortedMap<Integer, Passage> in(String text) {
        LddListings listings = new LddListings();
        for (Matcher m = PART.matcher(text); m.find(); ) {
            listings.read(m);
        }
        listings.begin(null);
        return listings.found;
    }

    private void read(Matcher m) {
        if (m.group("arguments") != null) {
            arguments = Arrays.stream(
                            WHICH.matcher(m.group("arguments")).replaceAll("").split(" "))
                    .filter(word -> !word.isEmpty() && !word.startsWith("-"))
                    .toList();
            // "ldd says:" is prose, and several arguments get a heading each.
            begin(arguments.size() == 1 && !arguments.get(0).endsWith(":") ? arguments.get(0) : null);
        } else if (m.group("heading") != null) {
            String heading = m.group("heading");
            begin(heading.contains("/") || heading.contains(".so") || arguments.contains(heading) ? heading : null);
        } else if (m.group("symbol") != null) {
            add(m, new Unbound(m.group("symbol"), m.group("in")));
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
        if (clues.isEmpty()) {
            start = m.start();
        }
        clues.add(clue);
    }

    private void begin(@Nullable String next) {
        if (!clues.isEmpty()) {
            found.put(start, new Passage(Origin.LDD, subject, clues, ""));
            clues = new ArrayList<>();
            resolved.clear();
        }
        subject = next;
    }
}
