package ldscope.plugin.python;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import ldscope.loader.Conditions;
import ldscope.plugin.Interpreter;
import ldscope.plugin.Language;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.SearchPath;
import ldscope.sysroot.Sysroot;

/** Finds the Python that would import a module, from where the module lies. */
final class Environments implements Language.Interpreters {
    private static final Pattern PLACE =
            Pattern.compile("(.*)/lib(?:64)?/python(\\d(?:\\.\\d+t?)?)/(?:site-packages|dist-packages|lib-dynload)/.*");

    private final Sysroot sysroot;
    private final Conditions conditions;
    private final List<String> examined;
    private final Map<String, Optional<Interpreter>> byPath = new HashMap<>();

    /** Where packages are installed for one release. Debian's {@code 3} stands for any. */
    record Site(String prefix, String release) {
        static Optional<Site> of(String path) {
            Matcher place = PLACE.matcher(path);
            return path.contains("/python") && place.matches()
                    ? Optional.of(new Site(place.group(1), place.group(2)))
                    : Optional.empty();
        }
    }

    /** The paths that are {@code examined} may name Pythons, which then come before those on {@code PATH}. */
    Environments(Sysroot sysroot, Conditions conditions, List<String> examined) {
        this.sysroot = sysroot;
        this.conditions = conditions;
        this.examined = examined.stream()
                .filter(path -> sysroot.file(path)
                        .filter(Python.LANGUAGE::isInterpreter)
                        .isPresent())
                .toList();
    }

    @Override
    public Optional<Interpreter> in(String prefix) {
        return at(prefix + "/bin/python3").or(() -> at(prefix + "/bin/python"));
    }

    @Override
    public Optional<Interpreter> of(RootFile module, boolean named) {
        Optional<Site> site = Site.of(module.path());
        Optional<ModuleName> name = named || site.isPresent()
                ? ModuleName.ofModule(module.path(), sysroot)
                : ModuleName.ofTagged(module.path());
        if (name.isEmpty()) {
            return Optional.empty();
        }
        Stream<Interpreter> own = site.stream().flatMap(this::own).filter(python -> sees(python, module));
        Stream<Interpreter> others = atHand(name.get().python())
                .filter(python -> name.get().suits(python.release()) && (named || sees(python, module)));
        return Stream.concat(own, others)
                .filter(python -> module.elf().stream()
                        .allMatch(elf -> elf.ident()
                                .sameTarget(python.file().elf().orElseThrow().ident())))
                .findFirst();
    }

    /** What lies unpacked in conda's cache is no environment: its libraries are not beside it. */
    private Stream<Interpreter> own(Site site) {
        return sysroot.file(site.prefix() + "/info/index.json").isPresent()
                ? Stream.empty()
                : Stream.concat(
                        at(site.prefix() + "/bin/python" + site.release()).stream(), in(site.prefix()).stream());
    }

    private Stream<Interpreter> atHand(String release) {
        Stream<String> onPath = Stream.of("python3", "python", "python" + release)
                .flatMap(name -> SearchPath.find(name, sysroot, conditions.env(), conditions.cwd()).stream());
        return Stream.of(examined.stream(), onPath, Stream.of("/usr/bin/python" + release, "/usr/bin/python3"))
                .flatMap(some -> some)
                .flatMap(path -> at(path).stream());
    }

    private static boolean sees(Interpreter python, RootFile module) {
        return python.folders().stream().anyMatch(folder -> PosixPath.isWithin(module.path(), folder));
    }

    private Optional<Interpreter> at(String path) {
        return byPath.computeIfAbsent(path, unused -> Startup.at(path, sysroot, conditions));
    }
}
