package ldscope.modules;

import java.util.List;
import java.util.stream.Stream;
import ldscope.elf.Tokens;
import ldscope.packages.Prefixes;
import ldscope.sysroot.LoaderVariables;

/**
 * One module, as the module tool tells of it.
 *
 * @param name with its version
 * @param parents what must be loaded before it, in order
 * @param file empty if the tool did not get as far as showing it
 * @param actions what it does to a shell, in order
 */
public record Modulefile(String name, List<String> parents, String file, List<Action> actions) {
    private static final List<String> OF_FILES =
            List.of("PATH", LoaderVariables.LIBRARY_PATH, "LIBRARY_PATH", "PYTHONPATH");

    enum Verb {
        PREPEND,
        APPEND,
        SET,
        LOAD,
        /** What only a real load shows the outcome of. */
        OTHER
    }

    /** The name is a variable's or a module's. */
    record Action(Verb verb, String name, String value) {}

    /** {@code openmpi} for {@code openmpi/5.0.11}. */
    public static String stem(String name) {
        return name.contains("/") ? name.substring(0, name.lastIndexOf('/')) : name;
    }

    /** Whether a name, with its version or without, can mean a module. */
    public static boolean means(String typed, String name) {
        return name.equals(typed) || name.startsWith(typed.endsWith("/") ? typed : typed + "/");
    }

    /** Whether modules add entries to a variable, and do not set it whole. */
    static boolean isList(String variable) {
        return variable.endsWith("PATH") || variable.endsWith("PREFIXES") || variable.equals(LoaderVariables.PRELOAD);
    }

    /** The folders that it adds to a variable itself. */
    public List<String> folders(String variable) {
        return actions.stream()
                .filter(action -> action.verb() != Verb.LOAD && action.name().equals(variable))
                .flatMap(action -> Tokens.words(action.value(), ":").stream())
                .filter(folder -> folder.startsWith("/"))
                .map(Tokens::withoutTrailingSlashes)
                .toList();
    }

    /** Where its own programs, libraries and Python packages are. Some modules also name the system's folders. */
    public List<String> folders() {
        return Stream.concat(
                        OF_FILES.stream().flatMap(variable -> folders(variable).stream()),
                        // Spack's modules leave the libraries to RPATH, and name only their prefix.
                        folders("CMAKE_PREFIX_PATH").stream()
                                .map(prefix -> prefix.replaceFirst("/\\.$", ""))
                                .flatMap(prefix -> Stream.of(prefix + "/lib", prefix + "/lib64")))
                .filter(folder -> !Prefixes.of(folder + "/file").equals(Prefixes.SYSTEM))
                .distinct()
                .toList();
    }

    /** The installs that those folders are in. */
    public List<String> prefixes() {
        return folders().stream()
                .map(folder -> folder.replaceFirst("/(s?bin|lib(64)?(/python[^/]*/site-packages)?)$", ""))
                .filter(prefix -> !prefix.isEmpty())
                .distinct()
                .toList();
    }

    /** The modules that it loads, as it names them. */
    public List<String> needs() {
        return actions.stream()
                .filter(action -> action.verb() == Verb.LOAD)
                .map(Action::name)
                .toList();
    }

    /** One name may stand for several builds, at different levels. */
    public boolean isSame(Modulefile other) {
        return name.equals(other.name) && file.equals(other.file);
    }

    /** Its parents, and then itself. */
    public List<String> lineage() {
        return Stream.concat(parents.stream(), Stream.of(name)).toList();
    }

    /** Such as "hello/1.0 (after gcc/12.2 openmpi/5.0.11)". */
    public String label() {
        return parents.isEmpty() ? name : name + " (after " + String.join(" ", parents) + ")";
    }

    /** The line with which it would load another. */
    public String lineThatLoads(String other) {
        return file.endsWith(".lua") ? "depends_on(" + lua(other) + ")" : "module load " + tcl(other);
    }

    /** The line with which it would put a folder first in a variable. */
    public String lineThatPrepends(String variable, String folder) {
        return file.endsWith(".lua")
                ? "prepend_path(" + lua(variable) + ", " + lua(folder) + ")"
                : "prepend-path " + variable + " " + tcl(folder);
    }

    private static String lua(String text) {
        return '"' + text.replaceAll("[\\\\\"\\n]", "\\\\$0") + '"';
    }

    private static String tcl(String text) {
        return text.replace('\n', ' ').replaceAll("[^\\w/.+@-]", "\\\\$0");
    }
}
