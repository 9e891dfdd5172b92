package ldscope.analysis.trial;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.analysis.world.Survey;
import ldscope.analysis.world.World;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Change;
import ldscope.diagnosis.Facts;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Harm;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.fixes.Suspect;
import ldscope.packages.SitePackages;
import ldscope.plugin.Launch;
import ldscope.plugin.Program;
import ldscope.sysroot.LoaderVariables;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Progress;

/** Tries fixes on the processes that they can reach: those examined, and their neighbours. */
public final class FixChecker {
    /** Processes built again, in all. Past this a fix is tried on a few of its finding's own programs, and says so. */
    private static final int MOST_PROCESSES = 50_000;

    private static final int FEW = 20;

    private final Facts facts;
    private final Progress progress;
    private final Testbed examined;
    private final Neighbours neighbours;
    private final Map<Attempt, Testbed.Trial> tried = new HashMap<>();
    private final Collection<List<String>> failingPackages;
    private int built;

    private record Attempt(Testbed on, List<Change> changes) {}

    public FixChecker(World world, Survey survey, Facts facts, List<Finding> findings, Progress progress) {
        this.facts = facts;
        this.failingPackages = facts.programs().stream()
                .filter(program -> program.imports().subject().isPresent()
                        && program.imports().failing().findAny().isPresent())
                .collect(Collectors.groupingBy(
                        module -> facts.owners().installOf(module.path()),
                        Collectors.mapping(Program::path, Collectors.toList())))
                .values();
        this.progress = (stage, done, total) -> progress.report("Checking fixes", done, total);
        this.examined = new Testbed(world, survey, facts, findings);
        this.neighbours = new Neighbours(world, facts, this.progress);
    }

    /** Drops the fixes that turn out not to work, and names a variable that turns out to be the cause. A note has nothing to cure. */
    public Finding check(Finding finding) {
        if (finding.severity() == Severity.NOTE) {
            return finding;
        }
        List<Fix> fixes = new ArrayList<>();
        Finding told = finding;
        // What a module sets is undone in the module's terms.
        boolean ofModules = !finding.setup().modules().isEmpty();
        List<Suspect> suspects = ofModules ? List.of() : Suspect.of(finding, facts);
        for (Suspect suspect : suspects) {
            Optional<Fix> undo = check(finding, suspect.undo()).or(() -> forItsOwnPrograms(finding, suspect.undo()));
            if (undo.isPresent()) {
                fixes.add(undo.get());
                told = suspect.blamedFor(finding);
                break;
            }
        }
        for (Fix fix : finding.fixes()) {
            if (fix.changes().isEmpty()) {
                fixes.add(fix);
            } else if (fixes.stream().noneMatch(known -> known.changes().equals(fix.changes()))
                    && !isPartialToo(finding, fix, fixes)) {
                check(finding, fix).or(() -> insideTheJob(finding, fix)).ifPresent(fixes::add);
            }
        }
        // Nobody need rebuild what works without the variable.
        if (finding.severity() == Severity.ERROR
                && fixes.stream().anyMatch(fix -> fix.verified() && fix.harm() == Harm.UNDO)
                && finding.cause() != Cause.UNMET_VARIABLE) {
            fixes.removeIf(fix -> fix.harm() == Harm.REBUILD && fix.command().isEmpty());
        }
        if (fixes.isEmpty() && (!finding.fixes().isEmpty() || finding.severity() == Severity.ERROR) && !ofModules) {
            fixes.add(
                    Fix.advice(
                            "Each change that was tried leaves this, or breaks something else. Rebuild against one set of libraries"));
        }
        return told.withFixes(arranged(fixes));
    }

