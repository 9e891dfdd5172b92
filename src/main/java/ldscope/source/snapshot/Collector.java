package ldscope.source.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import ldscope.catalogue.CaptureRules;
import ldscope.catalogue.Starters;

/** The Python script that takes a snapshot: its parts joined, with the rules of what to take written into it. */
public final class Collector {
    private static final String PLACE_OF_RULES = "RULES: Dict[str, List[str]] = {";

    private static final Pattern DOCSTRING = Pattern.compile("(?s)\\A\"\"\".*?\"\"\"\n");
    private static final Pattern IMPORT =
            Pattern.compile("(?m)^(?:import .*|from (?:\\.(\\w+)|\\S+) import (?:\\([^)]*\\)|.*))\n");

    private Collector() {}

    public static String script(Coverage coverage) {
        Map<String, List<String>> rules = new LinkedHashMap<>(CaptureRules.ALL);
        rules.put("places", coverage.places());
        rules.put(
                "families",
                coverage.families().stream()
                        .map(stems -> String.join(" ", stems))
                        .toList());
        rules.put("opened", coverage.opened());
        rules.put("job-line", List.of(coverage.job().line()));
        rules.put("job-loads", coverage.job().loads());
        // What a launcher may start or open, from its own folder.
        rules.put(
                "job-helpers",
                Starters.LAUNCHERS.stream()
                        .flatMap(launcher ->
                                Stream.concat(launcher.helpers().stream(), launcher.behindScript().stream()))
                        .toList());
        rules.put("run-setup", coverage.job().runsSetup() ? List.of("yes") : List.of());
        rules.put("digests", coverage.digests() ? List.of("yes") : List.of());
        rules.put("whole-modules", coverage.modules());
        return script("main", rules);
    }

    /** Only the part that records, which starts sooner. */
    public static String recorder() {
        return script("run_main", CaptureRules.ALL);
    }

    private static String script(String entry, Map<String, List<String>> rules) {
        StringBuilder entries = new StringBuilder(PLACE_OF_RULES + "\n");
        rules.forEach((key, words) -> entries.append("    " + literal(key) + ": ["
                + String.join(", ", words.stream().map(Collector::literal).toList()) + "],\n"));
        return joined(entry).replace(PLACE_OF_RULES, entries);
    }

    /** The docstring of the entry, the imports of the standard library, then each part after those that it imports. */
    private static String joined(String entry) {
        Set<String> imports = new TreeSet<>();
        StringBuilder code = new StringBuilder();
        append(entry, new HashSet<>(), imports, code);
        return "#!/usr/bin/env python3\n"
                + DOCSTRING
                        .matcher(part(entry))
                        .results()
                        .findFirst()
                        .orElseThrow()
                        .group() + String.join("", imports) + code;
    }

    private static void append(String name, Set<String> met, Set<String> imports, StringBuilder code) {
        if (!met.add(name)) {
            return;
        }
        String rest = IMPORT.matcher(DOCSTRING.matcher(part(name)).replaceFirst(""))
                .replaceAll(line -> {
                    if (line.group(1) == null) {
                        imports.add(line.group());
                    } else {
                        append(line.group(1), met, imports, code);
                    }
                    return "";
                });
        code.append("\n\n").append(rest.stripLeading());
    }

    private static String part(String name) {
        try (InputStream in =
                Objects.requireNonNull(Collector.class.getResourceAsStream("collector/" + name + ".py"))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
    /** A JSON string is a Python string too. */
    public static String literal(String text) {
        return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
    }
}
