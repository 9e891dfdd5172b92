package ldscope.modules;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** Does something for each of many modules, on several cores. A login node has hundreds, and is shared. */
public final class Workers {
    private static final int MOST_THREADS = 8;

    private Workers() {}

    /** In the order of the items. The first failure ends all the work. */
    public static <T, R> List<R> map(List<T> items, Function<T, R> work) {
        if (items.size() <= 1) {
            return items.stream().map(work).toList();
        }
        ExecutorService pool = Executors.newFixedThreadPool(
                Math.min(MOST_THREADS, Runtime.getRuntime().availableProcessors() + 1));
        try {
            List<CompletableFuture<R>> started = new ArrayList<>();
            items.forEach(item -> started.add(CompletableFuture.supplyAsync(() -> work.apply(item), pool)));
            return started.stream().map(CompletableFuture::join).toList();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        } finally {
            pool.shutdownNow();
        }
    }
}
