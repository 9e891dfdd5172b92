package ldscope.plugin.r;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import ldscope.elf.Tokens;
import ldscope.loader.Conditions;
import ldscope.loader.DlopenFlags;
import ldscope.loader.Load;
import ldscope.loader.Outcome;
import ldscope.loader.ProcessImage;
import ldscope.loader.Status;
import ldscope.plugin.Dlopen;
import ldscope.plugin.Imports;
import ldscope.plugin.Interpreter;
import ldscope.plugin.Language;
import ldscope.plugin.Program;
import ldscope.shell.Shell;
import ldscope.sysroot.Folder;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Sysroot;

/** Loads the packages of one R, in any of its processes. */
record RLibrary(Interpreter r, Sysroot sysroot) implements Language.Importer {
    /** Stands for the packages that every session starts with. */
    static final String BASE = "base";

    private static final List<String> AT_START = List.of("methods", "utils", "grDevices", "graphics", "stats");
    private static final Pattern ATTACH = Pattern.compile(
            "(?m)(?:^|; *)(?:suppress\\w+\\()*library\\([\"']?([A-Za-z][\\w.]*)[\"']?(?![^)]*(?:character\\.only|lib\\.loc))[,)]");
    private static final Pattern DYN_LOAD = Pattern.compile("(?m)^dyn\\.load\\([\"']([^\"'~]+)[\"'][,)]");
    private static final Pattern IMPORT =
            Pattern.compile("(?m)^import(?:From|ClassesFrom|MethodsFrom)?\\(\\s*[\"']?([A-Za-z][\\w.]*)");
    private static final Pattern DEPENDS = Pattern.compile("(?m)^Depends:(.*(?:\n[ \t].*)*+)");

    /** Empty unless an R is at this path. */
    static Optional<Interpreter> interpreter(String path, Sysroot sysroot, Conditions conditions) {
        return sysroot.file(path).filter(R.LANGUAGE::isInterpreter).map(file -> {
            String home = R.homeOf(file.path());
            String release = Pattern.compile("(?m)^Version: (\\d+\\.\\d+)")
                    .matcher(text(home + "/library/base/DESCRIPTION", sysroot))
                    .results()
                    .map(line -> line.group(1))
                    .findFirst()
                    .orElse("");
            String user = conditions.variable("R_LIBS_USER").isEmpty()
                    ? "~/R/*-library/" + release
                    : conditions.variable("R_LIBS_USER");
            String site = home.equals("/usr/lib/R") ? "/usr/local/lib/R/site-library" : "";
            List<String> folders = Tokens.words(
                            String.join(
                                    ":",
                                    conditions.variable("R_LIBS"),
                                    user,
                                    conditions.variable("R_LIBS_SITE"),
                                    site,
                                    home + "/site-library",
                                    home + "/library"),
                            ":")
                    .stream()
                    .map(folder -> folder.replaceFirst("^~", Matcher.quoteReplacement(conditions.variable("HOME")))
                            .replace("%v", release)
                            .replaceAll("%\\w", "*"))
                    .flatMap(folder ->
                            sysroot.glob(PosixPath.absolute(folder, conditions.cwd()), Sysroot.PASSING_OVER).stream())
                    .flatMap(folder -> sysroot.folder(folder).stream())
                    .map(Folder::path)
                    .distinct()
                    .toList();
            return new Interpreter(R.LANGUAGE, path, file, release, folders);
        });
    }

    /** The packages that some code attaches outside any block. */
    static List<String> attachedBy(String code) {
        return ATTACH.matcher(code).results().map(call -> call.group(1)).toList();
    }

    /** Whether it is the library that its package loads, and not one that a function may ask for. */
    static boolean isMain(String path) {
        String name = PosixPath.name(PosixPath.parent(PosixPath.parent(path)));
        return path.endsWith("/libs/" + name + ".so") || path.endsWith("/libs/" + name.replace('.', '_') + ".so");
    }

    @Override
    public boolean take(Dlopen step, Program program) {
        Set<String> met = new HashSet<>(
                program.imports().opened().stream().map(Imports.Opened::name).toList());
        switch (step.cause()) {
            case IMPORT ->
                (step.name().equals(BASE)
                                ? AT_START.stream().filter(name -> find(name).isPresent())
                                : Stream.of(step.name()))
                        .forEach(name -> load(name, Optional.empty(), true, met, program));
            case SCRIPT -> {
                Optional<String> code = Shell.text(step.name(), sysroot);
                if (code.isEmpty()) {
                    absent(PosixPath.name(step.name()), Imports.Reason.UNSEEN, Optional.empty(), program);
                }
                attachedBy(code.orElse(""))
                        .forEach(name -> load(
                                name,
                                Optional.of(step.name()),
                                !code.orElseThrow().contains(".libPaths("),
                                met,
                                program));
                // A script may first go elsewhere, or build the file.
                if (code.isPresent() && !code.get().matches("(?s).*\\b(setwd|system2?)\\(.*")) {
                    DYN_LOAD.matcher(code.get()).results().forEach(call -> dynLoad(call.group(1), program));
                }
            }
            case MODULE ->
                open(
                        sysroot.file(step.name())
                                .flatMap(R.LANGUAGE::moduleName)
                                .orElse(step.name()),
                        step.name(),
                        isMain(step.name()) || program.named(),
                        program);
            default -> {
                return false;
            }
        }
        return true;
    }

