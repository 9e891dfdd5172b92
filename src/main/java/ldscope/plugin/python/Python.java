package ldscope.plugin.python;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import ldscope.catalogue.Knowledge;
import ldscope.elf.Reference;
import ldscope.loader.Conditions;
import ldscope.plugin.Interpreter;
import ldscope.plugin.Language;
import ldscope.plugin.Launch;
import ldscope.shell.Environment;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.SearchPath;
import ldscope.sysroot.Sysroot;

/** CPython as a host of extension modules. */
public final class Python implements Language {
    public static final Python LANGUAGE = new Python();

    private Python() {}

    @Override
    public String name() {
        return "Python";
    }

    @Override
    public boolean isInterpreter(RootFile program) {
        return program.name().contains("python")
                && program.name().matches("(platform-)?python(\\d(\\.\\d+)?)?[dmtu]*")
                && program.elf().isPresent();
    }

    @Override
    public Launch withArguments(Launch interpreter, List<String> arguments) {
        return PythonArguments.apply(interpreter, arguments);
    }

    @Override
    public boolean isSource(String name) {
        return name.endsWith(".py");
    }

    /** Where a path is too long for {@code #!}, or must move with its environment, installers have the shell start Python. */
    @Override
    public Optional<String> interpreterOf(String script, String head, Environment environment) {
        Matcher throughShell = Pattern.compile("\n'''exec' (.*) \"\\$0\"").matcher(head);
        if (throughShell.find()) {
            String python = throughShell.group(1).replaceAll("[\"']", "");
            String folder = PosixPath.parent(
                    environment.root().file(script).orElseThrow().path());
            return Optional.of(python.startsWith("$") ? PosixPath.join(folder, PosixPath.name(python)) : python);
        }
        return head.isEmpty() && isSource(script)
                ? Optional.of(SearchPath.python(environment.root(), environment.variables(), environment.cwd()))
                : Optional.empty();
    }

    @Override
    public Optional<String> moduleName(RootFile file) {
        return ModuleName.of(file).map(ModuleName::name);
    }

    @Override
    public boolean isModuleByName(String path) {
        return ModuleName.ofTagged(path).isPresent();
    }

    @Override
    public Optional<String> importedAs(String path) {
        return ModuleName.importedAs(path);
    }

    @Override
    public String shortName(String name) {
        return name.contains(".cpython-") ? name.replaceFirst("\\.cpython-[\\w-]+(?=\\.so$)", "") : name;
    }

    @Override
    public boolean isPackagePart(String path) {
        return Environments.Site.of(path).isPresent() && !isModuleByName(path);
    }

    @Override
    public boolean supplies(Reference symbol) {
        return symbol.name().startsWith("Py") || symbol.name().startsWith("_Py");
    }

    @Override
    public String complaint(String module) {
        return "ModuleNotFoundError: No module named '" + module + "'";
    }

    @Override
    public String pathVariable() {
        return "PYTHONPATH";
    }

    @Override
    public Interpreters interpreters(Sysroot sysroot, Conditions conditions, List<String> examined) {
        return new Environments(sysroot, conditions, examined);
    }

    @Override
    public Optional<Importer> importer(String path, Sysroot sysroot, Conditions conditions, Knowledge catalogue) {
        return Startup.at(path, sysroot, conditions)
                .map(python -> new PythonImporter(sysroot, conditions, catalogue, python));
    }

    /** A virtual environment only links to its Python, which may be removed or upgraded under it. */
    @Override
    public List<Orphan> orphans(List<RootFile> libraries, Sysroot sysroot, Conditions conditions) {
        return libraries.stream()
                .flatMap(library -> Environments.Site.of(library.path()).stream())
                .distinct()
                .filter(site -> sysroot.file(site.prefix() + "/pyvenv.cfg").isPresent())
                .flatMap(site -> fate(site.prefix(), sysroot, conditions)
                        .map(fate -> new Orphan(
                                site.prefix(), site.release(), "bin/python", fate, site.prefix() + "/pyvenv.cfg"))
                        .stream())
                .toList();
    }

    private static Optional<String> fate(String prefix, Sysroot sysroot, Conditions conditions) {
        if (sysroot.lacks(prefix + "/bin/python")) {
            return Optional.of("leads to no file");
        }
        return Startup.at(prefix + "/bin/python", sysroot, conditions)
                .map(Interpreter::release)
                .filter(release -> !release.isEmpty() && sysroot.lacks(prefix + "/lib/python" + release))
                .map(release -> "is now " + release);
    }

    @Override
    public Optional<String> switchFor(String folder, Conditions conditions) {
        String chosen = conditions.variable("PYTHONUSERBASE");
        String base = chosen.isEmpty() ? conditions.variable("HOME") + "/.local" : chosen;
        return PosixPath.isWithin(folder, base + "/lib") ? Optional.of("PYTHONNOUSERSITE") : Optional.empty();
    }

    @Override
    public Optional<String> codeOption(List<String> command) {
        return String.join(" ", command).matches("(\\S*/)?python[\\d.]*( -[a-zA-Z&&[^cm]]+)*( -( .*)?)?")
                ? Optional.of("-c")
                : Optional.empty();
    }

    @Override
    public Optional<String> ownFile(String module, Interpreter python, Sysroot sysroot) {
        return python.folders().stream()
                .filter(folder -> folder.endsWith("/lib-dynload"))
                .flatMap(folder -> sysroot.names(folder, Sysroot.PASSING_OVER).stream()
                        .filter(file -> file.contains(".cpython-"))
                        .map(file -> folder + "/" + module + file.substring(file.indexOf('.'))))
                .findFirst();
    }
}
