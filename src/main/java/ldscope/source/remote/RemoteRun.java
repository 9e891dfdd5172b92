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
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import ldscope.source.Remote;
import ldscope.source.run.Signals;
import ldscope.source.snapshot.Budget;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Refusal;

/** One run of the collector through a command: feeds it, watches it, and says in a line why it failed. */
public final class RemoteRun {
    private static final String BEGIN = "ldscope-begin";
    private static final String END = "ldscope-end";
    private static final Pattern PROGRESS = Pattern.compile("ldscope-progress (\\d{1,9})\\r?\\n");
    private static final int LARGEST_ANSWER = (int) Math.min(256 << 20, Budget.BYTES / 2);
    private static final int LARGEST_COMPLAINT = 1 << 20;
    private static final int SSH_FAILED = 255;

    /** How long a command may take to end once its snapshot is whole. */
    private static final Duration GRACE = Duration.ofSeconds(3);

    private final Remote remote;
    private final Progress progress;
    private final ByteArrayOutputStream answer = new ByteArrayOutputStream();
    private final ByteArrayOutputStream complaints = new ByteArrayOutputStream();

    private Optional<Relay> relay = Optional.empty();

    public RemoteRun(Remote remote, Progress progress) {
        this.remote = remote;
        this.progress = progress;
    }

    /** For a collector that runs a command, whose output comes back among its own messages. */
    public RemoteRun relayingTo(Writer output) {
        relay = Optional.of(new Relay(output));
        return this;
    }

    public byte[] run(ProcessBuilder builder, String script) {
        Process process;
        try {
            process = builder.start();
        } catch (IOException e) {
            throw failure("cannot start " + builder.command().get(0) + ": is it installed?");
        }
        Thread onExit = new Thread(() -> end(process));
        Runtime.getRuntime().addShutdownHook(onExit);
        try (Signals signals = relay.isPresent() ? new Signals() : Signals.left()) {
            signals.goTo(process);
            pump(() -> {
                try (OutputStream in = process.getOutputStream()) {
                    in.write(script.getBytes(UTF_8));
                }
            });
            List<Thread> readers =
                    List.of(pump(() -> copy(process.getInputStream(), answer, LARGEST_ANSWER)), pump(() -> {
                        if (relay.isPresent()) {
                            relay.get().pass(process.getErrorStream(), complaints);
                        } else {
                            copy(process.getErrorStream(), complaints, LARGEST_COMPLAINT);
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
            if (answer.size() + complaints.size() != size) {
                size = answer.size() + complaints.size();
                heard = System.nanoTime();
                if (answer.toString(ISO_8859_1).contains(END)) {
                    return process.waitFor(GRACE.toMillis(), TimeUnit.MILLISECONDS);
                }
            }
            if (answer.size() > LARGEST_ANSWER || complaints.size() > LARGEST_COMPLAINT) {
                throw failure("it sends more than a snapshot's limit of " + (LARGEST_ANSWER >> 20) + " MiB, or than "
                        + (LARGEST_COMPLAINT >> 20) + " MiB of messages");
            } else if (System.nanoTime() - heard > remote.timeout().toNanos()) {
                throw failure("no answer for " + remote.timeout().toSeconds() + " s" + lastWords());
            }
            long files = filesSeen();
            if (relay.isEmpty()) {
                progress.report(
                        (files < 0 ? "Connecting to " : "Collecting on ") + remote.name(), Math.max(files, 0), 0);
            }
        }
        return true;
    }

    /** Negative until the collector has started. */
    private long filesSeen() {
        long files = -1;
        for (Matcher line = PROGRESS.matcher(complaints.toString(ISO_8859_1)); line.find(); ) {
            files = Long.parseLong(line.group(1));
        }
        return files;
    }

    /** Whatever a login prints stands outside the two marks. */
    private byte[] snapshot(int status) {
        String text = answer.toString(ISO_8859_1);
        int begin = text.indexOf(BEGIN);
        int end = text.indexOf(END, begin + 1);
        if (begin < 0 || end < 0) {
            throw failure(whyNot(status, begin >= 0));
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

    private String whyNot(int status, boolean begun) {
        String said = complaints.toString(UTF_8);
        boolean started = begun || filesSeen() >= 0;
        if (said.contains(RemoteScript.NO_PYTHON)) {
            return "no Python 3.6 or later was found there; if a module provides one, load it with --setup";
        } else if (said.contains(RemoteScript.SETUP_FAILED)) {
            return "the setup command failed" + lastWords();
        } else if (said.contains("ldscope collector: ")) {
            return said.substring(said.lastIndexOf("ldscope collector: "))
                    .lines()
                    .findFirst()
                    .orElseThrow()
                    .split(": ", 2)[1];
        } else if (started) {
            return "the connection or the collector ended before the snapshot was complete" + lastWords();
        } else if (status == SSH_FAILED && said.matches("(?s).*(Permission denied|Host key verification).*")) {
            return "the login was refused" + lastWords()
                    + (remote.mayPrompt()
                            ? ""
                            : " The window cannot answer ssh's questions: use a key in your agent, log in once from a"
                                    + " terminal with ControlMaster, or run ldscope snapshot --ssh there.");
        } else if (status == 0) {
            return "the command ended with no snapshot: does it pass standard input on, as docker exec -i does?";
        }
        return (remote.route() instanceof Remote.Ssh && status == SSH_FAILED
                        ? "cannot connect"
                        : "the command ended with status " + status)
                + lastWords();
    }

    /** Banners come first and the reason last, unless an error is followed by hints, as a module tool's is. */
    private String lastWords() {
        List<String> lines = complaints
                .toString(UTF_8)
                .replaceAll("\033\\[[\\d;]*m", "")
                .lines()
                .map(String::strip)
                .filter(line -> !line.startsWith("ldscope-") && line.matches(".*\\p{Alpha}.*"))
                .toList();
        List<String> fromError = lines.stream()
                .dropWhile(line -> !line.matches("(?i).*\\b(error|fatal):.*"))
                .limit(3)
                .toList();
        String words =
                fromError.isEmpty() ? lines.isEmpty() ? "" : lines.get(lines.size() - 1) : String.join(" ", fromError);
        return words.isEmpty() ? "" : ": " + words.substring(0, Math.min(words.length(), 240));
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
