package ldscope.source;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import ldscope.sysroot.Glob;

/** The variables that a loader or a plugin host reads. No other is kept, so no secret can reach an output. */
public final class Variables {
    static final Set<String> NAMES = Set.of(
            "LD_LIBRARY_PATH",
            "LD_PRELOAD",
            "LD_BIND_NOW",
            "LD_RUN_PATH",
            "HOME",
            "PATH",
            "LOADEDMODULES",
            "OMPI_PRTERUN",
            "UCX_MODULE_DIR",
            "UCX_MODULES",
            "UCX_PLUGIN_PATH",
            "UCX_CONFIG_DIR",
            "HWLOC_PLUGINS_PATH",
            "HWLOC_PLUGINS_BLACKLIST",
            "FI_PROVIDER_PATH",
            "FI_PROVIDER",
            "RDMAV_DRIVERS",
            "CUDA_HOME",
            "CUDA_PATH",
            "ROCM_PATH");

    static final List<String> PATTERNS = List.of(
            "OMPI_MCA_*",
            "PMIX_MCA_*",
            "PRTE_MCA_*",
            "NCCL_*_PLUGIN",
            "OPAL_*PREFIX",
            "OPAL_*DIR",
            "PMIX_*PREFIX",
            "PMIX_*DIR",
            "PRTE_*PREFIX",
            "PRTE_*DIR");

    /** Launchers pass job credentials as MCA parameters. */
    static final List<String> SECRET =
            List.of("*key*", "*secret*", "*token*", "*passw*", "*credential*", "*precondition_transports*", "*_uri*");

    /** What a launcher sets anew for each job and rank, and no loader reads. */
    static final List<String> PER_JOB = List.of("*_mca_orte_*", "*_mca_ess*", "*tmpdir", "*_wdir", "*_num_procs");

    private Variables() {}

    public static boolean isRelevant(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        return NAMES.contains(name)
                || (matchesAny(PATTERNS, name) && !matchesAny(SECRET, lower) && !matchesAny(PER_JOB, lower));
    }

    /** Sorted by name, without empty values. */
    public static Map<String, String> relevant(Map<String, String> environment) {
        Map<String, String> kept = new TreeMap<>();
        for (Map.Entry<String, String> variable : environment.entrySet()) {
            if (!variable.getValue().isEmpty() && isRelevant(variable.getKey())) {
                kept.put(variable.getKey(), variable.getValue());
            }
        }
        return Collections.unmodifiableMap(kept);
    }

    private static boolean matchesAny(List<String> patterns, String name) {
        for (String pattern : patterns) {
            if (Glob.matches(pattern, name)) {
                return true;
            }
        }
        return false;
    }
}
