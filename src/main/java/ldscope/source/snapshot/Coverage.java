package ldscope.source.snapshot;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import ldscope.catalogue.Knowledge;
import ldscope.catalogue.Known;
import ldscope.source.Source;

/**
 * What a snapshot takes besides the paths that are examined and what they lead to.
 *
 * @param catalogue its places are searched, and a family is taken whole once one of its members is
 * @param opened the names and paths that the programs will be said to open
 * @param job for the collector, which cannot be guided
 * @param modules names and globs of the modules that are taken with all their folders
 * @param digests whether each file is read whole, so that it can be verified
 */
public record Coverage(
        Knowledge catalogue, List<String> opened, Job job, List<String> modules, boolean digests, Guide guide) {
    public static final Coverage USUAL = new Coverage(Knowledge.BUILT_IN, List.of());

    /**
     * What is typed into a shell.
     *
     * @param loads the modules that it loads first
     * @param line empty if there is none
     * @param runsSetup whether modulefiles of others may be evaluated
     */
    public record Job(List<String> loads, String line, boolean runsSetup) {}

    /** Leads a capture where only following a script, or asking the module tool, shows the way. */
    public interface Guide {
        void lead(Source source, List<String> modules, Capture capture);
    }

    public Coverage(Knowledge catalogue, List<String> opened) {
        this(catalogue, opened, new Job(List.of(), "", false), List.of(), false, (source, modules, capture) -> {});
    }

    public Coverage withModules(List<String> names) {
        return new Coverage(catalogue, opened, job, names, digests, guide);
    }

    public boolean hasJob() {
        return !job.line().isEmpty();
    }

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
