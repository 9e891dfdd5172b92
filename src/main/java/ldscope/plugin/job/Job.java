package ldscope.plugin.job;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import ldscope.plugin.Launch;
import ldscope.shell.Environment;
import ldscope.shell.Gap;
import ldscope.shell.ScriptLine;
import ldscope.shell.ScriptListing;

/**
 * What a job's line or a script starts on one machine.
 *
 * @param launches in the order in which they start
 * @param notChecked what was left out, and does not stand in the way of a verdict
 * @param script the outermost one, if there is any
 * @param files the scripts that were read, whole
 */
public record Job(
        List<Launch> launches,
        List<Fault> faults,
        List<Gap> gaps,
        List<String> notChecked,
        Optional<ScriptListing> script,
        List<String> files) {
    /**
     * A command that fails, or misleads, before the loader is asked.
     *
     * @param lines the line of each script on the way there, outermost first; none in a line that was typed
     * @param environment the one that the command is given
     */
    public record Fault(Launch.Fault what, List<ScriptLine> lines, Environment environment) {}

    public static Job of(List<Launch> launches) {
        return new Job(launches, List.of(), List.of(), List.of(), Optional.empty(), List.of());
    }

    /** Whether it is a mere utility beside other programs. */
    public boolean isAside(Launch launch) {
        return launch.role().equals(Launch.UTILITY)
                && launches.stream().anyMatch(other -> !other.role().equals(Launch.UTILITY));
    }

    public Job leavingOut(String more) {
        return new Job(
                launches,
                faults,
                gaps,
                Stream.concat(notChecked.stream(), Stream.of(more)).toList(),
                script,
                files);
    }
}
