package ldscope.plugin.python;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import ldscope.catalogue.Knowledge;
import ldscope.elf.Reference;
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
import ldscope.sysroot.Folder;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Script;
import ldscope.sysroot.Sysroot;
import org.jspecify.annotations.Nullable;

/** Takes the steps of one Python, in any of its processes. */
final class PythonImporter implements Language.Importer {
    private final Sysroot sysroot;
    private final Conditions conditions;
    private final Knowledge catalogue;
    private final Interpreter python;
    private final Finder installed;
    private final LoadedFirst loadedFirst;
    private final Map<String, Boolean> hopeless = new HashMap<>();
    /** The processes whose code has changed the path in a way that is not followed. */
    private final Set<Program> hooked = Collections.newSetFromMap(new WeakHashMap<>());

    private @Nullable List<String> gone;

    PythonImporter(Sysroot sysroot, Conditions conditions, Knowledge catalogue, Interpreter python) {
        this.sysroot = sysroot;
        this.conditions = conditions;
        this.catalogue = catalogue;
        this.python = python;
        this.installed = new Finder(sysroot, catalogue, python.release(), python.folders());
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
            absent(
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
                                () -> hooked.add(program));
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
                require(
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
                require(name, finder, false, Optional.of(source), program);
            }
        });
        for (String path : gone()) {
            ModuleName.importedAs(path)
                    .filter(name -> order.takesIn(name) && finder.find(name).isEmpty())
                    .ifPresent(name -> absent(name, Need.REQUIRED, Reason.GONE, Optional.of(path), program));
        }
    }

    private void require(String name, Finder finder, boolean isHooked, Optional<String> importer, Program program) {
        if (!lacks(finder, name, program)
                || gone().stream().anyMatch(path -> ModuleName.importedAs(path).equals(Optional.of(name)))) {
            return;
        }
        boolean isSure = !isHooked && !hooked.contains(program) && seesAll(finder, name);
        absent(name, Need.REQUIRED, isSure ? Reason.NOT_INSTALLED : Reason.UNSEEN, importer, program);
    }

    /** Only a package's members can be missed: a plain module may have any. */
    private boolean lacks(Finder finder, String name, Program program) {
        return finder.find(name).isEmpty()
                && !isBuiltIn(Imports.topPackage(name), program)
                && !(Imports.topPackage(name).equals("distutils")
                        && finder.find("_distutils_hack").isPresent())
                && Finder.lineage(name).stream()
                        .flatMap(parent -> finder.find(parent).stream())
                        .noneMatch(parent -> parent.folders().isEmpty());
    }

    /** Most builds export the entry point of each module that is linked in. Of any other, only the names can tell. */
    private boolean isBuiltIn(String name, Program program) {
        Predicate<String> exported = module -> program.image().startup().objects().stream()
                        .anyMatch(object -> object.elf().symbols().exports(Reference.to("PyInit_" + module)))
                || python.file().elf().orElseThrow().symbols().exports(Reference.to("PyInit_" + module));
        return name.matches("sys|builtins|__main__|marshal|zipimport|_warnings|_frozen_importlib\\w*")
                || (exported.test("posix") ? exported.test(name) : installed.isStandardName(name));
    }

    /** An archive on the path, the hook of an editable install, or code that runs at start-up may answer to any name. */
    private boolean seesAll(Finder finder, String name) {
        boolean isCustomised = Stream.of("sitecustomize", "usercustomize")
                .anyMatch(module -> conditions.variable("EBPYTHONPREFIXES").isEmpty()
                        && finder.find(module).stream()
                                .flatMap(found -> finder.importsOf(module, found).stream())
                                .anyMatch(ImportStatement::changesPath));
        boolean hasHook = Startup.sitesOf(python).stream()
                .flatMap(site -> sysroot.glob(site + "/*.pth", Sysroot.PASSING_OVER).stream())
                .flatMap(pth -> sysroot.lines(pth, Sysroot.PASSING_OVER).stream())
                .anyMatch(line -> line.startsWith("import")
                        && (line.contains(Imports.topPackage(name))
                                || line.matches(".*(sys\\.(meta_)?path\\b|addsitedir).*")));
        return !python.release().isEmpty()
                && !isCustomised
                && !hasHook
                && finder.path().stream()
                        .allMatch(folder -> sysroot.lacks(folder)
                                || sysroot.folder(folder)
                                        .flatMap(Folder::names)
                                        .filter(names -> names.stream()
                                                .noneMatch(file -> file.contains("editable") && file.endsWith(".py")))
                                        .isPresent());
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
            absent(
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

    private void absent(String name, Need need, Reason reason, Optional<String> file, Program program) {
        Imports.Absent absent = new Imports.Absent(
                name,
                python,
                need,
                reason,
                file,
                reason == Reason.OTHER_RELEASE
                        ? file.flatMap(ModuleName::of).orElseThrow().python()
                        : "");
        if (!program.imports().absent().contains(absent)) {
            program.imports().absent().add(absent);
        }
    }

    /** The modules that the records of installed packages list, and that are not there. */
    private List<String> gone() {
        if (gone == null) {
            gone = Startup.sitesOf(python).stream()
                    .flatMap(site -> SitePackages.listedObjects(sysroot, site).stream())
                    .filter(path -> ModuleName.importedAs(path).isPresent() && sysroot.lacks(path))
                    .toList();
        }
        return gone;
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
