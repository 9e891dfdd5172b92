package ldscope.plugin;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import ldscope.elf.Reading;
import ldscope.loader.Load;
import ldscope.loader.Overrides;
import ldscope.loader.Rule;
import ldscope.loader.Status;
import ldscope.loader.Step;
import ldscope.plugin.Departure.Kind;
import ldscope.sysroot.Lookup;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;
import ldscope.trace.Need;
import ldscope.trace.Sighting;
import ldscope.trace.TracedLoad;
import ldscope.trace.TracedProcess;
import org.jspecify.annotations.Nullable;

/**
 * Holds each search of a replay against the log, which wins. Under a what-if it wins only where it also did without
 * one, and the search ends as it did then.
 */
final class LoggedSearches implements Overrides {
    private final Observation observation;
    private final TracedProcess traced;
    private final Sysroot sysroot;
    private final String cwd;
    private final boolean isLauncher;
    private final Map<String, Need> mapped = new HashMap<>();
    private @Nullable TracedLoad load;
    private int number;

    LoggedSearches(Observation observation, Sysroot sysroot, boolean isLauncher) {
        this.isLauncher = isLauncher;
        this.observation = observation;
        this.traced = observation.member().traced();
        this.sysroot = sysroot;
        this.cwd = observation.member().cwd();
        this.load = traced.startup();
        traced.needs().filter(Need::isMapped).forEach(need -> mapped.putIfAbsent(need.name(), need));
    }

    /** Turns to the next load of the log; to none, for what is only predicted. */
    void turnTo(@Nullable TracedLoad next) {
        load = next;
        number++;
    }

    @Override
    public Optional<String> interpreter() {
        return traced.ownLoader().map(path -> PosixPath.absolute(path, cwd));
    }

    @Override
    public Optional<Step> instead(String name, Optional<RootFile> found) {
        if (load == null) {
            return Optional.empty();
        }
        String predicted = found.map(RootFile::path).orElse("");
        Need need = load.needs().stream()
                .filter(asked -> asked.name().equals(name))
                .findFirst()
                .orElse(mapped.get(name));
        if (need == null || name.contains("$")) {
            return Optional.empty();
        } else if (need.isMapped() && need.path().isEmpty() && found.isEmpty()) {
            return holds(Kind.GONE, name, "", "")
                    ? step(
                            name,
                            Step.Result.UNKNOWN,
                            "a file that the run found, though its log does not say where",
                            null)
                    : Optional.empty();
        } else if (need.path().isEmpty()) {
            boolean missed = load.missing().orElse(null) == need
                    && found.isPresent()
                    && !isAt(need.lastTried(), found)
                    // Without a log, a search that failed looks like one that a signal cut short.
                    && (!observation.isWatched()
                            || (observation.member().isGuessed()
                                    && observation.recording().failed()
                                    && found.get().elf().isPresent()));
            return missed && holds(Kind.NOT_FOUND, name, predicted, "")
                    ? step("", Step.Result.ABSENT, "the run did not find it", null)
                    : Optional.empty();
        }
        String path = need.path().get();
        Lookup there = sysroot.lookup(PosixPath.absolute(path, cwd));
        if (there instanceof RootFile file && file.elf().isPresent()) {
            return !isAt(path, found) && holds(Kind.OTHER_FILE, name, predicted, file.path())
                    ? step(path, Step.Result.CHOSEN, "", file)
                    : Optional.empty();
        } else if (there instanceof RootFile file && !(file.reading() instanceof Reading.Unreadable)) {
            // It was mapped, so it was damaged then too: the loader's own verdict stands.
            return Optional.empty();
        }
        String reason = path
                + (there instanceof Lookup.Absent
                        ? ", which the run loaded and which is gone"
                        : ", which the run loaded and which cannot be read");
        return holds(Kind.GONE, name, predicted, path)
                ? step(path, Step.Result.UNKNOWN, reason, null)
                : Optional.empty();
    }

    @Override
    public boolean excuses(Load lacking) {
        if (load == null
                || load.result() != TracedLoad.Result.LOADED
                || lacking.undefinedSymbols().stream()
                        .anyMatch(undefined -> undefined.deferred()
                                && (traced.unbound().contains(undefined.symbol().name()) || diedOfALookup()))) {
            return false;
        }
        String name = lacking.isStartup() ? traced.name() : load.root().name();
        return holds(
                lacking.status() == Status.FAILS ? Kind.BOUND : Kind.NOT_CALLED,
                name,
                lacking.error().orElse(""),
                "");
    }

    /**
     * The loader ends a process that calls a missing function with this status. So it does one that cannot start, and a launcher only
     * passes on its tasks'.
     */
    private boolean diedOfALookup() {
        return observation.isWatched()
                && observation.recording().status() == 127
                && !isLauncher
                && observation.recording().sightings().stream()
                        .flatMap(seen -> seen.mapped().stream().limit(1))
                        .noneMatch(Sighting.Mapped::undone);
    }

    /** Notes a departure, unless a what-if is all that makes it one. */
    boolean holds(Kind kind, String name, String predicted, String seen) {
        Departure departure = new Departure(kind, number, name, predicted, seen);
        boolean holds = observation
                .baseline()
                .map(baseline -> baseline.departures().contains(departure))
                .orElse(true);
        if (holds) {
            observation.departures().add(departure);
        }
        return holds;
    }

    private boolean isAt(String path, Optional<RootFile> file) {
        return file.isPresent()
                && sysroot.file(PosixPath.absolute(path, cwd))
                        .filter(other -> other.identity().equals(file.get().identity()))
                        .isPresent();
    }

    private static Optional<Step> step(String path, Step.Result result, String reason, @Nullable RootFile file) {
        return Optional.of(new Step(Rule.OBSERVED, "", path, result, reason, file));
    }
}
