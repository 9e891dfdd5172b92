package ldscope.source.remote;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Writer;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import ldscope.source.Remote;
import ldscope.source.snapshot.Budget;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Refusal;

/** One run of the collector through a command: feeds it, watches it, and takes its snapshot. */
public final class RemoteRun {
    private static final String BEGIN = "ldscope-begin";
    private static final String END = "ldscope-end";

    private static final int LARGEST_ANSWER = (int) Math.min(256 << 20, Budget.BYTES / 2);
    private static final int LARGEST_MESSAGES = 1 << 20;

    /** How long a command may take to end once its snapshot is whole. */
    private static final Duration GRACE = Duration.ofSeconds(3);

    private final Remote remote;
    private final Progress progress;
    private final ByteArrayOutputStream answer = new ByteArrayOutputStream();
    private final FarMessages messages = new FarMessages();

    private Optional<Writer> relay = Optional.empty();

    public RemoteRun(Remote remote, Progress progress) {
        this.remote = remote;
        this.progress = progress;
    }

    /** For a collector that runs a command, whose output comes back among its own messages. */
    public RemoteRun relayingTo(Writer output) {
        relay = Optional.of(output);
        return this;
    }

    @SuppressWarnings("try")
    public byte[] run(ProcessBuilder builder, String script) {
        Process process;
        try {
            process = builder.start();
        } catch (IOException e) {
            throw failure("cannot start " + builder.command().get(0) + ": is it installed?");
        }
        Thread onExit = new Thread(() -> end(process));
        Runtime.getRuntime().addShutdownHook(onExit);
        try (Signals signals = relay.isPresent() ? new Signals(process) : null) {
            pump(() -> {
                try (OutputStream in = process.getOutputStream()) {
                    in.write(script.getBytes(UTF_8));
                }
            });
            List<Thread> readers =
                    List.of(pump(() -> copy(process.getInputStream(), answer, LARGEST_ANSWER)), pump(() -> {
                        if (relay.isPresent()) {
                            messages.relay(process.getErrorStream(), relay.get());
                        } else {
                            copy(process.getErrorStream(), messages.recent, LARGEST_MESSAGES);
                        }
                    }));
            if (!endsByItself(process)) {
                return snapshot(0);
            }
            for (Thread reader : readers) {
                // A shared ssh connection may keep the pipes open long after.
                reader.join(2000);
            }
            return snapshot(process.exitValue());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        } finally {
            end(process);
            forget(onExit);
        }
    }

    /** False if it lingers after a whole snapshot, as with a slow epilogue or a forwarded port. */
    private boolean endsByItself(Process process) throws InterruptedException {
        long heard = System.nanoTime();
        int size = 0;
        while (!process.waitFor(100, TimeUnit.MILLISECONDS)) {
            if (answer.size() + messages.recent.size() != size) {
                size = answer.size() + messages.recent.size();
                heard = System.nanoTime();
                if (answer.toString(ISO_8859_1).contains(END)) {
                    return process.waitFor(GRACE.toMillis(), TimeUnit.MILLISECONDS);
                }
            }
            if (answer.size() > LARGEST_ANSWER || messages.recent.size() > LARGEST_MESSAGES) {
                throw failure("it sends more than a snapshot's limit of " + (LARGEST_ANSWER >> 20) + " MiB, or than "
                        + (LARGEST_MESSAGES >> 20) + " MiB of messages");
            } else if (System.nanoTime() - heard > remote.timeout().toNanos()) {
                throw failure("no answer for " + remote.timeout().toSeconds() + " s" + messages.lastWords());
            }
            long files = messages.filesSeen();
            if (relay.isEmpty()) {
                progress.report(
                        (files < 0 ? "Connecting to " : "Collecting on ") + remote.name(), Math.max(files, 0), 0);
            }
        }
        return true;
    }

    /** Whatever a login prints stands outside the two marks. */
    private byte[] snapshot(int status) {
        String text = answer.toString(ISO_8859_1);
        int begin = text.indexOf(BEGIN);
        int end = text.indexOf(END, begin + 1);
        if (begin < 0 || end < 0) {
            throw failure(messages.whyNot(remote, status, begin >= 0));
        } else if (text.indexOf(BEGIN, begin + 1) >= 0) {
            throw failure("more than one task answered: start one, as with srun -N1 -n1; for many nodes, run the"
                    + " script that `ldscope collector` prints");
        }
        try {
            return Base64.getDecoder()
                    .decode(text.substring(begin + BEGIN.length(), end).replaceAll("[\\r\\n]", ""));
        } catch (IllegalArgumentException e) {
            throw failure("the command alters the output that it passes on: leave out options that tag or label it");
        }
    }

    private Refusal failure(String reason) {
        return new Refusal(remote.name() + ": " + reason);
    }

    private interface Transfer {
        void run() throws IOException;
    }

    private static Thread pump(Transfer transfer) {
        Thread thread = new Thread(() -> {
            try {
                transfer.run();
            } catch (IOException e) {
                // The command has ended, and its status and messages say why.
            }
        });
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    private static void copy(InputStream in, ByteArrayOutputStream out, int limit) throws IOException {
        byte[] buffer = new byte[1 << 16];
        for (int count = in.read(buffer); count >= 0 && out.size() <= limit; count = in.read(buffer)) {
            out.write(buffer, 0, count);
        }
    }

    /** SIGTERM, so that srun and mpirun release what they hold. */
    private static void end(Process process) {
        List<ProcessHandle> below = process.isAlive() ? process.descendants().toList() : List.of();
        process.toHandle().destroy();
        below.forEach(ProcessHandle::destroy);
    }

    private static void forget(Thread shutdownHook) {
        try {
            Runtime.getRuntime().removeShutdownHook(shutdownHook);
        } catch (IllegalStateException e) {
            // It is running.
        }
    }
}
