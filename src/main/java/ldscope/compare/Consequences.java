package ldscope.compare;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import ldscope.compare.Difference.End;
import ldscope.compare.Difference.Topic;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.graph.Edge;
import ldscope.graph.Node;
import ldscope.graph.Use;
import ldscope.loader.Request;
import ldscope.loader.Status;
import ldscope.plugin.Program;
import ldscope.sysroot.PosixPath;

/**
 * Gives each cause the findings, programs and plugins whose fate it changes, so that one cause is one line. What no
 * cause accounts for gets a line of its own.
 */
final class Consequences {
    private record Fate(Program left, Program right) {
        boolean stops() {
            return status(right).compareTo(status(left)) > 0;
        }

        Program worse() {
            return stops() ? right : left;
        }
    }

    /** What stands for a process, the most telling first. */
    private enum Noun {
        PROGRAM("program", "start"),
        MODULE("extension module", "import"),
        LIBRARY("library", "load");
        final String word;
        final String verb;

        Noun(String word, String verb) {
            this.word = word;
            this.verb = verb;
        }

        static Noun of(Program program) {
            return program.isScannedModule() ? MODULE : program.image().isExecutable() ? PROGRAM : LIBRARY;
        }
    }

    private final Matching matching;
    private final List<Finding> gone;
    private final List<Finding> appeared;
    private final List<Fate> fates = new ArrayList<>();
    private final List<Fate> allFates;
    private final Set<String> explainedPlugins = new HashSet<>();

    Consequences(Matching matching) {
        this.matching = matching;
        this.gone = onlyIn(matching.left(), matching.right());
        this.appeared = onlyIn(matching.right(), matching.left());
        for (Matching.Pair pair : matching.pairs()) {
            Optional<Program> left = matching.left().program(pair.left());
            Optional<Program> right = matching.right().program(pair.right());
            if (left.isPresent() && right.isPresent() && status(left.get()) != status(right.get())) {
                fates.add(new Fate(left.get(), right.get()));
            }
        }
        this.allFates = List.copyOf(fates);
    }

    /** The right side's programs, and the libraries that stand for themselves, which now fail or are now in doubt. */
    List<Program> stopped() {
        return allFates.stream()
                .filter(Fate::stops)
                .map(Fate::right)
                .sorted(Comparator.comparing(Noun::of).thenComparing(program -> PosixPath.name(program.path())))
                .toList();
    }

    /** What becomes of most of those that stop, or else of those that start, such as "3 programs no longer start". */
    Optional<String> largestFate() {
        boolean anyStops = allFates.stream().anyMatch(Fate::stops);
        Map<Noun, List<Fate>> largest = new EnumMap<>(Noun.class);
        for (List<Fate> alike : grouped(
                allFates.stream().filter(fate -> fate.stops() == anyStops).toList())) {
            largest.merge(Noun.of(alike.get(0).right), alike, (one, other) -> one.size() < other.size() ? other : one);
        }
        if (largest.size() > 1) {
            largest.remove(Noun.LIBRARY);
        }
        return largest.values().stream().map(Consequences::programs).reduce((one, other) -> one + "; " + other);
    }

    /** A library that nothing examined loads may get its symbols from its host, so only its requests count. */
    private static Status status(Program program) {
        return program.isStray()
                ? program.image().startup().requests().stream()
                        .map(Request::status)
                        .reduce(Status.OK, Status::worst)
                : program.status();
    }

    /** The causes with their consequences, and then the consequences that have none. */
    List<Difference> explain(List<Difference> causes) {
        List<Difference> explained = new ArrayList<>(causes);
        // Findings that mark a cause's own edges are claimed first; only then those that merely name its files.
        explained.replaceAll(cause -> claim(cause, Consequences::marks));
        explained.replaceAll(cause -> claim(cause, this::names));
        explained.addAll(FindingChanges.of(gone, appeared, matching));
        // Of several causes that stop one program, it goes to the worst, whichever side is the left.
        explained.sort(Comparator.comparing(
                cause -> cause.findings().min(Finding.ORDER).orElse(null), Comparator.nullsLast(Finding.ORDER)));
        explained.replaceAll(this::withEffects);
        grouped(fates).forEach(alike -> explained.add(unexplained(alike)));
        return explained;
    }

