package ldscope.compare;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import ldscope.Internal;
import ldscope.analysis.stack.Stack.Member;
import ldscope.compare.Difference.Direction;
import ldscope.graph.Node;
import ldscope.packages.Project;

/**
 * One project on both sides of a comparison, or on the only side that has it. A side may have it without a package, as Open MPI 4
 * has PMIx built in, and neither has a package of the kernel's driver.
 *
 * @param before the left side's version, with its origin if that is what differs; empty if that side lacks it
 */
@Internal
public record PackagePair(
        String title, Optional<Member> left, Optional<Member> right, String before, String after, Fate fate) {
    public enum Fate {
        /** Also where nothing shows a change: a version is unknown, or the files only passed to another package. */
        SAME,
        ADDED,
        REMOVED,
        OTHER_VERSION,
        OTHER_BUILD,
        /** The install's own on one side, and taken from outside on the other. */
        MOVED;

        public String id() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    /** One of the manager's own packages. A version is empty if it is unknown, or if that side lacks the package. */
    public record Part(String name, Optional<String> left, Optional<String> right, Direction change) {}

    /** The right one first. */
    public Stream<Member> members() {
        return Stream.concat(right.stream(), left.stream());
    }

    /** Of both sides. */
    public List<Node> files() {
        return members().flatMap(member -> member.files().stream()).toList();
    }

    public Optional<Direction> change() {
        return switch (fate) {
            case SAME -> Optional.empty();
            case ADDED -> Optional.of(Direction.ADDED);
            case REMOVED -> Optional.of(Direction.REMOVED);
            case OTHER_VERSION, OTHER_BUILD, MOVED -> Optional.of(Direction.CHANGED);
        };
    }

    public boolean isChanged() {
        return fate != Fate.SAME;
    }

    /** Whether people would name it in saying what a side is. */
    public boolean isNotable() {
        return members().anyMatch(Member::isNotable)
                || (fate == Fate.OTHER_VERSION && members().count() < 2);
    }

    Project.Role role() {
        return members()
                .map(member -> member.project().role())
                .min(Comparator.naturalOrder())
                .orElse(Project.Role.STACK);
    }

    /** Such as "4.1.6 → 5.0.11" or "44.0 from /usr → 65.0"; the one version where there is no other. */
    public String versions() {
        if (fate == Fate.OTHER_VERSION || fate == Fate.MOVED) {
            return before + " → " + after;
        }
        return members().findFirst().map(member -> member.project().version()).orElse(after);
    }

    /** The manager's packages in which the change lies. */
    public List<Part> parts() {
        if (!isChanged()) {
            return List.of();
        }
        Map<String, Optional<String>> old = versionsByName(left);
        Map<String, Optional<String>> now = versionsByName(right);
        if (old.size() <= 1 && now.size() <= 1) {
            String name = Stream.concat(now.keySet().stream(), old.keySet().stream())
                    .findFirst()
                    .orElse(title);
            return List.of(new Part(name, only(old, before), only(now, after), change().orElseThrow()));
        }
        List<Part> parts = new ArrayList<>();
        for (String name : Stream.concat(old.keySet().stream(), now.keySet().stream())
                .distinct()
                .sorted()
                .toList()) {
            parts.add(new Part(
                    name,
                    old.getOrDefault(name, Optional.empty()),
                    now.getOrDefault(name, Optional.empty()),
                    !old.containsKey(name)
                            ? Direction.ADDED
                            : now.containsKey(name) ? Direction.CHANGED : Direction.REMOVED));
        }
        return parts;
    }

    private static Optional<String> only(Map<String, Optional<String>> versions, String release) {
        return versions.isEmpty() && !release.isEmpty()
                ? Optional.of(release)
                : versions.values().stream().flatMap(Optional::stream).findFirst();
    }

    static Map<String, Optional<String>> versionsByName(Optional<Member> side) {
        Map<String, Optional<String>> versions = new HashMap<>();
        side.ifPresent(member -> member.packages()
                .forEach(entry ->
                        versions.put(entry.installed().name(), entry.installed().version())));
        return versions;
    }
}
