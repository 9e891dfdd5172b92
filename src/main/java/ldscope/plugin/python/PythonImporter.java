package ldscope.plugin.python;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import ldscope.catalogue.Knowledge;
import ldscope.loader.Conditions;
import ldscope.loader.DlopenFlags;
import ldscope.loader.Load;
import ldscope.loader.Outcome;
import ldscope.loader.Status;
import ldscope.packages.SitePackages;
import ldscope.plugin.Dlopen;
import ldscope.plugin.Imports;
import ldscope.plugin.Imports.Need;
import ldscope.plugin.Imports.Reason;
import ldscope.plugin.Interpreter;
import ldscope.plugin.Language;
import ldscope.plugin.Program;
import ldscope.plugin.python.Finder.Extension;
import ldscope.shell.Shell;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Script;
import ldscope.sysroot.Sysroot;

/** Takes the steps of one Python, in any of its processes. */
final class PythonImporter implements Language.Importer {
    /** A library that a script opens outside any block, by a name that is plain text. */
    private static final Pattern CDLL =
            Pattern.compile("(?m)^(?:\\w+ *= *)?(?:ctypes\\.)?(?:CDLL|cdll\\.LoadLibrary)\\([\"']([^\"']+)[\"'][,)]");

    private final Sysroot sysroot;
    private final Conditions conditions;
    private final Knowledge catalogue;
    private final Interpreter python;
    private final Finder installed;
    private final LoadedFirst loadedFirst;
    private final Absences absences;
    private final Map<String, Boolean> hopeless = new HashMap<>();

    PythonImporter(Sysroot sysroot, Conditions conditions, Knowledge catalogue, Interpreter python) {
        this.sysroot = sysroot;
        this.conditions = conditions;
        this.catalogue = catalogue;
        this.python = python;
        this.installed = new Finder(sysroot, catalogue, python.release(), python.folders());
        this.absences = new Absences(sysroot, conditions, python, installed);
        this.loadedFirst = new LoadedFirst(sysroot, catalogue, python, installed);
    }

    @Override
    public boolean take(Dlopen step, Program program) {
        String path = PosixPath.absolute(step.name(), conditions.cwd());
        if (step.cause() == Dlopen.Cause.IMPORT) {
            run(List.of(ImportStatement.parse(step.name())), Optional.empty(), program);
        } else if (step.cause() == Dlopen.Cause.SCRIPT) {
            Optional<RootFile> script = sysroot.file(path);
            run(
                    script.flatMap(Script::of)
                            .map(source -> ImportStatement.in(source, "", true))
                            .orElse(List.of()),
                    script.map(RootFile::path),
                    program);
        } else if (step.cause() == Dlopen.Cause.MODULE) {
            tryAlone(step, path, program);
        } else if (step.cause() == Dlopen.Cause.NAMED
                && sysroot.file(path).isPresent()
                && ModuleName.ofModule(path, sysroot).isPresent()) {
            Load load = open(step.withName(path), program, new HashSet<>());
            program.steps().add(new Program.Step(step.cause(), load));
        } else {
            return false;
        }
        return true;
    }

    /** One module that a scan met, or that was named. */
    private void tryAlone(Dlopen step, String path, Program program) {
        String name = installed.nameOf(path);
        BooleanSupplier needed = () -> isNeeded(name, installed, program);
        Optional<Extension> imported = installed.find(name).flatMap(Finder.Found::extension);
        boolean isImported =
                imported.filter(module -> module.files().contains(path)).isPresent();
        if (!installed.suits(path)) {
            absences.note(
                    name,
                    isImported && needed.getAsBoolean() ? Need.EXPECTED : Need.SPARE,
                    Reason.OTHER_RELEASE,
                    Optional.of(path),
                    program);
            return;
        }
        Load load = open(step, program, new HashSet<>());
        note(
                name,
                load,
                !isWanting(load)
                        ? Need.REQUIRED
                        : needed.getAsBoolean() && !wantsDriver(load) ? Need.EXPECTED : Need.SPARE,
                load.status() == Status.FAILS && isImportedByItsPackage(name, installed) ? Need.EXPECTED : Need.SPARE,
                program);
        // A copy of its package that comes first, as on PYTHONPATH, is what an import would get.
        if (!program.named() && !isImported) {
            imported.ifPresent(first -> open(first, false, installed, program));
        }
    }

