package ldscope.diagnosis.evidence;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import ldscope.diagnosis.Finding;
import ldscope.elf.Reference;
import ldscope.elf.SymbolTable;
import ldscope.graph.Use;
import ldscope.loader.LoadedObject;
import ldscope.loader.Request;
import ldscope.loader.Rule;
import ldscope.loader.Step;
import ldscope.shell.EnvironmentStep;
import ldscope.sysroot.LoaderVariables;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;

/** One request that more than one file could answer: who asked, which copy won and by whose doing, which lost, and how they differ. */
public record Contest(Evidence evidence, Use use, LoadedObject winner) {

    public Request request() {
        return use.request();
    }

    public LoadedObject asker() {
        return use.asker();
    }

    // By whose doing

    /** The variable that brought the winner; empty if none did. {@code /etc/ld.so.preload} is no variable. */
    public String variable() {
        if (Arrival.isPreload(winner)) {
            String preloads = winner.load().process().conditions().variable(LoaderVariables.PRELOAD);
            return preloads.isEmpty() ? "" : LoaderVariables.PRELOAD;
        }
        return Arrival.isThrough(Rule.LD_LIBRARY_PATH, winner) ? LoaderVariables.LIBRARY_PATH : "";
    }

    /** The preload or the folder in that variable. */
    public String entry() {
        return Arrival.isPreload(winner)
                ? winner.firstRequest().orElseThrow().name()
                : PosixPath.parent(winner.openedAs());
    }

    /** The launcher or wrapper that put the entry there; empty if the shell has it. */
    public Optional<EnvironmentStep> step() {
        return use.program().launch().flatMap(launch -> launch.environment().originOf(variable(), entry()));
    }

    // Which lost

    /** The copies further along the search. A build for a better processor is meant to win, and a stub is meant to lose. */
    public List<Step> losers() {
        List<Step> all = request().losers();
        if (all.isEmpty()) {
            return all;
        }
        int tuned = winner.path().indexOf("/glibc-hwcaps/");
        return all.stream()
                .filter(step -> step.file() != null
                        && !evidence.gpus.isStub(step.file())
                        && !(tuned >= 0
                                && step.file().path().startsWith(winner.path().substring(0, tuned + 1))))
                .toList();
    }

    /** The loser that the asker's own search path leads to. */
    public Optional<RootFile> linkedWith() {
        return firstLoser(step -> (step.rule() == Rule.RUNPATH || step.rule() == Rule.RPATH)
                && step.owner().equals(asker().path()));
    }

    /** The loser that would win without the variables. */
    public Optional<RootFile> usual() {
        return firstLoser(step -> step.rule() != Rule.LD_LIBRARY_PATH);
    }

    /**
     * The loser that the program was installed with, if the winner is of another install: the one on the asker's own search path,
     * or the usual one where the program, the asker and that are all of one install.
     */
    public Optional<RootFile> installedWith() {
        String given = evidence.installOf(winner.file());
        String home = evidence.installOf(asker().file());
        if (request().kind() != Request.Kind.NEEDED || home.equals(given) || Arrival.isByVariable(asker())) {
            return Optional.empty();
        } else if (linkedWith().isPresent()) {
            return linkedWith().filter(own -> !evidence.installOf(own).equals(given) && !isOfOneRelease(own));
        }
        return usual().filter(own -> evidence.installOf(own).equals(home)
                && evidence.installOf(use.program().file()).equals(home));
    }

    private Optional<RootFile> firstLoser(Predicate<Step> test) {
        return losers().stream().filter(test).findFirst().map(Step::file);
    }

    // How they differ

    /** Whether a copy is of the winner's release, as far as their owners tell. */
    public boolean isOfOneRelease(RootFile other) {
        String release = evidence.projectOf(other).version();
        return !release.isEmpty()
                && release.equals(evidence.projectOf(winner.file()).version());
    }

    public boolean isOfOneMajor(RootFile other) {
        String major = evidence.projectOf(other).major();
        return !major.isEmpty()
                && major.equals(evidence.projectOf(winner.file()).major());
    }

    /** Whether a copy has all that the asker takes from the winner. */
    public boolean wouldDoWith(RootFile other) {
        return request().symbols().stream()
                .allMatch(symbol ->
                        symbol.isWeak() || other.elf().orElseThrow().symbols().satisfies(symbol));
    }

    /** The weak symbols that the asker would use, and that this copy has and nothing loaded does. */
    public List<String> onlyIn(RootFile other) {
        if (evidence.catalogue.isRuntime(winner.name())) {
            return List.of();
        }
        SymbolTable offered = other.elf().orElseThrow().symbols();
        return asker().elf().symbols().imports().stream()
                .filter(symbol -> symbol.isWeak()
                        && offered.satisfies(symbol)
                        && asker().definerOf(symbol).isEmpty())
                .map(Reference::name)
                .toList();
    }

    /** Whether the asker expects symbol versions, which a loser has and the winner does not. */
    public boolean lacksVersions() {
        return winner.load().process().glibc().isPresent()
                && !winner.elf().hasVersionDefinitions()
                && SymbolUse.hasVersionNeed(request())
                && losers().stream()
                        .flatMap(step -> Stream.ofNullable(step.file()))
                        .anyMatch(file -> file.elf().orElseThrow().hasVersionDefinitions());
    }

    /** Names a copy that would be right in place of the winner, with every way to have it found. */
    public void offer(Finding.Builder finding, Copies.Copy copy) {
        evidence.fixes.toFind(finding.rival(winner.path(), copy.file()), request(), copy.folder());
    }
}
