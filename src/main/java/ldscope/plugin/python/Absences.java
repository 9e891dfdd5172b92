package ldscope.plugin.python;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import ldscope.elf.Reference;
import ldscope.loader.Conditions;
import ldscope.packages.managers.Wheels;
import ldscope.plugin.Imports;
import ldscope.plugin.Imports.Need;
import ldscope.plugin.Imports.Reason;
import ldscope.plugin.Interpreter;
import ldscope.plugin.Program;
import ldscope.sysroot.Folder;
import ldscope.sysroot.Sysroot;
import org.jspecify.annotations.Nullable;

/** Notes the names that one Python does not find, and how sure that is. */
final class Absences {
    private final Sysroot sysroot;
    private final Conditions conditions;
    private final Interpreter python;
    private final Finder installed;
    private @Nullable List<String> gone;

    /** The processes whose code has changed the path in a way that is not followed. */
    private final Set<Program> hooked = Collections.newSetFromMap(new WeakHashMap<>());

    Absences(Sysroot sysroot, Conditions conditions, Interpreter python, Finder installed) {
        this.sysroot = sysroot;
        this.conditions = conditions;
        this.python = python;
        this.installed = installed;
    }

    void hooked(Program program) {
        hooked.add(program);
    }

    /** What compiled modules import, which no source shows. Whether they use a package's C API is not known. */
    void noteImportsFromC(Program program) {
        installed.importedFromC().forEach(name -> require(name, installed, false, Optional.empty(), program));
        for (Finder.Extension module : installed.foreignApis()) {
            if (program.imports().absent().stream().noneMatch(known -> known.reason() == Reason.OTHER_RELEASE)) {
                note(
                        module.name(),
                        Need.EXPECTED,
                        Reason.OTHER_RELEASE,
                        Optional.of(module.files().get(0)),
                        program);
            }
        }
    }

    /** Of the modules that these imports take in, those that a package lists and that are not there. */
    void noteGone(ImportOrder order, Finder finder, Program program) {
        for (String path : gone()) {
            ModuleName.importedAs(path)
                    .filter(name -> order.takesIn(name) && finder.find(name).isEmpty())
                    .ifPresent(name -> note(name, Need.REQUIRED, Reason.GONE, Optional.of(path), program));
        }
    }

    void require(String name, Finder finder, boolean isHooked, Optional<String> importer, Program program) {
        if (!lacks(finder, name, program)
                || gone().stream().anyMatch(path -> ModuleName.importedAs(path).equals(Optional.of(name)))) {
            return;
        }
        boolean isSure = !isHooked && !hooked.contains(program) && seesAll(finder, name);
        note(name, Need.REQUIRED, isSure ? Reason.NOT_INSTALLED : Reason.UNSEEN, importer, program);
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

    void note(String name, Need need, Reason reason, Optional<String> file, Program program) {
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
                    .flatMap(site -> Wheels.sharedObjects(sysroot, site).stream())
                    .filter(path -> ModuleName.importedAs(path).isPresent() && sysroot.lacks(path))
                    .toList();
        }
        return gone;
    }
}
