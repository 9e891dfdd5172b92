package ldscope.compare;

import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import ldscope.analysis.Analysis;
import ldscope.plugin.Plugin;
import ldscope.plugin.Program;

/** The release numbers that an analysis can tell: its C library's, its plugin hosts', and the GPU kernel driver's. */
public final class Releases {
    static final String KERNEL_DRIVER = "NVIDIA kernel driver";

    private Releases() {}

    /** By name. Where processes differ, each release is listed. */
    public static Map<String, String> of(Analysis analysis) {
        Map<String, Set<String>> found = new TreeMap<>();
        BiConsumer<String, String> note = (name, version) -> {
            if (!version.isEmpty()) {
                found.computeIfAbsent(name, unused -> new TreeSet<>()).add(version);
            }
        };
        for (Program program : analysis.programs()) {
            // Without an interpreter to read it from, the version is only assumed.
            if (program.image().program().elf().interpreter().isPresent()) {
                program.image().glibc().ifPresent(glibc -> note.accept("glibc", "2." + glibc.minor()));
            }
            for (Plugin plugin : program.plugins()) {
                note.accept(plugin.component().system(), plugin.component().version());
            }
        }
        analysis.source().machine().gpuDriver().ifPresent(version -> note.accept(KERNEL_DRIVER, version));
        Map<String, String> releases = new TreeMap<>();
        found.forEach((name, versions) -> releases.put(name, String.join(" and ", versions)));
        return releases;
    }
}
