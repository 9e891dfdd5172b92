package ldscope.diagnosis.evidence;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import ldscope.catalogue.Known;
import ldscope.elf.ElfFile;
import ldscope.elf.Reference;
import ldscope.graph.Node;
import ldscope.sysroot.RootFile;

/** Which of the loaded libraries are builds or generations of the same thing, whether or not they ever meet. */
public final class Rivalries {
    private static final int SKETCH = 8;
    private static final int FEWEST_SHARED = 10;

    /** A hash that this many files share belongs to some common static library. */
    private static final int MOST_PER_HASH = 64;

    public sealed interface Group {}

    public record ByName(String generation) implements Group {}

    /** Two files that only a sample of their exports makes rivals; {@link #overlap} has to confirm it. */
    record ByExports(List<RootFile> pair) implements Group {}

    private Rivalries() {}

    /** For each library that has a rival, the groups that it is in. */
    public static Map<RootFile, List<Group>> of(Evidence evidence) {
        Map<Group, List<RootFile>> groups = new LinkedHashMap<>();
        Map<Integer, List<RootFile>> byHash = new LinkedHashMap<>();
        for (Node node : evidence.graph.nodes()) {
            if (node.role() != Node.Role.LIBRARY
                    || node.elf().isEmpty()
                    || !node.label().startsWith("lib")) {
                continue;
            }
            RootFile file = node.file().orElseThrow();
            Group name = new ByName(evidence.catalogue.generation(node.label()));
            groups.computeIfAbsent(name, unused -> new ArrayList<>(1)).add(file);
            if (!evidence.catalogue.isRuntime(node.label())
                    && evidence.catalogue
                            .first(node.label(), Known.Coexisting.class)
                            .isEmpty()) {
                for (int hash : sketch(file)) {
                    byHash.computeIfAbsent(hash, unused -> new ArrayList<>(1)).add(file);
                }
            }
        }
        byHash.remove(Integer.MAX_VALUE);
        Map<List<RootFile>, Integer> shared = new LinkedHashMap<>();
        for (List<RootFile> files : byHash.values()) {
            for (int i = 0; i < files.size() && files.size() <= MOST_PER_HASH; i++) {
                for (int j = 0; j < i; j++) {
                    shared.merge(List.of(files.get(j), files.get(i)), 1, Integer::sum);
                }
            }
        }
        shared.forEach((pair, count) -> {
            if (count >= 2) {
                groups.put(new ByExports(pair), pair);
            }
        });
        Map<RootFile, List<Group>> rivalries = new HashMap<>();
        groups.forEach((name, files) -> files.stream()
                .filter(file -> files.size() > 1)
                .forEach(file -> rivalries
                        .computeIfAbsent(file, unused -> new ArrayList<>())
                        .add(name)));
        return rivalries;
    }

    /** How many strong exports the two share, if that is most of the smaller one's and much of the larger one's; else 0. */
    public static int overlap(ElfFile a, ElfFile b) {
        List<Reference> exports = a.symbols().strongExports();
        int others = b.symbols().strongExports().size();
        int common = (int) exports.stream().filter(b.symbols()::exports).count();
        return common >= FEWEST_SHARED
                        && 2 * common >= Math.min(exports.size(), others)
                        && 3 * common >= Math.max(exports.size(), others)
                ? common
                : 0;
    }

    private static int[] sketch(RootFile file) {
        final class Sketch {
            final int[] hashes = file.elf().orElseThrow().symbols().sketch(SKETCH);
        }
        return file.derived(Sketch.class, unused -> new Sketch()).hashes;
    }
}
