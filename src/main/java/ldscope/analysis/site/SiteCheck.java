package ldscope.analysis.site;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import ldscope.analysis.Analysis;
import ldscope.analysis.Loads;
import ldscope.analysis.NotChecked;
import ldscope.analysis.Scenario;
import ldscope.analysis.world.World;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.IgnorePatterns;
import ldscope.modules.Modulefile;
import ldscope.modules.Site;
import ldscope.modules.Sites;
import ldscope.modules.Workers;
import ldscope.source.Source;
import ldscope.sysroot.Folder;
import ldscope.sysroot.Glob;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Refusal;

/**
 * A site's modules, each examined in the environment that loading it gives.
 *
 * @param rows the broken first
 */
public record SiteCheck(List<Row> rows) {
    public enum Health {
        BROKEN,
        UNKNOWN,
        OK;

        public String id() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * One module.
     *
     * @param programs how many it has
     * @param findings its errors and warnings, worst first. They have no edges: a thousand modules' processes would not fit in memory.
     */
    public record Row(Modulefile module, Health health, int programs, List<Finding> findings, NotChecked notChecked) {}

    /** Whether the source has a module tool, or its answers. It calls nothing. */
    public static boolean isSite(Source source) {
        return Sites.of(source).isPresent();
    }

    /** Whether it is a snapshot of all of a site's modules, aimed at their folders and no others. */
    public static boolean isWhole(Source source) {
        return source.kind() == Source.Kind.SNAPSHOT
                && Sites.of(source)
                        .filter(Site::knowsAll)
                        .map(site -> aimedAt(site.all(Progress.NONE), source).paths())
                        .filter(folders -> Set.copyOf(folders).equals(Set.copyOf(source.paths())))
                        .isPresent();
    }

    /** Every module that can be loaded, or those that these names or globs mean. A name that means none is refused. */
    public static List<Modulefile> modules(Source source, List<String> names, Progress progress) {
        List<Modulefile> all = Sites.require(source).all(progress);
        BiPredicate<String, Modulefile> means =
                (name, module) -> Modulefile.means(name, module.name()) || Glob.matches(name, module.name());
        for (String name : names) {
            if (all.stream().noneMatch(module -> means.test(name, module))) {
                throw new Refusal("there is no module " + name + " on MODULEPATH, at any level");
            }
        }
        if (all.isEmpty()) {
            throw new Refusal("the module tool lists no modules: is MODULEPATH set?");
        }
        return all.stream()
                .filter(module -> names.isEmpty() || names.stream().anyMatch(name -> means.test(name, module)))
                .toList();
    }

    public static SiteCheck of(Source source, Scenario scenario, List<Modulefile> modules, Progress progress) {
        return of(source, scenario, modules, (module, analysis) -> {}, progress);
    }

    /** @param examined is shown each analysis, on any thread, before it is dropped */
    static SiteCheck of(
            Source source,
            Scenario scenario,
            List<Modulefile> modules,
            BiConsumer<Modulefile, Analysis> examined,
            Progress progress) {
        Site site = Sites.require(source);
        site.expect(modules, progress);
        AtomicInteger done = new AtomicInteger();
        List<Row> rows = new ArrayList<>(Workers.map(modules, module -> {
            progress.report("Checking modules", done.incrementAndGet(), modules.size());
            return row(module, site, source, scenario, examined);
        }));
        rows.sort(Comparator.comparing(Row::health)
                .thenComparing(row -> row.findings().isEmpty())
                .thenComparing(row -> row.module().label(), String.CASE_INSENSITIVE_ORDER));
        return new SiteCheck(List.copyOf(rows));
    }

    /** The source, to examine what is there of these modules' own folders. */
    public static Source aimedAt(List<Modulefile> modules, Source source) {
        return source.withPaths(modules.stream()
                        .flatMap(module -> module.folders().stream())
                        .flatMap(folder -> source.sysroot().folder(folder).stream())
                        .filter(folder -> folder.names().isPresent())
                        .map(Folder::path)
                        .distinct()
                        .toList())
                .named((modules.size() == 1 ? "the module " : "the modules ") + Words.list(modules, Modulefile::name));
    }

