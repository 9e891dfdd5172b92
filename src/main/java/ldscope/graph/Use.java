package ldscope.graph;

import java.util.Optional;
import ldscope.loader.Load;
import ldscope.loader.Request;
import ldscope.plugin.Plugin;
import ldscope.plugin.Program;

/**
 * One request in one process.
 *
 * @param plugin the plugin whose opening led to it
 */
public record Use(Program program, Load load, Request request, Reach reach, Optional<Plugin> plugin) {
    /** How the process comes to make the request. */
    public enum Reach {
        STARTUP,
        /** Through a {@code dlopen} that the user named. */
        DLOPEN,
        PLUGIN,
        INFERRED
    }

    /** Whether the program cannot do without it. */
    public boolean isEssential() {
        return reach == Reach.STARTUP || reach == Reach.DLOPEN;
    }
}
