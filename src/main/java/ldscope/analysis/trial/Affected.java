package ldscope.analysis.trial;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.analysis.Scenario;
import ldscope.catalogue.CaptureRules;
import ldscope.diagnosis.Change;
import ldscope.diagnosis.Facts;
import ldscope.diagnosis.fixes.PathVariable;
import ldscope.elf.Dependency;
import ldscope.elf.ElfFile;
import ldscope.elf.Soname;
import ldscope.graph.Edge;
import ldscope.graph.Use;
import ldscope.loader.Outcome;
import ldscope.loader.Request;
import ldscope.loader.Rule;
import ldscope.loader.Step;
import ldscope.plugin.Program;
import ldscope.sysroot.Folder;
import ldscope.sysroot.LoaderVariables;
import ldscope.sysroot.Lookup;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;

/** The processes that some changes can alter. A fix or a what-if builds only these again. */
public final class Affected {
    private final Facts facts;
    private final Set<Program> reached = new HashSet<>();

    private Affected(Facts facts) {
        this.facts = facts;
    }

    static Set<Program> of(List<Change> changes, Facts facts) {
        Affected affected = new Affected(facts);
        changes.forEach(affected::add);
        return affected.reached;
    }

    /**
     * The processes that another scenario leaves just as they are, by subject. A what-if also shows each search and its losers,
     * so a variable or the cache leaves none.
     */
    public static Map<RootFile, Program> untouched(Scenario from, Scenario to, Facts facts) {
        List<Change> more = to.changes()
                .subList(
                        Math.min(from.changes().size(), to.changes().size()),
                        to.changes().size());
        if (!to.equals(from.plus(more).withoutGpu(to.withoutGpu()).checkingFixes(to.checksFixes()))) {
            return Map.of();
        }
        Affected affected = new Affected(facts);
        if (from.withoutGpu() && !to.withoutGpu()) {
            return Map.of();
        } else if (to.withoutGpu() && !from.withoutGpu()) {
            affected.seeing(path -> facts.knowledge().gpu(path).isPresent());
        }
        for (Change change : more) {
            if (change instanceof Change.Hide hide && affected.isLibrary(hide.path())) {
                String stem = Soname.stem(hide.path());
                affected.seeing(path -> Soname.stem(path).equals(stem));
            } else if (change instanceof Change.SetSearchPath || change instanceof Change.RemoveNeeded) {
                affected.add(change);
            } else {
                return Map.of();
            }
        }
        return facts.programs().stream()
                .filter(program ->
                        !affected.reached.contains(program) && program.launch().isEmpty())
                .collect(Collectors.toMap(Program::file, program -> program, (one, other) -> one));
    }

    /** Those that hold, ask for or pass over a file with such a name. */
    private void seeing(Predicate<String> names) {
        opening();
        asking(
                edge -> names.test(edge.name())
                        || names.test(edge.to().id())
                        || names.test(edge.from().id()),
                use -> true);
        asking(
                edge -> true,
                use -> !reached.contains(use.program())
                        && use.request().losers().stream()
                                .map(Step::file)
                                .anyMatch(file -> file != null && names.test(file.path())));
        // The loader is the first request, and has no edge unless something else asks for it.
        facts.programs().stream()
                .filter(program -> program.image().startup().requests().stream()
                        .limit(1)
                        .flatMap(request -> request.provider().stream())
                        .anyMatch(loader -> names.test(loader.path())))
                .forEach(reached::add);
    }

    private void add(Change change) {
        if (change instanceof Change.SetSearchPath set) {
            holding(set.file());
        } else if (change instanceof Change.RemoveNeeded remove) {
            holding(remove.file());
        } else if (change instanceof Change.LinkInterpreter link) {
            asking(edge -> edge.name().equals(link.name()), use -> true);
        } else if (change instanceof Change.Hide hide && isLibrary(hide.path())) {
            holding(hide.path());
            opening();
        } else if (change instanceof Change.SetVariable set && set.name().equals(LoaderVariables.LIBRARY_PATH)) {
            searching(moved(set));
        } else if (change instanceof Change.SetVariable set && set.name().equals(LoaderVariables.PRELOAD)) {
            preloading(moved(set));
        } else {
            everything();
        }
    }

