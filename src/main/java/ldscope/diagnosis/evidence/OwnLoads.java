package ldscope.diagnosis.evidence;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import ldscope.elf.ElfFile;
import ldscope.elf.Tokens;
import ldscope.graph.Opening;
import ldscope.graph.Use;
import ldscope.loader.LoadedObject;
import ldscope.loader.Outcome;
import ldscope.loader.Request;
import ldscope.loader.Rule;
import ldscope.loader.Step;
import ldscope.packages.Prefixes;
import ldscope.packages.SitePackages;
import ldscope.plugin.Dlopen;
import ldscope.plugin.OwnLibrary;
import ldscope.plugin.Program;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/** What one library, in one process, opens itself and may not be able to do without. */
public record OwnLoads(Evidence evidence, LoadedObject opener, List<Use> uses) {
    /** With more parts than this, some are alternatives that the program chooses between, and brings the runtime for. */
    private static final int MOST_PARTS_ALL_USED = 4;

    public static List<OwnLoads> all(Evidence evidence) {
        Map<LoadedObject, OwnLoads> all = new LinkedHashMap<>();
        for (Opening opening : evidence.facts.graph().openings()) {
            if (opensPart(evidence, opening)) {
                Request request = opening.load().requests().get(0);
                all.computeIfAbsent(request.by(), opener -> new OwnLoads(evidence, opener, new ArrayList<>()))
                        .uses()
                        .add(new Use(opening, request));
            }
        }
        return List.copyOf(all.values());
    }

    static boolean opensPart(Evidence evidence, Opening opening) {
        return opening.is(Dlopen.Cause.INFERRED)
                && evidence.bondOf(opening.load().requests().get(0)) != OwnLibrary.Bond.PROBE;
    }

    /** Whether it was only tried, and is no part of its process. */
    public static boolean isTrial(Opening opening) {
        return opening.reach() == Use.Reach.INFERRED
                && Collections.disjoint(
                        opening.program().objects(), opening.load().objects());
    }

    public List<Use> notFound() {
        return uses.stream()
                .filter(use -> use.request().outcome() instanceof Outcome.NotFound)
                .toList();
    }

    /** Whether none of the parts is found, other than those that the process has anyway. */
    public boolean findsNothing() {
        return uses.stream()
                .noneMatch(use -> use.request()
                        .provider()
                        .filter(part -> part.load() == use.load())
                        .isPresent());
    }

    /** The folders that are known to be gone, of those in which the opener itself says to look. */
    public static List<Step> goneFolders(Request request, Sysroot sysroot) {
        return request.trace().stream()
                .filter(step -> step.rule() == Rule.PATH
                        || ((step.rule() == Rule.RPATH || step.rule() == Rule.RUNPATH)
                                && step.owner().equals(request.by().path())))
                .filter(step -> step.path().startsWith("/") && sysroot.lacks(PosixPath.parent(step.path())))
                .filter(step -> step.rule() == Rule.PATH || isWritten(PosixPath.parent(step.path()), request.by()))
                .toList();
    }

    /** Not one of the subfolders that the loader adds, nor a wheel's guess from {@code $ORIGIN}. */
    private static boolean isWritten(String folder, LoadedObject owner) {
        return Tokens.words(owner.searchPath().orElse(""), ":").stream()
                .map(Tokens::withoutTrailingSlashes)
                .anyMatch(folder::equals);
    }

    /** Whether a file lies in the opener's install, or in another wheel of its environment. */
    public boolean isNear(RootFile file) {
        List<String> wheels = SitePackages.wheelFolders(opener.path());
        return wheels.isEmpty() ? isAtHome(file) : wheels.equals(SitePackages.wheelFolders(file.path()));
    }

    /** A distribution has put the two where they are, so the opener has some way to it. */
    public boolean isPackagedWith(RootFile file) {
        return isAtHome(file) && evidence.installOf(file).equals(Prefixes.SYSTEM);
    }

    public boolean isAtHome(RootFile file) {
        return evidence.installOf(file).equals(evidence.installOf(opener.file()));
    }

    /** What the files that it may open in this process, and those of the process, could give each other. */
    public List<ElfFile> company() {
        Program program = uses.get(0).program();
        return Stream.concat(
                        program.inferred().stream().flatMap(load -> load.objects().stream()),
                        program.objects().stream())
                .map(LoadedObject::elf)
                .distinct()
                .toList();
    }

    /** Those for which a part is broken, and not just made for another runtime. */
    public Stream<Breakage> vital(List<Breakage> breakages) {
        String project = OwnLibrary.project(opener.name()).replaceFirst("^lib", "");
        return breakages.stream()
                .filter(breakage -> uses.size() <= MOST_PARTS_ALL_USED
                        || breakage.symbol()
                                .map(symbol -> symbol.name().contains(project))
                                .orElse(true));
    }
}
