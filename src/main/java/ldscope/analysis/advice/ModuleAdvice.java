package ldscope.analysis.advice;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.analysis.advice.ModuleFixes.Scene;
import ldscope.analysis.world.World;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Facts;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.Copies;
import ldscope.graph.Opening;
import ldscope.graph.Use;
import ldscope.loader.LoadedObject;
import ldscope.loader.Request;
import ldscope.loader.Status;
import ldscope.modules.History;
import ldscope.modules.LoadedModules;
import ldscope.modules.Modulefile;
import ldscope.modules.Site;
import ldscope.plugin.Program;
import ldscope.shell.Environment;
import ldscope.shell.ScriptLine;
import ldscope.sysroot.LoaderVariables;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Progress;

/** Says which modules a finding comes of, and puts their fixes in place of those that set variables or install packages. */
final class ModuleAdvice implements Retelling {
    /** Of the shells that a finding's programs start from, a fix is tried in this many. */
    private static final int MOST_SHELLS = 30;

    private final World world;
    private final Facts facts;
    private final Site site;
    private final Map<History, LoadedModules> shells = new HashMap<>();

    ModuleAdvice(World world, Facts facts, Site site) {
        this.world = world;
        this.facts = facts;
        this.site = site;
    }

    /** What a module does wrong, in a clause, and what would undo it. */
    private record Blame(String clause, Modulefile culprit, List<Fix> fixes) {}

