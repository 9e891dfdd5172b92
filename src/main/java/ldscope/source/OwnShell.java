package ldscope.source;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.Internal;
import ldscope.shell.Environment;
import ldscope.shell.Quoting;
import ldscope.shell.ShellContext;
import ldscope.shell.Unknown;
import ldscope.source.snapshot.Capture;
import ldscope.sysroot.Refusal;
import ldscope.sysroot.Sysroot;

/** The user's own shell on this machine, as a script that is submitted from it would meet it. */
@Internal
public final class OwnShell implements ShellContext.Setup {
    /** Where a snapshot keeps the variables that its scripts ask for, as lines of {@code NAME=VALUE}. */
    private static final String KEPT = "/.ldscope/variables";

    private static final int MOST_SECONDS = 120;
    private static final String DUMP =
            "for name in $(compgen -e); do printf '%s=%s\\0' \"$name\" \"${!name}\"; done >&9; printf '\\0' >&9\n";

    /** A job is followed again for each fix that is tried. */
    private static final Map<Source, OwnShell> BY_SOURCE = Collections.synchronizedMap(new WeakHashMap<>());

    private final Map<String, List<Map<String, String>>> answers = new ConcurrentHashMap<>();

    private OwnShell() {}

    public static OwnShell of(Source source) {
        return BY_SOURCE.computeIfAbsent(source, unused -> new OwnShell());
    }

    /** A variable that a source does not keep, such as {@code SCRATCH}. Only a path or a plain word is given, and no secret. */
    private static Optional<String> variable(String name) {

        return Optional.ofNullable(Caller.environment().get(name))
                .filter(value -> !Variables.isSecret(name) && value.matches("/[^@\\n]*|[\\w.+-]{0,24}"));
    }

    /** The same, of this machine or of the one that a snapshot was taken on. */
    public static Optional<String> variable(Source source, String name) {
        return source.isLive()
                ? variable(name)
                : source.sysroot().lines(KEPT, Sysroot.PASSING_OVER).stream()
                        .filter(line -> line.startsWith(name + "="))
                        .map(line -> line.substring(name.length() + 1))
                        .findFirst();
    }

    /** Has a snapshot keep those that some shell code names. */
    public static void keepVariables(List<String> code, Capture capture) {
        String lines = Pattern.compile("\\$\\{?(\\w+)")
                .matcher(String.join("\n", code))
                .results()
                .map(named -> named.group(1))
                .filter(name -> !Variables.isRelevant(name))
                .distinct()
                .sorted()
                .flatMap(name -> variable(name).map(value -> name + "=" + value + "\n").stream())
                .collect(Collectors.joining());
        if (!lines.isEmpty()) {
            capture.put(KEPT, lines.getBytes(StandardCharsets.UTF_8));
        }
    }

    @Override
    public Environment run(String code, Environment before) {
        StringBuilder script =
                new StringBuilder("exec 9>&1 >/dev/null\ncd " + Quoting.quote(before.cwd()) + " || exit\n");
        Caller.environment().keySet().stream()
                .filter(name -> name.matches("\\w+") && Variables.isRelevant(name))
                .forEach(name -> script.append("unset " + name + "\n"));
        before.keeping(name -> name.matches("\\w+") && !Unknown.isIn(before.variable(name)))
                .variables()
                .forEach((name, value) -> script.append("export " + name + "=" + Quoting.quote(value) + "\n"));
        List<Map<String, String>> dumps =
                answers.computeIfAbsent(script + DUMP + "{\n" + code + "\n} 9>&-\n" + DUMP, OwnShell::execute);
        if (dumps.size() < 2) {
            throw new Refusal("its set-up ends the shell, or takes more than " + MOST_SECONDS + " s");
        }
        Map<String, String> variables = new HashMap<>(before.variables());
        variables
                .keySet()
                .removeIf(
                        name -> dumps.get(0).containsKey(name) && !dumps.get(1).containsKey(name));
        dumps.get(1).forEach((name, value) -> {
            if (!value.equals(dumps.get(0).get(name)) && !name.matches("_|(OLD)?PWD")) {
                variables.put(name, value);
            }
        });
        variables.values().removeIf(String::isEmpty);
        return before.with(variables).in(dumps.get(1).getOrDefault("PWD", ""));
    }

    private static List<Map<String, String>> execute(String script) {
        try {
            Path output = Files.createTempFile("ldscope-setup", "");
            Process shell = Caller.command(List.of("bash", "-c", script))
                    .redirectInput(new File("/dev/null"))
                    .redirectOutput(output.toFile())
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            try {
                shell.waitFor(MOST_SECONDS, TimeUnit.SECONDS);
                return Stream.of(new String(Files.readAllBytes(output), StandardCharsets.UTF_8).split("\0\0"))
                        .map(Variables::parse)
                        .toList();
            } finally {
                shell.descendants().forEach(ProcessHandle::destroyForcibly);
                shell.destroyForcibly();
                Files.delete(output);
            }
        } catch (IOException e) {
            throw new Refusal("bash", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }
}
