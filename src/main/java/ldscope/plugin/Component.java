package ldscope.plugin;

/**
 * What a plugin is to its host, wherever it is installed.
 *
 * @param system whose plugin it is, such as "Open MPI"
 * @param version of the release that it was built with; empty if it does not say
 */
public record Component(String system, String framework, String name, String version) {
    /** Such as {@code btl/smcuda}. */
    public String label() {
        return framework + "/" + name;
    }
}
