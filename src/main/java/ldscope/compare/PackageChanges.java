package ldscope.compare;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.analysis.stack.Stack.Member;
import ldscope.compare.Difference.End;
import ldscope.compare.Difference.Topic;
import ldscope.compare.PackagePair.Fate;
import ldscope.graph.Node;
import ldscope.packages.Project;
import ldscope.sysroot.Prose;

/** A line for each main package that comes, goes or changes, and one for each fate of the supporting ones. */
final class PackageChanges {
    private static final int MOST_LINES = 2;
    private static final int MOST_NAMED = 12;
    /** An install has one of each, so that one going while another comes is a replacement. */
    private static final List<Project.Role> EXCLUSIVE =
            List.of(Project.Role.MPI, Project.Role.BLAS, Project.Role.OPENMP);

    private final List<PackagePair> changed;
    private final List<PackagePair> main;
    private final List<Difference> replacements = new ArrayList<>();

    PackageChanges(Matching matching, List<PackagePair> pairs, List<Difference> causes) {
        Set<Node> told = told(matching, causes);
        this.changed = pairs.stream()
                .filter(pair -> pair.fate() == Fate.OTHER_VERSION
                        || (pair.isChanged() && pair.fate() != Fate.OTHER_BUILD && !told.containsAll(pair.files())))
                .toList();
        this.main =
                new ArrayList<>(changed.stream().filter(PackagePair::isNotable).toList());
        EXCLUSIVE.forEach(role -> replacement(role, main).ifPresent(replacements::add));
    }

    /** The files that a fault's own line is about, with what they bring along. Their coming or going needs no other line. */
    private static Set<Node> told(Matching matching, List<Difference> causes) {
        List<Node> nodes = causes.stream()
                .filter(cause -> cause.topic() == Topic.LOADING || cause.topic() == Topic.PROVIDER || cause.isSerious())
                .flatMap(cause -> Stream.concat(cause.left().nodes().stream(), cause.right().nodes().stream()))
                .toList();
        Set<Node> told = matching.broughtBy(nodes);
        told.addAll(nodes);
        return told;
    }

    /** Such as one MPI for another. */
    List<Difference> replacements() {
        return replacements;
    }

    List<Difference> lines() {
        List<Difference> lines = new ArrayList<>(replacements);
        lines.addAll(with(Fate.OTHER_VERSION, main).map(PackageChanges::line).toList());
        lines.addAll(together(with(Fate.MOVED, main).toList(), " come from elsewhere"));
        lines.addAll(together(with(Fate.ADDED, main).toList(), " added"));
        lines.addAll(together(with(Fate.REMOVED, main).toList(), " removed"));
        return lines;
    }

    List<Difference> supportingLines() {
        return Stream.of(
                        supporting(Fate.OTHER_VERSION, " have another version: "),
                        supporting(Fate.MOVED, " come from elsewhere: "),
                        supporting(Fate.ADDED, " added: "),
                        supporting(Fate.REMOVED, " removed: "))
                .flatMap(List::stream)
                .toList();
    }

    private static Stream<PackagePair> with(Fate fate, List<PackagePair> pairs) {
        return pairs.stream().filter(pair -> pair.fate() == fate);
    }

    /** Takes the two that it is about out of the list. */
    private static Optional<Difference> replacement(Project.Role role, List<PackagePair> main) {
        List<PackagePair> gone =
                with(Fate.REMOVED, main).filter(pair -> pair.role() == role).toList();
        List<PackagePair> come =
                with(Fate.ADDED, main).filter(pair -> pair.role() == role).toList();
        if (gone.size() != 1 || come.size() != 1) {
            return Optional.empty();
        }
        main.removeAll(List.of(gone.get(0), come.get(0)));
        Member before = gone.get(0).left().orElseThrow();
        Member after = come.get(0).right().orElseThrow();
        return Optional.of(Difference.of(
                Topic.VERSION,
                after.project().title(),
                before.project().label() + " → " + after.project().label(),
                End.of(before.project().label(), before.files()),
                End.of(after.project().label(), after.files())));
    }

    private static List<Difference> together(List<PackagePair> pairs, String verb) {
        List<String> labels = pairs.stream().map(PackageChanges::label).toList();
        String named = String.join(", ", Prose.atMost(MOST_NAMED, labels));
        return Difference.fold(
                pairs.stream().map(PackageChanges::line).toList(),
                MOST_LINES,
                names -> pairs.size() + " packages" + verb + ": " + named);
    }

    /** The files of the packages that come or go. */
    Set<Node> oneSided() {
        return changed.stream()
                .filter(pair -> pair.fate() == Fate.ADDED || pair.fate() == Fate.REMOVED)
                .flatMap(pair -> pair.files().stream())
                .collect(Collectors.toSet());
    }

    private List<Difference> supporting(Fate fate, String verb) {
        List<Difference> each = changed.stream()
                .filter(pair -> !pair.isNotable() && pair.fate() == fate)
                .map(PackageChanges::line)
                .toList();
        return Difference.fold(each, MOST_LINES, names -> each.size() + " supporting packages" + verb + names);
    }

    private static String label(PackagePair pair) {
        return (pair.title() + " " + pair.versions()).strip();
    }

    static Difference line(PackagePair pair) {
        String fate = "";
        if (pair.fate() == Fate.ADDED || pair.fate() == Fate.REMOVED) {
            Member member = pair.members().findFirst().orElseThrow();
            fate = member.isOutside()
                    ? (pair.fate() == Fate.ADDED ? " is now" : " is no longer") + " taken from "
                            + member.project().prefix()
                    : " " + pair.fate().id();
        }
        return Difference.of(
                Topic.VERSION,
                pair.title(),
                label(pair) + fate,
                end(pair.left(), pair.before()),
                end(pair.right(), pair.after()));
    }

    private static End end(Optional<Member> side, String release) {
        if (side.isEmpty()) {
            return End.of(release);
        }
        Project project = side.get().project();
        return End.of(
                project.version().isEmpty() ? release : project.version(),
                side.get().files());
    }
}
