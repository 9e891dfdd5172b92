package ldscope.analysis.site;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.analysis.Analysis;
import ldscope.analysis.Loads;
import ldscope.analysis.Scenario;
import ldscope.diagnosis.Change;
import ldscope.diagnosis.Severity;
import ldscope.elf.Tokens;
import ldscope.graph.Edge;
import ldscope.loader.Outcome;
import ldscope.loader.Rule;
import ldscope.modules.Forecast;
import ldscope.modules.History;
import ldscope.modules.Modulefile;
import ldscope.modules.Site;
import ldscope.modules.Sites;
import ldscope.modules.Workers;
import ldscope.source.Source;
import ldscope.source.Variables;
import ldscope.sysroot.LoaderVariables;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Progress;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/**
 * The pairs of modules in which loading the second breaks the first. A module can break another only by putting another file of a name
 * that it searches for on the path, or by swapping out one that it loads. So only such pairs are worked out, on a forecast, and the
 * module tool is asked only about those that break.
 */
public record ModuleConflicts(SiteCheck check, List<Conflict> all) {
    /**
     * One pair.
     *
     * @param breaks the real paths of the first's programs that then fail
     * @param why the message of the worst finding
     */
    public record Conflict(Modulefile first, Modulefile then, List<String> breaks, String why) {
        /** The same, with another module that brings the very same files. */
        private Conflict with(Modulefile other) {
            return new Conflict(first, other, breaks, why.replace(then.name(), other.name()));
        }
    }

    /**
     * What is kept of a module's analysis on its own.
     *
     * @param found by name, the file that a search ends at, where LD_LIBRARY_PATH has a say
     */
    private record Alone(Map<String, Set<RootFile>> found, Set<String> failing) {}

    /** What a load adds to a bare shell: its libraries by name, and its modules by stem. */
    private record Brought(Modulefile module, Map<String, RootFile> libraries, Map<String, String> versions) {}

    /** The rows of some modules, and the pairs that one of them is in. Every module is examined, since they may break any. */
    public static ModuleConflicts of(Source source, Scenario scenario, List<Modulefile> modules, Progress progress) {
        ModuleConflicts whole = ofAll(source, scenario, Sites.require(source).all(progress), progress);
        Set<Modulefile> named = Set.copyOf(modules);
        return new ModuleConflicts(
                new SiteCheck(whole.check.rows().stream()
                        .filter(row -> named.contains(row.module()))
                        .toList()),
                whole.all.stream()
                        .filter(pair -> named.contains(pair.first()) || named.contains(pair.then()))
                        .toList());
    }

    private static ModuleConflicts ofAll(
            Source source, Scenario scenario, List<Modulefile> modules, Progress progress) {
        Map<Modulefile, Alone> alone = new ConcurrentHashMap<>();
        SiteCheck check = SiteCheck.of(
                source, scenario, modules, (module, analysis) -> alone.put(module, alone(analysis)), progress);
        Search search = new Search(source, scenario.checkingFixes(false), progress);
        AtomicInteger done = new AtomicInteger();
        List<Modulefile> examined = check.rows().stream()
                .map(SiteCheck.Row::module)
                .filter(alone::containsKey)
                .toList();
        return new ModuleConflicts(
                check,
                Workers.map(examined, module -> {
                            progress.report("Looking for conflicts", done.incrementAndGet(), examined.size());
                            return search.breaking(module, Objects.requireNonNull(alone.get(module)));
                        })
                        .stream()
                        .flatMap(List::stream)
                        .toList());
    }

    /** Whether the two also clash the other way round, so that no order serves. */
    public boolean isMutual(Conflict conflict) {
        return all.stream()
                .anyMatch(other ->
                        other.first().equals(conflict.then()) && other.then().equals(conflict.first()));
    }

    private static Alone alone(Analysis analysis) {
        Map<String, Set<RootFile>> found = new HashMap<>();
        for (Edge edge : analysis.graph().edges()) {
            boolean isSearched = edge.uses().stream()
                    .anyMatch(use -> use.request().outcome() instanceof Outcome.Provided provided
                            && !Set.of(Rule.RPATH, Rule.PATH, Rule.ALREADY_LOADED, Rule.INTERPRETER)
                                    .contains(provided.step().rule()));
            if (isSearched) {
                edge.to().file().ifPresent(found.computeIfAbsent(edge.name(), name -> new HashSet<>())::add);
            }
        }
        return new Alone(found, failing(analysis).collect(Collectors.toSet()));
    }

    private static Stream<String> failing(Analysis analysis) {
        return analysis.findings().stream()
                .filter(finding -> finding.severity() == Severity.ERROR)
                .flatMap(finding -> finding.programs().stream());
    }

    private static final class Search {
        private final Source source;
        private final Scenario scenario;
        private final Site site;
        private final Forecast forecast;
        private final Map<Modulefile, Brought> brought = new LinkedHashMap<>();

