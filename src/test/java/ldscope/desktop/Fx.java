package ldscope.desktop;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import javafx.application.Platform;
import ldscope.Internal;

/** Reaches the JavaFX thread from a test or a benchmark. */
@Internal
public final class Fx {
    private Fx() {}

    public static void run(Runnable action) {
        CompletableFuture.runAsync(action, Platform::runLater).join();
    }

    public static <T> T get(Supplier<T> value) {
        return CompletableFuture.supplyAsync(value, Platform::runLater).join();
    }

    /** Waits until nothing is being scanned, laid out or painted. */
    static void settle(MainWindow window) {
        await(() -> !window.surroundings().job().running().getValue()
                && window.site()
                        .filter(site -> site.checking().running().getValue())
                        .isEmpty()
                && window.bench()
                        .map(bench -> !bench.session.busy() && bench.canvas.settled() && bench.graph.settled())
                        .orElse(true));
    }

    public static void await(Supplier<Boolean> condition) {
        Instant deadline = Instant.now().plus(Duration.ofMinutes(1));
        while (!get(condition)) {
            if (Instant.now().isAfter(deadline)) {
                throw new AssertionError("the window did not get there within a minute");
            }
            LockSupport.parkNanos(2_000_000);
        }
    }
}
