package ldscope.packages.managers;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import ldscope.shell.Quoting;

/** An environment that pixi keeps to a lock file. It has conda's and Python's records, but is not for their commands to change. */
record Pixi(String workspace, String environment) {
    private static final Pattern PREFIX = Pattern.compile("(.*)/\\.pixi/envs/([^/]+)");

    static Optional<Pixi> of(String prefix) {
        Matcher parts = PREFIX.matcher(prefix);
        return parts.matches() ? Optional.of(new Pixi(parts.group(1), parts.group(2))) : Optional.empty();
    }

    /** For {@code reinstall} and {@code update}. */
    String command(String verb, String name) {
        return "pixi " + verb + " --manifest-path " + Quoting.quote(workspace) + " -e " + Quoting.quote(environment)
                + " " + Quoting.quote(name);
    }

    String add(String spec) {
        return "pixi add --manifest-path " + Quoting.quote(workspace) + " " + Quoting.quote(spec);
    }
}