        Search(Source source, Scenario scenario, Progress progress) {
            this.source = source;
            this.scenario = scenario;
            this.site = Sites.require(source);
            List<Modulefile> all = site.all(progress);
            this.forecast = new Forecast(all, new Site.Loaded(Map.of()));
            Map<String, Map<String, RootFile>> listings = new HashMap<>();
            for (Modulefile module : all) {
                Site.Loaded shell = with(module, new Site.Loaded(Map.of()));
                Map<String, RootFile> libraries = new HashMap<>();
                for (String folder : Tokens.words(shell.all().getOrDefault(LoaderVariables.LIBRARY_PATH, ""), ":")) {
                    listings.computeIfAbsent(folder, this::libraries).forEach(libraries::putIfAbsent);
                }
                Map<String, String> versions = new HashMap<>();
                shell.loaded().forEach(name -> versions.put(Modulefile.stem(name), name));
                brought.put(module, new Brought(module, libraries, versions));
            }
        }

        private Site.Loaded with(Modulefile module, Site.Loaded shell) {
            Forecast next = forecast.from(shell);
            module.lineage().forEach(next::load);
            return next.shell();
        }

        private Map<String, RootFile> libraries(String folder) {
            Map<String, RootFile> files = new HashMap<>();
            for (String name : source.sysroot().names(folder, Sysroot.PASSING_OVER)) {
                if (name.contains(".so")) {
                    source.sysroot().file(PosixPath.join(folder, name)).ifPresent(file -> files.put(name, file));
                }
            }
            return files;
        }

        List<Conflict> breaking(Modulefile first, Alone alone) {
            Brought own = Objects.requireNonNull(brought.get(first));
            // Modules that put the very same files in its way all do the same to it.
            Map<Set<Object>, List<Modulefile>> alike = new LinkedHashMap<>();
            for (Brought other : brought.values()) {
                Set<Object> replacing = canJoin(own, other) ? replacements(own, alone, other) : Set.of();
                if (!replacing.isEmpty()) {
                    alike.computeIfAbsent(replacing, unknown -> new ArrayList<>())
                            .add(other.module());
                }
            }
            return alike.values().stream()
                    .flatMap(modules -> conflicts(first, alone, modules))
                    .toList();
        }

        /** Not if either stands in for the other or for one of its parents. */
        private static boolean canJoin(Brought one, Brought other) {
            List<String> mine = one.module().parents();
            List<String> theirs = other.module().parents();
            int shared = Math.min(mine.size(), theirs.size());
            return mine.subList(0, shared).equals(theirs.subList(0, shared))
                    && !one.versions().containsValue(other.module().name())
                    && one.module().lineage().stream()
                            .allMatch(name -> other.versions()
                                    .getOrDefault(Modulefile.stem(name), name)
                                    .equals(name));
        }

        private static Set<Object> replacements(Brought own, Alone alone, Brought other) {
            Set<Object> replacements = new HashSet<>();
            alone.found().forEach((name, files) -> {
                RootFile offered = other.libraries().get(name);
                if (offered != null && !files.equals(Set.of(offered))) {
                    replacements.add(offered);
                }
            });
            own.versions().forEach((stem, name) -> {
                if (!other.versions().getOrDefault(stem, name).equals(name)) {
                    replacements.add(other.versions().get(stem));
                }
            });
            return replacements;
        }

        private Stream<Conflict> conflicts(Modulefile first, Alone alone, List<Modulefile> alike) {
            Source aimed = SiteCheck.aimedAt(List.of(first), source);
            Site.Loaded foreseen =
                    with(alike.get(0), site.loadedAfter(site.alone(first)).orElseThrow());
            List<Change> variables = new ArrayList<>();
            Variables.relevant(foreseen.all())
                    .forEach((name, value) -> variables.add(new Change.SetVariable(name, value)));
            Scenario both = Loads.running(scenario, site.alone(first)).plus(variables);
            if (failing(Analysis.run(aimed, both, Progress.NONE)).allMatch(alone.failing()::contains)) {
                return Stream.empty();
            }
            // One that the tool refuses beside the first, or that unloads it, breaks nothing in silence.
            for (int at = 0; at < alike.size(); at++) {
                Optional<Conflict> real = real(first, alike.get(at), alone, aimed);
                if (real.isPresent()) {
                    return alike.stream().skip(at).map(real.get()::with);
                }
            }
            return Stream.empty();
        }

        private Optional<Conflict> real(Modulefile first, Modulefile then, Alone alone, Source aimed) {
            History history = site.alone(first)
                    .loading(then.lineage().stream()
                            .filter(name -> !first.lineage().contains(name))
                            .toList());
            if (site.loaded(history).stream().noneMatch(first::isSame)) {
                return Optional.empty();
            }
            Analysis analysis = Analysis.run(aimed, Loads.running(scenario, history), Progress.NONE);
            List<String> breaks = failing(analysis)
                    .filter(program -> !alone.failing().contains(program))
                    .distinct()
                    .sorted()
                    .toList();
            return analysis.findings().stream()
                    .filter(finding -> !Collections.disjoint(finding.programs(), breaks))
                    .findFirst()
                    .map(finding -> new Conflict(first, then, breaks, finding.message()));
        }
    }
}
