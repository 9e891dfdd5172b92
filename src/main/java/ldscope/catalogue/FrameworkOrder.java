package ldscope.catalogue;

import java.util.List;

/** What {@code frameworks.ini} says of the order in which a plugin system opens its frameworks. */
public record FrameworkOrder(String system, List<Stage> stages, List<String> later, List<String> vital) {
    public static final FrameworkOrder OF_OPEN_MPI = IniFile.builtIn(
                    "frameworks.ini",
                    s -> new FrameworkOrder(
                            s.name,
                            List.of(
                                    new Stage(s.words("runtime"), s.words("runtime-calls")),
                                    new Stage(s.words("mpi"), s.words("mpi-calls"))),
                            s.words("later"),
                            s.words("vital")))
            .get(0);

    /** The frameworks that a process opens at its start, if some file in it makes one of these calls. */
    public record Stage(List<String> frameworks, List<String> calls) {}
}
