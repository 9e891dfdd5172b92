package ldscope.diagnosis.fixes;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import ldscope.diagnosis.Change;
import ldscope.diagnosis.Facts;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Harm;
import ldscope.elf.ElfFile;
import ldscope.elf.Tokens;
import ldscope.loader.LdSoConf;
import ldscope.loader.LoadedObject;
import ldscope.loader.Outcome;
import ldscope.loader.ProcessImage;
import ldscope.loader.Request;
import ldscope.loader.Rule;
import ldscope.loader.Step;
import ldscope.packages.Prefixes;
import ldscope.shell.EnvironmentStep;
import ldscope.sysroot.LoaderVariables;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;

/** The changes that could make a request find another file. Which of them work is settled by trying them. */
public final class SearchFixes {
    private final Facts facts;
    private final Costs costs;
    private final PathVariable libraryPath;
    private final PathVariable preloads;

    public SearchFixes(Facts facts) {
        this.facts = facts;
        this.costs = new Costs(facts);
        this.libraryPath = PathVariable.of(LoaderVariables.LIBRARY_PATH, facts);
        this.preloads = PathVariable.of(LoaderVariables.PRELOAD, facts);
    }

    /** Every way to have a request find the copy in a folder. */
    public void toFind(Finding.Builder finding, Request request, String folder) {
        Request first = request.provider().flatMap(LoadedObject::firstRequest).orElse(request);
        List<Fix> fixes = new ArrayList<>();
        if (process(first).isLinkTime()) {
            atLinkTime(fixes, first, folder);
        } else if (first.chain().get(0).kind() != Request.Kind.PRELOAD
                || first.provider().isEmpty()) {
            byVariable(finding, fixes, first, folder);
            byCache(finding, fixes, first, folder);
            pathTo(first, folder)
                    .ifPresent(change -> fixes.add(Fix.of("Give " + first.by().name() + " a path to it", change)));
        }
        toAvoid(finding, first);
        boolean borrowed = isUnrelated(request, folder);
        fixes.forEach(fix -> finding.fix(borrowed ? borrowing(fix, folder) : fix));
    }

    private Fix borrowing(Fix fix, String folder) {
        return fix.ranked(Harm.BORROW)
                .costing("That borrows from " + installOf(folder) + ", a separate install that may change or go.");
    }

    /** Whether a folder belongs to a whole other environment or stack, of which the process uses nothing. */
    public boolean isUnrelated(Request request, String folder) {
        String install = installOf(folder);
        return !install.equals(Prefixes.SYSTEM)
                && (facts.sysroot()
                                .folder(PosixPath.join(install, "conda-meta"))
                                .isPresent()
                        || !costs.alsoIn(folder, List.of(request.name())).isEmpty())
                && Stream.concat(process(request).objects().stream(), Stream.of(request.by()))
                        .noneMatch(object -> PosixPath.isWithin(object.path(), install))
                && request.losers().stream()
                        .noneMatch(loser -> PathVariable.isSame(facts, PosixPath.parent(loser.path()), folder));
    }

    private String installOf(String folder) {
        return facts.owners().installAt(folder);
    }

    private void byVariable(Finding.Builder finding, List<Fix> fixes, Request request, String folder) {
        Optional<Rule> winner = winner(request).map(Step::rule);
        boolean outranked = winner.equals(Optional.of(Rule.RPATH))
                && process(request).glibc().isPresent();
        boolean system = installOf(folder).equals(Prefixes.SYSTEM);
        if (outranked) {
            finding.detail("RPATH comes before LD_LIBRARY_PATH, so setting that would change nothing.");
        } else if (!system || !winner.equals(Optional.of(Rule.LD_LIBRARY_PATH))) {
            fixes.add(Fix.of("Put " + folder + " first on LD_LIBRARY_PATH", libraryPath.withFirst(folder)));
        }
        // A preload takes one file, where a folder would bring too much or come too late.
        String file = PosixPath.join(folder, PosixPath.name(request.name()));
        if ((outranked || !costs.alsoIn(folder, List.of(request.name())).isEmpty())
                && LoaderVariables.preloads(file).size() == 1) {
            fixes.add(preload(file));
        }
    }

    public Fix preload(String file) {
        return Fix.of("Preload " + file, preloads.withFirst(file));
    }

    private void byCache(Finding.Builder finding, List<Fix> fixes, Request request, String folder) {
        Optional<Step> winner = winner(request);
        if (winner.isEmpty() && confFile(folder).isPresent()) {
            finding.detail(folder + " is in ld.so.conf, but the loader reads only the cache, which is out of date.");
            fixes.add(Fix.of("Rebuild the cache", new Change.Ldconfig(Optional.empty())));
        } else if (facts.knowledge().gpu(request.name()).isPresent()
                && winner.map(step -> step.rule() == Rule.CACHE)
                        .orElse(folder.startsWith("/usr/") || folder.startsWith("/opt/"))) {
            fixes.add(Fix.of("Have the cache list that folder first", new Change.Ldconfig(Optional.of(folder))));
        }
    }

