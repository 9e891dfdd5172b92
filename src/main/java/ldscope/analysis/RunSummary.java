package ldscope.analysis;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import ldscope.Internal;
import ldscope.catalogue.Knowledge;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.loader.Outcome;
import ldscope.loader.Status;
import ldscope.packages.Prefixes;
import ldscope.plugin.Dlopen;
import ldscope.plugin.Program;
import ldscope.sysroot.PosixPath;
import ldscope.trace.Member;
import ldscope.trace.Recording;
import ldscope.trace.Run;

/**
 * A run in a few lines, for the terminal and the window.
 *
 * @param headline how it ended, and how many processes it had
 * @param remarks what the record lacks, and what may have ended the run though it is no finding
 */
@Internal
public record RunSummary(String headline, List<Entry> entries, List<String> remarks) {
    private static final List<String> SIGNALS =
            List.of("HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM".split(" "));

    /**
     * The processes that loaded the same files.
     *
     * @param routine whether they are shells or helpers with nothing wrong
     * @param differences from the most numerous processes of the same program
     */
    public record Entry(
            Program program, List<String> pids, Optional<Severity> worst, boolean routine, List<String> differences) {
        public int count() {
            return Math.max(1, pids.size());
        }

        public String name() {
            return PosixPath.name(program.image().startedAs());
        }

        /** Such as "212 libraries, 150 after start-up". */
        public String loaded() {
            int later = program.objects().size()
                    - program.image().startup().objects().size();
            return Words.count(program.objects().size() - 1L, "library")
                    + (later == 0 ? "" : ", " + later + " after start-up");
        }

        /** A word or two, if anything is to be said. */
        public String fate() {
            if (program.image().startup().status() == Status.FAILS) {
                return "does not start";
            } else if (worst.isPresent()) {
                return worst.get().id();
            } else if (program.observation().isEmpty()) {
                return "predicted";
            }
            return differences.isEmpty() ? "" : "differs";
        }
    }

    public static RunSummary of(Analysis analysis, Run run) {
        List<Entry> entries = new ArrayList<>();
        for (Program program : analysis.programs()) {
            Optional<Severity> worst = worst(analysis, program);
            List<String> differences = differences(analysis, program);
            entries.add(new Entry(
                    program,
                    pids(program),
                    worst,
                    isHelper(analysis, program) && worst.isEmpty() && differences.isEmpty(),
                    differences));
        }
        if (entries.stream().allMatch(Entry::routine)) {
            // Something must be shown, so the process that loaded most is.
            Optional<?> busiest = run.busiest().map(Member::traced);
            entries.replaceAll(entry -> {
                boolean isBusiest = busiest.equals(
                        entry.program().observation().map(seen -> seen.member().traced()));
                return new Entry(entry.program(), entry.pids(), entry.worst(), !isBusiest, entry.differences());
            });
        }
        long count = Math.max(
                1,
                entries.stream()
                        .flatMap(entry -> entry.pids().stream())
                        .distinct()
                        .count());
        return new RunSummary(headline(run.recording(), count), entries, remarks(analysis, run));
    }

    private static List<String> pids(Program program) {
        return program.observation().map(seen -> seen.member().pids()).orElse(List.of());
    }

    private static String headline(Recording recording, long count) {
        String processes = count + (count == 1 ? " process" : " processes");
        int signal = recording.status() - 128;
        return switch (recording.origin()) {
            case RUN ->
                recording.status() == Recording.UNKNOWN
                        ? "The command had " + processes + " when its record broke off."
                        : "The command ended with status " + recording.status()
                                + (signal > 0 && signal <= SIGNALS.size()
                                        ? " (SIG" + SIGNALS.get(signal - 1) + ")"
                                        : "")
                                + ", and had " + processes + ".";
            case TRACE -> "The log is of " + processes + ".";
            case PID -> "The process is running.";
        };
    }

    /** A finding names programs; its edges tell which of one program's processes it is about. */
    private static Optional<Severity> worst(Analysis analysis, Program program) {
        return analysis.findings().stream()
                .filter(finding -> finding.severity() != Severity.NOTE
                        && finding.programs().contains(program.path())
                        && (finding.edges().isEmpty()
                                || finding.edges().stream().anyMatch(edge -> edge.holdsIn(program.id()))))
                .map(Finding::severity)
                .findFirst();
    }

    /** A program of the system that opens nothing but the C library's own modules. */
    private static boolean isHelper(Analysis analysis, Program program) {
        Knowledge catalogue = analysis.scenario().knowledge();
        return program.observation().isPresent()
                && !catalogue.isLauncher(program.path())
                && analysis.owners().installOf(program.path()).equals(Prefixes.SYSTEM)
                && program.steps().stream()
                        .allMatch(step -> catalogue.isRuntime(
                                step.load().requests().get(0).by().name()));
    }

    /** Which library a process takes from elsewhere; for a rank among many, also what it alone has or lacks. */
    private static List<String> differences(Analysis analysis, Program program) {
        Program usual = analysis.programs().stream()
                .filter(other -> other.path().equals(program.path()))
                .max(Comparator.comparingInt((Program other) -> pids(other).size())
                        .thenComparing(other -> other.status() == Status.OK))
                .orElseThrow();
        Map<String, String> theirs = providers(usual);
        Map<String, String> own = providers(program);
        List<String> lines = new ArrayList<>();
        own.forEach((name, path) -> {
            if (!theirs.getOrDefault(name, path).equals(path)) {
                lines.add(name + " is " + path + " instead of " + theirs.get(name));
            }
        });
        List<String> more =
                own.keySet().stream().filter(name -> !theirs.containsKey(name)).toList();
        List<String> fewer =
                theirs.keySet().stream().filter(name -> !own.containsKey(name)).toList();
        if (pids(usual).size() > pids(program).size() && 2 * (more.size() + fewer.size()) <= theirs.size() + 2) {
            if (!more.isEmpty()) {
                lines.add("it also loads " + Words.list(more));
            }
            if (!fewer.isEmpty()) {
                lines.add("it does not load " + Words.list(fewer));
            }
        }
        return lines;
    }

    private static Map<String, String> providers(Program program) {
        Map<String, String> providers = new LinkedHashMap<>();
        program.image().startup().requests().stream()
                .filter(request -> request.outcome() instanceof Outcome.NotFound)
                .forEach(request -> providers.put(request.name(), "not found"));
        program.objects().forEach(object -> providers.putIfAbsent(object.name(), object.path()));
        return providers;
    }

    private static List<String> remarks(Analysis analysis, Run run) {
        List<String> remarks = new ArrayList<>();
        run.silent()
                .forEach(silent ->
                        remarks.add(silent.program() + " " + silent.why() + ", so what is said of it is predicted."));

        if (run.recording().polled() && run.recording().logs().isEmpty()) {
            remarks.add(
                    "This kernel does not let you watch your own processes (kernel.perf_event_paranoid is above 2, or a container bars it), so short ones and failed loads went unseen. A trial run with --loader-log sees them, but can write into the job's files.");
        }
        if (run.recording().failed() && !analysis.reaches(Severity.ERROR)) {
            analysis.programs().stream()
                    .flatMap(program -> program.steps().stream()
                            .skip(Math.max(0, program.steps().size() - 1)))
                    .filter(step -> step.cause() == Dlopen.Cause.PROBE)
                    .map(step -> step.load().requests().get(0))
                    .map(request -> "The last thing that " + request.by().name() + " asked for, " + request.name()
                            + ", was not found: 'ldscope why' shows the search.")
                    .distinct()
                    .limit(3)
                    .forEach(remarks::add);
        }
        return remarks;
    }
}
