package ldscope.plugin.r;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import ldscope.catalogue.Knowledge;
import ldscope.elf.Reference;
import ldscope.loader.Conditions;
import ldscope.plugin.Dlopen;
import ldscope.plugin.Interpreter;
import ldscope.plugin.Language;
import ldscope.plugin.Launch;
import ldscope.shell.Environment;
import ldscope.shell.EnvironmentStep;
import ldscope.shell.Shell;
import ldscope.shell.Unknown;
import ldscope.sysroot.LoaderVariables;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/** GNU R. What people start is a front end, which knows R's home and starts {@code bin/exec/R} in it. */
public final class R implements Language {
    public static final R LANGUAGE = new R();

    private static final String INTERPRETER = "/bin/exec/R";

    /** A package's library, or one of R's own modules. */
    private static final Pattern MODULE = Pattern.compile(".*/([\\w.]+)/libs/[\\w.]+\\.so|.*/R/modules/(\\w+)\\.so");

    private R() {}

    @Override
    public String name() {
        return "R";
    }

    @Override
    public boolean isInterpreter(RootFile program) {
        return program.path().endsWith(INTERPRETER) && program.elf().isPresent();
    }

    static String homeOf(String interpreter) {
        return interpreter.replaceFirst(INTERPRETER + "$", "");
    }

    /** {@code Rscript} starts the script {@code R}, which names its home. A snapshot may lack that text, and then it is the home beside them. */
    @Override
    public Optional<String> behind(RootFile front, Environment environment) {
        if ((!front.name().equals("R") && !front.name().equals("Rscript")) || isInterpreter(front)) {
            return Optional.empty();
        }
        String script = Shell.text(PosixPath.parent(front.path()) + "/R", environment.root())
                .orElse("");
        Stream<String> named = Pattern.compile("(?m)^R_HOME_DIR=\"?(/[^\"\\s]*)")
                .matcher(script)
                .results()
                .map(line -> line.group(1));
        return named.findFirst()
                .map(home -> home + INTERPRETER)
                .or(() -> below(PosixPath.parent(PosixPath.parent(front.path())), environment.root()));
    }

    private static Optional<String> below(String prefix, Sysroot sysroot) {
        return Stream.of("", "/lib/R", "/lib64/R")
                .map(home -> PosixPath.normalize(prefix + home + INTERPRETER))
                .filter(path -> sysroot.file(path).isPresent())
                .findFirst();
    }

    @Override
    public Environment startOf(String interpreter, Environment shell) {
        String home = homeOf(interpreter);
        Environment given = shell.with("R_HOME", home);
        Shell.Sourced read = Shell.source(home + "/etc/ldpaths", given);
        boolean isKnown = !shell.root().lacks(home + "/etc/ldpaths")
                && read.gaps().isEmpty()
                && !Unknown.isIn(read.after().variable(LoaderVariables.LIBRARY_PATH));
        String path = isKnown
                ? read.after().variable(LoaderVariables.LIBRARY_PATH)
                : given.withFirst(LoaderVariables.LIBRARY_PATH, home + "/lib").variable(LoaderVariables.LIBRARY_PATH);
        return given.after(new OwnPath(path));
    }

    private record OwnPath(String path) implements EnvironmentStep {
        @Override
        public String title() {
            return "R's etc/ldpaths";
        }

        @Override
        public Environment apply(Environment before) {
            return before.with(LoaderVariables.LIBRARY_PATH, path);
        }
    }

    /** The first word that is no option is the script, unless there is code. Of {@code R CMD}, only {@code BATCH} runs one. */
    @Override
    public Launch withArguments(Launch interpreter, List<String> arguments) {
        Environment environment = startOf(interpreter.path(), interpreter.environment());
        List<Dlopen> steps = new ArrayList<>(List.of(Dlopen.importing(RLibrary.BASE)));
        Deque<String> words =
                new ArrayDeque<>(arguments.contains("CMD") && !arguments.contains("BATCH") ? List.of() : arguments);
        while (!words.isEmpty() && !words.getFirst().equals("--args")) {
            String word = words.pop().replaceFirst("^--file=", "");
            if (word.equals("-e") && !words.isEmpty()) {
                RLibrary.attachedBy(words.pop()).forEach(name -> steps.add(Dlopen.importing(name)));
            } else if (!word.matches("(?s)-.*|CMD|BATCH|RHOME") && !arguments.contains("-e")) {
                steps.add(Dlopen.script(environment.absolute(word)));
                break;
            }
        }
        return new Launch(interpreter.path(), interpreter.role(), environment, steps);
    }

