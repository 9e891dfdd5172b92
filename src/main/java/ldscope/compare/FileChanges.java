package ldscope.compare;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import ldscope.analysis.stack.Stack.Holding;
import ldscope.compare.Difference.End;
import ldscope.compare.Difference.Topic;
import ldscope.diagnosis.Words;
import ldscope.elf.ElfFile;
import ldscope.elf.Tokens;
import ldscope.graph.Node;
import ldscope.plugin.Languages;
import ldscope.sysroot.PosixPath;

/** What differs in the files themselves: which there are, and their search paths. */
final class FileChanges {
    private static final int MOST_LINES = 2;

    private final Matching matching;
    private final Set<Node> told;

    private FileChanges(Matching matching, Set<Node> told) {
        this.matching = matching;
        this.told = told;
    }

    /** @param oneSided the files of the packages that come or go, which need no line of their own */
    static List<Difference> of(Matching matching, List<Difference> causes, Set<Node> oneSided) {
        FileChanges files = new FileChanges(matching, told(matching, causes));
        files.told.addAll(oneSided);
        List<Difference> differences = new ArrayList<>();
        for (Holding role : List.of(Holding.PROGRAM, Holding.LIBRARY, Holding.MODULE)) {
            differences.addAll(files.unmatched(role, true));
            differences.addAll(files.unmatched(role, false));
        }
        differences.addAll(files.searchPaths());
        return differences;
    }

    /** The nodes that a cause already accounts for. */
    private static Set<Node> told(Matching matching, List<Difference> causes) {
        Set<Node> told = new HashSet<>();
        for (Difference cause : causes) {
            for (End end : List.of(cause.left(), cause.right())) {
                told.addAll(end.nodes());
                if (cause.topic() != Topic.DEPENDENCY) {
                    end.edges().forEach(edge -> told.add(edge.from()));
                    told.addAll(matching.broughtBy(end.nodes()));
                }
            }
        }
        return told;
    }

    private List<Difference> unmatched(Holding role, boolean added) {
        String noun = role == Holding.MODULE ? "extension module" : role.name().toLowerCase(Locale.ROOT);
        String fate = added ? " added: " : " removed: ";

        Side side = added ? matching.right() : matching.left();
        List<Difference> each = side.nodes().stream()
                .filter(node -> node.file().isPresent()
                        && Holding.of(node) == role
                        && matching.counterpart(node).isEmpty()
                        && !told.contains(node)
                        && !side.isGuessed(node))
                .map(node -> {
                    End end = End.of(node.id(), List.of(node));
                    return Difference.of(
                            Topic.FILE,
                            Languages.shortName(node.label()),
                            noun + fate + node.id(),
                            added ? End.NOTHING : end,
                            added ? end : End.NOTHING);
                })
                .toList();
        return Difference.fold(each, 1, names -> Words.count(each.size(), noun) + fate + names);
    }

    private List<Difference> searchPaths() {
        List<Difference> each = new ArrayList<>();
        for (Matching.Pair pair : matching.pairs()) {
            String left = searchPath(pair.left());
            String right = searchPath(pair.right());
            if (!left.equals(right)
                    && pair.left().elf().isPresent()
                    && pair.right().elf().isPresent()
                    && matching.samePlace(pair.left(), pair.right())
                    && !matching.sameFolders(folders(pair.left()), folders(pair.right()))) {
                String message = pair.right().label() + " has " + right + " instead of " + left;
                each.add(Difference.of(
                        Topic.SEARCH_PATH,
                        pair.right().label(),
                        message,
                        End.of(left, List.of(pair.left())),
                        End.of(right, List.of(pair.right()))));
            }
        }
        return Difference.fold(
                each, MOST_LINES, names -> each.size() + " files have another RPATH or RUNPATH: " + names);
    }

    private static String searchPath(Node node) {
        Optional<ElfFile> elf = node.elf();
        return elf.flatMap(ElfFile::runpath)
                .map(path -> "RUNPATH " + path)
                .or(() -> elf.flatMap(ElfFile::rpath).map(path -> "RPATH " + path))
                .orElse("no search path");
    }

    /** The tag, and then each folder as the loader would expand it. */
    private static List<String> folders(Node node) {
        String[] tagged = searchPath(node).split(" ", 2);
        Stream<String> folders = Arrays.stream(tagged[1].split(":"))
                .map(folder -> Tokens.withOrigin(folder, PosixPath.parent(node.id())))
                .map(folder -> folder.startsWith("/") ? PosixPath.normalize(folder) : folder)
                .map(folder -> PosixPath.isWithin(folder, node.install())
                        ? "PREFIX" + folder.substring(node.install().length())
                        : folder);
        return Stream.concat(Stream.of(tagged[0]), folders).distinct().toList();
    }
}
