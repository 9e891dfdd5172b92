package ldscope.plugin.job;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.catalogue.CaptureRules;
import ldscope.plugin.Exec;
import ldscope.plugin.Language;
import ldscope.plugin.Languages;
import ldscope.plugin.Launch;
import ldscope.shell.Environment;
import ldscope.shell.ScriptListing;
import ldscope.shell.Transcript;
import ldscope.shell.Unknown;
import ldscope.sysroot.Glob;
import ldscope.sysroot.LoaderVariables;

/** Gathers the processes that a job starts, each once, and the commands that fail. */
final class Launches {
    /** Processes of one job. A loop over many folders may pass it. */
    static final int MOST_LAUNCHES = 500;

    private final List<Launch> launches = new ArrayList<>();

    private final List<Job.Fault> faults = new ArrayList<>();

    /** Each with the number of exits before it. */
    private final Map<Launch, Integer> probes = new HashMap<>();

    private final Transcript transcript;

    Launches(Transcript transcript) {
        this.transcript = transcript;
    }

    boolean isEmpty() {
        return launches.isEmpty();
    }

    boolean isFull() {
        return launches.size() >= MOST_LAUNCHES;
    }

    Job job() {
        transcript.failures.forEach(failure ->
                faults.add(new Job.Fault(new Launch.Failed(failure), failure.lines(), failure.environment())));
        return new Job(
                List.copyOf(launches),
                List.copyOf(faults),
                List.copyOf(transcript.gaps),
                List.copyOf(transcript.notChecked),
                transcript.listing(),
                List.copyOf(transcript.files));
    }

    /** Adds a process that the job does not hang on being found here. Returns whether it is. */
    boolean aside(Call call, String role) {
        if (call.environment().unknownOnWayTo(call.words().get(0)).isEmpty()
                && Exec.of(call.words(), call.environment()) instanceof Exec.Starts starts) {
            add(starts.launch().as(role, List.of()));
            return true;
        }
        return false;
    }

    void fault(Launch.Fault fault, Environment environment) {
        if (faults.stream().noneMatch(known -> known.what().equals(fault))) {
            faults.add(new Job.Fault(fault, transcript.lines(), known(environment)));
        }
        if (!(fault instanceof Launch.Overruled)) {
            transcript.mark(ScriptListing.Fate.FAILS);
        }
    }

    /** A start that the script only tries out. It may fail by design, so it stops counting once the program is started again. */
    void addProbe(Launch found) {
        int before = launches.size();
        add(found);
        launches.subList(before, launches.size()).forEach(probe -> probes.put(probe, transcript.exits()));
    }

    /** One whose failure may have ended the script stays. */
    void dropProbesOf(String path) {
        launches.removeIf(launch -> launch.path().equals(path) && probes.remove(launch, transcript.exits()));
    }

    void add(Launch found) {
        Launch launch = found.at(transcript.lines(), known(found.environment()));
        boolean isHelper = launch.role().matches("launcher|helper|" + Launch.UTILITY);
        boolean isOpen = isHelper
                && unknownVariable(found.environment(), Optional.empty()).isPresent();
        if (!isOpen
                && !isFull()
                && launches.stream()
                        .noneMatch(known -> known.isLike(launch)
                                || (isHelper && known.path().equals(launch.path()) && loadsAlike(known, launch)))) {
            launches.add(launch);
        }
    }

    /** The first that bears on loading, and whose value is not known. */
    static Optional<String> unknownVariable(Environment environment, Optional<Language> language) {
        return environment.variables().keySet().stream()
                .filter(name -> Unknown.isIn(environment.variable(name)) && bearsOnLoading(name, language))
                .findFirst();
    }

    private static boolean bearsOnLoading(String variable, Optional<Language> language) {
        boolean ofOther = Languages.ALL.stream()
                .anyMatch(one -> one.pathVariable().equals(variable) && !language.equals(Optional.of(one)));
        return !ofOther
                && !variable.matches("PATH|MODULEPATH|CONDA_.*|MAMBA_.*")
                && JobLine.namesFiles(variable)
                && Glob.matchesAny(CaptureRules.words("variables"), variable);
    }

    private static boolean loadsAlike(Launch one, Launch other) {
        return one.environment().root() == other.environment().root()
                && Stream.of(LoaderVariables.LIBRARY_PATH, LoaderVariables.PRELOAD)
                        .allMatch(name -> one.environment()
                                .variable(name)
                                .equals(other.environment().variable(name)));
    }

    /** Without what is unknown, and so does not matter; and without what a script may hold in secret. */
    private static Environment known(Environment environment) {
        Environment known = environment
                .with(
                        "PATH",
                        Stream.of(environment.variable("PATH").split(":", -1))
                                .filter(folder -> !Unknown.isIn(folder))
                                .collect(Collectors.joining(":")))
                .in(Unknown.isIn(environment.cwd()) ? "/" : environment.cwd());
        return known.keeping(name -> !Unknown.isIn(known.variable(name))
                && !Glob.matchesAny(CaptureRules.words("secret"), name.toLowerCase(Locale.ROOT)));
    }
}
