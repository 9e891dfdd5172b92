package ldscope.loader;

import java.util.List;
import java.util.stream.Stream;
import ldscope.plugin.Program;

/** A process in the words that the loader tests compare. */
final class Asserting {
    private Asserting() {}

    /** "PATH via RULE" for the first request of a name, or its error. */
    static String provider(Program program, String name) {
        Request request = request(program, name);
        return request.outcome() instanceof Outcome.Provided provided
                ? provided.object().path() + " via " + provided.step().rule().id()
                : request.by().load().message(request);
    }

    static Request request(Program program, String name) {
        return Stream.concat(Stream.of(program.image().startup()), program.dlopens().stream())
                .flatMap(load -> load.requests().stream())
                .filter(request -> request.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    static boolean isMissing(Program program, String name) {
        return request(program, name).outcome() instanceof Outcome.NotFound;
    }

    /** Without the program. */
    static List<String> order(Program program) {
        return program.image().startup().objects().stream()
                .filter(object -> object.firstRequest().isPresent())
                .map(object -> object.file().name())
                .toList();
    }
}