    /** A script's own folder is searched first; without one, the working directory is. */
    private void run(List<ImportStatement> statements, Optional<String> script, Program program) {
        List<String> path = new ArrayList<>(python.folders());
        if (conditions.variable(PythonArguments.SAFE_PATH).isEmpty()
                && (conditions.variable("PYTHONSAFEPATH").isEmpty()
                        || python.release().matches("2.*|3\\.(\\d|10)"))) {
            path.add(0, script.map(PosixPath::parent).orElse(conditions.cwd()));
        }
        int from = 0;
        for (int at = 0; at <= statements.size(); at++) {
            if (at == statements.size() || statements.get(at).changesPath()) {
                run(
                        statements.subList(from, at),
                        new Finder(sysroot, catalogue, python.release(), List.copyOf(path)),
                        script,
                        program);
                from = at + 1;
            }
            if (at < statements.size() && statements.get(at).changesPath()) {
                ImportStatement change = statements.get(at);
                change.addedFolder(script.orElse(""), conditions.cwd())
                        .ifPresentOrElse(
                                folder -> path.add(
                                        change.members().get(0).startsWith("sys.path.insert") ? 0 : path.size(),
                                        folder),
                                () -> absences.hooked(program));
            }
        }
        Optional<String> text = script.flatMap(file -> Shell.text(file, sysroot));
        if (text.isPresent()) {
            Finder finder = new Finder(sysroot, catalogue, python.release(), path);
            run(ImportStatement.inCalledFunctions(text.get()), finder, script, program);
            tryLate(ImportStatement.indentedIn(text.get()), finder, program);
            CDLL.matcher(text.get())
                    .results()
                    .takeWhile(call ->
                            !text.get().substring(0, call.start()).matches("(?s).*\\b(chdir|system|subprocess)\\b.*"))
                    .forEach(call -> program.steps()
                            .add(new Program.Step(
                                    Dlopen.Cause.NAMED, dlopen(Dlopen.named(call.group(1), false), program))));
        }
    }

    /** A script's imports inside functions and blocks may never run. So one that is installed and fails is no error, and one that is not installed no fault. */
    private void tryLate(List<ImportStatement> statements, Finder finder, Program program) {
        ImportOrder order = new ImportOrder(finder);
        for (ImportStatement statement : statements) {
            for (Extension module : order.add(statement)) {
                String file = module.files().get(0);
                if (module.files().size() == 1
                        && order.isCertain(module.name())
                        && installed.suits(file)
                        && isNew(module, program)) {
                    Load load = open(Dlopen.module(file), program, new HashSet<>());
                    Need need = wantsDriver(load) ? Need.SPARE : Need.EXPECTED;
                    note(module.name(), load, need, need, program);
                }
            }
        }
    }

    private void run(List<ImportStatement> statements, Finder finder, Optional<String> script, Program program) {
        ImportOrder order = new ImportOrder(finder);
        for (ImportStatement statement : statements) {
            // A package can make up submodules as it runs, so a script is held only to its first word.
            String name = script.isPresent() ? Imports.topPackage(statement.module()) : statement.module();
            if (statement.when() == ImportStatement.When.ALWAYS
                    && (!name.endsWith(".__main__")
                            || finder.find(Finder.parent(name)).isPresent())) {
                absences.require(
                        name,
                        finder,
                        order.hooks().stream()
                                .anyMatch(source -> SitePackages.of(source).isEmpty() && !installed.isStandard(source)),
                        script,
                        program);
            }
            for (Extension module : order.add(statement)) {
                if (isNew(module, program)) {
                    open(module, order.isCertain(module.name()), finder, program);
                }
            }
        }
        order.tried().stream()
                .filter(module -> isNew(module, program) && crashes(module, program))
                .forEach(module -> open(module, true, finder, program));
        // What a package's own hook may supply is its own affair.
        order.unfound().forEach((name, source) -> {
            if (installed.isStandardName(name)
                    || order.hooks().stream()
                            .noneMatch(hook -> !installed.isStandard(hook)
                                    && (SitePackages.of(hook).isEmpty()
                                            || SitePackages.topPackage(hook)
                                                    .equals(SitePackages.topPackage(source))))) {
                absences.require(name, finder, false, Optional.of(source), program);
            }
        });
        if (program.imports().opened().stream()
                .anyMatch(module ->
                        !installed.isStandard(module.load().requests().get(0).name()))) {
            absences.noteImportsFromC(program);
        }
        absences.noteGone(order, finder, program);
    }