    /** The roles of the plugins whose new state a cause already tells. */
    Set<String> explainedPlugins() {
        return explainedPlugins;
    }

    private static List<Finding> onlyIn(Side side, Side other) {
        Map<String, List<Finding>> theirs = other.analysis().findings().stream()
                .collect(groupingBy(Consequences::identity, HashMap::new, toCollection(ArrayList::new)));
        List<Finding> only = new ArrayList<>();
        for (Finding finding : side.analysis().findings()) {
            List<Finding> same = theirs.getOrDefault(identity(finding), List.of());
            if (!same.isEmpty()) {
                same.remove(0);
            } else if (finding.severity() != Severity.NOTE || !finding.kind().isIncidental()) {
                only.add(finding);
            }
        }
        return only;
    }

    private static String identity(Finding finding) {
        return finding.kind() + " " + finding.severity() + " " + Side.stem(finding.subject());
    }

    private Difference claim(Difference cause, BiPredicate<Finding, Difference> follows) {
        Predicate<Finding> its = finding -> follows.test(finding, cause);
        return cause.between(cause.left().with(take(gone, its)), cause.right().with(take(appeared, its)));
    }

    private static List<Finding> take(List<Finding> from, Predicate<Finding> test) {
        List<Finding> taken = from.stream().filter(test).toList();
        from.removeAll(taken);
        return taken;
    }

    private static boolean marks(Finding finding, Difference cause) {
        return edges(cause).anyMatch(finding.edges()::contains);
    }

    private boolean names(Finding finding, Difference cause) {
        return edges(cause)
                .anyMatch(edge -> Side.stem(edge.name()).equals(Side.stem(finding.subject()))
                        || (cause.topic() == Topic.VERSION
                                && finding.kind() == Kind.UNDEFINED_SYMBOL
                                && finding.files().contains(edge.from().id()))
                        || (cause.topic() == Topic.PROVIDER
                                && Stream.concat(Stream.of(edge.to()), matching.counterpart(edge.to()).stream())
                                        .anyMatch(node -> involves(finding, node))));
    }

    private static boolean involves(Finding finding, Node node) {
        return finding.files().contains(node.id()) || finding.edges().stream().anyMatch(edge -> edge.to() == node);
    }

    private static Stream<Edge> edges(Difference cause) {
        return Stream.concat(cause.left().edges().stream(), cause.right().edges().stream());
    }

    private Difference withEffects(Difference cause) {
        List<Fate> its = fates.stream().filter(fate -> affects(cause, fate)).toList();
        List<String> effects = new ArrayList<>();
        List<String> details = new ArrayList<>(cause.details());
        grouped(its).forEach(alike -> effects.add(programs(alike)));
        fates.removeAll(its);
        effects.addAll(plugins(cause.right(), matching.left(), "no longer load"));
        effects.addAll(plugins(cause.left(), matching.right(), "now load"));
        boolean loading = !effects.isEmpty();
        if (cause.topic() != Topic.FINDING) {
            cause.left().findings().forEach(finding -> details.add(FindingChanges.sentence(false, finding)));
            cause.right().findings().forEach(finding -> details.add(FindingChanges.sentence(true, finding)));
        }
        boolean serious = cause.isSerious();
        if (!loading && serious && cause.topic() != Topic.FINDING) {
            effects.add(FindingChanges.summary(
                    cause.left().findings(), cause.right().findings()));
        }
        End left = its.stream().allMatch(Fate::stops) ? cause.left() : withErrors(cause.left(), matching.left());
        End right = its.stream().anyMatch(Fate::stops) ? withErrors(cause.right(), matching.right()) : cause.right();
        return new Difference(
                loading ? Topic.LOADING : serious ? Topic.FINDING : cause.topic(),
                cause.direction(),
                cause.subject(),
                effects.isEmpty() ? cause.message() : cause.message() + ": " + String.join("; ", effects),
                details,
                left,
                right);
    }

    /** An error that both sides have is this end's too, where it stops more programs here. */
    private static End withErrors(End end, Side side) {
        if (!end.findings().isEmpty()) {
            return end;
        }
        return end.with(side.analysis().findings().stream()
                .filter(finding -> finding.severity() == Severity.ERROR
                        && finding.edges().stream().anyMatch(end.edges()::contains))
                .toList());
    }

