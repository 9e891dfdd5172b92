package ldscope.shell;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Sysroot;

/** Activates and leaves the environments of conda and its kin. */
record Conda(Shell shell) {
    static final String COMMANDS = "conda|mamba|micromamba";
    private static final Pattern SETS_A_PATH = Pattern.compile(
            "LD_LIBRARY_PATH|LD_PRELOAD|PYTHON(PATH|HOME|NOUSERSITE)|\\bPATH=|OMPI_MCA|OPAL_|UCX_|FI_PROVIDER");

    /** The installs of conda that are at hand. */
    List<String> bases() {
        Environment environment = shell.environment();
        Stream<String> programs = Stream.concat(
                shell.expansion.value("CONDA_EXE").stream(),
                Stream.of("conda", "mamba").flatMap(name -> environment.find(name).stream()));
        return Stream.concat(
                        programs.flatMap(path -> environment.root().file(path).stream())
                                .map(file -> PosixPath.parent(PosixPath.parent(file.path()))),
                        shell.expansion.value("MAMBA_ROOT_PREFIX").stream())
                .filter(base -> !Unknown.isIn(base))
                .toList();
    }

    ExitStatus activate(List<String> arguments) {
        Environment environment = shell.environment();
        String name = arguments.stream()
                .filter(word -> !word.startsWith("-"))
                .findFirst()
                .orElse("base");
        if (Unknown.isIn(name.contains("/") ? environment.absolute(name) : name)) {
            return shell.faults.loseTo(environment.absolute(name), "the environment");
        }
        Optional<String> prefix = prefixes(name)
                .filter(folder ->
                        environment.root().folder(folder + "/conda-meta").isPresent())
                .findFirst();
        if (prefix.isEmpty()) {
            return name.contains("/")
                            && environment.root().lacks(environment.absolute(name))
                            && !shell.transcript.made.mayHold(environment.absolute(name))
                    ? shell.faults.fail(Transcript.Reason.COMMAND, name, "there is no conda environment " + name)
                    : shell.faults.lose(name, "no conda environment " + name + " is found", "Name it by its path");
        }
        if (!arguments.contains("--stack")) {
            deactivate();
        }
        shell.change(now -> now.with("CONDA_PREFIX", prefix.get())
                .with("PATH", prefix.get() + "/bin:" + shell.expansion.joined("PATH")));
        // What conda env config vars has set.
        Pattern.compile("\"(\\w+)\":\\s*\"([^\"\\\\]*)\"")
                .matcher(Shell.text(prefix.get() + "/conda-meta/state", environment.root())
                        .orElse(""))
                .results()
                .forEach(pair -> shell.change(now -> now.with(pair.group(1), pair.group(2))));
        return hooks(prefix.get() + "/etc/conda/activate.d");
    }

    private Stream<String> prefixes(String name) {
        Environment environment = shell.environment();
        if (name.contains("/") || name.equals("base")) {
            return name.equals("base") ? bases().stream() : Stream.of(PosixPath.normalize(environment.absolute(name)));
        }
        String home = environment.variable("HOME");
        Stream<String> configured = environment.root().lines(home + "/.condarc", Sysroot.PASSING_OVER).stream()
                .dropWhile(line -> !line.startsWith("envs_dirs"))
                .skip(1)
                .takeWhile(line -> line.strip().startsWith("-"))
                .map(line ->
                        Shell.expand(line.strip().substring(1).strip().replaceFirst("^~", "\\$HOME"), environment));
        Stream<String> folders = Stream.of(
                        Stream.of("CONDA_ENVS_PATH", "CONDA_ENVS_DIRS")
                                .flatMap(variable -> shell.expansion.value(variable).stream())
                                .flatMap(list -> Stream.of(list.split(":"))),
                        configured,
                        Stream.concat(
                                        bases().stream(),
                                        Stream.of("/.conda", "/micromamba", "/.local/share/mamba")
                                                .map(home::concat))
                                .map(base -> base + "/envs"))
                .flatMap(some -> some);
        return Stream.concat(
                folders.map(folder -> folder + "/" + name),
                environment.root().lines(home + "/.conda/environments.txt", Sysroot.PASSING_OVER).stream()
                        .filter(line -> line.endsWith("/envs/" + name)));
    }

    /** Those of compilers are long, and set nothing that bears on loading. */
    private ExitStatus hooks(String folder) {
        Sysroot root = shell.environment().root();
        for (String hook : root.glob(folder + "/*.sh", Sysroot.PASSING_OVER)) {
            if (shell.state.flow == ShellState.Flow.ON
                    && Shell.text(hook, root)
                            .map(text -> SETS_A_PATH.matcher(text).find())
                            .orElse(true)) {
                new Sourcing(shell).source(List.of(hook), "");
            }
        }
        return ExitStatus.TRUE;
    }

    ExitStatus deactivate() {
        String prefix = shell.environment().variable("CONDA_PREFIX");
        if (prefix.isEmpty()) {
            return ExitStatus.TRUE;
        }
        hooks(prefix + "/etc/conda/deactivate.d");
        shell.change(now -> now.with("CONDA_PREFIX", ""));
        return shell.dropFromPath(prefix + "/bin");
    }
}
