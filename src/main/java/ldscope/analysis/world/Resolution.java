package ldscope.analysis.world;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import ldscope.analysis.Scenario;
import ldscope.diagnosis.Facts;
import ldscope.graph.LinkGraph;
import ldscope.graph.Opening;
import ldscope.loader.Loader;
import ldscope.loader.Outcome;
import ldscope.loader.Request;
import ldscope.loader.Status;
import ldscope.packages.Owners;
import ldscope.plugin.Dlopen;
import ldscope.plugin.Launch;
import ldscope.plugin.Program;
import ldscope.plugin.Programs;
import ldscope.plugin.job.Job;
import ldscope.shell.Environment;
import ldscope.sysroot.Progress;
import ldscope.sysroot.RootFile;

/**
 * Builds the processes of a survey: each that is launched, each other program, each module of an interpreter, each library that was
 * named, and each other library that none of these loads.
 */
public final class Resolution {
    private final Survey survey;
    private final World world;
    private final Map<RootFile, Program> kept;
    private final boolean linkTime;
    private final List<Dlopen> steps;
    private final Hosting hosting;
    private final Processes processes;
    private final Processes.Shared usual;
    private final List<Program> programs = new ArrayList<>();

    /** The identities of the files that some process loads. */
    private final Set<Object> loaded = new HashSet<>();

    private Resolution(Survey survey, World host, World world, Map<RootFile, Program> kept) {
        this.survey = survey;
        this.world = world;
        this.kept = kept;
        linkTime = world.scenario().linkTime();
        steps = world.scenario().workload().steps();
        hosting = new Hosting(survey, host);
        processes = new Processes(world);
        Loader loader = linkTime
                ? Loader.atLinkTime(world.sysroot(), world.conditions(), survey.namedLibraries())
                : Loader.atRunTime(world.sysroot(), world.conditions());
        usual = new Processes.Shared(
                loader, new Programs(world.sysroot(), world.conditions(), loader, world.catalogue()));
    }

    public static Facts of(Survey survey, Owners owners, World world, Progress progress) {
        return of(survey, owners, world, Map.of(), progress);
    }

    /** The same, but the {@code kept} processes, by their subjects, are not built again. */
    public static Facts of(Survey survey, Owners known, World host, Map<RootFile, Program> kept, Progress progress) {
        List<Job> jobs = Jobs.of(host, survey.paths());
        World world = ContainerRoots.of(host, jobs);
        Resolution resolution = new Resolution(survey, host, world, kept);
        List<Launch> launches = new ArrayList<>(Replays.of(world));
        jobs.forEach(job -> launches.addAll(job.launches()));
        launches.addAll(resolution.hosting.launches(resolution.steps));
        Owners owners = known;
        if (world.sysroot() != host.sysroot()) {
            launches.addAll(ContainerRoots.beside(survey, host, launches));
            owners = ContainerRoots.owners(world, launches);
        }
        resolution.startLaunches(launches, jobs);
        resolution.startSubjects(progress);
        List<Program> programs = List.copyOf(resolution.programs);
        return new Facts(
                world.sysroot(),
                world.machine(),
                world.conditions(),
                world.catalogue(),
                survey.inventory(),
                programs,
                new LinkGraph(programs, owners::installOf),
                owners,
                world.scenario().has(Scenario.Extra.VERIFY),
                jobs);
    }

    /** A script's own tools, such as grep, are shown only if they fail. */
    private void startLaunches(List<Launch> launches, List<Job> jobs) {
        processes.start(launches).forEach(this::add);
        programs.removeIf(program -> program.status() != Status.FAILS
                && jobs.stream().anyMatch(job -> job.isAside(program.launch().orElseThrow())));
    }

    private void startSubjects(Progress progress) {
        Set<String> launched = programs.stream().map(Program::path).collect(Collectors.toSet());
        List<Survey.Subject> strays = new ArrayList<>();
        int done = 0;
        for (Survey.Subject subject : survey.subjects()) {
            progress.report("Resolving", ++done, survey.subjects().size());
            // A what-if may have taken the file away.
            if (!launched.contains(subject.file().path()) && world.sysroot().lookup(subject.path()) == subject.file()) {
                processOf(subject).ifPresentOrElse(this::add, () -> strays.add(subject));
            }
        }
        for (RootFile damaged : survey.inventory().damaged()) {
            importing(damaged, survey.inventory().named().contains(damaged)).ifPresent(programs::add);
        }
        for (Survey.Subject stray : strays) {
            if (!loaded.contains(stray.file().identity())) {
                Program known = kept.get(stray.file());
                add(known == null ? start(stray, List.of()) : known);
            }
        }
        // A later stray may load an earlier one.
        programs.removeIf(program -> program.isStray()
                && loaded.contains(program.image().program().file().identity()));
    }

    /** None for a library that a scan met, since something else may yet load it. */
    private Optional<Program> processOf(Survey.Subject subject) {
        Optional<Program> ready = Optional.ofNullable(kept.get(subject.file()))
                .filter(program -> !program.isStray())
                .or(() -> importing(subject.file(), subject.named()));
        if (ready.isPresent() || !(subject.named() || subject.isProgram())) {
            return ready;
        }
        Program alone = start(subject, steps);
        boolean mayNeedHost = !subject.isProgram() && !linkTime && steps.isEmpty() && alone.status() != Status.OK;
        return Optional.of(
                mayNeedHost ? hosting.opening(subject.file(), loaderOf(subject)).orElse(alone) : alone);
    }

    private Optional<Program> importing(RootFile module, boolean named) {
        return linkTime ? Optional.empty() : hosting.importing(module, named, this::loaderUnder);
    }

    private Program start(Survey.Subject subject, List<Dlopen> then) {
        Processes.Shared under = loaderOf(subject);
        return under.programs()
                .follow(under.loader().start(subject.path(), subject.file(), subject.elf()), subject.named(), then);
    }

    private Processes.Shared loaderOf(Survey.Subject subject) {
        return loaderUnder(Hosting.startOf(subject.file(), world));
    }

    private Processes.Shared loaderUnder(Environment own) {
        return linkTime || own.equals(world.shell()) ? usual : processes.under(own);
    }

    private void add(Program program) {
        programs.add(program);
        for (Opening opening : Opening.of(program)) {
            for (Request request : opening.load().requests()) {
                if (request.outcome() instanceof Outcome.Provided provided
                        && provided.object() != program.image().program()) {
                    loaded.add(provided.object().file().identity());
                }
            }
        }
    }
}