    @Override
    public Optional<String> codeOption(List<String> command) {
        return String.join(" ", command).matches("(\\S*/)?R( -q| -s| --(?!file|args)\\S+)*( --args.*)?")
                ? Optional.of("-e")
                : Optional.empty();
    }

    @Override
    public boolean isSource(String name) {
        return name.endsWith(".R") || name.endsWith(".r");
    }

    @Override
    public Optional<String> interpreterOf(String script, String head, Environment environment) {
        return head.isEmpty() && isSource(script) ? Optional.of("Rscript") : Optional.empty();
    }

    @Override
    public Optional<String> moduleName(RootFile file) {
        if (!file.path().contains("/libs/") && !file.path().contains("/R/modules/")) {
            return Optional.empty();
        }
        Matcher place = MODULE.matcher(file.path());
        boolean isOne = place.matches()
                && (isModuleByName(file.path())
                        || file.elf()
                                .filter(elf -> elf.symbols().imports().stream().anyMatch(this::supplies))
                                .isPresent());
        return isOne ? Optional.of(Objects.requireNonNullElse(place.group(1), place.group(2))) : Optional.empty();
    }

    @Override
    public boolean isModuleByName(String path) {
        return path.contains("/R/") && MODULE.matcher(path).matches();
    }

    @Override
    public Optional<String> importedAs(String path) {
        return isModuleByName(path) && RLibrary.isMain(path)
                ? Optional.of(PosixPath.name(PosixPath.parent(PosixPath.parent(path))))
                : Optional.empty();
    }

    @Override
    public boolean supplies(Reference symbol) {
        return symbol.name().startsWith("Rf_") || symbol.name().startsWith("R_");
    }

    @Override
    public String complaint(String module) {
        return "there is no package called ‘" + module + "’";
    }

    @Override
    public String pathVariable() {
        return "R_LIBS";
    }

    @Override
    public Interpreters interpreters(Sysroot sysroot, Conditions conditions, List<String> examined) {
        Map<String, Optional<Interpreter>> byPath = new HashMap<>();
        Function<String, Optional<Interpreter>> at =
                path -> byPath.computeIfAbsent(path, unused -> RLibrary.interpreter(path, sysroot, conditions));
        return new Interpreters() {
            @Override
            public Optional<Interpreter> in(String prefix) {
                return below(prefix, sysroot).flatMap(at);
            }

            /** The R whose library holds it; else one that is examined or on {@code PATH}. */
            @Override
            public Optional<Interpreter> of(RootFile module, boolean named) {
                if (moduleName(module).isEmpty()) {
                    return Optional.empty();
                }
                Environment shell = new Environment(sysroot, conditions.cwd(), conditions.env());
                Stream<String> atHand = Stream.concat(examined.stream(), shell.find("R").stream())
                        .flatMap(path -> sysroot.file(path).stream())
                        .flatMap(front -> behind(front, shell).stream());
                return Stream.concat(
                                Stream.of(module.path()
                                        .replaceFirst("/((site-)?library/[^/]+/libs|modules)/[^/]+$", INTERPRETER)),
                                atHand)
                        .flatMap(path -> at.apply(path).stream())
                        .filter(r -> named
                                || PosixPath.isWithin(
                                        module.path(), homeOf(r.file().path()))
                                || r.folders().stream().anyMatch(folder -> PosixPath.isWithin(module.path(), folder)))
                        .findFirst();
            }
        };
    }

    @Override
    public Optional<Importer> importer(String path, Sysroot sysroot, Conditions conditions, Knowledge catalogue) {
        return RLibrary.interpreter(path, sysroot, conditions).map(r -> new RLibrary(r, sysroot));
    }

    /** An install that was moved still names its old home. */
    @Override
    public List<Orphan> orphans(List<RootFile> libraries, Sysroot sysroot, Conditions conditions) {
        Environment shell = new Environment(sysroot, conditions.cwd(), conditions.env());
        return libraries.stream()
                .filter(library -> library.path().endsWith("/library/stats/libs/stats.so"))
                .map(library -> library.path().replace("/library/stats/libs/stats.so", ""))
                .flatMap(home -> sysroot
                        .file(home + "/bin/R")
                        .flatMap(front -> behind(front, shell))
                        .filter(sysroot::lacks)
                        .map(gone ->
                                new Orphan(home, "at " + homeOf(gone), "bin/R", "finds nothing there", home + "/bin/R"))
                        .stream())
                .toList();
    }
}
