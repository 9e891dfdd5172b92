package ldscope.shell;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import ldscope.catalogue.Starters.Effect;
import ldscope.elf.Tokens;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Refusal;
import ldscope.sysroot.SearchPath;
import ldscope.sysroot.Sysroot;

/** The commands that run another in an environment of their own: {@code conda run}, {@code uv run}, {@code pixi run} and {@code pyenv exec}. */
record EnvironmentRunners(Shell shell) {
    /** Empty for any other command. With no command if the environment fails, or cannot be told. */
    Optional<Containers.Entered> enter(List<String> words) {
        String name = PosixPath.name(words.get(0));
        if (name.equals("pyenv") && words.size() > 2 && words.get(1).equals("exec")) {
            return Optional.of(pyenv(words.subList(2, words.size())));
        } else if (!name.matches(Conda.COMMANDS + "|uv|pixi")
                || words.size() < 3
                || !words.get(1).equals("run")) {
            return Optional.empty();
        }
        Deque<String> rest = new ArrayDeque<>(words.subList(2, words.size()));
        List<Option> options = Syntax.of(name + "-run").orElseThrow().take(name + " run", rest, word -> true);
        Optional<String> chosen = options.stream()
                .filter(option -> option.effect() == Effect.OWN)
                .map(Option::value)
                .findFirst();
        shell.change(now -> now.after(new Starter(name, false, options).step(List.of())));
        ExitStatus status = ExitStatus.TRUE;
        if (name.matches(Conda.COMMANDS)) {
            shell.environment()
                    .find(words.get(0))
                    .filter(path -> path.endsWith("/conda"))
                    .ifPresent(path -> shell.set("CONDA_EXE", path));
            status = chosen.map(environment -> new Conda(shell).activate(List.of(environment)))
                    .orElse(status);
        } else if (name.equals("pixi")) {
            String project = above(chosen.filter(path -> path.contains("/")).orElse("."), ".pixi")
                    .orElseThrow(() -> new Refusal("pixi has installed no environment here yet"));
            status = new Conda(shell)
                    .activate(List.of(project + "/.pixi/envs/"
                            + chosen.filter(path -> !path.contains("/")).orElse("default")));
        } else {
            uv(chosen.orElse("."), rest, options);
        }
        boolean isReady = status == ExitStatus.TRUE && shell.state.flow == ShellState.Flow.ON;
        return Optional.of(new Containers.Entered(shell.environment(), isReady ? List.copyOf(rest) : List.of()));
    }

    private void uv(String from, Deque<String> command, List<Option> options) {
        Environment environment = shell.environment();
        String own = Unknown.withoutUnset(shell.expansion.joined("UV_PROJECT_ENVIRONMENT"));
        String active = Unknown.withoutUnset(shell.expansion.joined("VIRTUAL_ENV"));
        String venv = above(from, "pyproject.toml")
                .map(project -> PosixPath.absolute(own.isEmpty() ? ".venv" : own, project))
                .or(() ->
                        active.isEmpty() ? above(from, ".venv").map(folder -> folder + "/.venv") : Optional.of(active))
                .orElse("");
        String first = command.isEmpty() ? "" : command.getFirst();
        if (Shell.text(environment.absolute(first), environment.root())
                        .filter(text -> text.contains("# /// script"))
                        .isPresent()
                || (!venv.isEmpty()
                        && environment.root().file(venv + "/pyvenv.cfg").isEmpty())) {
            throw new Refusal("uv would first make the environment of " + first);
        } else if (!venv.isEmpty()) {
            new Activations(shell).venv(venv);
        }
        if (options.stream().anyMatch(option -> option.typed().matches("-m|--module"))) {
            command.push("-m");
        }
        if (first.endsWith(".py") || "-m".equals(command.peek())) {
            command.push(
                    SearchPath.python(environment.root(), shell.environment().variables(), environment.cwd()));
        }
    }

    /** The nearest folder, from this one up, that holds a name. */
    private Optional<String> above(String from, String name) {
        Environment environment = shell.environment();
        return Stream.iterate(
                        PosixPath.normalize(environment.absolute(from)),
                        folder -> !folder.equals("/"),
                        PosixPath::parent)
                .filter(folder -> !environment.root().lacks(folder + "/" + name))
                .findFirst();
    }

    /** It takes the version from a variable, the nearest {@code .python-version}, or its own default. */
    private Containers.Entered pyenv(List<String> command) {
        Sysroot root = shell.environment().root();
        String home = shell.expansion.joined("PYENV_ROOT");
        String chosen = Unknown.withoutUnset(shell.expansion.joined("PYENV_VERSION"));
        String file = above(".", ".python-version")
                .map(folder -> folder + "/.python-version")
                .orElse(home + "/version");
        List<String> versions =
                Tokens.words(chosen.isEmpty() ? Shell.text(file, root).orElse("") : chosen, ": \r\n");
        String bin = versions.stream()
                .map(version -> home + "/versions/" + version + "/bin")
                .limit(1)
                .filter(folder -> root.file(folder + "/" + command.get(0)).isPresent())
                .findFirst()
                .orElseThrow(() -> new Refusal(
                        "which " + command.get(0) + " pyenv takes is not known: name that one by its path"));
        return new Containers.Entered(shell.environment().withFirst("PATH", bin), command);
    }
}