    private void atLinkTime(List<Fix> fixes, Request request, String folder) {
        // The compiler's start files fit only the C library of its own sysroot.
        boolean otherLibc = facts.sysroot()
                .file(PosixPath.join(folder, "libc.so.6"))
                .filter(libc -> request.by().load().objects().stream()
                        .anyMatch(object -> object.name().equals("libc.so.6") && object.file() != libc))
                .isPresent();
        fixes.add(
                otherLibc
                        ? Fix.advice("Link with the compiler that belongs to " + folder
                                + ": this one has a sysroot of its own")
                        : Fix.of(
                                "Link with -L and -rpath-link for " + folder + " first", new Change.LinkFirst(folder)));
        winner(request)
                .map(Step::file)
                .ifPresent(wrong -> fixes.add(
                        Fix.of("Remove the copy that the linker finds first", new Change.Hide(wrong.path()))));
    }

    /** The requester's own search path with this folder first, and without the one that won. A distribution's files are left alone. */
    public Optional<Change> pathTo(Request request, String folder) {
        LoadedObject owner = request.by();
        if (facts.owners().installOf(owner.path()).equals(Prefixes.SYSTEM) || request.kind() != Request.Kind.NEEDED) {
            return Optional.empty();
        }
        boolean beside = PathVariable.isSame(facts, folder, PosixPath.parent(owner.openedAs()));
        Optional<String> wrong = winner(request).map(step -> PosixPath.parent(step.path()));
        List<String> list = new ArrayList<>(List.of(beside ? "$ORIGIN" : folder));
        Tokens.split(owner.searchPath().orElse(""), ":").stream()
                .filter(element -> wrong.filter(other -> PathVariable.isSame(facts, element, other))
                        .isEmpty())
                .forEach(list::add);
        return Optional.of(Change.SetSearchPath.of(owner.file(), list));
    }

    /** Takes the entry that offered the wrong file out of its list. */
    public void toAvoid(Finding.Builder finding, Request request) {
        Optional<Fix> fix = request.kind() == Request.Kind.PRELOAD
                ? withoutPreload(request)
                : winner(request).flatMap(step -> withoutFolder(step, process(request)));
        fix.ifPresent(finding::fix);
    }

    private Optional<Fix> withoutPreload(Request request) {
        if (preloads.entries().contains(request.name())) {
            return preloads.without(List.of(request.name()));
        } else if (process(request).isLinkTime()) {
            return Optional.empty();
        }
        String own = process(request).conditions().variable(LoaderVariables.PRELOAD);
        String list = LoaderVariables.preloads(own).contains(request.name())
                ? "that process's LD_PRELOAD"
                : "/etc/ld.so.preload";
        return Optional.of(
                Fix.advice("Take " + request.name() + " out of " + list).ranked(Harm.UNDO));
    }

    private Optional<Fix> withoutFolder(Step step, ProcessImage process) {
        String folder = PosixPath.parent(step.path());
        if (step.rule() == Rule.LD_LIBRARY_PATH) {
            String adder = facts.programs().stream()
                    .filter(program -> program.image() == process)
                    .flatMap(program -> program.launch().stream())
                    .flatMap(launch ->
                            launch.environment().originOf(LoaderVariables.LIBRARY_PATH, searchFolder(step)).stream())
                    .map(EnvironmentStep::title)
                    .findFirst()
                    .orElse("what starts " + process.program().name());
            Fix elsewhere =
                    Fix.advice("Take " + searchFolder(step) + " off LD_LIBRARY_PATH: " + adder + " puts it there");
            return Optional.of(libraryPath.without(List.of(searchFolder(step))).orElse(elsewhere.ranked(Harm.UNDO)));
        } else if (step.rule() == Rule.CACHE && !installOf(folder).equals(Prefixes.SYSTEM)) {
            return confFile(folder)
                    .map(conf -> Fix.advice("Take " + folder + " out of " + conf + ", and run ldconfig")
                            .ranked(Harm.SITE));
        } else if (step.rule() == Rule.RPATH || step.rule() == Rule.RUNPATH) {
            return facts.sysroot()
                    .file(step.owner())
                    .map(owner ->
                            Fix.of("Take " + folder + " out of the " + step.source(), pathWithout(owner, folder)));
        }
        return Optional.empty();
    }

    private static ProcessImage process(Request request) {
        return request.by().load().process();
    }

    /** The entry of the list that a step came from. */
    public static String searchFolder(Step step) {
        return PosixPath.parent(step.path()).replaceFirst("/glibc-hwcaps/[^/]+$", "");
    }

    private Change pathWithout(RootFile owner, String folder) {
        ElfFile elf = owner.elf().orElseThrow();
        String origin = PosixPath.parent(owner.path());
        List<String> rest = Arrays.stream(
                        elf.runpath().or(elf::rpath).orElse("").split(":"))
                .filter(element -> !PathVariable.isSame(facts, Tokens.withOrigin(element, origin), folder))
                .toList();
        return Change.SetSearchPath.of(owner, rest);
    }

    /** The {@code ld.so.conf} file that names a folder. */
    public Optional<String> confFile(String folder) {
        return LdSoConf.read(facts.sysroot(), LdSoConf.USUAL_PATH).stream()
                .filter(line -> PathVariable.isSame(facts, line.folder(), folder))
                .map(LdSoConf.Line::file)
                .findFirst();
    }

    static Optional<Step> winner(Request request) {
        if (request.outcome() instanceof Outcome.Provided provided) {
            return Optional.of(provided.step());
        }
        return request.outcome() instanceof Outcome.Rejected rejected ? Optional.of(rejected.step()) : Optional.empty();
    }
}
