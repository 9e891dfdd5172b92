package ldscope.source;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import ldscope.Internal;
import ldscope.catalogue.CaptureRules;
import ldscope.shell.Environment;
import ldscope.shell.Quoting;
import ldscope.shell.ShellContext;
import ldscope.shell.Unknown;
import ldscope.sysroot.Glob;
import ldscope.sysroot.Refusal;

/** The user's own shell on this machine, as a script that is submitted from it would meet it. */
@Internal
public final class OwnShell implements ShellContext.Setup {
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
    public static Optional<String> variable(String name) {
        boolean isSecret = Glob.matchesAny(CaptureRules.words("secret"), name.toLowerCase(Locale.ROOT));
        return Optional.ofNullable(Caller.environment().get(name))
                .filter(value -> !isSecret && value.matches("/[^@]*|[\\w.+-]{0,24}"));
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
