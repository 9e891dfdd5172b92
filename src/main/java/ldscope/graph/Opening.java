package ldscope.graph;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import ldscope.Internal;
import ldscope.loader.Load;
import ldscope.plugin.Dlopen;
import ldscope.plugin.Plugin;
import ldscope.plugin.Program;

/**
 * One start-up or {@code dlopen} in one process.
 *
 * @param plugin the plugin that it opens
 * @param cause how the step is known; none for start-up
 */
public record Opening(
        Program program,
        Load load,
        Use.Reach reach,
        Optional<Plugin> plugin,
        @Internal Optional<Dlopen.Cause> cause) {
    @Internal
    public Opening {}

    public Opening(Program program, Load load, Use.Reach reach, Optional<Plugin> plugin) {
        this(program, load, reach, plugin, Optional.empty());
    }

    /** All of a program's, in order. */
    public static List<Opening> of(Program program) {
        List<Opening> all = new ArrayList<>();
        all.add(new Opening(program, program.image().startup(), Use.Reach.STARTUP, Optional.empty()));
        for (Program.Step step : program.steps()) {
            Use.Reach reach =
                    switch (step.cause()) {
                        case NAMED, IMPORT, SCRIPT, MODULE, OBSERVED, SURVIVED -> Use.Reach.DLOPEN;
                        case PLUGIN -> Use.Reach.PLUGIN;
                        case INFERRED, PROBE -> Use.Reach.INFERRED;
                    };
            all.add(new Opening(program, step.load(), reach, step.plugin(), Optional.of(step.cause())));
        }
        return all;
    }

    /** Whether the program cannot do without it. */
    public boolean isEssential() {
        return reach == Use.Reach.STARTUP || (reach == Use.Reach.DLOPEN && !is(Dlopen.Cause.SURVIVED));
    }

    /** False for a plugin that its host would not even try. */
    public boolean happens() {
        return plugin.isEmpty() || plugin.get().state().isTried();
    }

    /** Whether a real run was seen to take it. */
    @Internal
    public boolean isObserved() {
        return program.observation().isPresent() && happens() && !is(Dlopen.Cause.NAMED) && !is(Dlopen.Cause.INFERRED);
    }

    @Internal
    public boolean is(Dlopen.Cause known) {
        return cause.orElse(null) == known;
    }

    /** The first request, which for a {@code dlopen} has its caller and its name. */
    @Internal
    public Use first() {
        return new Use(this, load.requests().get(0));
    }

    @Internal
    public List<Use> uses() {
        return load.requests().stream().map(request -> new Use(this, request)).toList();
    }
}
