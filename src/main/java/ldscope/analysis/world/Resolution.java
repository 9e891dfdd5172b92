package ldscope.analysis.world;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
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

/** Builds the process of everything that a survey found. */
public final class Resolution {
    private Resolution() {}

    /** Each process that is launched, each other program, each Python module, each library that was named, and each other library that none of these loads. */
    public static Facts of(Survey survey, Owners owners, World world, Scenario scenario, Progress progress) {
        return of(survey, owners, world, scenario, Map.of(), progress);
    }

    /** The same, but the {@code kept} processes, by their subjects, are not built again. */
    public static Facts of(
            Survey survey,
            Owners known,
            World host,
            Scenario scenario,
            Map<RootFile, Program> kept,
            Progress progress) {
        List<Job> jobs = Jobs.of(host, survey.paths());
        World world = ContainerRoots.of(host, jobs);
        List<RootFile> commandLine = survey.subjects().stream()
                .filter(subject -> subject.named() && !subject.isProgram())
                .map(Survey.Subject::file)
                .toList();
        Loader loader = scenario.linkTime()
                ? Loader.atLinkTime(world.sysroot(), world.conditions(), commandLine)
                : Loader.atRunTime(world.sysroot(), world.conditions());
        Processes processes = new Processes(world);
        Processes.Shared usual = new Processes.Shared(
                loader, new Programs(world.sysroot(), world.conditions(), loader, world.catalogue()));
        Environment shell = world.shell();
        Hosting hosting = new Hosting(survey, host);
        Function<Environment, Processes.Shared> loaders =
                own -> scenario.linkTime() || own.equals(shell) ? usual : processes.under(own);
        Function<RootFile, Processes.Shared> under = file -> loaders.apply(Hosting.startOf(file, world));
        List<Dlopen> steps = scenario.workload().steps();
        List<Launch> launches = new ArrayList<>(Replays.of(world, scenario));

        jobs.forEach(job -> launches.addAll(job.launches()));
        launches.addAll(hosting.launches(steps));
        boolean inContainer = world.sysroot() != host.sysroot();
        launches.addAll(inContainer ? ContainerRoots.beside(survey, host, launches) : List.of());
        Owners owners = inContainer ? ContainerRoots.owners(world, launches) : known;
        List<Program> programs = processes.start(launches);
        Set<Object> loaded = new HashSet<>();
        Set<String> launched = new HashSet<>();
        for (Program program : programs) {
            launched.add(program.path());
            noteLoaded(program, loaded);
        }
        programs.removeIf(program -> program.status() != Status.FAILS
                && jobs.stream().anyMatch(job -> job.isAside(program.launch().orElseThrow())));
        List<Survey.Subject> strays = new ArrayList<>();
        int done = 0;
        for (Survey.Subject subject : survey.subjects()) {
            progress.report("Resolving", ++done, survey.subjects().size());
            if (launched.contains(subject.file().path()) || world.sysroot().lookup(subject.path()) != subject.file()) {
                continue;
            }
            Optional<Program> ready = Optional.ofNullable(kept.get(subject.file()))
                    .filter(program -> !program.isStray())
                    .or(() -> scenario.linkTime()
                            ? Optional.empty()
                            : hosting.importing(subject.file(), subject.named(), loaders));
            if (ready.isPresent() || subject.named() || subject.isProgram()) {
                Program program = ready.orElseGet(() -> start(subject, under.apply(subject.file()), steps));
                if (ready.isEmpty()
                        && !subject.isProgram()
                        && !scenario.linkTime()
                        && steps.isEmpty()
                        && program.status() != Status.OK) {
                    program = hosting.opening(subject.file(), under.apply(subject.file()))
                            .orElse(program);
                }
                programs.add(program);
                noteLoaded(program, loaded);
            } else {
                strays.add(subject);
            }
        }
        for (RootFile damaged :
                scenario.linkTime() ? List.<RootFile>of() : survey.inventory().damaged()) {
            hosting.importing(damaged, survey.inventory().named().contains(damaged), loaders)
                    .ifPresent(programs::add);
        }
        for (Survey.Subject stray : strays) {
            if (!loaded.contains(stray.file().identity())) {
                Program program = Optional.ofNullable(kept.get(stray.file()))
                        .orElseGet(() -> start(stray, under.apply(stray.file()), List.of()));
                programs.add(program);
                noteLoaded(program, loaded);
            }
        }
        programs.removeIf(program -> program.isStray()
                && loaded.contains(program.image().program().file().identity()));
        return new Facts(
                world.sysroot(),
                world.machine(),
                world.conditions(),
                scenario.knowledge(),
                survey.inventory(),
                List.copyOf(programs),
                new LinkGraph(programs, owners::installOf),
                owners,
                scenario.has(Scenario.Extra.VERIFY),
                jobs);
    }

    private static void noteLoaded(Program program, Set<Object> loaded) {
        for (Opening opening : Opening.of(program)) {
            for (Request request : opening.load().requests()) {
                if (request.outcome() instanceof Outcome.Provided provided
                        && provided.object() != program.image().program()) {
                    loaded.add(provided.object().file().identity());
                }
            }
        }
    }

    private static Program start(Survey.Subject subject, Processes.Shared under, List<Dlopen> steps) {
        return under.programs()
                .follow(under.loader().start(subject.path(), subject.file(), subject.elf()), subject.named(), steps);
    }
}
