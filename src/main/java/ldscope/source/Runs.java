package ldscope.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.Internal;
import ldscope.source.run.LogFiles;
import ldscope.source.run.ProcFolder;
import ldscope.source.run.RunFolder;
import ldscope.sysroot.Machine;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Refusal;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;
import ldscope.trace.Recording;
import ldscope.trace.Run;
import ldscope.trace.Sighting;

/** Sources that hold a real run. */
@Internal
public final class Runs {
    private Runs() {}

    /** Runs the command here, and waits for it. Java can hand it only text and three streams, so the launcher uses {@link #handOver}. */
    public static Source record(List<String> command, boolean loaderLog, boolean outputAside, Progress progress) {
        RunFolder folder = folder();
        String environ = Caller.environment().entrySet().stream()
                .map(variable -> variable + "\0")
                .collect(Collectors.joining());
        String code = folder.prepare(
                new RunFolder.Wishes(loaderLog, outputAside, List.of()), environ.getBytes(UTF_8), List.of());
        try {
            int status = new ProcessBuilder(Stream.concat(Stream.of("/bin/sh", "-c", code, "sh"), command.stream())
                            .toList())
                    .inheritIO()
                    .start()
                    .waitFor();
            if (!folder.holdsRecord()) {
                throw new Refusal("the recorder ended with status " + status + ", and left no record");
            }
            return recorded(folder, command.get(0), progress);
        } catch (IOException e) {
            throw new Refusal("/bin/sh", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        } finally {
            folder.remove();
        }
    }

    public static RunFolder folder() {
        return RunFolder.create(Caller.environment().getOrDefault("TMPDIR", ""));
    }

    /** Shell code with which the launcher, a process that is still as its caller made it, becomes the recorder. */
    public static String handOver(long launcher, RunFolder folder, RunFolder.Wishes wishes) {
        ProcFolder process = new ProcFolder(launcher);
        try {
            return folder.prepare(wishes, process.environ(), process.ignoredSignals());
        } catch (IOException e) {
            folder.remove();
            throw new Refusal("recording needs /proc", e);
        }
    }

    /** What the recorder left. */
    public static Source recorded(RunFolder folder, String name, Progress progress) {
        return LocalMachine.open(List.of(name)).with(Optional.of(folder.read(progress)));
    }

    /** Logs that someone made themselves, read against a source. */
    public static Source trace(List<Path> logs, Optional<String> program, Source files, Progress progress) {
        String path = program.map(
                        name -> PosixPath.absolute(name, files.machine().cwd()))
                .orElse("");
        if (program.isPresent()
                && files.sysroot().file(path).flatMap(RootFile::elf).isEmpty()) {
            throw new Refusal(program.get()
                    + ": not an ELF program; beside --trace, a path names the program that wrote the log");
        }
        RunFolder left = new RunFolder(logs.get(0));
        Source source = logs.get(0).toString().endsWith(Snapshots.SUFFIX)
                ? recordedIn(logs.get(0), files)
                : files.with(
                        Optional.of(left.holdsRecord() ? left.read(progress) : LogFiles.trace(logs, path, progress)));
        Run run = source.run().orElseThrow();
        if (run.members().isEmpty() && !left.holdsRecord()) {
            throw new Refusal("the log is of "
                    + String.join(", ", run.nameless().stream().limit(3).toList()) + ", which is not found in "
                    + (files.kind() == Source.Kind.THIS_MACHINE ? "this machine" : files.name())
                    + ": name the program beside --trace, or read the log alone with 'ldscope explain'");
        }
        if (files.kind() != Source.Kind.THIS_MACHINE) {
            return source;
        }
        Recording recording = run.recording();
        return source.named(
                recording.origin() == Recording.Origin.TRACE ? logs.get(0).toString() : recording.program());
    }

    /** A snapshot's run among other files, where a what-if can reach folders that the snapshot did not take. */
    private static Source recordedIn(Path snapshot, Source files) {
        Source saved = new SnapshotReader().open(snapshot.toString(), snapshot);
        Run run = saved.run().orElseThrow(() -> new Refusal(snapshot + ": holds no recorded run"));
        return new Source(files.name(), files.kind(), files.sysroot(), saved.machine(), files.paths(), files.caveats())
                .with(Optional.of(run.recording()));
    }

    /** A running process, in its own root. */
    public static Source process(long pid) {
        ProcFolder folder = new ProcFolder(pid);
        Recording recording = folder.record();
        Sighting sighting = recording.sightings().get(0);
        Machine machine = LocalMachine.open(List.of()).machine().withShell(sighting.env(), sighting.cwd());
        Source source = new Source(
                        "process " + pid,
                        Source.Kind.THIS_MACHINE,
                        new Sysroot(new FolderTree(folder.root().resolve("."))),
                        machine,
                        List.of(),
                        List.of())
                .with(Optional.of(recording));
        if (source.paths().isEmpty()) {
            throw new Refusal("process " + pid + " runs " + sighting.program()
                    + ", which has been deleted since, so that its needs cannot be read");
        }
        return source;
    }
}
