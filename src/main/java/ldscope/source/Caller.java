package ldscope.source;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import ldscope.Internal;

/** The environment of whoever started ldscope, as it was before the launcher changed it. */
@Internal
public final class Caller {
    /** The launcher hides loader variables from the JVM under this prefix. */
    private static final String STASHED = "LDSCOPE_CALLER_";

    private static final Map<String, String> ENVIRONMENT = unstashed(System.getenv());

    private Caller() {}

    static Map<String, String> environment() {
        return ENVIRONMENT;
    }

    /** A command that will start with the caller's variables. */
    public static ProcessBuilder command(List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(command);
        Map<String, String> environment = builder.environment();
        environment.keySet().retainAll(ENVIRONMENT.keySet());
        ENVIRONMENT.forEach((name, value) -> {
            // A value that is not valid text survives only if it is left alone.
            if (!value.equals(environment.get(name))) {
                environment.put(name, value);
            }
        });
        return builder;
    }

    static Map<String, String> unstashed(Map<String, String> own) {
        Map<String, String> caller = new HashMap<>(own);
        own.forEach((name, value) -> {
            if (name.startsWith(STASHED)) {
                caller.remove(name);
                caller.put(name.substring(STASHED.length()), value);
            }
        });
        // The launcher stashes a variable that is not set as an empty one.
        caller.entrySet()
                .removeIf(variable -> variable.getValue().isEmpty() && own.containsKey(STASHED + variable.getKey()));
        return caller;
    }
}
