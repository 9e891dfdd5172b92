package ldscope.source;

import java.io.File;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import ldscope.Internal;
import ldscope.source.remote.RemoteRun;
import ldscope.source.remote.RemoteScript;
import ldscope.source.snapshot.Coverage;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Refusal;

/**
 * Another machine or a container, reached by a command that passes standard input and output. The collector goes in
 * on one and a snapshot comes back on the other, so nothing is installed or left there.
 *
 * @param setup shell code to run there first, such as {@code module load openmpi}
 * @param timeout how long the far side may stay silent
 * @param mayPrompt false where nobody watches the terminal on which ssh would ask for a password
 */
public record Remote(Route route, Optional<String> setup, Duration timeout, boolean mayPrompt) {
    public static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(5);

    /** What stands ahead of a host in a command: ssh and its options, an option that names one, or nothing if it has a dot or a user. */
    private static final List<String> BEFORE_HOST = List.of(
            "\\bssh(?: +-[46AaCnqTtvXxY]+| +-\\w *[^ ]+)* +",
            " (?:-w|-H|-J|--?host|--nodelist)[ =]*",
            "(?<![^ ,=])(?=[\\w-]+[.@])");

    public sealed interface Route {}

    /** The system's ssh, with {@code config} in place of the user's {@code ~/.ssh/config}. */
    public record Ssh(String host, Optional<Path> config) implements Route {}

    /** Shell code of the user's own, to which the word {@code sh} is added */
    public record Via(String command) implements Route {}

    /** The host, or the command. */
    public String name() {
        return route instanceof Ssh ssh ? ssh.host() : ((Via) route).command().strip();
    }

    /** Such as "on node7", or "through 'srun -N1'". */
    String whereabouts() {
        return route instanceof Ssh ? "on " + name() : "through '" + name() + "'";
    }

    /** The words that name a machine, each perhaps with a user and a port. In a command they are known by their form or their place. */
    List<String> destinations() {
        return route instanceof Ssh ssh
                ? List.of(ssh.host())
                : BEFORE_HOST.stream()
                        .flatMap(before -> Pattern.compile(before + "(\\w[\\w.@:-]*)")
                                .matcher(name())
                                .results())
                        .map(found -> found.group(1))
                        .toList();
    }

    /**
     * Takes a snapshot there.
     *
     * @param root a folder there to take as the root
     * @param paths files and folders there; with none, the {@code mpirun} on its PATH
     */
    public Source open(Optional<String> root, List<String> paths, Progress progress) {
        return open(root, paths, Coverage.USUAL, progress);
    }

    @Internal
    public Source open(Optional<String> root, List<String> paths, Coverage coverage, Progress progress) {
        return collect(new RemoteRun(this, progress), RemoteScript.of(setup, root, paths, coverage));
    }

    /** Records a command there. What it prints goes to {@code output}. */
    @Internal
    public Source run(List<String> command, boolean loaderLog, Coverage coverage, Writer output, Progress progress) {
        return collect(
                new RemoteRun(this, progress).relayingTo(output),
                RemoteScript.running(setup, command, loaderLog, coverage));
    }

    private Source collect(RemoteRun run, String script) {
        ProcessBuilder builder = Caller.command(command());
        Map<String, String> environment = builder.environment();
        if (!mayPrompt) {
            // Unlike BatchMode, this reaches jump hosts, and an ssh inside --via.
            environment.putIfAbsent("SSH_ASKPASS", "false");
            environment.put("SSH_ASKPASS_REQUIRE", "force");
        }
        return SnapshotReader.open(name(), run.run(builder, script)).reachedBy(this);
    }

    private List<String> command() {
        if (name().isEmpty()) {
            throw new Refusal(route instanceof Ssh ? "name a host to connect to" : "name a command to run through");
        } else if (!(route instanceof Ssh ssh)) {
            return File.separatorChar == '/'
                    ? List.of("/bin/sh", "-c", name() + " sh")
                    : List.of("cmd", "/c", name() + " sh");
        } else if (!ssh.host().matches("[\\w\\[:][\\w.@:/%+\\[\\]-]*")) {
            // ssh may put the name into a ProxyCommand, which a shell then runs.
            throw new Refusal("'" + ssh.host() + "' is not a host name; for ssh with options, use --via 'ssh …'");
        } else {
            List<String> command = new ArrayList<>(List.of("ssh", "-T"));
            ssh.config().ifPresent(file -> command.addAll(List.of("-F", file.toString())));
            if (!mayPrompt && System.getenv("SSH_ASKPASS") == null) {
                command.addAll(List.of("-o", "BatchMode=yes"));
            }
            command.addAll(List.of("--", ssh.host(), "sh"));
            return command;
        }
    }
}
