package ldscope.compare;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.analysis.stack.Stack;
import ldscope.analysis.stack.Stack.Member;
import ldscope.compare.PackagePair.Fate;
import ldscope.graph.Node;
import ldscope.packages.Project;

/** Pairs each project with itself on the other side, under whichever name and from whichever place it comes. */
final class PackageMatching {
    /** What makes two projects the same, surest first. */
    private static final List<Function<Member, List<Object>>> KEYS = List.of(
            member -> List.of(
                    name(member),
                    member.isOutside(),
                    member.project().prefix(),
                    member.project().version()),
            member -> List.of(name(member), member.isOutside(), member.project().version()),
            member -> List.of(name(member), member.isOutside()),
            member -> List.of(name(member)));

    private final Matching matching;
    private final List<Member> left;
    private final List<Member> right;
    private final List<PackagePair> pairs = new ArrayList<>();

    private PackageMatching(Matching matching) {
        this.matching = matching;
        this.left = new ArrayList<>(Stack.of(matching.left().analysis()).members());
        this.right = new ArrayList<>(Stack.of(matching.right().analysis()).members());
    }

    /** The parts of a stack first, in the order of the card. */
    static List<PackagePair> of(Matching matching) {
        PackageMatching all = new PackageMatching(matching);
        KEYS.forEach(all::byKey);
        all.byFiles();
        all.left.forEach(member -> all.alone(member, matching.left()));
        all.right.forEach(member -> all.alone(member, matching.right()));
        Map<String, String> after = Releases.of(matching.right().analysis());
        Releases.of(matching.left().analysis()).forEach((title, before) -> {
            if (after.containsKey(title)) {
                all.release(title, before, after.get(title));
            }
        });
        all.pairs.sort(Comparator.comparing((PackagePair pair) -> !pair.isNotable())
                .thenComparing(PackagePair::role)
                .thenComparing(pair -> pair.fate() == Fate.ADDED)
                .thenComparing(PackagePair::title, String.CASE_INSENSITIVE_ORDER));
        return List.copyOf(all.pairs);
    }

    /** Managers disagree on whether a name starts with {@code lib}. */
    private static String name(Member member) {
        String title = member.project().title().toLowerCase(Locale.ROOT).replace('_', '-');
        return title.startsWith("lib") ? title.substring("lib".length()) : title;
    }

    private void byKey(Function<Member, List<Object>> key) {
        Map<List<Object>, List<Member>> theirs = right.stream().collect(Collectors.groupingBy(key));
        for (Member member : List.copyOf(left)) {
            List<Member> same = theirs.getOrDefault(key.apply(member), List.of());
            if (!same.isEmpty()) {
                pair(member, same.remove(0));
            }
        }
    }

    /** A renamed package still has its files. Two that the catalogue tells apart are rivals, however alike their files. */
    private void byFiles() {
        record Kin(Member before, Member after, int files) {
            /** The same whichever side is the left. */
            String names() {
                return Stream.of(before, after)
                        .map(member -> member.project().label())
                        .sorted()
                        .toList()
                        .toString();
            }
        }
        Map<Node, Member> owners = new HashMap<>();
        right.forEach(member -> member.files().forEach(file -> owners.put(file, member)));
        List<Kin> kin = new ArrayList<>();
        for (Member member : left) {
            Map<Member, Integer> shared = new HashMap<>();
            member.files().stream()
                    .flatMap(file -> matching
                            .counterpart(file)
                            .flatMap(twin -> Optional.ofNullable(owners.get(twin))
                                    .filter(other -> matching.samePlace(file, twin)
                                            || !(member.isInferred() || other.isInferred())))
                            .stream())
                    .filter(other -> isOther(member) || isOther(other))
                    .forEach(other -> shared.merge(other, 1, Integer::sum));
            shared.forEach((other, files) -> kin.add(new Kin(member, other, files)));
        }
        kin.sort(Comparator.comparing((Kin it) -> -it.files).thenComparing(Kin::names));
        for (Kin it : kin) {
            if (left.contains(it.before) && right.contains(it.after)) {
                pair(it.before, it.after);
            }
        }
    }

