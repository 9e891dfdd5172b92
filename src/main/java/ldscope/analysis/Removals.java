package ldscope.analysis;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.Internal;
import ldscope.diagnosis.Change;
import ldscope.diagnosis.Words;
import ldscope.packages.InstalledPackage;
import ldscope.source.Source;
import ldscope.sysroot.Glob;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Refusal;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/** What taking a package away comes to. */
@Internal
public final class Removals {
    private Removals() {}

    /** Of the packages with these names, among those that the examined files use. A name that is none of them is refused. */
    public static List<Change> of(List<String> names, Source source, Scenario scenario) {
        Analysis asIs = Analysis.run(source, scenario.checkingFixes(false), Progress.NONE);
        List<InstalledPackage> used = asIs.graph().nodes().stream()
                .flatMap(node -> node.file().stream())
                .map(asIs.owners()::of)
                .distinct()
                .toList();
        List<Change.RemovePackage> removals =
                names.stream().map(name -> of(name, named(name, used), asIs)).toList();
        if (asIs.programs().stream()
                .allMatch(program ->
                        removals.stream().anyMatch(gone -> gone.files().contains(program.path())))) {
            throw new Refusal(
                    "--without " + String.join(" ", names) + " takes away all that is examined; name what uses it");
        }
        return List.copyOf(removals);
    }

    private static List<InstalledPackage> named(String name, List<InstalledPackage> used) {
        List<InstalledPackage> exact =
                used.stream().filter(owner -> Glob.matches(name, owner.name())).toList();
        List<InstalledPackage> found = exact.isEmpty()
                ? used.stream()
                        .filter(owner -> owner.project().title().equalsIgnoreCase(name))
                        .toList()
                : exact;
        if (found.isEmpty()) {
            List<String> near = used.stream()
                    .map(InstalledPackage::name)
                    .filter(known -> known.toLowerCase(Locale.ROOT).contains(name.toLowerCase(Locale.ROOT)))
                    .distinct()
                    .toList();
            throw new Refusal("--without " + name + ": nothing examined uses a package of that name; "
                    + (near.isEmpty() ? "'ldscope packages' lists them" : "there is " + Words.list(near)));
        }
        return found;
    }

    /** Of some packages of an analysis, which go by one name. */
    public static Change.RemovePackage of(String name, Collection<InstalledPackage> packages, Analysis analysis) {
        Sysroot root = analysis.source().sysroot();
        Stream<String> met = analysis.graph().nodes().stream()
                .flatMap(node -> node.file().stream())
                .filter(file -> packages.contains(analysis.owners().of(file)))
                .map(RootFile::path);
        // A package's link may end in another's file, which stays. So do folders, which packages share.
        Stream<String> listed = packages.stream()
                .flatMap(owner -> analysis.owners().filesOf(owner).stream())
                .filter(path -> root.folder(path).isEmpty())
                .flatMap(path -> root
                        .folder(PosixPath.parent(path))
                        .map(folder -> PosixPath.join(folder.path(), PosixPath.name(path)))
                        .stream());
        return new Change.RemovePackage(name, Stream.concat(met, listed).collect(Collectors.toSet()));
    }
}