    private static void dynLoad(String file, Program program) {
        ProcessImage image = program.image();
        String path = PosixPath.absolute(file, image.conditions().cwd());
        program.steps()
                .add(new Program.Step(Dlopen.Cause.NAMED, image.dlopen(image.program(), path, DlopenFlags.NOW_LOCAL)));
    }

    /** After the packages that it imports or depends on. */
    private void load(String name, Optional<String> by, boolean isPathKnown, Set<String> met, Program program) {
        if (!met.add(name)) {
            return;
        }
        Optional<String> folder = find(name);
        if (folder.isEmpty()) {
            boolean isSure =
                    isPathKnown && r.folders().stream().allMatch(library -> sysroot.lacks(library + "/" + name));
            absent(name, isSure ? Imports.Reason.NOT_INSTALLED : Imports.Reason.UNSEEN, by, program);
            return;
        }
        needs(folder.get()).forEach(needed -> load(needed, folder, isPathKnown, met, program));
        List<String> libraries = sysroot.glob(folder.get() + "/libs/*.so", Sysroot.PASSING_OVER).stream()
                .filter(RLibrary::isMain)
                .toList();
        libraries.forEach(library -> open(name, library, true, program));
        String own = folder.get() + "/libs/" + name + ".so";
        if (libraries.isEmpty()
                && sysroot.lacks(own)
                && Pattern.compile("(?m)^useDynLib\\([\"']?" + Pattern.quote(name) + "\\b")
                        .matcher(text(folder.get() + "/NAMESPACE", sysroot))
                        .find()) {
            absent(name, Imports.Reason.GONE, Optional.of(own), program);
        }
    }

    private void absent(String name, Imports.Reason reason, Optional<String> file, Program program) {
        program.imports().absent().add(new Imports.Absent(name, r, Imports.Need.REQUIRED, reason, file, ""));
    }

    private Optional<String> find(String name) {
        return r.folders().stream()
                .map(library -> library + "/" + name)
                .filter(folder -> sysroot.folder(folder).isPresent())
                .findFirst();
    }

    private List<String> needs(String folder) {
        Stream<String> depends = DEPENDS.matcher(text(folder + "/DESCRIPTION", sysroot))
                .results()
                .flatMap(field -> Tokens.words(field.group(1).replaceAll("\\([^)]*\\)", ""), ", \t\n").stream());
        return Stream.concat(
                        depends,
                        IMPORT.matcher(text(folder + "/NAMESPACE", sysroot))
                                .results()
                                .map(call -> call.group(1)))
                .filter(name -> !name.equals("R"))
                .distinct()
                .toList();
    }

    /** A package may ship libraries in {@code lib}, and load them for itself and for those that import it. */
    private void open(String name, String library, boolean isNeeded, Program program) {
        ProcessImage image = program.image();
        String folder = PosixPath.parent(PosixPath.parent(library));
        if (image.probe(image.program(), library, DlopenFlags.NOW_LOCAL).status() == Status.FAILS) {
            Stream.concat(needs(folder).stream().flatMap(needed -> find(needed).stream()), Stream.of(folder))
                    .flatMap(other -> sysroot.glob(other + "/lib/*.so*", Sysroot.PASSING_OVER).stream())
                    .map(shipped -> image.dlopen(image.program(), shipped, DlopenFlags.NOW_GLOBAL))
                    .filter(load -> load.status() == Status.OK)
                    .forEach(load -> program.steps().add(new Program.Step(Dlopen.Cause.MODULE, load)));
        }
        Load load = image.dlopen(image.program(), library, DlopenFlags.NOW_LOCAL);
        Imports.Need ifWanting = isNeeded ? Imports.Need.REQUIRED : Imports.Need.SPARE;
        boolean wants = load.requests().stream().anyMatch(request -> request.outcome() instanceof Outcome.NotFound);
        program.steps().add(new Program.Step(Dlopen.Cause.MODULE, load));
        program.imports()
                .opened()
                .add(new Imports.Opened(name, load, wants ? ifWanting : Imports.Need.REQUIRED, r, ifWanting));
    }

    private static String text(String path, Sysroot sysroot) {
        return Shell.text(path, sysroot).orElse("");
    }
}
