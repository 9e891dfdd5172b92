package ldscope.cli;

import java.io.PrintWriter;
import ldscope.report.Terminal;
import ldscope.sysroot.Progress;

/** One line on a terminal that is rewritten as work goes on. A short run never shows it. */
final class ProgressLine implements Progress {
    private static final long QUIET_NANOS = 700_000_000;
    private static final long INTERVAL_NANOS = 100_000_000;

    private final PrintWriter terminal;
    private final boolean enabled;
    private long next = System.nanoTime() + QUIET_NANOS;
    private boolean shown;

    ProgressLine(PrintWriter terminal, boolean enabled) {
        this.terminal = terminal;
        this.enabled = enabled;
    }

    @Override
    public void report(String stage, long done, long total) {
        if (enabled) {
            show(stage, done, total);
        }
    }

    private synchronized void show(String stage, long done, long total) {
        if (System.nanoTime() - next >= 0) {
            next = System.nanoTime() + INTERVAL_NANOS;
            shown = true;
            terminal.print("\r\033[K" + Terminal.escape(stage)
                    + (total > 0 ? ": " + done + " of " + total : done > 0 ? ": " + done : "…"));
            terminal.flush();
        }
    }

    synchronized void clear() {
        if (shown) {
            shown = false;
            terminal.print("\r\033[K");
            terminal.flush();
        }
    }
}