    /** The scenario, with these modules and their parents loaded in order, and no other. */
    public static Scenario loading(List<Modulefile> modules, Source source, Scenario scenario) {
        Site site = Sites.require(source);
        return Loads.running(
                scenario,
                modules.size() == 1
                        ? site.alone(modules.get(0))
                        : site.bare()
                                .loadingEach(modules.stream()
                                        .flatMap(module -> module.lineage().stream())
                                        .distinct()
                                        .toList()));
    }

    /** What a module's row is made from. */
    public static Analysis analyse(Modulefile module, Source source, Scenario scenario) {
        return Analysis.run(
                aimedAt(List.of(module), source),
                loading(List.of(module), source, scenario)
                        .but()
                        .with(Scenario.Extra.OWN_MODULES, true)
                        .build(),
                Progress.NONE);
    }

    private static Row row(
            Modulefile module, Site site, Source source, Scenario scenario, BiConsumer<Modulefile, Analysis> examined) {
        Optional<Finding> fault =
                ModuleFaults.of(module, site, World.of(source, scenario).sysroot());
        if (fault.isPresent() || aimedAt(List.of(module), source).paths().isEmpty()) {
            IgnorePatterns ignored = new IgnorePatterns(scenario.ignored());
            List<Finding> shown =
                    fault.stream().filter(finding -> !ignored.matches(finding)).toList();
            return row(module, 0, shown, NotChecked.NOTHING);
        }
        try {
            Analysis analysis = analyse(module, source, scenario);
            examined.accept(module, analysis);
            int programs = (int) analysis.programs().stream()
                    .filter(program -> program.image().isExecutable()
                            && program.imports().subject().isEmpty())
                    .count();
            List<Finding> findings = analysis.findings().stream()
                    .filter(finding -> finding.severity() != Severity.NOTE && finding.cause() != Cause.NOTHING_EXAMINED)
                    .map(finding -> programs == 0 && stopsALibrary(finding) ? finding.as(Severity.ERROR) : finding)
                    .map(Finding::withoutGraph)
                    .sorted(Finding.ORDER)
                    .toList();
            NotChecked unread = new NotChecked(
                    List.of("what " + module.name() + " holds, which is no program or library"), List.of(), List.of());
            return row(module, programs, findings, analysis.programs().isEmpty() ? unread : NotChecked.of(analysis));
        } catch (Refusal e) {
            Finding unknown = ModuleFaults.unknown(module, String.valueOf(e.getMessage()));
            return row(module, 0, List.of(unknown), NotChecked.NOTHING);
        }
    }

    /** Beside programs, a library that nothing loads may be an optional part. In a module without any, it is all there is. */
    private static boolean stopsALibrary(Finding finding) {
        return finding.kind() == Kind.NOT_FOUND
                || finding.kind() == Kind.MISSING_VERSION
                || finding.kind() == Kind.BAD_FILE;
    }

    private static Row row(Modulefile module, int programs, List<Finding> findings, NotChecked notChecked) {
        Health health = findings.stream().anyMatch(finding -> finding.severity() == Severity.ERROR)
                ? Health.BROKEN
                : findings.stream().anyMatch(finding -> finding.kind() == Kind.UNKNOWN) ? Health.UNKNOWN : Health.OK;
        return new Row(module, health, programs, findings, notChecked);
    }

    public NotChecked notChecked() {
        return rows.stream().map(Row::notChecked).reduce(NotChecked.NOTHING, NotChecked::plus);
    }

    public long count(Health health) {
        return rows.stream().filter(row -> row.health() == health).count();
    }

    /** Such as "4 of 40 modules are broken". */
    public String headline() {
        long broken = count(Health.BROKEN);
        long unknown = count(Health.UNKNOWN);
        if (rows.size() == 1) {
            return rows.get(0).module().name()
                    + (broken > 0 ? " is broken" : unknown > 0 ? " could not be judged" : " is sound");
        } else if (broken > 0) {
            return broken + " of " + rows.size() + " modules " + (broken == 1 ? "is" : "are") + " broken"
                    + (unknown == 0 ? "" : ", and " + unknown + " could not be judged");
        }
        return unknown > 0
                ? unknown + " of " + rows.size() + " modules could not be judged"
                : Words.all(rows.size(), "module") + " are sound";
    }
}
