package ldscope.cli;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import ldscope.source.Remote;
import ldscope.source.Source;
import ldscope.source.Sources;
import ldscope.source.snapshot.Coverage;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Refusal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that move a command to another machine, or into a container. */
final class RemoteOptions {
    @Option(
            names = "--ssh",
            order = 13,
            paramLabel = "HOST",
            description = "Look on that machine, through your ssh. It needs only Python 3.6.")
    private @Nullable String host;

    @Option(
            names = "--via",
            order = 14,
            paramLabel = "COMMAND",
            description = "Look wherever this runs its arguments, such as 'srun -N1'.")
    private @Nullable String via;

    @Option(
            names = "--setup",
            order = 54,
            paramLabel = "COMMAND",
            description = "Run this there first, in a login shell, such as 'module load openmpi'.")
    private @Nullable String setup;

    @Option(
            names = "--ssh-config",
            order = 55,
            paramLabel = "FILE",
            description = "Use this in place of ~/.ssh/config.")
    private @Nullable Path config;

    @Option(
            names = "--timeout",
            order = 56,
            paramLabel = "SECONDS",
            description = "Give up when the other side is silent for this long. Default: 300.")
    private int timeout = (int) Remote.DEFAULT_TIMEOUT.toSeconds();

    boolean isRemote() {
        return host != null || via != null;
    }

    /** With {@code --ssh} or {@code --via}, the root and the paths are those of the other side. */
    Source open(Optional<String> root, List<String> paths, Coverage coverage, Progress progress) {
        if (coverage.hasJob()) {
            return remote().map(far -> far.open(root, paths, coverage, progress))
                    .map(taken -> paths.isEmpty() ? taken.withPaths(paths) : taken)
                    .orElseGet(() -> Sources.forJob(root, paths, progress));
        }
        return remote().map(far -> far.open(root, paths, coverage, progress))
                .orElseGet(() -> Sources.open(root, paths, coverage.digests(), progress));
    }

    /** None for this machine. */
    Optional<Remote> remote() {
        if (host != null && via != null) {
            throw new Refusal("give --ssh or --via, not both; to go through both, use --via 'ssh HOST COMMAND'");
        } else if (config != null && host == null) {
            throw new Refusal("--ssh-config needs --ssh");
        } else if (timeout <= 0) {
            throw new Refusal("--timeout takes a number of seconds above 0");
        } else if (host != null) {
            return Optional.of(remote(new Remote.Ssh(host, Optional.ofNullable(config))));
        } else if (via != null) {
            return Optional.of(remote(new Remote.Via(via)));
        } else if (setup != null) {
            throw new Refusal("--setup needs --ssh or --via; for this machine, use --via env");
        }
        return Optional.empty();
    }

    private Remote remote(Remote.Route route) {
        return new Remote(route, Optional.ofNullable(setup), Duration.ofSeconds(timeout), true);
    }
}