    @Override
    public Optional<Finding> of(Finding finding, UnaryOperator<Finding> tried) {
        List<Scene> scenes = scenes(finding);
        if (scenes.isEmpty()) {
            return Optional.empty();
        }
        Scene scene = scenes.get(0);
        Set<String> named = new LinkedHashSet<>();
        for (Scene each : scenes) {
            Stream.concat(finding.programs().stream(), finding.files().stream())
                    .forEach(path -> each.modules().ownerOf(path).ifPresent(module -> named.add(module.name())));
        }
        ModuleFixes fixes = new ModuleFixes(site, world, scenes);
        boolean matters = finding.severity() != Severity.NOTE;
        Optional<Blame> blame =
                matters ? swapped(finding, scene, fixes).or(() -> hidden(finding, scene, fixes)) : Optional.empty();
        Finding told = finding;
        OptionalInt line = finding.setup().line();
        List<Modulefile> suppliers = List.of();
        List<Fix> proposed = new ArrayList<>();
        if (blame.isPresent()) {
            told = finding.retold(blame.get().clause() + ": " + finding.message(), finding.details());
            line = lineOf(blame.get().culprit(), scene, line);
            named.add(blame.get().culprit().name());
            proposed.addAll(blame.get().fixes());
        } else if (matters && world.scenario().checksFixes()) {
            suppliers = new ModuleSuppliers(site, world.sysroot(), scene.modules()).of(finding, scene.program());
        }
        if (finding.cause() == Cause.ABSENT_LIBRARY) {
            proposed.addAll(fixes.ownFolder(finding.subject()));
        }
        suppliers.forEach(module -> proposed.addAll(fixes.load(module)));
        if (!proposed.isEmpty()) {
            List<String> concerned = new ArrayList<>(named);
            suppliers.forEach(module -> concerned.add(module.name()));
            Finding checked = tried.apply(
                    told.withSetup(new Finding.Setup(concerned, line)).withFixes(proposed));
            if (!checked.fixes().isEmpty()) {
                Optional<Modulefile> best = fixes.loadedBy(checked.fixes().get(0));
                best.ifPresent(module -> named.add(module.name()));
                return Optional.of(supplied(checked, best, scene)
                        .withFixes(fixes.few(checked.fixes()))
                        .withSetup(new Finding.Setup(List.copyOf(named), line)));
            }
        }
        if (named.isEmpty() && suppliers.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(
                unsupplied(tried.apply(told), suppliers).withSetup(new Finding.Setup(List.copyOf(named), line)));
    }

    private static Finding supplied(Finding finding, Optional<Modulefile> supplier, Scene scene) {
        if (supplier.isEmpty()) {
            return finding;
        }
        String name = supplier.get().name();
        String clause = scene.modules()
                .versionOf(name)
                .map(other -> other.name() + " is loaded in place of " + name)
                .orElseGet(() -> scene.own()
                        .map(own -> own.name() + " does not load " + name)
                        .orElse(name + " is not loaded"));
        // Other modules may have a copy too. The words and the picture are to show the supplier's alone.
        List<Finding.Rival> rivals = new ArrayList<>();
        List<String> details = new ArrayList<>(finding.details());
        for (Finding.Rival rival : finding.rivals()) {
            if (supplier.get().folders().stream().anyMatch(folder -> PosixPath.isWithin(rival.path(), folder))) {
                rivals.add(rival);
            } else if (finding.kind() == Kind.NOT_FOUND) {
                details.removeIf(detail -> detail.startsWith(Copies.OFF_THE_PATH));
            }
        }
        return finding.retold(clause + ": " + finding.message(), details).withRivals(rivals);
    }

    /** No load cures it. If nothing else does either, that is for the modules' keeper: what is there as a module is not to be installed. */
    private static Finding unsupplied(Finding checked, List<Modulefile> suppliers) {
        if (suppliers.isEmpty() || checked.kind() != Kind.NOT_FOUND) {
            return checked;
        }
        List<Fix> kept = new ArrayList<>(checked.fixes());
        kept.removeIf(fix -> fix.changes().isEmpty());
        if (kept.stream().anyMatch(Fix::verified)) {
            return checked.withFixes(kept);
        }
        String names = Words.list(suppliers, Modulefile::name);
        kept.add(Fix.advice("Ask whoever keeps the modules for a build that suits " + names));
        return checked.ledBy("Loading " + names + " does not cure it.").withFixes(kept);
    }

    private List<Scene> scenes(Finding finding) {
        Stream<Scene> scenes;
        if (finding.cause() == Cause.ABSENT_PROGRAM && finding.programs().isEmpty()) {
            scenes = facts.jobs().stream()
                    .flatMap(job -> job.faults().stream())
                    .filter(fault -> ScriptLine.lineOf(fault.lines())
                            .equals(finding.setup().line()))
                    .limit(1)
                    .flatMap(fault -> scene(fault.environment(), Optional.empty(), finding));
        } else {
            Set<String> affected = new HashSet<>(finding.programs());
            Set<Program> failing = finding.uses().stream().map(Use::program).collect(Collectors.toSet());
            String told = finding.chain().isEmpty()
                    ? ""
                    : finding.chain().get(0).from().id();
            scenes = facts.programs().stream()
                    .filter(program -> affected.contains(program.path()) || affected.contains(program.id()))
                    .filter(program -> failing.isEmpty() || failing.contains(program))
                    .sorted(Comparator.comparing((Program program) -> !program.answersTo(told))
                            .thenComparing(program -> program.status() == Status.OK))
                    .flatMap(program -> scene(world.environmentOf(program), Optional.of(program), finding));
        }
        Set<History> seen = new HashSet<>();
        return scenes.filter(scene -> seen.add(scene.modules().history()))
                .limit(MOST_SHELLS)
                .toList();
    }

    /** The tool is not called for a note alone, and a container has none of the host's modules. */
    private Stream<Scene> scene(Environment environment, Optional<Program> program, Finding finding) {
        History history = History.of(environment);
        if (environment.root() != world.sysroot() || (finding.severity() == Severity.NOTE && history.isEmpty())) {
            return Stream.empty();
        }
        if (finding.severity() != Severity.NOTE
                && (!history.isEmpty() || !environment.variable(Site.LOADED).isEmpty())) {
            site.all(Progress.NONE);
        }
        LoadedModules modules =
                shells.computeIfAbsent(history, unknown -> new LoadedModules(site, history, world.sysroot()));
        return Stream.of(new Scene(environment, modules, program));
    }

    /** A file of one module wins the search over a copy that matters. */
    private static Optional<Blame> hidden(Finding finding, Scene scene, ModuleFixes fixes) {
        LoadedModules modules = scene.modules();
        for (Finding.Rival rival : finding.rivals()) {
            Optional<Modulefile> winner = modules.ownerOf(rival.node());
            Optional<Modulefile> loser = modules.ownerOf(rival.path());
            if (winner.isPresent() && !winner.equals(loser) && !winner.equals(scene.own()) && hides(rival, scene)) {
                Modulefile first = modules.askedFor(winner.get());
                List<Fix> undo = new ArrayList<>();
                loser.map(modules::askedFor)
                        .filter(then -> !then.equals(first))
                        .ifPresent(then -> undo.addAll(fixes.reorder(first, then)));
                undo.addAll(fixes.unload(first));
                return Optional.of(new Blame(
                        winner.get().name() + " hides "
                                + loser.map(Modulefile::name).orElse(rival.path()),
                        winner.get(),
                        undo));
            }
        }
        return Optional.empty();
    }

    /** Whether the search would have come to the other copy, which a rival need not be on the way of. */
    private static boolean hides(Finding.Rival rival, Scene scene) {
        return scene.modules().ownerOf(rival.path()).isPresent()
                || requests(scene)
                        .filter(request -> request.provider()
                                .filter(object -> object.path().equals(rival.node()))
                                .isPresent())
                        .flatMap(request -> request.losers().stream())
                        .anyMatch(step ->
                                step.file() != null && step.file().path().equals(rival.path()));
    }

    /** One of the finding's files is of a version that took another's place, or needs one that is. */
    private static Optional<Blame> swapped(Finding finding, Scene scene, ModuleFixes fixes) {
        Set<Modulefile> involved = Stream.concat(
                        finding.files().stream(),
                        requests(scene)
                                .filter(request -> finding.kind() != Kind.NOT_FOUND
                                        && finding.files().contains(request.by().path()))
                                .flatMap(request -> request.provider().stream().map(LoadedObject::path)))
                .flatMap(path -> scene.modules().ownerOf(path).stream())
                .collect(Collectors.toSet());
        return scene.modules().swaps().stream()
                .filter(swap -> involved.contains(swap.now()))
                .findFirst()
                .map(swap -> {
                    List<Fix> undo = new ArrayList<>();
                    swap.losing()
                            .ifPresent(losing -> undo.addAll(
                                    fixes.reorder(swap.by(), scene.modules().askedFor(losing))));
                    undo.addAll(fixes.swapBack(swap));
                    String clause = swap.by().equals(swap.now())
                            ? swap.now().name() + " took the place of " + swap.was()
                            : swap.by().name() + " swapped " + swap.was() + " for "
                                    + swap.now().name();
                    return new Blame(clause, swap.by(), undo);
                });
    }

    private static Stream<Request> requests(Scene scene) {
        return scene.program().stream()
                .flatMap(program -> Opening.of(program).stream())
                .flatMap(opening -> opening.load().requests().stream());
    }

    /** The line of the script that loads it. */
    private static OptionalInt lineOf(Modulefile module, Scene scene, OptionalInt otherwise) {
        for (String variable : List.of(LoaderVariables.LIBRARY_PATH, "PYTHONPATH", "PATH")) {
            for (String folder : module.folders(variable)) {
                Integer line = scene.environment().lines().get(new Environment.Entry(variable, folder));
                if (line != null) {
                    return OptionalInt.of(line);
                }
            }
        }
        return otherwise;
    }
}
