package ldscope.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import ldscope.source.Runs;
import ldscope.source.Source;
import ldscope.source.snapshot.Coverage;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Refusal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that take what is examined from a real run. */
final class RecordOptions {
    @Option(
            names = "--trace",
            order = 50,
            paramLabel = "FILE|FOLDER",
            description = "Read logs of LD_DEBUG, or a snapshot's run. PATH names the program.")
    private List<Path> logs = new ArrayList<>();

    @Option(
            names = "--pid",
            order = 51,
            paramLabel = "N",
            description = "Examine a running process, with its variables, root and files.")
    private @Nullable Long pid;

    boolean areSet() {
        return pid != null || !logs.isEmpty();
    }

    /** Without these options, it is the root and the paths alone. */
    Source open(Optional<String> root, List<String> paths, RemoteOptions remote, Coverage coverage, Progress progress) {
        if (!areSet()) {
            return remote.open(root, paths, coverage, progress);
        } else if (remote.isRemote()) {
            throw new Refusal(
                    "--trace and --pid read this machine; take a snapshot of the other, or use 'ldscope run' with --ssh or --via");
        } else if (pid != null) {
            if (root.isPresent() || !paths.isEmpty() || !logs.isEmpty()) {
                throw new Refusal("--pid brings its own root and program, so it takes no PATH, --root or --trace");
            }
            return Runs.process(pid);
        } else if (paths.size() > 1) {
            throw new Refusal(
                    "beside --trace, one path names the program; for several logs, name their folder or repeat --trace");
        }
        Source source = remote.open(root, paths.isEmpty() && root.isEmpty() ? List.of("/") : paths, coverage, progress);
        boolean isRoot = root.isEmpty() && source.kind() != Source.Kind.THIS_MACHINE;
        return Runs.trace(logs, paths.stream().findFirst().filter(path -> !isRoot), source, progress);
    }
}
