package ldscope.sysroot;

import java.util.Optional;
import ldscope.Internal;

/**
 * A file or folder of one root that appears in another.
 *
 * @param source its real path in {@code from}
 */
@Internal
public record Mount(Reason reason, Sysroot from, String source, String target) {
    /** Where the files of the host's own processes lie, in the root of a job that enters a container. */
    public static final String HOST = "/.host";

    public enum Reason {
        /** The user asked for it. */
        BIND,
        /** The runtime binds it unasked, as it does the home folder. */
        AUTOMATIC,
        NV,
        ROCM,
        /** The whole host, for its own processes. */
        HOST,
        /** A further container of the same job, likewise. */
        CONTAINER,
        /** Not the host's: an unpacked image, or what the runtime writes. */
        OWN;

        public boolean isGpu() {
            return this == NV || this == ROCM;
        }

        /** Such a mount is a root of its own: no listing shows it, and no link leads out of it. */
        public boolean isRoot() {
            return this == HOST || this == CONTAINER;
        }

        boolean isOfHost() {
            return this != CONTAINER && this != OWN;
        }
    }

    static final String HOST_PATH = "host path";

    /** Its real path on the host, if it is the host's file in a container or in another root. */
    public static Optional<String> hostPath(RootFile file) {
        return file.remembered(HOST_PATH, own -> Optional.empty());
    }

    /** Where a path at or below the target lies in {@code from}. */
    public String sourceOf(String path) {
        return PosixPath.join(source, path.substring(target.length()).replaceFirst("^/", ""));
    }
}
