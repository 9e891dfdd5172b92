package ldscope.shell;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Sysroot;

/** The commands that bring software into a shell: {@code module}, and those of conda, Spack and venv. */
record Activations(Shell shell, Conda conda) {

    Activations(Shell shell) {
        this(shell, new Conda(shell));
    }

    /** Whether a function of this name is the tool's own, whose effect is known. */
    static boolean standsFor(String name) {
        return name.matches("module|ml|spack|" + Conda.COMMANDS);
    }

    /** Empty for any other command. */
    Optional<ExitStatus> run(List<String> words, String typed) {
        String name = PosixPath.name(words.get(0));
        String verb = words.size() > 1 ? words.get(1) : "";
        List<String> rest = words.subList(Math.min(2, words.size()), words.size());
        if (words.get(0).matches("module|ml")) {
            return Optional.of(new ModuleCommand(shell).run(words));
        } else if (name.matches(Conda.COMMANDS) && verb.startsWith("shell")) {
            return Optional.of(shell.print(shell.environment()
                    .find(words.get(0))
                    .filter(path -> name.matches("conda|mamba"))
                    .map(path -> "CONDA_EXE=" + Quoting.quote(path))
                    .orElse(":")));
        } else if (name.matches(Conda.COMMANDS)
                && verb.equals("info")
                && rest.contains("--base")
                && !conda.bases().isEmpty()) {
            return Optional.of(shell.print(conda.bases().get(0)));
        } else if (name.matches(Conda.COMMANDS) && verb.matches("(de)?activate")) {
            return Optional.of(new Sourcing(shell)
                    .orExecuting(
                            "eval \"$(" + name
                                    + (name.equals("micromamba") ? " shell hook -s bash" : " shell.bash hook") + ")\"; "
                                    + typed,
                            () -> verb.equals("activate") ? conda.activate(rest) : conda.deactivate()));
        } else if (name.equals("spack") && rest.contains("--sh")) {
            return Optional.of(shell.print(Quoting.line(
                    words.stream().filter(word -> !word.equals("--sh")).toList())));
        } else if (name.equals("spack")
                && String.join(" ", words).matches("\\S+ (-\\S+ \\S+ )?((un)?load|env (de)?activate).*")) {
            return Optional.of(new Sourcing(shell)
                    .orExecuting(". \"$SPACK_ROOT/share/spack/setup-env.sh\"; " + typed, () -> spack(words)));
        }
        return Optional.empty();
    }

    /** Empty unless it is known what sourcing this file does. */
    Optional<ExitStatus> source(String path, List<String> arguments) {
        Sysroot root = shell.environment().root();
        String prefix = path.replaceFirst(
                "/(bin/(de)?activate|etc/profile\\.d/\\w*(conda|mamba)\\.c?sh|share/spack/setup-env\\.c?sh)$", "");
        boolean isConda =
                !prefix.equals(path) && root.folder(prefix + "/conda-meta").isPresent();
        if (path.matches(
                        "/etc/(profile|bashrc|bash\\.bashrc|csh\\.\\w+|profile\\.d/.*(modules|lmod)[^/]*)|.*/init/(profile|(ba|[ckz]|tc)?sh)")
                && !root.lacks(path)) {
            // A login has read these, and they give the shell its module command.
            return Optional.of(ExitStatus.TRUE);
        } else if (path.contains("/share/spack/setup-env.") && !root.lacks(path)) {
            shell.state.exported.add("SPACK_ROOT");
            shell.set("SPACK_ROOT", prefix);
            shell.change(now -> now.withFirst("PATH", prefix + "/bin"));
            return Optional.of(ExitStatus.TRUE);
        } else if (isConda && !root.lacks(path)) {
            if (!root.lacks(prefix + "/bin/conda")) {
                shell.set("CONDA_EXE", prefix + "/bin/conda");
            }
            return Optional.of(
                    path.endsWith("/activate")
                            ? conda.activate(arguments.isEmpty() ? List.of(prefix) : arguments)
                            : path.endsWith("/deactivate") ? conda.deactivate() : ExitStatus.TRUE);
        } else if (path.matches(".*/bin/activate(\\.csh)?")
                && (path.endsWith(".csh") || Shell.text(path, root).isEmpty())
                && root.file(PosixPath.parent(path) + "/../pyvenv.cfg").isPresent()) {
            return Optional.of(venv(PosixPath.parent(PosixPath.parent(path))));
        }
        return Optional.empty();
    }

    ExitStatus venv(String prefix) {
        shell.change(now -> now.with("VIRTUAL_ENV", prefix)
                .with("PYTHONHOME", "")
                .with("PATH", prefix + "/bin:" + shell.expansion.joined("PATH")));
        shell.define("deactivate", same -> shell.dropFromPath(prefix + "/bin"));
        return ExitStatus.TRUE;
    }

    /** An environment's view is one prefix, and its programs have their own RPATH. Only Spack can tell what a spec loads. */
    private ExitStatus spack(List<String> words) {
        Environment environment = shell.environment();
        String name = words.get(words.size() - 1);
        Optional<String> view = Stream.of(
                        environment.absolute(name),
                        environment.variable("SPACK_ROOT") + "/var/spack/environments/" + name)
                .map(folder -> PosixPath.normalize(folder) + "/.spack-env/view")
                .filter(folder -> words.contains("activate")
                        && environment.root().folder(folder).isPresent())
                .findFirst();
        if (view.isEmpty()) {
            return shell.faults.lose(
                    "spack",
                    "only Spack can tell what " + String.join(" ", words) + " does",
                    "Let its set-up be executed, with --run-setup");
        }
        shell.change(now -> now.with("PATH", view.get() + "/bin:" + shell.expansion.joined("PATH")));
        environment
                .root()
                .glob(view.get() + "/lib/python*/site-packages", Sysroot.PASSING_OVER)
                .forEach(site -> shell.change(now -> now.withFirst("PYTHONPATH", site)));
        return ExitStatus.TRUE;
    }
}
