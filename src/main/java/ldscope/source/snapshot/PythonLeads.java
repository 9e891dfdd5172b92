package ldscope.source.snapshot;

import static ldscope.sysroot.PosixPath.join;
import static ldscope.sysroot.PosixPath.name;
import static ldscope.sysroot.PosixPath.parent;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import ldscope.catalogue.CaptureRules;
import ldscope.catalogue.CaptureRules.Named;
import ldscope.sysroot.Machine;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Script;
import ldscope.sysroot.SearchPath;
import ldscope.sysroot.Sysroot;

/** What a named script, Python or module leads a {@link Capture} to: its interpreter, and all that this could import. */
final class PythonLeads {
    private final Capture capture;
    private final Sysroot root;
    private final Machine machine;
    private final Set<String> followed = new HashSet<>();
    private final Set<String> prefixes = new HashSet<>();

    PythonLeads(Capture capture, Sysroot root, Machine machine) {
        this.capture = capture;
        this.root = root;
        this.machine = machine;
    }

    /** What is examined, and then the names that are opened or imported. */
    void from(List<String> paths, List<String> opened) {
        Stream.concat(paths.stream(), opened.stream()).forEach(path -> follow(PosixPath.absolute(path, machine.cwd())));
        if (prefixes.isEmpty()) {
            return;
        }
        Stream.of(
                        variable("HOME") + "/.local",
                        variable("PYTHONUSERBASE"),
                        variable("PYTHONHOME").split(":", -1)[0])
                .filter(prefix -> !prefix.isEmpty())
                .forEach(this::environment);
        Stream.of(variable("PYTHONPATH").split(":"))
                .filter(folder -> !folder.isEmpty())
                .forEach(this::packages);
        if (opened.stream().anyMatch(name -> !name.contains("/") && !name.contains(".so"))) {
            packages(machine.cwd());
        }
    }

    private String variable(String name) {
        return machine.env().getOrDefault(name, "");
    }

    private void follow(String path) {
        if (!followed.add(path)) {
            return;
        }
        Optional<RootFile> file = root.file(path);
        Stream.concat(
                        Stream.of(path, join(path, "bin/python3"), join(path, "bin/python"))
                                .filter(place -> !root.lacks(place)),
                        file.map(RootFile::path).stream())
                .map(Named.PYTHON.pattern::matcher)
                .filter(Matcher::matches)
                .forEach(match -> environment(match.group(1) + "/"));
        file.ifPresent(found -> {
            capture.read(path);
            if (Named.MODULE.matches(found.name()) && !Named.PYTHON.matches(found.path())) {
                pythonsAtHand();
            } else if (found.elf().isEmpty()) {
                script(found);
            }
        });
    }

    private void script(RootFile file) {
        Optional<Script.Line> head = Script.of(file).flatMap(Script::head);
        List<String> words = head.stream()
                .flatMap(line -> Stream.of(line.text().split("[\\s\"'!]+")))
                .filter(word -> !word.isEmpty())
                .toList();
        for (String word : words) {
            command(word);
            if (word.startsWith("python")) {
                follow(join(parent(file.path()), word));
            }
        }
        if (file.name().endsWith(".py") && head.isEmpty()) {
            pythonsAtHand();
        }
        if (file.name().endsWith(".py") || words.stream().anyMatch(word -> word.contains("python"))) {

            packages(parent(file.path()));
        }
    }

    private void pythonsAtHand() {
        Stream.of("python3", "python", "/usr/bin/python3").forEach(this::command);
    }

    private void command(String word) {
        if (!word.contains("/")) {
            SearchPath.find(word, root, machine.env(), machine.cwd()).ifPresent(this::follow);
        } else if (word.startsWith("/") && word.length() > 1) {
            follow(word);
        }
    }

    /** A virtual environment leads on to its base, by a link or by {@code home}. */
    private void environment(String path) {
        capture.realFolder(path).filter(prefixes::add).ifPresent(prefix -> {
            below(prefix, "python-files").forEach(this::follow);
            below(prefix, "python-folders")
                    .forEach(folder -> capture.walk(capture.realFolder(folder).orElse(folder)));
            root.lines(join(prefix, "pyvenv.cfg"), Sysroot.PASSING_OVER).stream()
                    .filter(line -> line.matches("home *=.*"))
                    .forEach(line -> environment(line.split("=", 2)[1].strip() + "/.."));
            below(prefix, "python-folders")
                    .flatMap(folder -> capture.glob(folder + "/*-packages/*.pth").stream())
                    .forEach(pth -> root.lines(pth, Sysroot.PASSING_OVER).stream()
                            .map(String::strip)
                            .filter(line -> !line.isEmpty())
                            .forEach(line -> packages(PosixPath.absolute(line, parent(pth)))));
        });
    }

    private Stream<String> below(String prefix, String key) {
        return CaptureRules.words(key).stream().flatMap(pattern -> capture.glob(join(prefix, pattern)).stream());
    }

    /** Of a folder that may hold anything, only what Python would import. */
    private void packages(String path) {
        capture.realFolder(path).ifPresent(folder -> {
            for (String name : root.names(folder, Sysroot.PASSING_OVER)) {
                String child = join(folder, name);
                if (folder.endsWith("-packages")
                        || name.endsWith(".py")
                        || name.endsWith(".so")
                        || root.file(join(child, "__init__.py")).isPresent()) {
                    capture.walk(child);
                }
            }
        });
    }
}
