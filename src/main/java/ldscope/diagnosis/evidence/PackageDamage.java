package ldscope.diagnosis.evidence;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import ldscope.diagnosis.Facts;
import ldscope.elf.Tokens;
import ldscope.loader.LoadedObject;
import ldscope.loader.ProcessImage;
import ldscope.loader.Request;
import ldscope.loader.Rule;
import ldscope.loader.Status;
import ldscope.loader.Step;
import ldscope.packages.InstalledPackage;
import ldscope.packages.Integrity;
import ldscope.packages.Listing;
import ldscope.sysroot.Folder;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/** Which files are no longer as their packages installed them: gone, or changed. Records are read only when asked about. */
public final class PackageDamage {
    /** Unless all is to be verified, a larger file is compared by its size alone. */
    private static final long MOST_READ = 64 << 20;

    /** How many other files show whether a whole install was processed after it was made. */
    private static final int SAMPLE = 4;

    private record Asked(RootFile by, String name, boolean thorough) {}

    private final Facts facts;
    private final Map<Asked, Optional<Listing>> lost = new HashMap<>();
    private final Map<LoadedObject, Optional<Listing>> replaced = new HashMap<>();
    private final Map<String, Optional<String>> listedFolders = new HashMap<>();
    private final Map<String, Boolean> listedPaths = new HashMap<>();
    private final Map<List<Object>, List<LoadedObject>> standIns = new HashMap<>();
    private final Map<RootFile, Integrity> compared = new HashMap<>();
    private final Map<RootFile, Boolean> singledOut = new HashMap<>();

    PackageDamage(Facts facts) {
        this.facts = facts;
    }

    /** The file that a request which finds nothing should have found, if a package lists one. */
    public Optional<Listing> lost(Request request) {
        // A healthy node may well lack a GPU library, and should not read every record for it.
        boolean thorough = facts.knowledge().gpu(request.name()).isEmpty();
        return lost.computeIfAbsent(
                new Asked(request.by().file(), request.name(), thorough),
                asked -> facts.owners()
                        .lost(request.by().path(), request.name(), thorough)
                        .or(() -> onItsPath(request, thorough)));
    }

    /** The file in whose place an object is loaded: one that a package lists where the search looked first. */
    public Optional<Listing> replacedBy(LoadedObject object) {
        return replaced.computeIfAbsent(object, this::passedOver);
    }

    /** The objects of one install that a process loads in place of such files. */
    List<LoadedObject> standIns(ProcessImage process, String install) {
        return standIns.computeIfAbsent(
                List.of(process, install),
                unread -> process.objects().stream()
                        .filter(object ->
                                facts.owners().installOf(object.path()).equals(install)
                                        && replacedBy(object).isPresent())
                        .toList());
    }

    private Optional<Listing> passedOver(LoadedObject object) {
        Request request = object.firstRequest().orElse(null);
        if (request == null
                || request.kind() != Request.Kind.NEEDED
                || facts.knowledge().isOfCLibrary(request.name())
                || facts.owners().isSameInstall(request.by().path(), object.path())) {
            return Optional.empty();
        }
        return onItsPath(
                request,
                object.load().status() != Status.OK
                        && facts.knowledge().gpu(request.name()).isEmpty());
    }

    private Optional<Listing> onItsPath(Request request, boolean thorough) {
        if (Arrival.wayTo(request.by()).stream().noneMatch(this::maySearchListedFolder)) {
            return Optional.empty();
        }
        for (Step step : request.trace()) {
            if (step.result() == Step.Result.ABSENT && (step.rule() == Rule.RPATH || step.rule() == Rule.RUNPATH)) {
                Optional<Listing> listing = listedAt(PosixPath.parent(step.path()), request.name(), thorough);
                if (listing.isPresent()) {
                    return listing;
                }
            }
        }
        return Optional.empty();
    }

    /** A store's files have hundreds of folders on their paths and no list of files, and a search's trace is slow to make. */
    private boolean maySearchListedFolder(LoadedObject object) {
        return listedPaths.computeIfAbsent(
                object.searchPath().orElse(""),
                path -> Tokens.split(path, ":").stream()
                        .anyMatch(entry -> !entry.startsWith("/")
                                || entry.contains("$")
                                || listedFolder(entry).isPresent()));
    }

    /** Its real path, if a database lists files there. */
    private Optional<String> listedFolder(String searched) {
        return listedFolders.computeIfAbsent(
                searched,
                unseen -> facts.sysroot().folder(searched).map(Folder::path).filter(facts.owners()::listsFilesIn));
    }

    private Optional<Listing> listedAt(String searched, String name, boolean thorough) {
        Sysroot root = facts.sysroot();
        return listedFolder(searched)
                .map(folder -> PosixPath.join(folder, name))
                .flatMap(path -> facts.owners()
                        .lost(path, name, thorough)
                        .filter(found -> root.endOfLinks(found.path()).equals(root.endOfLinks(path))));
    }

    public Integrity integrity(RootFile file) {
        return compared.computeIfAbsent(
                file, unread -> facts.owners().integrity(file, facts.verifiesAll() ? Long.MAX_VALUE : MOST_READ));
    }

    public boolean isChanged(RootFile file) {
        return integrity(file) instanceof Integrity.Changed;
    }

    /** Whether an object is changed and its neighbours are not. An image is often stripped as a whole, and that explains nothing. */
    public boolean isChangedAlone(LoadedObject object) {
        return isChanged(object.file())
                && singledOut.computeIfAbsent(object.file(), file -> {
                    InstalledPackage owner = facts.owners().of(file);
                    List<RootFile> others = object.load().scope().stream()
                            .map(LoadedObject::file)
                            .filter(other -> facts.owners().isSameInstall(file.path(), other.path())
                                    && !facts.owners().of(other).equals(owner))
                            .filter(other -> integrity(other) != Integrity.Unchanged.NOT_COMPARED)
                            .limit(SAMPLE)
                            .toList();
                    return others.size() < SAMPLE - 1
                            || others.stream().filter(this::isChanged).count() < SAMPLE - 1;
                });
    }

    /** How a changed file differs from its record, as a sentence. */
    public String difference(RootFile file) {
        if (integrity(file) instanceof Integrity.Changed changed
                && changed.size().isPresent()) {
            return String.format(
                    Locale.ROOT,
                    "%s has %,d bytes, where the package recorded %,d.",
                    file.path(),
                    file.size(),
                    changed.size().getAsLong());
        }
        return file.path() + " has another checksum than the package recorded.";
    }
}
