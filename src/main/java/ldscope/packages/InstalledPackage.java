package ldscope.packages;

import java.util.Optional;

/**
 * One package, as its manager knows it.
 *
 * @param name the manager's own, such as {@code libhwloc15}
 * @param build what its manager needs besides the version to tell this one from others: Spack's hash, a foreign architecture; else empty
 * @param variants how it was configured, in its manager's words, such as {@code +cuda fabrics=ucx}; else empty
 * @param requested whether someone asked for it, as opposed to its coming along
 */
public record InstalledPackage(
        String name,
        Optional<String> version,
        Manager manager,
        String prefix,
        boolean requested,
        Project project,
        String build,
        String variants) {
    public InstalledPackage(
            String name, Optional<String> version, Manager manager, String prefix, boolean requested, Project project) {
        this(name, version, manager, prefix, requested, project, "", "");
    }
    /** Such as "libhwloc15 2.9.0-1", or "hdf5 1.14.3 /xkkzc3z +mpi". */
    public String label() {
        return version.map(known -> name + " " + known).orElse(name) + afterVersion();
    }

    /** What tells it from other builds of its version, such as " /xkkzc3z +mpi"; mostly empty. */
    public String afterVersion() {
        return (manager == Manager.SPACK && !build.isEmpty() ? " /" + build : "")
                + (variants.isEmpty() ? "" : " " + variants);
    }
}
