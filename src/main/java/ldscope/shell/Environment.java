package ldscope.shell;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import ldscope.elf.Tokens;
import ldscope.sysroot.LoaderVariables;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.SearchPath;
import ldscope.sysroot.Sysroot;

/**
 * Where a process starts: a root, a working directory and variables.
 *
 * @param origins the step that added each entry of a search path; none for what the shell had
 * @param lines the script's line that added each entry, also where a module did it
 */
public record Environment(
        Sysroot root,
        String cwd,
        Map<String, String> variables,
        Map<Entry, EnvironmentStep> origins,
        Map<Entry, Integer> lines) {
    /** One folder or file in a variable. */
    public record Entry(String variable, String value) {
        public Entry {
            value = Tokens.withoutTrailingSlashes(value);
        }
    }

    public Environment {
        variables = Collections.unmodifiableMap(new TreeMap<>(variables));
    }

    public Environment(Sysroot root, String cwd, Map<String, String> variables) {
        this(root, cwd, variables, Map.of());
    }

    public Environment(Sysroot root, String cwd, Map<String, String> variables, Map<Entry, EnvironmentStep> origins) {
        this(root, cwd, variables, origins, Map.of());
    }

    public Environment after(EnvironmentStep step) {
        Environment next = step.apply(this);
        Map<Entry, EnvironmentStep> known = new HashMap<>();
        Map<Entry, Integer> numbers = new HashMap<>();
        Set<Entry> had = Set.copyOf(entries());
        for (Entry entry : next.entries()) {
            // A step may be made of smaller ones, which have then noted their own entries.
            EnvironmentStep origin = next.origins.getOrDefault(entry, had.contains(entry) ? null : step);
            if (origin != null) {
                known.put(entry, origin);
            }
            if (had.contains(entry) && lines.containsKey(entry)) {
                numbers.put(entry, lines.get(entry));
            } else if (!had.contains(entry)) {
                step.line().ifPresent(line -> numbers.put(entry, line));
            }
        }
        return new Environment(next.root, next.cwd, next.variables, known, numbers);
    }

    public Optional<EnvironmentStep> originOf(String variable, String entry) {
        return Optional.ofNullable(origins.get(new Entry(variable, entry)));
    }

    /** Empty if it is not set. */
    public String variable(String name) {
        return variables.getOrDefault(name, "");
    }

    /** An empty value unsets it. */
    public Environment with(String name, String value) {
        Map<String, String> changed = new HashMap<>(variables);
        changed.compute(name, (same, old) -> value.isEmpty() ? null : value);
        return with(changed);
    }

    public Environment withFirst(String name, String entry) {
        return with(name, variable(name).isEmpty() ? entry : entry + ":" + variable(name));
    }

    public Environment keeping(Predicate<String> names) {
        Map<String, String> kept = new HashMap<>(variables);
        kept.keySet().removeIf(names.negate());
        return with(kept);
    }

    public Environment with(Map<String, String> all) {
        return new Environment(root, cwd, all, origins, lines);
    }

    /** After {@code cd}. */
    public Environment in(String folder) {
        return new Environment(root, absolute(folder), variables, origins, lines);
    }

    public String absolute(String path) {
        // A script may go up from a folder that it has yet to make.
        boolean leavesUnmade = path.startsWith("..") && !Unknown.isIn(cwd) && root.lacks(cwd);
        return leavesUnmade ? PosixPath.normalize(cwd + "/" + path) : PosixPath.absolute(path, cwd);
    }

    /** The path that a command's first word leads to, through {@code PATH} unless it has a slash. */
    public Optional<String> find(String command) {
        return command.contains("/") ? Optional.of(absolute(command)) : SearchPath.find(command, root, variables, cwd);
    }

    private List<Entry> entries() {
        List<Entry> entries = new ArrayList<>();
        variables.forEach((name, value) ->
                LoaderVariables.entries(name, value).forEach(entry -> entries.add(new Entry(name, entry))));
        return entries;
    }

    /** The text with the first {@link Unknown} value that decides what a command's first word leads to. */
    public Optional<String> unknownOnWayTo(String command) {
        if (command.contains("/") || Unknown.isIn(command)) {
            return Optional.of(Unknown.isIn(command) ? command : absolute(command))
                    .filter(Unknown::isIn);
        }
        return Stream.of(variable("PATH").split(":"))
                .takeWhile(folder ->
                        root.file(PosixPath.join(absolute(folder), command)).isEmpty())
                .filter(Unknown::isIn)
                .findFirst();
    }
}