    private static boolean affects(Difference cause, Fate fate) {
        Program failing = fate.worse();
        End end = failing.equals(fate.right) ? cause.right() : cause.left();
        return end.findings().stream()
                        .anyMatch(finding -> (finding.severity() == Severity.ERROR
                                        || !failing.image().isExecutable())
                                && finding.programs().contains(failing.path()))
                || failures(end)
                        .anyMatch(use -> use.isEssential() && use.program().equals(failing));
    }

    private static Stream<Use> failures(End end) {
        return end.edges().stream()
                .flatMap(edge -> edge.uses().stream())
                .filter(use -> use.request().status() != Status.OK);
    }

    /** The plugins that fail at this end and that the other side can use. */
    private List<String> plugins(End end, Side other, String effect) {
        List<String> labels = Stream.concat(
                        failures(end),
                        end.findings().stream()
                                .filter(finding ->
                                        finding.severity() != Severity.NOTE && finding.kind() != Kind.NOT_FOUND)
                                .flatMap(finding -> finding.edges().stream())
                                .flatMap(edge -> edge.uses().stream()))
                .flatMap(use -> use.plugin().stream())
                .filter(plugin -> plugin.state().isTried() && !PluginChanges.isUsable(plugin))
                .filter(plugin -> other.plugin(Side.role(plugin))
                        .filter(PluginChanges::isUsable)
                        .isPresent())
                .filter(plugin -> explainedPlugins.add(Side.role(plugin)))
                .map(plugin -> plugin.component().label())
                .sorted()
                .toList();
        return labels.isEmpty()
                ? List.of()
                : List.of(Words.count(labels.size(), "plugin") + " (" + Words.list(labels) + ") " + effect
                        + (labels.size() == 1 ? "s" : ""));
    }

    /** By what becomes of them, programs before libraries. */
    private static Collection<List<Fate>> grouped(List<Fate> fates) {
        return fates.stream()
                .sorted(Comparator.comparing(fate -> Noun.of(fate.right)))
                .collect(groupingBy(fate -> Noun.of(fate.right) + effect(fate, 1), LinkedHashMap::new, toList()))
                .values();
    }

    private static String programs(List<Fate> alike) {
        List<String> names = alike.stream()
                .map(fate -> Comparison.nameOf(fate.right))
                .distinct()
                .toList();
        String noun = Noun.of(alike.get(0).right).word;
        return (names.size() <= 2 ? Words.list(names) : Words.count(alike.size(), noun)) + " "
                + effect(alike.get(0), names.size());
    }

    private static String effect(Fate fate, int count) {
        String s = count == 1 ? "s" : "";
        String verb = Noun.of(fate.right).verb + s;
        return switch (fate.right.status()) {
            case OK ->
                fate.left.status() == Status.FAILS ? "now " + verb : (count == 1 ? "is" : "are") + " now loadable";
            case FAILS ->
                fate.right.image().startup().status() == Status.FAILS || fate.right.isScannedModule()
                        ? "no longer " + verb
                        : "now fail" + s
                                + (fate.right.statusButForImports() == Status.FAILS ? " in dlopen" : " at an import");
            case FAILS_LATER -> "now fail" + s + " at the first call of a missing function";
            case UNKNOWN -> "can no longer be judged";
        };
    }

    private Difference unexplained(List<Fate> alike) {
        Fate first = alike.get(0);
        String why = first.worse()
                .image()
                .startup()
                .error()
                .map(error -> ": " + error)
                .orElse("");
        return Difference.of(
                Topic.LOADING,
                Words.list(alike.stream()
                        .map(fate -> PosixPath.name(fate.right.path()))
                        .toList()),
                programs(alike) + why,
                End.of(
                        first.left.status().id(),
                        nodes(matching.left(), alike.stream().map(Fate::left))),
                End.of(
                        first.right.status().id(),
                        nodes(matching.right(), alike.stream().map(Fate::right))));
    }

    private static List<Node> nodes(Side side, Stream<Program> programs) {
        return programs.flatMap(program -> side.analysis().graph().node(program.path()).stream())
                .toList();
    }
}
