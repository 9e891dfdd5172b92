package ldscope.graph;

import java.util.Optional;
import ldscope.Internal;
import ldscope.loader.Load;
import ldscope.loader.LoadedObject;
import ldscope.loader.Request;
import ldscope.plugin.Plugin;
import ldscope.plugin.Program;

/** One request in one process. */
public record Use(Opening opening, Request request) {
    /** How the process comes to make the request. */
    public enum Reach {
        STARTUP,
        /** Through a {@code dlopen} that the user named. */
        DLOPEN,
        PLUGIN,
        INFERRED
    }

    public Program program() {
        return opening.program();
    }

    public Load load() {
        return opening.load();
    }

    public Reach reach() {
        return opening.reach();
    }

    /** The plugin whose opening led to it. */
    public Optional<Plugin> plugin() {
        return opening.plugin();
    }

    public boolean isEssential() {
        return opening.isEssential();
    }

    @Internal
    public LoadedObject asker() {
        return request.by();
    }

    /** For a request that gets a file. */
    @Internal
    public LoadedObject provider() {
        return request.provider().orElseThrow();
    }
}
