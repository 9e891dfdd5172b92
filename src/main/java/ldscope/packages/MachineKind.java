package ldscope.packages;

import java.util.Collection;
import java.util.regex.Pattern;

/** The kind of machine that some paths tell of, which decides how its user can come by a library. */
public enum MachineKind {
    /** Nothing says that the user cannot install a distribution's package. */
    OWN,
    /** Its software comes from modules, and only its administrators install packages. */
    CLUSTER,
    /** What is installed in it is gone when it ends, if it can be written at all. */
    CONTAINER;

    private static final Pattern IN_CONTAINER =
            Pattern.compile("/\\.singularity\\.d/|/usr/local/nvidia/lib|/\\.dockerenv$|/run/\\.containerenv$");
    private static final Pattern ON_CLUSTER =
            Pattern.compile("/(?:gpfs|lustre|beegfs|global|scratch)\\w*+/|/var/spool/(?:slurm|pbs)");

    /** A container counts first, since on a cluster too it is the image that lacks a library. */
    public static MachineKind of(Collection<String> paths) {
        if (paths.stream().anyMatch(path -> IN_CONTAINER.matcher(path).lookingAt())) {
            return CONTAINER;
        }
        return paths.stream()
                        .anyMatch(path ->
                                ON_CLUSTER.matcher(path).lookingAt() || Place.liesIn(path, Place.Installer.SHARED))
                ? CLUSTER
                : OWN;
    }

    /** Whether advice may be to install a distribution's package, or to run anything else as root. */
    public boolean installsPackages() {
        return this == OWN;
    }

    /** How to come by a library that a distribution would supply, as advice. */
    public String howToGet(String library) {
        return switch (this) {
            case OWN -> "Install the package that has " + library;
            case CLUSTER -> "Load a module that has " + library + ", or ask the site's administrators for it";
            case CONTAINER ->
                "Add the package that has " + library + " to the image's recipe, and build the image again";
        };
    }
}
