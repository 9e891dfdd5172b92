package ldscope.diagnosis.evidence;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import ldscope.loader.LoadedObject;
import ldscope.loader.Outcome;
import ldscope.loader.Request;
import ldscope.loader.Rule;
import ldscope.loader.Step;

/** How an object came into its process. */
public final class Arrival {
    private Arrival() {}

    /** Such as "found through RPATH of libmpi.so.40", to end a sentence. */
    public static String of(LoadedObject object) {
        return step(object)
                .map(step -> step.rule() != Rule.PATH
                        ? "found through " + step.source()
                        : isPreload(object) ? "preloaded" : "opened by its path")
                .orElse("examined itself");
    }

    /** Its name, its path and how it came. */
    public static String sentence(LoadedObject object) {
        return object.name() + " is " + object.path() + ", " + of(object) + ".";
    }

    public static boolean isThrough(Rule rule, LoadedObject object) {
        return step(object).filter(step -> step.rule() == rule).isPresent();
    }

    public static boolean isPreload(LoadedObject object) {
        return object.firstRequest()
                .filter(request -> request.kind() == Request.Kind.PRELOAD)
                .isPresent();
    }

    /** Whether a preload or {@code LD_LIBRARY_PATH} brought it, so that its own package is not to blame. */
    public static boolean isByVariable(LoadedObject object) {
        return isThrough(Rule.LD_LIBRARY_PATH, object) || isPreload(object);
    }

    /** The object, and then those that brought it, up to the program. */
    static List<LoadedObject> wayTo(LoadedObject object) {
        return Stream.iterate(
                        object,
                        Objects::nonNull,
                        next -> next.firstRequest().map(Request::by).orElse(null))
                .toList();
    }

    private static Optional<Step> step(LoadedObject object) {
        return object.firstRequest()
                .map(request -> request.outcome() instanceof Outcome.Provided provided ? provided.step() : null);
    }
}
