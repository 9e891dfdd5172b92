package ldscope.compare;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import ldscope.compare.Difference.End;
import ldscope.compare.Difference.Topic;
import ldscope.plugin.Component;
import ldscope.plugin.Plugin;
import ldscope.plugin.Plugin.State;

/** Plugins gained, lost, built in or in another state: one line for each system. */
final class PluginChanges {
    /** @param left a state's label, or empty where the plugin does not exist */
    private record Fate(String system, String left, String right) {}

    private PluginChanges() {}

    static List<Difference> of(Matching matching, Set<String> explained) {
        Set<String> roles = new TreeSet<>(matching.left().plugins().keySet());
        roles.addAll(matching.right().plugins().keySet());
        roles.removeAll(explained);
        Map<Fate, List<Difference>> byFate = new LinkedHashMap<>();
        for (String role : roles) {
            Optional<Plugin> left =
                    Optional.ofNullable(matching.left().plugins().get(role));
            Optional<Plugin> right =
                    Optional.ofNullable(matching.right().plugins().get(role));
            Component component = left.or(() -> right).orElseThrow().component();
            Fate fate = new Fate(component.system(), state(left), state(right));
            if (!fate.left.equals(fate.right)) {
                String message = sentence(fate, component.label(), 1)
                        + right.map(Plugin::reason)
                                .filter(reason -> !reason.isEmpty())
                                .map(reason -> " (" + reason + ")")
                                .orElse("");
                // Whether a newcomer is a file or built in matters little beside its being new.
                Fate shared = left.isEmpty() || right.isEmpty()
                        ? new Fate(fate.system, left.isEmpty() ? "" : "there", right.isEmpty() ? "" : "there")
                        : fate;
                byFate.computeIfAbsent(shared, unused -> new ArrayList<>())
                        .add(Difference.of(
                                Topic.PLUGIN,
                                component.label(),
                                message,
                                end(matching.left(), left),
                                end(matching.right(), right)));
            }
        }
        Map<String, List<Fate>> bySystem =
                byFate.keySet().stream().collect(groupingBy(Fate::system, LinkedHashMap::new, toList()));
        return bySystem.values().stream().map(fates -> line(fates, byFate)).toList();
    }

    private static Difference line(List<Fate> fates, Map<Fate, List<Difference>> byFate) {
        Function<Fate, List<Difference>> plugins = fate -> Objects.requireNonNull(byFate.get(fate));
        List<Difference> all =
                fates.stream().flatMap(fate -> plugins.apply(fate).stream()).toList();
        if (fates.size() == 1) {
            return Difference.fold(all, 1, names -> sentence(fates.get(0), names, all.size()))
                    .get(0);
        }
        String counts = fates.stream()
                .sorted(Comparator.comparing(fate -> -plugins.apply(fate).size()))
                .map(fate -> plugins.apply(fate).size()
                        + (fate.left.isEmpty()
                                ? " gained"
                                : fate.right.isEmpty() ? " lost" : " " + fate.right + " instead of " + fate.left))
                .collect(joining(", "));
        return Difference.sum(all, fates.get(0).system + " plugins: " + counts);
    }

    static boolean isUsable(Plugin plugin) {
        return plugin.state() == State.LOADABLE || plugin.state() == State.BUILT_IN;
    }

    private static String sentence(Fate fate, String names, int count) {
        String plugins = count == 1 ? "the plugin " + names : count + " plugins (" + names + ")";
        if (fate.left.isEmpty() || fate.right.isEmpty()) {
            return fate.system + (fate.left.isEmpty() ? " gains " : " loses ") + plugins;
        }
        return fate.system + " has " + plugins + " " + fate.right + " instead of " + fate.left;
    }

    private static String state(Optional<Plugin> plugin) {
        return plugin.map(Plugin::state)
                .map(state -> switch (state) {
                    case LOADABLE -> "loadable from a file";
                    case FAILS -> "unloadable";
                    case FAILS_LATER -> "failing at first call";
                    default -> state.label();
                })
                .orElse("");
    }

    private static End end(Side side, Optional<Plugin> plugin) {
        return End.of(state(plugin), plugin.map(side::nodesOf).orElse(List.of()));
    }
}