    /** A search path that changes nothing when the shell sets it may be one that a script or a launcher replaces. */
    private Optional<Fix> insideTheJob(Finding finding, Fix fix) {
        boolean setsPath = fix.harm() == Harm.VARIABLE
                && fix.changes().get(0) instanceof Change.SetVariable set
                && set.name().equals(LoaderVariables.LIBRARY_PATH);
        Optional<Launch> start = processesOf(finding.programs()).stream()
                .flatMap(program -> program.launch().stream())
                .filter(launch -> !launch.lines().isEmpty())
                .findFirst();
        if (!setsPath || start.isEmpty() || harms(onExamined(finding, fix.changes(), new ArrayList<>()), finding)) {
            return Optional.empty();
        }
        return Optional.of(Fix.advice(fix.text() + ", in the script, where it starts "
                        + PosixPath.name(start.get().path()))
                .ranked(Harm.VARIABLE));
    }

    /** A verified fix is among the few that text shows. Of the partial ones, only the first is kept, after all that cure. */
    private static List<Fix> arranged(List<Fix> fixes) {
        List<Fix> all = new ArrayList<>(fixes);
        all.removeIf(fix -> fix.check() == Fix.Check.PARTIAL);
        fixes.stream()
                .filter(fix -> fix.check() == Fix.Check.PARTIAL)
                .findFirst()
                .ifPresent(all::add);
        int verified = all.stream().map(Fix::verified).toList().indexOf(true);
        if (verified < 0) {
            all.sort(Comparator.comparing(Fix::harm));
        } else {
            all.add(Math.min(verified, Finding.BEST_FIXES - 1), all.remove(verified));
        }
        return all;
    }

    private Optional<Fix> check(Finding finding, Fix proposed) {
        List<String> unchecked = new ArrayList<>();
        Testbed.Trial trial = onExamined(finding, proposed.changes(), unchecked);
        List<Testbed.Alarm> own = remaining(trial, finding);
        if (harms(trial, finding) || own.stream().anyMatch(alarm -> alarm.key().equals(finding.key()))) {
            return Optional.empty();
        }
        for (Neighbours.Install install : neighbours.of(touched(finding, proposed))) {
            Optional<Testbed> testbed = built < MOST_PROCESSES ? install.testbed() : Optional.empty();
            if (testbed.isPresent() && harms(onAll(testbed.get(), proposed.changes()), finding)) {
                return Optional.empty();
            } else if (testbed.isEmpty() || !install.whole()) {
                unchecked.add("the rest of " + install.prefix());
            }
        }
        Fix fix = trial.alarms().stream()
                .filter(Testbed.Alarm::isNew)
                .findFirst()
                .map(alarm -> proposed.costing("It leaves a warning: " + alarm.message() + "."))
                .orElse(proposed);
        boolean stopped = finding.severity() == Severity.ERROR && !own.isEmpty();
        return Optional.of(fix.checked(stopped ? Fix.Check.PARTIAL : Fix.Check.VERIFIED, Words.list(unchecked)));
    }