    /** Of several variants, the package picks one that loads. */
    private void open(Extension module, boolean certain, Finder finder, Program program) {
        BooleanSupplier needed = () ->
                certain || (!finder.isStandard(module.files().get(0)) && isNeeded(module.name(), finder, program));
        String file = module.files().stream()
                .filter(variant -> module.files().size() > 1 && loads(variant, program))
                .findFirst()
                .orElse(module.files().get(0));
        if (!installed.suits(file)) {
            absences.note(
                    module.name(),
                    needed.getAsBoolean() ? Need.REQUIRED : Need.SPARE,
                    Reason.OTHER_RELEASE,
                    Optional.of(file),
                    program);
            return;
        }
        Dlopen step = Dlopen.module(file);
        // A module that is in no package has nobody to load anything for it.
        Load load = module.name().contains(".") ? open(step, program, new HashSet<>()) : dlopen(step, program);
        note(
                module.name(),
                load,
                !isWanting(load) || needed.getAsBoolean() ? Need.REQUIRED : Need.SPARE,
                certain || (load.status() == Status.FAILS && isImportedByItsPackage(module.name(), finder))
                        ? Need.REQUIRED
                        : Need.SPARE,
                program);
    }

    /** After whatever is loaded first for it. */
    private Load open(Dlopen step, Program program, Set<Dlopen> tried) {
        Load load = dlopen(step, program);
        Optional<Dlopen> first =
                load.status() == Status.FAILS ? loadedFirst.helping(load).filter(tried::add) : Optional.empty();
        Optional<Load> help =
                first.map(earlier -> open(earlier, program, tried)).filter(earlier -> earlier.status() != Status.FAILS);
        help.ifPresent(earlier -> program.steps().add(new Program.Step(Dlopen.Cause.MODULE, earlier)));
        return help.isPresent() ? open(step, program, tried) : load;
    }

    private static boolean isNew(Extension module, Program program) {
        return program.imports().opened().stream()
                .noneMatch(known -> known.name().equals(module.name()));
    }

    /** No handler catches the signal that a truncated file raises. */
    private static boolean crashes(Extension module, Program program) {
        return program
                .image()
                .probe(program.image().program(), module.files().get(0), DlopenFlags.NOW_LOCAL)
                .requests()
                .stream()
                .anyMatch(request -> request.outcome() instanceof Outcome.Rejected rejected
                        && rejected.step().crashes());
    }

    private static Load dlopen(Dlopen step, Program program) {
        return program.image().dlopen(program.image().program(), step.name(), step.flags());
    }

    private static boolean loads(String module, Program program) {
        return program.image()
                        .probe(program.image().program(), module, DlopenFlags.NOW_LOCAL)
                        .status()
                != Status.FAILS;
    }

    private void note(String name, Load load, Need need, Need ifWanting, Program program) {
        program.steps().add(new Program.Step(Dlopen.Cause.MODULE, load));
        program.imports().opened().add(new Imports.Opened(name, load, need, python, ifWanting));
    }

    private boolean isWanting(Load load) {
        return load.status() == Status.FAILS && loadedFirst.merelyWants(load);
    }

    /** An environment is shared by nodes with a GPU and nodes without. */
    private boolean wantsDriver(Load load) {
        return load.requests().stream()
                .anyMatch(request -> request.status() == Status.FAILS && catalogue.isGpuDriver(request.name()));
    }

    /** Whether its package imports it, or has no module that loads. */
    private boolean isNeeded(String module, Finder finder, Program program) {
        return isImportedByItsPackage(module, finder)
                || hopeless.computeIfAbsent(
                        Imports.topPackage(module),
                        top -> finder.extensionsIn(top).stream()
                                .flatMap(extension -> extension.files().stream())
                                .noneMatch(file -> finder.suits(file) && loads(file, program)));
    }

    private static boolean isImportedByItsPackage(String module, Finder finder) {
        ImportOrder order = new ImportOrder(finder);
        order.visit(Finder.parent(module), ImportStatement.When.ALWAYS);
        return order.isCertain(module);
    }
}
