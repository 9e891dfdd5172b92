package ldscope.modules;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import ldscope.sysroot.LoaderVariables;
import ldscope.sysroot.Refusal;

/** Lmod or Environment Modules. Asked for a shell's commands, each prints them and changes nothing. */
final class ModuleTool {
    /** The seconds that one command may take, unless this variable gives others. */
    private static final String TIMEOUT = "LDSCOPE_MODULE_TIMEOUT";

    private static final int USUAL_SECONDS = 20;

    private static final int MOST_OUTPUT = 32 << 20;
    private static final Map<String, String> PLAIN_OUTPUT = Map.of(
            "LMOD_REDIRECT",
            "no",
            "LMOD_PAGER",
            "none",
            "LMOD_COLORIZE",
            "no",
            "LMOD_TERM_WIDTH",
            "1000",
            "MODULES_PAGER",
            "",
            "MODULES_COLOR",
            "never",
            "MODULES_REDIRECT_OUTPUT",
            "0",
            "TERM",
            "dumb");

    private final List<String> program;
    private final int seconds;
    private volatile boolean hasHung;

    /** Those of the caller's shell. */
    final Map<String, String> variables;

    /** @param code what the shell is to evaluate */
    record Reply(int status, String code, String messages) {}

    private ModuleTool(List<String> program, Map<String, String> variables) {
        this.program = program;
        this.variables = variables;
        String typed = variables.getOrDefault(TIMEOUT, String.valueOf(USUAL_SECONDS));
        if (!typed.matches("[1-9]\\d{0,5}")) {
            throw new Refusal(TIMEOUT + " must be a number of seconds, and is '" + typed + "'");
        }
        this.seconds = Integer.parseInt(typed);
    }

    /** A clause for a command that {@link #ask} gave up on. */
    String silence() {
        return "the module tool gave no answer in " + seconds + " seconds (" + TIMEOUT + " allows more)";
    }

    static Optional<ModuleTool> find(Map<String, String> shell) {
        Map<String, String> variables = new HashMap<>(shell);
        variables.values().removeIf(String::isEmpty);
        // Before release 4.1, Environment Modules named only its home.
        String home = variables.get("MODULESHOME");
        return Stream.of(
                        variables.get("LMOD_CMD"),
                        variables.get("MODULES_CMD"),
                        home == null ? null : home + "/bin/modulecmd",
                        home == null ? null : "/usr/bin/modulecmd")
                .filter(path -> path != null && Files.isRegularFile(Path.of(path)))
                .findFirst()
                .map(path -> new ModuleTool(
                        Files.isExecutable(Path.of(path)) ? List.of(path) : List.of("tclsh", path),
                        Map.copyOf(variables)));
    }

    /** A shell with these variables, once it has run a command. */
    Site.State after(Map<String, String> shell, List<String> command) {
        if (hasHung && variables.containsKey("LMOD_CMD")) {
            // To word its refusal of an unknown name, Lmod evaluates every modulefile, and so the one that hangs. For
            // an expert it
            // does not. It also lets an expert mix rival families, so only a failure is taken from that answer.
            Map<String, String> expert = new HashMap<>(shell);
            expert.put("LMOD_EXPERT", "1");
            Site.State state = answer(expert, command);
            if (!(state instanceof Site.Loaded)) {
                return state;
            }
        }
        return answer(shell, command);
    }

    private Site.State answer(Map<String, String> shell, List<String> command) {
        return ask(shell, command)
                .map(reply -> Replies.apply(reply, shell))
                .orElseGet(() -> new Site.Unanswered(silence()));
    }

    /** Empty if it does not answer in time. */
    Optional<Reply> ask(Map<String, String> shell, List<String> arguments) {
        ProcessBuilder builder = new ProcessBuilder(Stream.of(program, List.of("sh"), arguments)
                .flatMap(List::stream)
                .toList());
        Map<String, String> environment = builder.environment();
        environment.clear();
        environment.putAll(shell);
        environment.putAll(PLAIN_OUTPUT);
        // What a module preloads is examined, and so is not to run.
        environment.keySet().removeAll(List.of(LoaderVariables.PRELOAD, "LD_AUDIT"));
        try {
            return await(builder.redirectInput(new File("/dev/null")).start());
        } catch (IOException e) {
            throw new Refusal("the module tool " + program.get(0), e);
        }
    }

    private Optional<Reply> await(Process process) throws IOException {
        Future<String> code = read(process.getInputStream());
        Future<String> messages = read(process.getErrorStream());
        try {
            int status = process.onExit().get(seconds, TimeUnit.SECONDS).exitValue();
            return Optional.of(
                    new Reply(status, code.get(seconds, TimeUnit.SECONDS), messages.get(seconds, TimeUnit.SECONDS)));
        } catch (TimeoutException e) {
            hasHung = true;
            return Optional.empty();
        } catch (ExecutionException e) {
            throw new IOException(e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        } finally {
            if (process.isAlive()) {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
                process.destroyForcibly();
            }
        }
    }

    private static Future<String> read(InputStream stream) {
        FutureTask<String> text = new FutureTask<>(() -> {
            try (stream) {
                return new String(stream.readNBytes(MOST_OUTPUT), StandardCharsets.UTF_8);
            }
        });
        Thread reader = new Thread(text, "module tool");
        reader.setDaemon(true);
        reader.start();
        return text;
    }
}