    /** A variable is no less the cause because something else has come to lean on it. */
    private Optional<Fix> forItsOwnPrograms(Finding finding, Fix undo) {
        List<Program> own = processesOf(atStake(finding));
        if (own.isEmpty() || built >= MOST_PROCESSES) {
            return Optional.empty();
        }
        Testbed.Trial trial = attempt(new Attempt(examined, undo.changes()), Set.copyOf(own));
        if (harms(trial, finding) || !remaining(trial, finding).isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(
                undo.costing(
                        "That cures it, but something else here loads only with the variable, so change it for this one command."));
    }

    /** Those as bad as a finding, in its own programs. */
    private List<Testbed.Alarm> remaining(Testbed.Trial trial, Finding finding) {
        Set<String> programs = atStake(finding);
        return trial.alarms().stream()
                .filter(alarm -> alarm.severity().isAtLeast(finding.severity()))
                .filter(alarm -> programs.isEmpty()
                        ? alarm.key().equals(finding.key())
                        : alarm.programs().stream().anyMatch(programs::contains))
                .toList();
    }

    /** Only one partial fix is offered. So a further fix is first tried on one program that the earlier leaves stopped, which is quick. */
    private boolean isPartialToo(Finding finding, Fix fix, List<Fix> earlier) {
        Optional<String> stopped = earlier.stream()
                .filter(known -> known.check() == Fix.Check.PARTIAL)
                .flatMap(known -> Stream.ofNullable(tried.get(new Attempt(examined, known.changes()))))
                .flatMap(trial -> remaining(trial, finding).stream())
                .flatMap(alarm -> alarm.programs().stream())
                .filter(finding.programs()::contains)
                .findFirst();
        if (stopped.isEmpty()) {
            return false;
        }
        Set<Program> one = Set.copyOf(processesOf(List.of(stopped.get())));
        return !remaining(attempt(new Attempt(examined, fix.changes()), one), finding)
                .isEmpty();
    }

    private List<Program> processesOf(Collection<String> programs) {
        Set<String> named = new HashSet<>(programs);
        return facts.programs().stream()
                .filter(program -> named.contains(program.path()) || named.contains(program.id()))
                .toList();
    }

    /** Its programs; and with a Python module, the others of its package that fail, since an import takes them all. */
    private Set<String> atStake(Finding finding) {
        Set<String> programs = new HashSet<>(finding.programs());
        for (List<String> modules : failingPackages) {
            if (!Collections.disjoint(programs, modules)) {
                programs.addAll(modules);
            }
        }
        return programs;
    }

    private static boolean harms(Testbed.Trial trial, Finding finding) {
        return trial.regressed()
                || trial.alarms().stream()
                        .anyMatch(alarm -> alarm.isNew() && alarm.severity().isAtLeast(finding.severity()));
    }

    private Testbed.Trial onExamined(Finding finding, List<Change> changes, List<String> unchecked) {
        Attempt attempt = new Attempt(examined, changes);
        Testbed.Trial known = tried.get(attempt);
        if (known != null && known.programs().containsAll(atStake(finding))) {
            return known;
        }
        List<Program> own = processesOf(atStake(finding));
        Set<Program> reached = examined.reachedBy(changes);
        reached.addAll(own);
        if (built >= MOST_PROCESSES && reached.size() > Math.min(FEW, own.size())) {
            unchecked.add("the other programs that it reaches");
            return attempt(attempt, Set.copyOf(own.subList(0, Math.min(FEW, own.size()))));
        }
        Testbed.Trial trial = attempt(attempt, reached);
        tried.put(attempt, trial);
        return trial;
    }

    private Testbed.Trial onAll(Testbed testbed, List<Change> changes) {
        return tried.computeIfAbsent(
                new Attempt(testbed, changes), attempt -> attempt(attempt, testbed.reachedBy(changes)));
    }

    private Testbed.Trial attempt(Attempt attempt, Set<Program> programs) {
        built += programs.size();
        return attempt.on().attempt(attempt.changes(), programs, progress);
    }

    /** The programs that a fix is for, with the Python of each module, then the modules on the way and the files that it edits. */
    private List<String> touched(Finding finding, Fix fix) {
        return Stream.of(
                        processesOf(finding.programs()).stream()
                                .map(program -> program.image().program().path()),
                        finding.programs().stream(),
                        finding.chain().stream()
                                .map(edge -> edge.from().id())
                                .filter(file -> SitePackages.of(file).isPresent()),
                        fix.changes().stream().flatMap(FixChecker::edited))
                .flatMap(files -> files)
                .distinct()
                .toList();
    }

    private static Stream<String> edited(Change change) {
        if (change instanceof Change.SetSearchPath set) {
            return Stream.of(set.file());
        } else if (change instanceof Change.RemoveNeeded remove) {
            return Stream.of(remove.file());
        } else if (change instanceof Change.Hide hide) {
            return Stream.of(hide.path());
        }
        return change instanceof Change.Ldconfig ? Stream.of("/sbin/ldconfig") : Stream.empty();
    }
}
