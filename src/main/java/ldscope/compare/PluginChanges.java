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
import java.util.function.Function;
import java.util.stream.Collectors;
import ldscope.compare.Difference.End;
import ldscope.compare.Difference.Topic;
import ldscope.diagnosis.Words;
import ldscope.graph.Node;
import ldscope.plugin.Component;
import ldscope.plugin.Plugin;
import ldscope.plugin.Plugin.State;
import ldscope.sysroot.PosixPath;

/** Plugins gained, lost, built in or in another state: for each system, a line of each direction. */
final class PluginChanges {
    /** @param left a state's label, or empty where the plugin does not exist */
    private record Fate(String system, String left, String right) {}

    private PluginChanges() {}

    /** @param oneSided the files of packages that only one side has, whose plugins go without saying */
    static List<Difference> of(Matching matching, Set<String> explained, Set<Node> oneSided) {
        Set<String> roles = matching.pluginRoles();
        roles.removeAll(explained);
        roles.removeAll(withTheirHost(matching.left(), matching.right(), oneSided));
        roles.removeAll(withTheirHost(matching.right(), matching.left(), oneSided));
        Map<Fate, List<Difference>> byFate = new LinkedHashMap<>();
        for (String role : roles) {
            Optional<Plugin> left = matching.left().plugin(role);
            Optional<Plugin> right = matching.right().plugin(role);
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
        Map<List<Object>, List<Fate>> lines = byFate.keySet().stream()
                .sorted(Comparator.comparing(fate -> !fate.right.isEmpty()))
                .collect(groupingBy(
                        fate -> List.of(fate.system, fate.left.isEmpty(), fate.right.isEmpty()),
                        LinkedHashMap::new,
                        toList()));
        return lines.values().stream().map(fates -> line(fates, byFate)).toList();
    }

    private static Set<String> withTheirHost(Side side, Side other, Set<Node> oneSided) {
        Set<String> systems = other.plugins().values().stream()
                .map(plugin -> plugin.component().system())
                .collect(Collectors.toSet());
        return side.plugins().values().stream()
                .filter(plugin -> !systems.contains(plugin.component().system())
                        && side.analysis()
                                .graph()
                                .node(plugin.host().file().path())
                                .filter(oneSided::contains)
                                .isPresent())
                .map(Side::role)
                .collect(Collectors.toSet());
    }

    private static Difference line(List<Fate> fates, Map<Fate, List<Difference>> byFate) {
        Function<Fate, List<Difference>> plugins = fate -> Objects.requireNonNull(byFate.get(fate));
        List<Difference> all =
                fates.stream().flatMap(fate -> plugins.apply(fate).stream()).toList();
        if (all.size() == 1) {
            return all.get(0);
        } else if (fates.size() == 1) {
            String names = Words.list(all.stream().map(Difference::subject).toList());
            return sum(all, sentence(fates.get(0), names, all.size()));
        }
        String counts = fates.stream()
                .sorted(Comparator.comparing(fate -> -plugins.apply(fate).size()))
                .map(fate -> plugins.apply(fate).size() + " " + fate.right + " instead of " + fate.left)
                .collect(joining(", "));
        return sum(all, fates.get(0).system + " plugins: " + counts);
    }

    /** Each side of a sum names its plugins, where their states would be a row of "built in". */
    private static Difference sum(List<Difference> all, String message) {
        return Difference.sum(all, message).between(named(all, Difference::left), named(all, Difference::right));
    }

    private static End named(List<Difference> all, Function<Difference, End> side) {
        Map<String, List<String>> byFramework = new LinkedHashMap<>();
        for (Difference plugin : all) {
            if (!side.apply(plugin).value().isEmpty()) {
                byFramework
                        .computeIfAbsent(PosixPath.parent(plugin.subject()), framework -> new ArrayList<>())
                        .add(PosixPath.name(plugin.subject()));
            }
        }
        String names = byFramework.entrySet().stream()
                .map(its -> its.getKey() + "/"
                        + (its.getValue().size() == 1
                                ? its.getValue().get(0)
                                : "{" + String.join(",", its.getValue()) + "}"))
                .collect(joining(", "));
        return End.of(
                names,
                all.stream()
                        .flatMap(plugin -> side.apply(plugin).nodes().stream())
                        .toList());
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

    static String state(Optional<Plugin> plugin) {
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
