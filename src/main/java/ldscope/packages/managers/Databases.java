package ldscope.packages.managers;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import ldscope.packages.Extent;
import ldscope.packages.InstalledPackage;
import ldscope.packages.Listing;
import ldscope.packages.Manager;
import ldscope.packages.Titles;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/** Finds the databases that may list a file, and reads each once. It is for one thread at a time. */
public final class Databases {
    private record Place(Manager manager, String path) {}

    private final Sysroot sysroot;
    private final Titles titles;
    private final Extent extent;
    private final Spack spack;
    private final Map<Manager, PackageManager> tools = new EnumMap<>(Manager.class);
    private final Map<Place, Database> opened = new HashMap<>();
    private final Map<String, List<Place>> byFolder = new HashMap<>();

    public Databases(Records records, Titles titles, Extent extent) {
        this.sysroot = records.sysroot;
        this.titles = titles;
        this.extent = extent;
        this.spack = new Spack(records);
        tools.put(Manager.SPACK, spack);
        tools.put(Manager.WHEEL, new Wheels(records));
        tools.put(Manager.CONDA, new Conda(records));
        tools.put(Manager.EASYBUILD, new EasyBuild(records));
        tools.put(Manager.DPKG, new Dpkg(records));
        tools.put(Manager.RPM, new Rpm(records));
        tools.put(Manager.APK, new Apk(records));
    }

    public Map<Manager, PackageManager> tools() {
        return tools;
    }

    /** Among the packages of an environment, one whose record cannot be read may still be told by its name. */
    public Optional<InstalledPackage> owner(RootFile file) {
        for (Place place : placesOver(file.path())) {
            Optional<InstalledPackage> owner = open(place).owner(file);
            if (owner.isPresent()) {
                return owner;
            }
        }
        return placesOver(file.path()).stream()
                .filter(place -> !place.manager().isOfSystem() && PosixPath.isWithin(file.path(), place.path()))
                .flatMap(place -> open(place).namesake(file).stream())
                .findFirst();
    }

    /** That of a package which a manager lists, and which was found here. */
    public Optional<Database> of(InstalledPackage owner) {
        return opened.values().stream().filter(database -> database.isOf(owner)).findFirst();
    }

    /** Those that list files, of the databases that a path lies under. */
    public List<Database> over(String path) {
        return placesOver(path).stream()
                .filter(place -> PosixPath.isWithin(path, place.path())
                        && place.manager().scope != Manager.Scope.PREFIX
                        && (!place.manager().isOfSystem() || extent.holdsSystem()))
                .map(this::open)
                .toList();
    }

    /** Whether a prefix lies inside another, which a manager keeps. It reads no database. */
    public boolean isInManagedPrefix(String prefix) {
        return placesOver(prefix + "/file").stream()
                .filter(place -> place.manager().scope == Manager.Scope.ENVIRONMENT
                        || place.manager().scope == Manager.Scope.PREFIX)
                .anyMatch(place -> !place.path().equals(prefix));
    }

    /** What the databases over these folders list in the examined ones, but is not there. */
    public List<Listing> gone(Collection<String> folders) {
        return Stream.concat(folders.stream(), Stream.of("/usr/lib").filter(extent::scans))
                .flatMap(folder -> over(PosixPath.join(folder, "file")).stream())
                .distinct()
                .flatMap(database -> database.gone(extent::scans).stream())
                .sorted(Comparator.comparing(Listing::path))
                .toList();
    }

    /** The folders of a file's search path that lie in one of Spack's builds which is gone. */
    public List<Listing> goneDependencies(RootFile file) {
        List<Listing> folders = new ArrayList<>();
        spack.goneDependencies(file)
                .forEach((folder, build) -> new Database(Manager.SPACK, spack, build, Set.of(), sysroot, titles)
                        .owner(file)
                        .ifPresent(owner -> folders.add(new Listing(owner, folder))));
        return folders;
    }

    private List<Place> placesOver(String path) {
        return byFolder.computeIfAbsent(PosixPath.parent(path), folder -> {
            List<Place> places = new ArrayList<>();
            tools.forEach(
                    (manager, tool) -> tool.placesOver(path).forEach(place -> places.add(new Place(manager, place))));
            return places;
        });
    }

    private Database open(Place place) {
        return opened.computeIfAbsent(place, unread -> {
            PackageManager tool = Objects.requireNonNull(tools.get(place.manager()));
            DatabaseContents stored = tool.read(place.path());
            return new Database(place.manager(), tool, stored, featured(place.manager(), stored), sysroot, titles);
        });
    }

    /** What was asked of a system means nothing to an install that borrows from it. To point at a package is to ask for it. */
    private Set<String> featured(Manager manager, DatabaseContents stored) {
        if (manager.isOfSystem() && !extent.holdsSystem()) {
            return Set.of();
        }
        return manager.scope == Manager.Scope.PREFIX && extent.pointsInto(stored.prefix())
                ? Set.of(stored.packages().get(0).name)
                : stored.requested();
    }
}
