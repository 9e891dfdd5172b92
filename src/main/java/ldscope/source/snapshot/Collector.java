package ldscope.source.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import ldscope.catalogue.CaptureRules;

/** The Python script that takes a snapshot, with the rules of what to take written into it. */
public final class Collector {
    private static final String PLACE_OF_RULES = "RULES: Dict[str, List[str]] = {";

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
        rules.put("job-programs", coverage.job().programs());
        rules.put("job-helpers", coverage.job().helpers());
        rules.put("job-settings", coverage.job().settings());
        StringBuilder entries = new StringBuilder(PLACE_OF_RULES + "\n");
        rules.forEach((key, words) -> entries.append("    " + literal(key) + ": ["
                + String.join(", ", words.stream().map(Collector::literal).toList()) + "],\n"));
        try (InputStream in = Objects.requireNonNull(Collector.class.getResourceAsStream("collector.py"))) {
            return new String(in.readAllBytes(), UTF_8).replace(PLACE_OF_RULES, entries);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
    /** A JSON string is a Python string too. */
    private static String literal(String text) {
        return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
    }
}
