package ldscope.analysis.trial;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import ldscope.analysis.Scenario;
import ldscope.analysis.world.Resolution;
import ldscope.analysis.world.Survey;
import ldscope.analysis.world.World;
import ldscope.diagnosis.Change;
import ldscope.diagnosis.Diagnosis;
import ldscope.diagnosis.Facts;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Severity;
import ldscope.plugin.Program;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Refusal;
import ldscope.sysroot.RootFile;

/** Some processes as they are, on which changes are tried. */
final class Testbed {
    private final World world;
    private final Survey survey;
    private final Facts facts;
    private final Map<String, Severity> known = new HashMap<>();

    /** What is kept of an error or a warning. A finding would keep all of its processes alive. */
    record Alarm(String key, Severity severity, String message, List<String> programs, boolean isNew) {
        Alarm(Finding finding, boolean isNew) {
            this(finding.key(), finding.severity(), finding.message(), finding.programs(), isNew);
        }
    }

    /**
     * What came of some changes.
     *
     * @param programs the real paths of those that were built again
     * @param alarms of those programs alone
     */
    record Trial(Set<String> programs, boolean regressed, List<Alarm> alarms) {}

    /** @param findings as many of its findings as are at hand */
    Testbed(World world, Survey survey, Facts facts, List<Finding> findings) {
        this.world = world;
        this.survey = survey;
        this.facts = facts;
        findings.forEach(finding -> known.putIfAbsent(finding.key(), finding.severity()));
    }

    Set<Program> reachedBy(List<Change> changes) {
        return Affected.of(changes, facts);
    }

    Trial attempt(List<Change> changes, Set<Program> chosen, Progress progress) {
        try {
            return compare(changes, chosen, progress);
        } catch (Refusal jobCannotStart) {
            return new Trial(Set.of(), true, List.of());
        }
    }

    private Trial compare(List<Change> changes, Set<Program> chosen, Progress progress) {
        // Launches cannot be started one by one.
        List<Program> before = facts.programs().stream()
                .filter(program -> chosen.contains(program) || program.launch().isPresent())
                .toList();
        Set<RootFile> files = before.stream().map(Program::file).collect(Collectors.toSet());
        Scenario changed = world.scenario().plus(changes);
        // The libraries that are named together are linked together.
        Survey part = changed.linkTime() ? survey : survey.only(files);
        Facts after = Resolution.of(part, facts.owners(), World.of(world.source(), changed), progress);
        Set<String> paths = files.stream().map(RootFile::path).collect(Collectors.toSet());
        if (Regressions.between(before, after.programs())) {
            return new Trial(paths, true, List.of());
        }
        List<Finding> left = Diagnosis.alarms(after);
        Map<String, Severity> old = new HashMap<>(known);
        if (left.stream().anyMatch(finding -> isNew(finding, old))) {
            // Fewer processes may tell the same fault in other words.
            Diagnosis.alarms(facts.with(before))
                    .forEach(finding ->
                            old.merge(finding.key(), finding.severity(), BinaryOperator.minBy(Severity::compareTo)));
        }
        return new Trial(
                paths,
                false,
                left.stream()
                        .map(finding -> new Alarm(finding, isNew(finding, old)))
                        .toList());
    }

    private static boolean isNew(Finding finding, Map<String, Severity> before) {
        return !before.getOrDefault(finding.key(), Severity.NOTE).isAtLeast(finding.severity());
    }
}
