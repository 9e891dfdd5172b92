package ldscope.plugin;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import ldscope.Internal;
import ldscope.loader.Load;
import ldscope.loader.Status;
import ldscope.packages.Owners;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/**
 * What an interpreter imports in one process.
 *
 * @param subject the module that the process is there to try, if it is one of a scan's or was named
 */
@Internal
public record Imports(Optional<RootFile> subject, List<Opened> opened, List<Absent> absent) {

    /** How much it matters if a module does not import. */
    public enum Need {
        /** Someone asked for it, or it fails because the environment is broken. */
        REQUIRED,
        /** Its own package imports it, but it wants something that nobody installed. */
        EXPECTED,
        /** It wants something that nobody installed, and its package does without it. */
        SPARE
    }

    /**
     * A module that was opened.
     *
     * @param ifWanting its need if it only wanted a library that nobody installed, whether or not the rest of its package loads
     */
    public record Opened(String name, Load load, Need need, Interpreter interpreter, Need ifWanting) {}

    /**
     * A name that the interpreter does not find.
     *
     * @param file the real path of the script that imports it, or of the module that is gone or for another release
     * @param builtFor that other release; else empty
     */
    public record Absent(
            String name, Interpreter interpreter, Need need, Reason reason, Optional<String> file, String builtFor) {
        /** The file of this module that the interpreter's own package lists, and that is gone. */
        public Optional<String> lostFile(Owners owners, Sysroot sysroot) {
            return interpreter
                    .language()
                    .ownFile(name, interpreter, sysroot)
                    .filter(path -> owners.lost(interpreter.file(), PosixPath.name(path))
                            .isPresent());
        }
    }

    public enum Reason {
        NOT_INSTALLED,
        /** It may be somewhere that could not be seen. */
        UNSEEN,
        OTHER_RELEASE,
        /** Its package lists it. */
        GONE
    }

    public static Imports empty() {
        return new Imports(Optional.empty(), new ArrayList<>(), new ArrayList<>());
    }

    public Imports about(RootFile module) {
        return new Imports(Optional.of(module), opened, absent);
    }

    public Optional<Opened> of(Load load) {
        return opened.stream().filter(module -> module.load() == load).findFirst();
    }

    public Status status() {
        return Stream.concat(
                        opened.stream()
                                .filter(module -> counts(module.need()))
                                .map(module -> module.load().status()),
                        absent.stream()
                                .filter(name -> counts(name.need()))
                                .map(name -> name.reason() == Reason.UNSEEN ? Status.UNKNOWN : Status.FAILS))
                .reduce(Status.OK, Status::worst);
    }

    private boolean counts(Need need) {
        return need == Need.REQUIRED || subject.isPresent();
    }

    /** The dotted names that will not import, but for those that their packages do without. */
    public Stream<String> failing() {
        return failing(Set.of());
    }

    /** The same, and those whose loads are {@code faulted}. */
    public Stream<String> failing(Set<Load> faulted) {
        return Stream.concat(
                opened.stream()
                        .filter(module -> (module.need() != Need.SPARE || faulted.contains(module.load()))
                                && module.load().status() == Status.FAILS)
                        .map(Opened::name),
                absent.stream()
                        .filter(name -> name.need() != Need.SPARE && name.reason() != Reason.UNSEEN)
                        .map(Absent::name));
    }

    /** {@code numpy} for {@code numpy.linalg}. */
    public static String topPackage(String name) {
        return name.contains(".") ? name.substring(0, name.indexOf('.')) : name;
    }
}