    private static boolean isOther(Member member) {
        return member.project().role() == Project.Role.OTHER;
    }

    private void pair(Member before, Member after) {
        left.remove(before);
        right.remove(after);
        boolean moved = before.isOutside() != after.isOutside()
                && !before.project().prefix().equals(after.project().prefix());
        Fate fate = hasOtherVersion(before, after)
                ? Fate.OTHER_VERSION
                : moved ? Fate.MOVED : isOtherBuild(before, after) ? Fate.OTHER_BUILD : Fate.SAME;
        pairs.add(new PackagePair(
                after.project().title(),
                Optional.of(before),
                Optional.of(after),
                version(before, moved),
                version(after, moved),
                fate));
    }

    /** Files that only passed to another package, or whose package or use is a mere guess, are no news of a package. */
    private void alone(Member member, Side side) {
        boolean news = !(member.isInferred() && member.project().version().isEmpty())
                && !member.files().stream().allMatch(matching::hasTwin)
                && !member.files().stream().allMatch(side::isGuessed);
        String title = member.project().title();
        String version = version(member, member.isOutside());
        Optional<Member> one = Optional.of(member);
        if (side == matching.left()) {
            pairs.add(new PackagePair(title, one, Optional.empty(), version, "", news ? Fate.REMOVED : Fate.SAME));
        } else {
            pairs.add(new PackagePair(title, Optional.empty(), one, "", version, news ? Fate.ADDED : Fate.SAME));
        }
    }

    /** A release that the files themselves tell on both sides stands in where a side has no package of it, or none with a version. */
    private void release(String title, String before, String after) {
        List<PackagePair> named =
                pairs.stream().filter(pair -> pair.title().equals(title)).toList();
        Fate fate = before.equals(after) ? Fate.SAME : Fate.OTHER_VERSION;
        List<Member> members = named.stream().flatMap(PackagePair::members).toList();
        boolean lacksOne = members.size() < 2
                || (fate != Fate.SAME
                        && members.stream()
                                .anyMatch(member -> member.project().version().isEmpty()));
        if (named.size() == 1 && lacksOne) {
            PackagePair pair = named.get(0);
            pairs.set(pairs.indexOf(pair), new PackagePair(title, pair.left(), pair.right(), before, after, fate));
        } else if (fate != Fate.SAME && named.stream().noneMatch(PackagePair::isChanged)) {
            pairs.add(new PackagePair(title, Optional.empty(), Optional.empty(), before, after, fate));
        }
    }

    private static String version(Member member, boolean withOrigin) {
        String version = member.project().version();
        if (withOrigin && member.isOutside()) {
            return (version + " from " + member.project().prefix()).strip();
        }
        return !version.isEmpty() ? version : withOrigin ? "its own" : "present";
    }

    /** A manager's own version also counts its builds. */
    private boolean isOtherBuild(Member before, Member after) {
        Map<String, Optional<String>> now = PackagePair.versionsByName(Optional.of(after));
        boolean revised = !before.isInferred()
                && !after.isInferred()
                && before.packages().stream()
                        .map(Stack.Entry::installed)
                        .anyMatch(old -> old.manager()
                                        == after.packages().get(0).installed().manager()
                                && now.getOrDefault(old.name(), Optional.empty())
                                        .filter(version ->
                                                !old.version().orElse(version).equals(version))
                                        .isPresent());
        Set<Node> its = new HashSet<>(after.files());
        return revised
                || before.files().stream()
                        .anyMatch(file ->
                                matching.counterpart(file).filter(its::contains).isPresent()
                                        && matching.isOtherFile(file));
    }

    /** An inferred version may be a shorter form of a manager's, or only the name of a folder that holds the same files. */
    private boolean hasOtherVersion(Member before, Member after) {
        String one = before.project().version();
        String other = after.project().version();
        if (one.isEmpty() || other.isEmpty() || one.equals(other)) {
            return false;
        }
        boolean shortened = (before.isInferred() && other.startsWith(one + "."))
                || (after.isInferred() && one.startsWith(other + "."));
        return !shortened
                && !((before.isInferred() || after.isInferred())
                        && before.files().stream().allMatch(matching::hasTwin));
    }
}
