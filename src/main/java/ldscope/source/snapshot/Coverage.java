package ldscope.source.snapshot;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import ldscope.catalogue.Knowledge;
import ldscope.catalogue.Known;

/**
 * What a snapshot takes besides the paths that are examined and what they lead to.
 *
 * @param catalogue its places are searched, and a family is taken whole once one of its members is
 * @param opened the names and paths that the programs will be said to open
 */
public record Coverage(Knowledge catalogue, List<String> opened, Job job) {
    /**
     * What a job's line names, with its variables not yet expanded.
     *
     * @param programs its launcher, programs and scripts, as they were typed
     * @param settings each as {@code NAME=VALUE}; {@code PWD} is a working directory
     * @param helpers patterns of what a launcher may start or open, from its own folder
     */
    public record Job(List<String> programs, List<String> settings, List<String> helpers) {
        public static final Job NONE = new Job(List.of(), List.of(), List.of());
    }

    public Coverage(Knowledge catalogue, List<String> opened) {
        this(catalogue, opened, Job.NONE);
    }

    public boolean hasJob() {
        return !job.programs().isEmpty();
    }

    public static final Coverage USUAL = new Coverage(Knowledge.BUILT_IN, List.of());
    /** Patterns of the folders that are searched for libraries. */
    List<String> places() {
        return Stream.concat(
                        catalogue.all(Known.Gpu.class).stream().map(Known.Gpu::places),
                        catalogue.all(Known.Variable.class).stream().map(Known.Variable::places))
                .flatMap(List::stream)
                .toList();
    }
    /** For each family, the patterns of its stems. Sections of one name are one family. */
    Collection<List<String>> families() {
        Map<String, List<String>> families = new LinkedHashMap<>();
        catalogue
                .all(Known.Family.class)
                .forEach(section -> families.computeIfAbsent(section.name(), name -> new ArrayList<>())
                        .addAll(section.libraries()));
        return families.values();
    }
}
