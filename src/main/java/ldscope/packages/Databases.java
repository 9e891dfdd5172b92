package ldscope.packages;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;

/** Finds the databases that may list a file, and reads each once. */
final class Databases {
    private record Place(Manager manager, String path) {}

    private final Records records;
    private final Titles titles;
    private final Extent extent;
    private final Map<Place, Database> opened = new HashMap<>();
    private final Map<String, List<Place>> byFolder = new HashMap<>();

    Databases(Records records, Titles titles, Extent extent) {
        this.records = records;
        this.titles = titles;
        this.extent = extent;
    }

    /** Among the packages of an environment, one whose record cannot be read may still be told by its name. */
    Optional<InstalledPackage> owner(RootFile file) {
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
    Optional<Database> of(InstalledPackage owner) {
        return opened.values().stream().filter(database -> database.isOf(owner)).findFirst();
    }

    /** Those that list files, of the databases that a path lies under. */
    List<Database> over(String path) {
        return placesOver(path).stream()
                .filter(place -> PosixPath.isWithin(path, place.path())
                        && !place.manager().has(PackageManager.Scope.PREFIX)
                        && (!place.manager().isOfSystem() || extent.holdsSystem()))
                .map(this::open)
                .toList();
    }

    /** What the databases over these paths list in the examined folders, but is not there. */
    List<Listing> gone(Collection<String> paths) {
        return Stream.concat(paths.stream(), Stream.of("/usr/lib/file").filter(extent::scans))
                .flatMap(path -> over(path).stream())
                .distinct()
                .flatMap(database -> database.gone(extent::scans).stream())
                .sorted(Comparator.comparing(Listing::path))
                .toList();
    }

    private List<Place> placesOver(String path) {
        return byFolder.computeIfAbsent(PosixPath.parent(path), folder -> {
            List<Place> places = new ArrayList<>();
            for (Manager manager : Manager.values()) {
                manager.tool()
                        .ifPresent(tool ->
                                tool.placesOver(records, path).forEach(place -> places.add(new Place(manager, place))));
            }
            return places;
        });
    }

    private Database open(Place place) {
        return opened.computeIfAbsent(place, unread -> {
            DatabaseContents stored = place.manager().tool().orElseThrow().read(records, place.path());
            return new Database(records, titles, stored, featured(stored));
        });
    }

    /** What was asked of a system means nothing to an install that borrows from it. To point at a package is to ask for it. */
    private Set<String> featured(DatabaseContents stored) {
        return switch (stored.tool().scope()) {
            case SYSTEM -> extent.holdsSystem() ? stored.requested() : Set.of();
            case PREFIX ->
                extent.pointsInto(stored.prefix()) ? Set.of(stored.packages().get(0).name) : stored.requested();
            case ENVIRONMENT, MODULES -> stored.requested();
        };
    }
}
