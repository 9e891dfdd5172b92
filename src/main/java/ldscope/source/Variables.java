package ldscope.source;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import ldscope.Internal;
import ldscope.catalogue.CaptureRules;
import ldscope.sysroot.Glob;

/** The variables that a loader or a plugin host reads. No other is kept, so no secret can reach an output. */
public final class Variables {
    private static final List<String> KEPT = CaptureRules.words("variables");
    private static final List<String> SECRET = CaptureRules.words("secret");
    private static final List<String> PER_JOB = CaptureRules.words("per-job");

    private Variables() {}

    public static boolean isRelevant(String name) {
        return KEPT.contains(name)
                || (Glob.matchesAny(KEPT, name)
                        && !isSecret(name)
                        && !Glob.matchesAny(PER_JOB, name.toLowerCase(Locale.ROOT)));
    }

    @Internal
    public static boolean isSecret(String name) {
        return Glob.matchesAny(SECRET, name.toLowerCase(Locale.ROOT));
    }

    /** Sorted by name, without empty values. */
    public static Map<String, String> relevant(Map<String, String> environment) {
        Map<String, String> kept = new TreeMap<>();
        for (Map.Entry<String, String> variable : environment.entrySet()) {
            if (!variable.getValue().isEmpty() && isRelevant(variable.getKey())) {
                kept.put(variable.getKey(), variable.getValue());
            }
        }
        return Collections.unmodifiableMap(kept);
    }

    /** From entries that each end in a NUL, as the kernel gives them. */
    @Internal
    public static Map<String, String> parse(String environ) {
        Map<String, String> all = new HashMap<>();
        for (String entry : environ.split("\0")) {
            int equals = entry.indexOf('=');
            if (equals > 0) {
                all.putIfAbsent(entry.substring(0, equals), entry.substring(equals + 1));
            }
        }
        return all;
    }
}
