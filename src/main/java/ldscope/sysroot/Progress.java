package ldscope.sysroot;

/** Hears how long work is going, and can stop it. It is called from several threads. */
public interface Progress {
    Progress NONE = (stage, done, total) -> {};

    /**
     * Throws {@link java.util.concurrent.CancellationException} to stop the work.
     *
     * @param total 0 when it is not known
     */
    void report(String stage, long done, long total);
}
