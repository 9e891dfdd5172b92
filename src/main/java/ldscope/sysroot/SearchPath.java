package ldscope.sysroot;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import ldscope.Internal;

/** {@code PATH}, as a shell searches it for a command. */
@Internal
public final class SearchPath {
    /** What a login or a container starts with, for a root that brings no variables. */
    public static final String USUAL = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

    private SearchPath() {}

    /** The first program of this name. Failing that, the first place that could not be seen, and so may hold one. */
    public static Optional<String> find(String name, Sysroot sysroot, Map<String, String> env, String cwd) {
        List<String> paths = Stream.of(env.getOrDefault("PATH", USUAL).split(":", -1))
                .map(folder -> PosixPath.join(PosixPath.absolute(folder, cwd), name))
                .toList();
        return paths.stream()
                .filter(path ->
                        sysroot.file(path).filter(RootFile::isExecutable).isPresent())
                .findFirst()
                .or(() -> paths.stream()
                        .filter(path -> sysroot.lookup(path) instanceof Lookup.Unknown)
                        .findFirst());
    }

    /** The name by which people mean the Python at hand. */
    public static String python(Sysroot sysroot, Map<String, String> env, String cwd) {
        return find("python3", sysroot, env, cwd).isEmpty()
                        && find("python", sysroot, env, cwd).isPresent()
                ? "python"
                : "python3";
    }
}
