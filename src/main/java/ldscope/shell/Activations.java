package ldscope.shell;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.catalogue.Starters.Effect;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Refusal;
import ldscope.sysroot.SearchPath;
import ldscope.sysroot.Sysroot;

/** The commands that bring software into a shell: {@code module}, and those of conda, Spack, uv and pixi. */
record Activations(Shell shell) {
    private static final String CONDA = "conda|mamba|micromamba";
    private static final Pattern SETS_A_PATH = Pattern.compile(
            "LD_LIBRARY_PATH|LD_PRELOAD|PYTHON(PATH|HOME|NOUSERSITE)|\\bPATH=|OMPI_MCA|OPAL_|UCX_|FI_PROVIDER");

    /** Whether a function of this name is the tool's own, whose effect is known. */
    static boolean standsFor(String name) {
        return name.matches("module|ml|spack|" + CONDA);
    }

    /** Empty for any other command. */
    Optional<ExitStatus> run(List<String> words, String typed) {
        String name = PosixPath.name(words.get(0));
        String verb = words.size() > 1 ? words.get(1) : "";
        List<String> rest = words.subList(Math.min(2, words.size()), words.size());
        if (words.get(0).matches("module|ml")) {
            return Optional.of(module(words));
        } else if (name.matches(CONDA) && verb.startsWith("shell")) {
            return Optional.of(shell.print(shell.environment()
                    .find(words.get(0))
                    .filter(path -> name.matches("conda|mamba"))
                    .map(path -> "CONDA_EXE=" + Quoting.quote(path))
                    .orElse(":")));
        } else if (name.matches(CONDA) && verb.equals("info") && rest.contains("--base") && !bases().isEmpty()) {
            return Optional.of(shell.print(bases().get(0)));
        } else if (name.matches(CONDA) && verb.matches("(de)?activate")) {
            return Optional.of(new Sourcing(shell)
                    .orExecuting(
                            "eval \"$(" + name
                                    + (name.equals("micromamba") ? " shell hook -s bash" : " shell.bash hook") + ")\"; "
                                    + typed,
                            () -> verb.equals("activate") ? conda(rest) : leaveConda()));
        } else if (name.equals("spack") && rest.contains("--sh")) {
            return Optional.of(shell.print(words.stream()
                    .filter(word -> !word.equals("--sh"))
                    .map(Quoting::quote)
                    .collect(Collectors.joining(" "))));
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
                            ? conda(arguments.isEmpty() ? List.of(prefix) : arguments)
                            : path.endsWith("/deactivate") ? leaveConda() : ExitStatus.TRUE);
        } else if (path.matches(".*/bin/activate(\\.csh)?")
                && (path.endsWith(".csh") || Shell.text(path, root).isEmpty())
                && root.file(PosixPath.parent(path) + "/../pyvenv.cfg").isPresent()) {
            return Optional.of(venv(PosixPath.parent(PosixPath.parent(path))));
        }
        return Optional.empty();
    }

    /** For {@code conda run}, {@code uv run} and {@code pixi run}. With no command if the environment fails, or cannot be told. */
    Optional<Containers.Entered> enter(List<String> words) {
        String name = PosixPath.name(words.get(0));
        if (!name.matches(CONDA + "|uv|pixi")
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
        if (name.matches(CONDA)) {
            shell.environment()
                    .find(words.get(0))
                    .filter(path -> path.endsWith("/conda"))
                    .ifPresent(path -> shell.set("CONDA_EXE", path));
            status = chosen.map(environment -> conda(List.of(environment))).orElse(status);
        } else if (name.equals("pixi")) {
            String project = above(chosen.filter(path -> path.contains("/")).orElse("."), ".pixi")
                    .orElseThrow(() -> new Refusal("pixi has installed no environment here yet"));
            status = conda(List.of(project + "/.pixi/envs/"
                    + chosen.filter(path -> !path.contains("/")).orElse("default")));
        } else {
            uv(chosen.orElse("."), rest, options);
        }
        boolean isReady = status == ExitStatus.TRUE && shell.state.flow == ShellState.Flow.ON;
        return Optional.of(new Containers.Entered(shell.environment(), isReady ? List.copyOf(rest) : List.of()));
    }

    private void uv(String from, Deque<String> command, List<Option> options) {
        Environment environment = shell.environment();
        String own = Unknown.withoutUnset(String.join("", shell.expansion.value("UV_PROJECT_ENVIRONMENT")));
        String active = Unknown.withoutUnset(String.join("", shell.expansion.value("VIRTUAL_ENV")));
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
            venv(venv);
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

    private ExitStatus venv(String prefix) {
        shell.change(now -> now.with("VIRTUAL_ENV", prefix)
                .with("PYTHONHOME", "")
                .with("PATH", prefix + "/bin:" + String.join("", shell.expansion.value("PATH"))));
        shell.define("deactivate", same -> withoutBin(prefix));
        return ExitStatus.TRUE;
    }

    private ExitStatus module(List<String> words) {
        List<String> arguments = words.stream()
                .skip(1)
                .filter(word ->
                        !word.matches("-[qstfv]|--(quiet|silent|terse|redirect|no.redirect|ignore.cache|expert)"))
                .toList();
        String verb = arguments.stream()
                .filter(word -> !word.startsWith("--"))
                .findFirst()
                .orElse("list");
        if (verb.matches(
                "li(st)?|av(ail)?|show|display|spider|whatis|help|key(word)?|overview|ov|is-.*|savelist|describe")) {
            return verb.startsWith("is-") ? ExitStatus.UNKNOWN : ExitStatus.PRESUMED;
        }
        Optional<String> unknown = Stream.concat(
                        arguments.stream(),
                        Stream.of("MODULEPATH", "LOADEDMODULES").map(shell.environment()::variable))
                .filter(Unknown::isIn)
                .findFirst();
        if (unknown.isPresent()) {
            return shell.loseTo(unknown.get(), "which module it takes");
        } else if (words.get(0).equals("ml")
                && !verb.matches(
                        "(try-)?(load|add)|unload|rm|del|swap|sw|switch|purge|reset|restore|r|(un)?use|update|save")) {
            List<String> gone = arguments.stream()
                    .filter(word -> word.matches("-[^-].*"))
                    .map(word -> word.substring(1))
                    .toList();
            List<String> added =
                    arguments.stream().filter(word -> !word.startsWith("-")).toList();
            ExitStatus unloaded = gone.isEmpty()
                    ? ExitStatus.TRUE
                    : module(Stream.concat(Stream.of("module", "unload"), gone.stream())
                            .toList());
            return added.isEmpty() || unloaded != ExitStatus.TRUE
                    ? unloaded
                    : module(Stream.concat(Stream.of("module", "load"), added.stream())
                            .toList());
        }
        String command = "module " + String.join(" ", arguments);
        Modules.Answer answer = shell.context
                .modules()
                .run(arguments, shell.environment().with("PATH", String.join("", shell.expansion.value("PATH"))));
        if (answer instanceof Modules.Done done) {
            shell.change(before -> done.after());
            return ExitStatus.TRUE;
        }
        return answer instanceof Modules.Refused refused
                ? shell.fail(
                        Transcript.Reason.MODULE,
                        arguments.get(arguments.size() - 1),
                        command + " fails: " + refused.why())
                : shell.lose(
                        command, "what " + command + " does is not known: " + ((Modules.Unanswered) answer).why(), "");
    }

    /** The installs of conda that are at hand. */
    private List<String> bases() {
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

    private ExitStatus conda(List<String> arguments) {
        Environment environment = shell.environment();
        String name = arguments.stream()
                .filter(word -> !word.startsWith("-"))
                .findFirst()
                .orElse("base");
        if (Unknown.isIn(name.contains("/") ? environment.absolute(name) : name)) {
            return shell.loseTo(environment.absolute(name), "the environment");
        }
        Optional<String> prefix = condaPrefixes(name)
                .filter(folder ->
                        environment.root().folder(folder + "/conda-meta").isPresent())
                .findFirst();
        if (prefix.isEmpty()) {
            return name.contains("/")
                            && environment.root().lacks(environment.absolute(name))
                            && !shell.transcript.made.mayHold(environment.absolute(name))
                    ? shell.fail(Transcript.Reason.COMMAND, name, "there is no conda environment " + name)
                    : shell.lose(name, "no conda environment " + name + " is found", "Name it by its path");
        }
        if (!arguments.contains("--stack")) {
            leaveConda();
        }
        shell.change(now -> now.with("CONDA_PREFIX", prefix.get())
                .with("PATH", prefix.get() + "/bin:" + String.join("", shell.expansion.value("PATH"))));
        // What conda env config vars has set.
        Pattern.compile("\"(\\w+)\":\\s*\"([^\"\\\\]*)\"")
                .matcher(Shell.text(prefix.get() + "/conda-meta/state", environment.root())
                        .orElse(""))
                .results()
                .forEach(pair -> shell.change(now -> now.with(pair.group(1), pair.group(2))));
        return hooks(prefix.get() + "/etc/conda/activate.d");
    }

    private Stream<String> condaPrefixes(String name) {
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

    private ExitStatus leaveConda() {
        String prefix = shell.environment().variable("CONDA_PREFIX");
        if (prefix.isEmpty()) {
            return ExitStatus.TRUE;
        }
        hooks(prefix + "/etc/conda/deactivate.d");
        shell.change(now -> now.with("CONDA_PREFIX", ""));
        return withoutBin(prefix);
    }

    private ExitStatus withoutBin(String prefix) {
        shell.set(
                "PATH",
                Stream.of(shell.environment().variable("PATH").split(":"))
                        .filter(folder -> !folder.equals(prefix + "/bin"))
                        .collect(Collectors.joining(":")));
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
            return shell.lose(
                    "spack",
                    "only Spack can tell what " + String.join(" ", words) + " does",
                    "Let its set-up be executed, with --run-setup");
        }
        shell.change(now -> now.with("PATH", view.get() + "/bin:" + String.join("", shell.expansion.value("PATH"))));
        environment
                .root()
                .glob(view.get() + "/lib/python*/site-packages", Sysroot.PASSING_OVER)
                .forEach(site -> shell.change(now -> now.withFirst("PYTHONPATH", site)));
        return ExitStatus.TRUE;
    }
}
