package ldscope.plugin.python;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import ldscope.elf.Dependency;
import ldscope.elf.Tokens;
import ldscope.loader.Conditions;
import ldscope.packages.SitePackages;
import ldscope.plugin.Interpreter;
import ldscope.sysroot.Folder;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/** Repeats what Python's {@code getpath} and {@code site} do at start-up. */
record Startup(String path, RootFile file, Sysroot sysroot, Conditions conditions) {
    private static final Pattern RELEASE = Pattern.compile("(?<![\\d.])\\d\\.\\d+t?");

    /** Below a prefix, as CPython and Red Hat lay them out. */
    private static final List<String> SITES = List.of(
            "local/lib64/python%s/site-packages",
            "local/lib/python%s/site-packages", "lib64/python%s/site-packages", "lib/python%s/site-packages");

    private static final List<String> DEBIANS_SITES =
            List.of("local/lib/python%s/dist-packages", "lib/python3/dist-packages", "lib/python%s/dist-packages");

    private static final List<String> STANDARD =
            List.of("lib64/python%s", "lib/python%s", "lib64/python%s/lib-dynload", "lib/python%s/lib-dynload");

    /** Empty unless a Python is there. */
    static Optional<Interpreter> at(String path, Sysroot sysroot, Conditions conditions) {
        return sysroot.file(path)
                .filter(Python.LANGUAGE::isInterpreter)
                .map(file -> new Startup(path, file, sysroot, conditions).interpreter());
    }

    /** The folders that packages are installed in. */
    static List<String> sitesOf(Interpreter python) {
        return python.folders().stream().filter(SitePackages::is).toList();
    }

    private Interpreter interpreter() {
        String prefix = prefixOf(path);
        boolean virtual = sysroot.file(prefix + "/pyvenv.cfg").isPresent();
        Map<String, String> venv = settings(prefix + "/pyvenv.cfg");
        String base = base(venv);
        String named = release(venv, base);
        // conda's free-threaded Python has the usual name.
        String release = sysroot.lacks(base + "/lib/python" + named + "/os.py")
                        && !sysroot.lacks(base + "/lib/python" + named + "t/os.py")
                ? named + "t"
                : named;
        boolean open = venv.getOrDefault("include-system-site-packages", "true").equalsIgnoreCase("true");
        List<String> folders = new ArrayList<>();
        Tokens.split(conditions.variable("PYTHONPATH"), ":")
                .forEach(folder -> folders.add(PosixPath.absolute(folder, conditions.cwd())));
        STANDARD.forEach(folder -> folders.add(PosixPath.join(base, folder.formatted(release))));
        List<String> layout = SITES.stream()
                .filter(site -> !site.contains("lib64") || !sysroot.lacks(base + "/lib64/python" + release + "/os.py"))
                .toList();
        if (conditions.variable(PythonArguments.NO_SITE).isEmpty()) {
            if (virtual) {
                folders.addAll(sites(prefix, layout, release));
            }
            userBase()
                    .filter(user -> open)
                    .ifPresent(user -> folders.addAll(sites(user, List.of("lib/python%s/site-packages"), release)));
            // EasyBuild's sitecustomize adds these.
            Tokens.words(conditions.variable("EBPYTHONPREFIXES"), ":")
                    .forEach(added -> folders.addAll(sites(added, layout, release)));
            if (open) {
                folders.addAll(sites(
                        base,
                        base.equals("/usr") && !sysroot.lacks("/usr/lib/python3/dist-packages")
                                ? DEBIANS_SITES
                                : layout,
                        release));
            }
        }
        return new Interpreter(
                Python.LANGUAGE,
                path,
                file,
                release,
                folders.stream()
                        .filter(folder -> !sysroot.lacks(folder))
                        .map(folder -> sysroot.folder(folder).map(Folder::path).orElse(folder))
                        .distinct()
                        .toList());
    }

    /** A virtual environment's Python is a link to its base's, or a copy. */
    private String base(Map<String, String> venv) {
        String home = conditions.variable("PYTHONHOME").split(":", -1)[0];
        boolean copy = venv.containsKey("home")
                && sysroot.file(prefixOf(file.path()) + "/pyvenv.cfg").isPresent();
        return !home.isEmpty()
                ? PosixPath.absolute(home, conditions.cwd())
                : prefixOf(copy ? venv.get("home") + "/python" : file.path());
    }

    private String release(Map<String, String> venv, String base) {
        Stream<String> clues = Stream.of(
                        Stream.of(file.name()),
                        file.elf().orElseThrow().dependencies().stream()
                                .map(Dependency::name)
                                .filter(name -> name.startsWith("libpython")),
                        Stream.of("version", "version_info").map(key -> venv.getOrDefault(key, "")),
                        sysroot.glob(base + "/lib*/python?.*/os.py", Sysroot.PASSING_OVER).stream()
                                .map(os -> PosixPath.name(PosixPath.parent(os))))
                .flatMap(some -> some);
        return clues.map(RELEASE::matcher)
                .filter(Matcher::find)
                .map(Matcher::group)
                .findFirst()
                .orElse("");
    }

    private Optional<String> userBase() {
        String home = conditions.variable("HOME");
        String chosen = conditions.variable("PYTHONUSERBASE");
        return Optional.of(chosen.isEmpty() ? home + "/.local" : chosen)
                .filter(unused -> !(home + chosen).isEmpty()
                        && conditions.variable("PYTHONNOUSERSITE").isEmpty());
    }

    /** Each is followed by the folders that its {@code .pth} files add. */
    private List<String> sites(String prefix, List<String> layout, String release) {
        List<String> folders = new ArrayList<>();
        for (String below : layout) {
            String site = PosixPath.join(prefix, below.formatted(release));
            if (below.startsWith("local/") && !prefix.equals("/usr")) {
                continue;
            }
            folders.add(site);
            sysroot.glob(site + "/*.pth", Sysroot.PASSING_OVER).stream()
                    .flatMap(pth -> sysroot.lines(pth, Sysroot.PASSING_OVER).stream())
                    .map(String::strip)
                    .filter(line -> !line.matches("(#.*|import\\s.*)?"))
                    .forEach(line -> folders.add(PosixPath.absolute(line, site)));
        }
        return folders;
    }

    private Map<String, String> settings(String cfg) {
        Map<String, String> settings = new HashMap<>();

        sysroot.lines(cfg, Sysroot.PASSING_OVER).stream()
                .map(line -> line.split("=", 2))
                .filter(pair -> pair.length == 2)
                .forEach(pair -> settings.put(pair[0].strip(), pair[1].strip()));
        return settings;
    }

    private static String prefixOf(String program) {
        return PosixPath.parent(PosixPath.parent(PosixPath.normalize(program)));
    }
}
