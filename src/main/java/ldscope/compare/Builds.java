package ldscope.compare;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.analysis.stack.Stack;
import ldscope.compare.Difference.End;
import ldscope.compare.Difference.Topic;
import ldscope.compare.PackagePair.Fate;
import ldscope.diagnosis.Words;
import ldscope.elf.Soname;
import ldscope.graph.Edge;
import ldscope.graph.Node;
import ldscope.plugin.Languages;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Prose;

/** Other builds under one name and version: a line for each package whose exports differ, and one for all the rest. */
final class Builds {
    private static final int MOST_LISTED = 200;

    private final Matching matching;

    /** Those in which some file uses a symbol that the other side lacks, which may be why something stops. */
    final List<Difference> causes = new ArrayList<>();

    private final List<Difference> exporting = new ArrayList<>();
    private final List<Difference> silent = new ArrayList<>();
    private final List<Difference> upgraded = new ArrayList<>();

    Builds(Matching matching, List<PackagePair> packages) {
        this.matching = matching;
        Set<Node> withTheirPackage = new HashSet<>();
        for (PackagePair pair : packages) {
            if (pair.fate() == Fate.OTHER_BUILD && !pair.versions().isEmpty()) {
                withTheirPackage.addAll(addPackage(pair));
            } else if (pair.isChanged() && pair.fate() != Fate.OTHER_BUILD) {
                withTheirPackage.addAll(pair.files());
            }
        }
        for (Matching.Pair pair : matching.pairs()) {
            if (matching.isOtherFile(pair.left())
                    && matching.samePlace(pair.left(), pair.right())
                    && !withTheirPackage.contains(pair.left())
                    && !withTheirPackage.contains(pair.right())) {
                add(pair.right().label(), pair.right().id(), List.of(pair), List.of());
            }
        }
    }

    /** Returns the left side's files that its line accounts for. */
    private List<Node> addPackage(PackagePair pair) {
        Set<Node> its = new HashSet<>(pair.right().orElseThrow().files());
        List<Matching.Pair> files = new ArrayList<>();
        for (Node file : pair.left().orElseThrow().files()) {
            matching.counterpart(file)
                    .filter(its::contains)
                    .ifPresent(other -> files.add(new Matching.Pair(file, other)));
        }
        List<Matching.Pair> rebuilt = files.stream()
                .filter(file -> matching.isOtherFile(file.left())
                        && Soname.version(file.left().id())
                                .equals(Soname.version(file.right().id())))
                .toList();
        List<String> revision = revision(pair);
        if (!rebuilt.isEmpty() || !revision.isEmpty()) {
            boolean isOneFile = rebuilt.size() == 1 && files.size() > 1 && revision.isEmpty();
            String name =
                    (isOneFile ? rebuilt.get(0).right().label() + " of " : "") + pair.title() + " " + pair.versions();
            add(pair.title(), name, rebuilt.isEmpty() ? files : rebuilt, revision);
        }
        return rebuilt.stream().map(Matching.Pair::left).toList();
    }

    /** The manager's versions on both sides, if they differ. */
    private static List<String> revision(PackagePair pair) {
        return pair.parts().stream()
                .filter(part -> part.left().isPresent()
                        && part.right().isPresent()
                        && !part.left().equals(part.right()))
                .findFirst()
                .map(part -> List.of(part.left().get(), part.right().get()))
                .orElse(List.of());
    }

    /** The lines of those that are no {@link #causes}. */
    List<Difference> others() {
        return Stream.of(
                        Difference.fold(
                                exporting,
                                3,
                                names -> exporting.size() + " other builds export other symbols: " + names),
                        Difference.fold(
                                upgraded, 2, names -> upgraded.size() + " files have another version: " + names),
                        Difference.fold(
                                silent, 1, names -> silent.size() + " other builds export the same symbols: " + names))
                .flatMap(List::stream)
                .toList();
    }

