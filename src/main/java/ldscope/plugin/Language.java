package ldscope.plugin;

import java.util.List;
import java.util.Optional;
import ldscope.Internal;
import ldscope.catalogue.Knowledge;
import ldscope.elf.Reference;
import ldscope.loader.Conditions;
import ldscope.shell.Environment;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/**
 * A language whose interpreter opens extension modules. To add one, implement this and list it in {@link Languages}. Nothing
 * outside its own files knows its folders, its file names or its messages.
 */
@Internal
public interface Language {
    /** Such as "Python". */
    String name();

    boolean isInterpreter(RootFile program);

    /** With the steps that an interpreter's arguments lead to. */
    Launch withArguments(Launch interpreter, List<String> arguments);

    /** Whether a file's name shows it to be a source in this language. */
    boolean isSource(String name);

    /** The interpreter of a script whose first lines, {@code head}, do not name it as the kernel reads them. */
    Optional<String> interpreterOf(String script, String head, Environment environment);

    /** What a file is imported as, if it is a module by its name or by its entry point. */
    Optional<String> moduleName(RootFile file);

    /** Whether a path's name alone shows it to be a module. */
    boolean isModuleByName(String path);

    /** The full name of an installed package's module, going by its path alone. */
    Optional<String> importedAs(String path);

    /** A file's name without what only the interpreter needs. */
    default String shortName(String name) {
        return name;
    }

    /** Whether a library lies inside one of its packages and is no module, so that no import may need it. */
    default boolean isPackagePart(String path) {
        return false;
    }

    /** Whether its interpreter defines a symbol for its modules. */
    boolean supplies(Reference symbol);

    /** What it prints when it finds no module of this name. */
    String complaint(String module);

    /** The variable that adds folders to its search. */
    String pathVariable();

    /** The paths that are {@code examined} may name interpreters, which then come before those on {@code PATH} */
    Interpreters interpreters(Sysroot sysroot, Conditions conditions, List<String> examined);

    /** Empty unless an interpreter is at this path. */
    Optional<Importer> importer(String path, Sysroot sysroot, Conditions conditions, Knowledge catalogue);

    /** The environments among those of some libraries that have lost the interpreter which they were made with. */
    default List<Orphan> orphans(List<RootFile> libraries, Sysroot sysroot, Conditions conditions) {
        return List.of();
    }

    /** Finds the interpreters of one root. */
    interface Interpreters {
        /** That of a prefix, such as a conda environment. */
        Optional<Interpreter> in(String prefix);

        /**
         * Empty if the file is no module, or no interpreter is known to import it.
         *
         * @param named whether someone asked about this very file, so that any interpreter of its release will do
         */
        Optional<Interpreter> of(RootFile module, boolean named);
    }

    /** Takes the steps of one interpreter, in any of its processes. */
    interface Importer {
        /** False if the step is no import, script or module. */
        boolean take(Dlopen step, Program program);
    }

    /**
     * An environment that has lost its interpreter.
     *
     * @param interpreter its path below the prefix
     * @param fate such as "leads to no file"
     * @param record the file that says what it was made with
     */
    record Orphan(String prefix, String release, String interpreter, String fate, String record) {}

    /** If a folder is one of the user's that the interpreter searches unasked, the variable that keeps it out when set to 1. */
    default Optional<String> switchFor(String folder, Conditions conditions) {
        return Optional.empty();
    }

    /** If a command is its interpreter, reading its program from standard input: the option that takes that program instead. */
    Optional<String> codeOption(List<String> command);

    /** The path that the file of one of its own modules would have, for asking whether a package has lost it. */
    default Optional<String> ownFile(String module, Interpreter interpreter, Sysroot sysroot) {
        return Optional.empty();
    }

    /** The interpreter that a front end, such as {@code Rscript}, has been built to start, whether or not it is there. */
    default Optional<String> behind(RootFile front, Environment environment) {
        return Optional.empty();
    }

    /** With what its front end would set for the interpreter at this path. */
    default Environment startOf(String interpreter, Environment shell) {
        return shell;
    }
}
