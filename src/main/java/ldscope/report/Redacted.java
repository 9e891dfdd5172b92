package ldscope.report;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import ldscope.Internal;
import ldscope.analysis.Analysis;
import ldscope.analysis.NotChecked;
import ldscope.analysis.Scenario;
import ldscope.analysis.Verdict;
import ldscope.analysis.site.SiteCheck;
import ldscope.compare.Comparison;
import ldscope.compare.Fleet;
import ldscope.compare.Nodes;
import ldscope.diagnosis.Severity;
import ldscope.source.Redaction;
import ldscope.source.Source;
import ldscope.source.container.Container;
import ldscope.sysroot.Machine;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Progress;
import ldscope.sysroot.RootFile;

/** An analysis run again on a source with aliases for personal names, so that no output of it can hold one. */
public final class Redacted {
    private Redacted() {}

    public static Comparison of(Comparison comparison, Progress progress) {
        return of(comparison, List.of(), progress);
    }

    @Internal
    public static Comparison of(Comparison comparison, List<String> words, Progress progress) {
        return Comparison.withModules(
                of(comparison.left(), words, progress), of(comparison.right(), words, progress), progress);
    }

    public static Analysis of(Analysis analysis, Progress progress) {
        return of(analysis, List.of(), progress);
    }

    /** With the user's own words replaced as well. */
    @Internal
    public static Analysis of(Analysis analysis, List<String> words, Progress progress) {
        Redaction redaction = Redaction.of(
                withAllThatIsRead(analysis),
                analysis.scenario().coverage(),
                withHost(analysis.source(), words),
                progress);
        UnaryOperator<String> alias = redaction.aliases();
        // A run's processes change by how the scenario's variables differ from those that it began with.
        Map<String, String> env = new TreeMap<>(analysis.source().machine().env());
        env.replaceAll((name, value) -> alias.apply(value));
        Source source = redaction
                .source()
                .withMachine(redaction.source().machine().withEnv(env))
                .withPaths(analysis.source().paths().stream().map(alias).toList());
        Scenario scenario = of(analysis.scenario(), redaction);
        Analysis redacted = Analysis.run(source, scenario, progress);
        if (Stream.of(Severity.ERROR, Severity.WARNING).allMatch(it -> redacted.count(it) == analysis.count(it))) {
            return redacted;
        }
        // A replaced name may be one that something goes by, and the reader has no other answer to compare this with.
        String caveat = "Replacing names changed the answer. The real files have "
                + Verdict.of(analysis).tally() + ".";
        return Analysis.run(with(caveat, source), scenario, progress);
    }

    private static Source with(String caveat, Source source) {
        List<String> caveats =
                Stream.concat(Stream.of(caveat), source.caveats().stream()).toList();
        return new Source(
                source.name(),
                source.kind(),
                source.sysroot(),
                source.machine(),
                source.paths(),
                caveats,
                source.run(),
                source.remote(),
                source.container());
    }

    @Internal
    public static ModulesReport of(ModulesReport real, List<String> words, Progress progress) {
        boolean withConflicts = real.conflicts().isPresent();
        List<String> names = real.check().rows().stream()
                .map(row -> row.module().name())
                .distinct()
                .toList();
        // Any module may be the other half of a conflict.
        List<String> taken = withConflicts ? List.of("*") : names;
        Source aimed = SiteCheck.aimedAt(SiteCheck.modules(real.source(), taken, progress), real.source());
        Redaction redaction = Redaction.of(
                aimed.named(real.source().name()), real.scenario().coverage().withModules(taken), words, progress);
        return ModulesReport.of(
                redaction.source(),
                of(real.scenario(), redaction),
                names.stream().map(redaction.aliases()).toList(),
                withConflicts,
                Baseline.NONE,
                progress);
    }

    private static Scenario of(Scenario scenario, Redaction redaction) {
        UnaryOperator<String> alias = redaction.aliases();
        return scenario.but()
                .changes(scenario.changes().stream()
                        .map(change -> change.map(alias))
                        .toList())
                .cwd(scenario.cwd().map(unused -> redaction.source().machine().cwd()))
                .workload(scenario.workload().map(alias))
                .ignored(scenario.ignored().stream().map(alias).toList())
                .build();
    }

    /** A redaction holds only what its source leads to, so the source has to name what the scenario adds. */
    private static Source withAllThatIsRead(Analysis analysis) {
        Source source = analysis.source();
        Machine real = source.machine();
        String cwd = analysis.scenario()
                .cwd()
                .map(folder -> PosixPath.absolute(folder, real.cwd()))
                .orElse(real.cwd());
        Map<String, String> env = new TreeMap<>(real.env());
        env.putAll(analysis.environment());
        Stream<String> reached = analysis.graph().nodes().stream()
                .flatMap(node -> node.file().stream())
                .map(RootFile::path);

        List<String> paths =
                Stream.concat(source.paths().stream(), reached).distinct().toList();
        Source whole = new Source(
                source.name(),
                source.kind(),
                source.sysroot(),
                real.withShell(env, cwd),
                paths,
                source.caveats(),
                source.run(),
                source.remote(),
                Optional.empty());
        // The copy is one tree, which no longer knows what came from a host.
        String brought = source.container().map(Container::reading).orElse("");
        return brought.isEmpty()
                ? whole
                : with(
                        "It was examined" + brought.substring(",".length())
                                + ". The fixes are as typed inside the container.",
                        whole);
    }

    /** A container's host is a second machine, whose name the source's own machine does not give. */
    private static List<String> withHost(Source source, List<String> words) {
        List<String> all = new ArrayList<>(words);
        source.container()
                .flatMap(Container::host)
                .map(host -> host.machine().host())
                .ifPresent(name -> all.addAll(List.of(name, name.split("\\.", 2)[0])));
        return all;
    }

    /** The nodes are numbered in the order of their names, and each group's differences come from one of its nodes, redacted. */
    @Internal
    public static Fleet of(Fleet fleet, Nodes nodes, List<String> words, Progress progress) {
        Analysis usual = of(nodes.analyse(fleet.groups().get(0).nodes().get(0), progress), words, progress);
        List<String> all = fleet.groups().stream()
                .flatMap(group -> group.nodes().stream())
                .sorted()
                .toList();
        List<Fleet.Group> groups = new ArrayList<>();
        NotChecked notChecked = NotChecked.NOTHING;
        for (Fleet.Group group : fleet.groups()) {
            Analysis node = group.differences().isEmpty()
                    ? usual
                    : of(nodes.analyse(group.nodes().get(0), progress), words, progress);
            List<String> numbered = group.nodes().stream()
                    .map(name -> "node-" + (Collections.binarySearch(all, name) + 1))
                    .toList();
            groups.add(Fleet.Group.like(Comparison.of(usual, node), numbered));
            notChecked = notChecked.plus(NotChecked.of(node));
        }
        return new Fleet(groups, notChecked, fleet.isIncomplete());
    }
}
