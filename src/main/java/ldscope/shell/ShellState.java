package ldscope.shell;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** All that a shell remembers from one command to the next. */
final class ShellState {
    /** Whether the next command runs, and if not, why. */
    enum Flow {
        ON,
        BREAK,
        CONTINUE,
        RETURN,
        EXIT,
        LOST
    }

    /** An option of our own: nobody has said how the script is called. */
    static final String UNKNOWN_ARGUMENTS = "unknown-arguments";

    record Function(String script, Command body) {}

    /** What is exported, and not empty. */
    Environment environment;

    /** The rest, each as an array: one with no member is unset. The arguments are {@code @}, and {@code set -e} is {@code -errexit}. */
    final Map<String, List<String>> locals = new HashMap<>();

    final Set<String> exported = new HashSet<>(Set.of("PATH"));
    final Map<String, Function> functions = new HashMap<>();
    final Set<Trap> traps = new LinkedHashSet<>();
    Flow flow = Flow.ON;

    /** What {@code break 2} or {@code continue 2} still does to the outer loops. */
    List<Flow> further = List.of();

    ExitStatus last = ExitStatus.TRUE;

    ShellState(Environment environment) {
        this.environment = environment;
    }

    ShellState copy() {
        ShellState copy = new ShellState(environment);
        copy.locals.putAll(locals);
        copy.exported.addAll(exported);
        copy.functions.putAll(functions);
        copy.traps.addAll(traps);
        copy.flow = flow;
        copy.further = further;
        copy.last = last;
        return copy;
    }

    /** Empty if the shell has never heard of it. */
    Optional<List<String>> get(String name) {
        return Optional.ofNullable(environment.variables().get(name))
                .map(List::of)
                .or(() -> Optional.ofNullable(locals.get(name)));
    }

    boolean has(String option) {
        return !locals.getOrDefault("-" + option, List.of()).isEmpty();
    }

    void turn(String option, boolean on) {
        locals.put("-" + option, on ? List.of("on") : List.of());
    }

    void set(String name, List<String> values, Transcript transcript) {
        locals.put(name, values);
        if (environment.variables().containsKey(name) || (has("allexport") && name.matches("\\w+"))) {
            exported.add(name);
        }
        if (exported.contains(name)) {
            environment = environment.after(
                    transcript.step(before -> before.with(name, values.isEmpty() ? "" : values.get(0))));
        }
        if (values.isEmpty() && !name.equals("PATH")) {
            exported.remove(name);
        }
    }

    /** Takes in another way that the script may have gone. Where the two differ, the value becomes {@code unknown}. */
    void merge(ShellState other, String unknown) {
        Map<String, String> variables = new HashMap<>(other.environment.variables());
        variables.putAll(environment.variables());
        variables.replaceAll(
                (name, value) -> either(environment.variable(name), other.environment.variable(name), unknown));
        String cwd = environment.cwd().equals(other.environment.cwd()) ? environment.cwd() : "/" + unknown;
        environment = environment.with(variables).in(cwd);
        other.locals.forEach((name, values) -> locals.putIfAbsent(name, List.of(unknown)));
        locals.replaceAll((name, values) -> values.equals(other.locals.get(name)) ? values : List.of(unknown));
        exported.addAll(other.exported);
        other.functions.forEach(functions::putIfAbsent);
        traps.addAll(other.traps);
        last = last == other.last ? last : ExitStatus.UNKNOWN;
    }

    private static String either(String one, String other, String unknown) {
        return one.equals(other) ? one : unknown;
    }

    /** At the end of the loop or the function that was being left. */
    void resume() {
        flow = further.isEmpty() ? Flow.ON : further.get(0);
        further = further.stream().skip(1).toList();
    }

    /** It keeps its value in the shell. */
    void unexport(String name, Transcript transcript) {
        List<String> values = get(name).orElse(List.of());
        set(name, List.of(), transcript);
        locals.put(name, values);
    }
}