    private boolean isLibrary(String path) {
        return facts.sysroot()
                .file(path)
                .filter(file -> file.path().equals(path))
                .flatMap(RootFile::elf)
                .isPresent();
    }

    /** The entries that are added or removed; all of them, if the rest change their order. */
    private List<String> moved(Change.SetVariable set) {
        List<String> before = PathVariable.of(set.name(), facts).entries();
        List<String> after = LoaderVariables.entries(set.name(), set.value());
        List<String> kept = before.stream().filter(after::contains).toList();
        boolean inOrder = kept.equals(after.stream().filter(before::contains).toList());
        return Stream.concat(before.stream(), after.stream())
                .filter(entry -> !inOrder || !kept.contains(entry))
                .distinct()
                .toList();
    }

    private void searching(List<String> folders) {
        for (String path : folders) {
            Lookup found = facts.sysroot()
                    .lookup(PosixPath.absolute(path, facts.conditions().cwd()));
            if (found instanceof Folder folder && !path.contains("$") && !hasCpuFolders(folder)) {
                asking(edge -> folder.mayHold(edge.name()), use -> !endsBeforeLibraryPath(use.request()));
            } else if (found != Lookup.Absent.ENOENT || path.contains("$")) {
                everything();
            }
        }
        opening();
    }

    private static boolean hasCpuFolders(Folder folder) {
        return folder.mayHold("glibc-hwcaps")
                || CaptureRules.words("cpu-folders").stream().anyMatch(folder::mayHold);
    }

    /** A name that is loaded already was searched for by an earlier request, which counts for both. */
    private static boolean endsBeforeLibraryPath(Request request) {
        return request.outcome() instanceof Outcome.Provided provided
                && (provided.step().rule() == Rule.ALREADY_LOADED
                        || (provided.step().rule() == Rule.RPATH
                                && request.by().load().process().glibc().isPresent()));
    }

    /** A new preload alters those that ask for it or for what it needs. One more shows that it loads among strangers. */
    private void preloading(List<String> entries) {
        for (String entry : entries) {
            Optional<ElfFile> elf = facts.sysroot().file(entry).flatMap(RootFile::elf);
            if (elf.isEmpty()
                    || !entry.startsWith("/")
                    || PathVariable.of(LoaderVariables.PRELOAD, facts).entries().contains(entry)) {
                everything();
                return;
            }
            Set<String> names = new HashSet<>(List.of(elf.get().soname().orElse(entry), PosixPath.name(entry)));
            elf.get().dependencies().stream()
                    .map(Dependency::name)
                    .filter(name -> !facts.knowledge().isRuntime(name))
                    .forEach(names::add);
            asking(edge -> names.contains(edge.name()), use -> true);
        }
        facts.programs().stream()
                .filter(program -> program.image().isExecutable() && !reached.contains(program))
                .findFirst()
                .ifPresent(reached::add);
    }

    private void holding(String path) {
        asking(edge -> edge.to().id().equals(path) || edge.from().id().equals(path), use -> true);
    }

    private void asking(Predicate<Edge> edges, Predicate<Use> uses) {
        for (Edge edge : facts.graph().edges()) {
            if (edges.test(edge)) {
                edge.uses().stream().filter(uses).forEach(use -> reached.add(use.program()));
            }
        }
    }

    /** A host lists folders, and tries names of which the graph has no record. */
    private void opening() {
        facts.programs().stream()
                .filter(program ->
                        !program.plugins().isEmpty() || !program.losses().isEmpty())
                .forEach(reached::add);
    }

    private void everything() {
        reached.addAll(facts.programs());
    }
}
