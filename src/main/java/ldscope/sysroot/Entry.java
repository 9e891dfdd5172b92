package ldscope.sysroot;

import ldscope.Internal;

/** What {@code lstat} says of one name. */
public sealed interface Entry {
    Entry FOLDER = new Folder();
    Entry SPECIAL = new Special();
    Entry ABSENT = new Absent();

    record Folder() implements Entry {}

    /**
     * A regular file.
     *
     * @param identity equal for hard links to one file, and for nothing else
     * @param mode permission bits, with set-user-ID and set-group-ID
     */
    record File(long size, Object identity, int mode) implements Entry {}

    record Link(String target) implements Entry {}

    /** A FIFO, socket or device, which is never opened. */
    record Special() implements Entry {}

    record Absent() implements Entry {}

    /** Unreadable or not captured: neither there nor absent. */
    record Unknown(String reason) implements Entry {
        /** A code as well as a reason, here and in snapshots: the user whose processes are examined is refused too. */
        @Internal
        public static final String DENIED = "permission denied to this user";

        @Internal
        public static final String NOT_CAPTURED = "not captured";
    }
}