    private void add(String subject, String name, List<Matching.Pair> files, List<String> revision) {
        Set<String> lost = new LinkedHashSet<>();
        Set<String> gained = new LinkedHashSet<>();
        List<Edge> usingLost = new ArrayList<>();
        List<Edge> usingGained = new ArrayList<>();
        for (Matching.Pair pair : files) {
            // What a program or a module exports is for no other file to link against.
            if (matching.isOtherFile(pair.left()) && isLibrary(pair.left()) && isLibrary(pair.right())) {
                Exports exports = Exports.between(pair.left(), pair.right());
                lost.addAll(exports.lost());
                gained.addAll(exports.gained());
                usingLost.addAll(Exports.using(
                        exports.lost(), pair.left(), matching.left().analysis()));
                usingGained.addAll(Exports.using(
                        exports.gained(), pair.right(), matching.right().analysis()));
            }
        }
        List<Node> before = files.stream().map(Matching.Pair::left).toList();
        List<Node> after = files.stream().map(Matching.Pair::right).toList();
        // A package's own files change along with it.
        usingLost.removeIf(edge -> before.contains(edge.from()));
        usingGained.removeIf(edge -> after.contains(edge.from()));
        boolean renamed = files.size() == 1
                && name.equals(after.get(0).id())
                && !fileName(before).equals(fileName(after));
        List<String> values = renamed
                ? List.of(fileName(before), fileName(after))
                : revision.isEmpty() ? List.of(bytes(before), bytes(after)) : revision;
        String exports = Stream.of(clause("without ", lost, usingLost), clause("with ", gained, usingGained))
                .filter(clause -> !clause.isEmpty())
                .collect(Collectors.joining(", and "));
        String message = (renamed
                        ? String.join(" → ", values)
                        : name + " is another build"
                                + (revision.isEmpty() ? "" : " (" + String.join(" → ", revision) + ")"))
                + (exports.isEmpty() ? "" : ", " + exports);
        List<Edge> used =
                Stream.concat(usingLost.stream(), usingGained.stream()).toList();
        List<String> details = new ArrayList<>();
        list("Lost", lost, details);
        list("The lost ones are used by", users(usingLost), details);
        list("Gained", gained, details);
        list("The gained ones are used by", users(usingGained), details);
        End left = end(values.get(0), before, used, matching.left());
        End right = end(values.get(1), after, used, matching.right());
        List<Difference> group = !used.isEmpty() ? causes : renamed ? upgraded : exports.isEmpty() ? silent : exporting;
        group.add(Difference.of(Topic.VERSION, subject, message, left, right).detailed(details));
    }

    private static boolean isLibrary(Node file) {
        return Stack.Holding.of(file) == Stack.Holding.LIBRARY;
    }

    /** With this side's requests for these files by the users, whichever side those are of. */
    private End end(String value, List<Node> files, List<Edge> used, Side side) {
        List<Edge> edges = used.stream()
                .flatMap(edge -> Stream.concat(Stream.of(edge.from()), matching.counterpart(edge.from()).stream()))
                .flatMap(user -> side.requests(user).values().stream().flatMap(List::stream))
                .filter(edge -> files.contains(edge.to()))
                .distinct()
                .toList();
        return new End(value, files, edges, List.of());
    }

    /** Such as "without 79 symbols (H5Pset_dxpl_mpio, H5Pset_fapl_mpio, …) used by h5p.so". */
    private static String clause(String preposition, Set<String> symbols, List<Edge> users) {
        if (symbols.isEmpty()) {
            return "";
        }
        Set<String> used =
                users.stream().flatMap(edge -> Exports.importsOf(edge.from())).collect(Collectors.toSet());
        // A C++ name is known well enough without its arguments.
        List<String> first = Exports.readable(symbols.stream()
                        .sorted(Comparator.comparing(name -> !used.contains(name)))
                        .limit(2)
                        .toList())
                .stream()
                .map(name -> name.split("[(<]", 2)[0])
                .toList();
        Set<String> who = users(users);
        return preposition
                + (symbols.size() <= 2
                        ? Words.list(first)
                        : symbols.size() + " symbols (" + String.join(", ", first) + ", …)")
                + (who.isEmpty() ? "" : " used by " + (who.size() <= 2 ? Words.list(who) : who.size() + " files"));
    }

    private static Set<String> users(List<Edge> requests) {
        return requests.stream()
                .map(edge -> Languages.shortName(edge.from().label()))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private static void list(String label, Set<String> symbols, List<String> lines) {
        if (!symbols.isEmpty()) {
            lines.add(label + ": "
                    + String.join(", ", Exports.readable(Prose.atMost(MOST_LISTED, List.copyOf(symbols)))));
        }
    }

    private static String fileName(List<Node> one) {
        return PosixPath.name(one.get(0).id());
    }

    private static String bytes(List<Node> files) {
        return files.stream()
                        .mapToLong(file -> file.file().orElseThrow().size())
                        .sum() + " bytes";
    }
}
