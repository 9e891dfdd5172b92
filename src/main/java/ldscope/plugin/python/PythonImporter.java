package ldscope.plugin.python;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import ldscope.catalogue.Knowledge;
import ldscope.catalogue.Known;
import ldscope.loader.Conditions;
import ldscope.loader.DlopenFlags;
import ldscope.loader.Load;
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
    private @Nullable List<String> gone;

    PythonImporter(Sysroot sysroot, Conditions conditions, Knowledge catalogue, Interpreter python) {
        this.sysroot = sysroot;
        this.conditions = conditions;
        this.catalogue = catalogue;
        this.python = python;
        this.installed = new Finder(sysroot, python.release(), python.folders());
        this.loadedFirst = new LoadedFirst(sysroot, catalogue, python, installed);
    }

    @Override
    public boolean take(Dlopen step, Program program) {
        String path = PosixPath.absolute(step.name(), conditions.cwd());
        if (step.cause() == Dlopen.Cause.IMPORT) {
            run(List.of(new ImportStatement(step.name(), List.of())), Optional.empty(), program);
        } else if (step.cause() == Dlopen.Cause.SCRIPT) {
            Optional<RootFile> script = sysroot.file(path);
            run(
                    script.flatMap(Script::of)
                            .map(source -> ImportStatement.in(source, ""))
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
        String first = script.map(PosixPath::parent).orElse(conditions.cwd());
        Finder finder = new Finder(
                sysroot,
                python.release(),
                Stream.concat(Stream.of(first), python.folders().stream()).toList());
        ImportOrder order = new ImportOrder(finder);
        for (ImportStatement statement : statements) {
            // A package can make up submodules as it runs, so a script is held only to its first word.
            String name = script.isPresent() ? Imports.topPackage(statement.module()) : statement.module();
            if (lacks(finder, name)
                    && gone().stream()
                            .noneMatch(path -> ModuleName.importedAs(path).equals(Optional.of(name)))) {
                absent(
                        name,
                        Need.REQUIRED,
                        seesAll(script.map(PosixPath::parent)) ? Reason.NOT_INSTALLED : Reason.UNSEEN,
                        script,
                        program);
            }
            for (Extension module : order.add(statement)) {
                if (program.imports().opened().stream()
                        .noneMatch(known -> known.name().equals(module.name()))) {
                    open(module, order.isCertain(module.name()), finder, program);
                }
            }
        }
        for (String path : gone()) {
            ModuleName.importedAs(path)
                    .filter(name -> order.takesIn(name) && finder.find(name).isEmpty())
                    .ifPresent(name -> absent(name, Need.REQUIRED, Reason.GONE, Optional.of(path), program));
        }
    }

    /** Only a package's members can be missed: a plain module may have any. */
    private boolean lacks(Finder finder, String name) {
        boolean builtIn = catalogue.all(Known.ModuleHost.class).stream()
                .anyMatch(host -> host.builtIn().contains(Imports.topPackage(name)));
        return !builtIn
                && finder.find(name).isEmpty()
                && Finder.lineage(name).stream()
                        .flatMap(parent -> finder.find(parent).stream())
                        .noneMatch(parent -> parent.folders().isEmpty());
    }

    /** An archive on the path, or the hook of an editable install, may answer to any name. */
    private boolean seesAll(Optional<String> scriptFolder) {
        return !python.release().isEmpty()
                && Stream.concat(scriptFolder.stream(), python.folders().stream())
                        .allMatch(folder -> sysroot.folder(folder)
                                .flatMap(Folder::names)
                                .filter(names -> names.stream()
                                        .noneMatch(name -> name.contains("editable") && name.endsWith(".py")))
                                .isPresent());
    }

    /** Of several variants, the package picks one that loads. */
    private void open(Extension module, boolean certain, Finder finder, Program program) {
        BooleanSupplier needed = () -> certain || isNeeded(module.name(), finder, program);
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
        order.visit(Finder.parent(module));
        return order.isCertain(module);
    }
}
