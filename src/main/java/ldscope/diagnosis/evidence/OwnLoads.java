package ldscope.diagnosis.evidence;

import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import ldscope.elf.ElfFile;
import ldscope.graph.Opening;
import ldscope.graph.Use;
import ldscope.loader.LoadedObject;
import ldscope.loader.Outcome;
import ldscope.packages.Prefixes;
import ldscope.packages.SitePackages;
import ldscope.plugin.Dlopen;
import ldscope.plugin.OwnLibrary;
import ldscope.plugin.Program;
import ldscope.sysroot.RootFile;

/** What one library, in one process, opens itself and may not be able to do without. */
public record OwnLoads(Evidence evidence, LoadedObject opener, List<Use> uses) {
    /** With more parts than this, some are alternatives that the program chooses between, and brings the runtime for. */
    private static final int MOST_PARTS_ALL_USED = 4;

    static List<OwnLoads> all(Evidence evidence) {
        List<Use> parts = evidence.graph.openings().stream()
                .filter(opening -> opensPart(evidence, opening))
                .map(Opening::first)
                .toList();
        return Groups.by(parts, Use::asker).values().stream()
                .map(uses -> new OwnLoads(evidence, uses.get(0).asker(), uses))
                .toList();
    }

    static boolean opensPart(Evidence evidence, Opening opening) {
        return opening.is(Dlopen.Cause.INFERRED)
                && evidence.bondOf(opening.first().request()) != OwnLibrary.Bond.PROBE;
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

    /** The files that could supply a part's symbols: the other parts, and those of the process. */
    public List<ElfFile> company() {
        Program program = uses.get(0).program();
        return Stream.concat(
                        program.inferred().stream().flatMap(load -> load.objects().stream()),
                        program.objects().stream())
                .map(LoadedObject::elf)
                .distinct()
                .toList();
    }

    /** Those that mean that a part is broken, and not that it is an alternative made for another runtime. */
    public Stream<Breakage> vital(List<Breakage> breakages) {
        String project = OwnLibrary.project(opener.name()).replaceFirst("^lib", "");
        return breakages.stream()
                .filter(breakage -> uses.size() <= MOST_PARTS_ALL_USED
                        || breakage.symbol()
                                .map(symbol -> symbol.name().contains(project))
                                .orElse(true));
    }
}
