package ldscope.loader;

import ldscope.Internal;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import org.jspecify.annotations.Nullable;

/**
 * One line of a search trace.
 *
 * @param owner the file whose RPATH or RUNPATH this is, or the cache or list that was read; else empty
 * @param path the path as it would be opened; empty for a step that does not apply
 * @param reason why it was not taken, if that needs saying
 * @param file the regular file that the path leads to
 */
public record Step(
        Rule rule,
        String owner,
        String path,
        Result result,
        String reason,
        @Nullable RootFile file,
        @Internal Cause cause) {
    /** Why a file was not taken, where anything hangs on that. The reason says the same in words. */
    @Internal
    public enum Cause {
        OTHER,
        /** The loader maps it without a word, and the process dies on touching it. */
        TRUNCATED,
        /** The same, but its end is zeros. */
        ZEROED,
        /** What the loader would make of other damage cannot be foreseen, so the reason is in our words. */
        DAMAGED,
        /** Mapped without a word too, but its pointers are left unrelocated. */
        UNRELOCATED,
        /** Refused after all is mapped, in a message that has only its path in front. */
        LATE_CHECK,
        WRONG_CLASS,
        OTHER_KERNEL,
        /** A program, or a file with no dynamic section. */
        NO_LIBRARY,
        NO_DLOPEN,
        EXECUTABLE_STACK,
        SET_ID,
        /** What is there is unknown, but the caller's loader is refused too, and searches on. */
        DENIED
    }

    @Internal
    public Step {}

    public Step(Rule rule, String owner, String path, Result result, String reason, @Nullable RootFile file) {
        this(rule, owner, path, result, reason, file, Cause.OTHER);
    }

    /** The loader maps such a file without a word, and the process dies on touching it. */
    @Internal
    public boolean crashes() {
        return cause() == Cause.TRUNCATED || cause() == Cause.ZEROED || cause() == Cause.UNRELOCATED;
    }

    public enum Result {
        CHOSEN("chosen"),
        ABSENT("absent"),
        /** There, but for another machine: the search goes on. */
        SKIPPED("skipped"),
        /** An error that ends this list of folders: the search goes on with the next. */
        ABANDONED("list abandoned"),
        /** The loader stops here, and never tries a good copy further along. */
        REJECTED("rejected"),
        UNKNOWN("unknown"),
        /** Usable, but the search never gets here. */
        LOST("not reached"),
        /** The whole step does not apply to this request. */
        OMITTED("not searched");

        private final String label;

        Result(String label) {
            this.label = label;
        }

        public String label() {
            return label;
        }
    }

    /** Such as "RUNPATH of libucs.so.0". */
    public String source() {
        return rule == Rule.RPATH || rule == Rule.RUNPATH
                ? rule.label() + (owner.isEmpty() ? "" : " of " + PosixPath.name(owner))
                : rule.label();
    }

    /** Such as "RUNPATH of libucs.so.0: /opt/ucx/lib/libucm.so.0: absent". */
    public String describe() {
        return source() + ": " + (path.isEmpty() ? "" : path + ": ") + result.label()
                + (reason.isEmpty() ? "" : " (" + reason + ")");
    }

    boolean endsSearch() {
        return result == Result.CHOSEN || result == Result.REJECTED;
    }

    Step as(Result other, String why) {
        return new Step(rule, owner, path, other, why, file, cause);
    }

    Step as(Places.Verdict verdict) {
        return new Step(rule, owner, path, verdict.result(), verdict.reason(), file, verdict.cause());
    }
}
