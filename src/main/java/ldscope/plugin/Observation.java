package ldscope.plugin;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import ldscope.Internal;
import ldscope.trace.Member;
import ldscope.trace.Need;
import ldscope.trace.Recording;

/**
 * What was seen of a process. Its replay fills the last three.
 *
 * @param baseline under a what-if, the replay without it
 * @param offered the names that the hosts in the process would open as plugins
 * @param guesses for a process that wrote no log, how each file was probably asked for
 */
@Internal
public record Observation(
        Member member,
        Recording recording,
        Optional<Observation> baseline,
        Set<Departure> departures,
        Set<String> offered,
        Map<Need, Asked> guesses) {
    /** Who opened a file, by its path and its name in the process, and under which name. */
    public record Asked(String by, Optional<String> opener, String name) {}

    public Observation(Member member, Recording recording, Optional<Observation> baseline) {
        this(
                member,
                recording,
                baseline,
                new LinkedHashSet<>(),
                new HashSet<>(),
                baseline.map(before -> new HashMap<>(before.guesses)).orElseGet(HashMap::new));
    }

    /** Whether it is of one look at a running process. */
    public boolean isOfMaps() {
        return recording.origin() == Recording.Origin.PID;
    }

    /** Whether its steps are worked out from the files that it mapped. */
    public boolean isWatched() {
        return member.watched().isPresent();
    }
}
