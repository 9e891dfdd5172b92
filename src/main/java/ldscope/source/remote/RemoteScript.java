package ldscope.source.remote;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.source.snapshot.Collector;
import ldscope.source.snapshot.Coverage;

/** What the far side's {@code sh} reads on its standard input: the collector, and the few lines that start it. */
public final class RemoteScript {
    static final String NO_PYTHON = "ldscope-no-python";
    static final String SETUP_FAILED = "ldscope-setup-failed";

    private RemoteScript() {}

    public static String of(Optional<String> setup, Optional<String> root, List<String> paths, Coverage coverage) {
        List<String> arguments = new ArrayList<>(List.of("--pipe"));
        root.ifPresent(folder -> arguments.add("--root=" + folder));
        arguments.add("--");
        arguments.addAll(paths);
        // A remote command's shell has no module command, and a batch script is submitted from one that has.
        String files = Stream.concat(
                        paths.stream(), Stream.of(coverage.job().line().split("\\s+")))
                .map(path -> path.startsWith("~/") ? "~/" + quote(path.substring(2)) : quote(path))
                .collect(Collectors.joining(" "));
        boolean usesModules =
                !coverage.modules().isEmpty() || coverage.job().line().matches("(?s)(.*[;&\\n])?\\s*(module|ml) .*");
        String needsLogin = root.isPresent()
                ? "false"
                : "[ -z \"${LMOD_CMD-}${MODULES_CMD-}${MODULESHOME-}\" ]"
                        + (usesModules
                                ? ""
                                : " && grep -qsI -D skip -E '^#(SBATCH|PBS) |^[[:space:]]*(module|ml) +[[:alnum:]-]' -- "
                                        + files);
        return of(setup, arguments, coverage, needsLogin);
    }

    public static String running(Optional<String> setup, List<String> command, boolean loaderLog, Coverage coverage) {
        return of(
                setup,
                Stream.concat(
                                loaderLog ? Stream.of("--pipe", "--loader-log", "--run") : Stream.of("--pipe", "--run"),
                                command.stream())
                        .toList(),
                coverage,
                "false");
    }

    /** Shell code that finds a Python, and runs this with it in {@code $python}. The system's comes first: a module's may be broken, or be a wrapper that changes variables. */
    public static String withPython(String command) {
        return """
for python in /usr/bin/python3 /usr/libexec/platform-python python3 python; do
  if "$python" -I -S -c 'import sys, ctypes, hashlib, zlib; sys.exit(sys.version_info < (3, 6))' </dev/null >/dev/null 2>&1; then
    %s
    exit
  fi
done
""".formatted(command);
    }

    private static String of(Optional<String> setup, List<String> arguments, Coverage coverage, String needsLogin) {
        String run = withPython("\"$python\" -I -B - "
                        + arguments.stream().map(RemoteScript::quote).collect(Collectors.joining(" ")) + " <&3 3<&-")
                + "echo " + NO_PYTHON + " >&2\nexit 1\n";
        // `module`, `spack` and `conda` are functions that a login shell defines, and most are written for bash.
        String login = "\"$(command -v bash || echo sh)\" -l -c "
                + quote(setup.map(code -> "eval " + quote(code) + " >&2 3<&- || { echo " + SETUP_FAILED
                                        + " >&2; exit 1; }\n")
                                .orElse("")
                        + run);
        String start = setup.isPresent() ? login : "if " + needsLogin + "; then " + login + "; else\n" + run + "fi";
        // The braces make the shell read everything before it runs anything.
        return "{\nprintf '%s' " + quote(Collector.script(coverage)) + " | " + start + " 3<&0 </dev/null\nexit\n}\n";
    }

    /** For any {@code sh}. {@link Quoting} may write a form that only bash and its like read. */
    public static String quote(String word) {
        return word.matches("[\\w./=:+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
