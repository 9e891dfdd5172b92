package ldscope.packages.managers;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.elf.Soname;
import ldscope.packages.InstalledPackage;
import ldscope.packages.Integrity;
import ldscope.packages.Listing;
import ldscope.packages.Manager;
import ldscope.packages.Project;
import ldscope.packages.SitePackages;
import ldscope.packages.Titles;
import ldscope.sysroot.Folder;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;
import org.jspecify.annotations.Nullable;

/** The packages of one manager in one place, joined into projects, and which of them lists a file. */
public final class Database {
    /** An index costs about as much as this many searches of all records. */
    private static final int MISSES_BEFORE_INDEX = 2;

    private record Entry(ListedPackage listed, String path) {}

    private final Manager manager;
    private final PackageManager tool;
    private final Sysroot sysroot;
    private final Titles titles;
    private final DatabaseContents stored;
    private final Map<ListedPackage, InstalledPackage> installed = new LinkedHashMap<>();
    private final Map<String, List<ListedPackage>> byClue = new HashMap<>();
    private final Map<ListedPackage, Map<String, ListedFile>> recorded = new HashMap<>();
    private @Nullable Map<String, List<Entry>> byFileName;
    private int misses;

    /** @param featured the packages whose projects count as asked for */
    Database(
            Manager manager,
            PackageManager tool,
            DatabaseContents stored,
            Set<String> featured,
            Sysroot sysroot,
            Titles titles) {
        this.manager = manager;
        this.tool = tool;
        this.sysroot = sysroot;
        this.titles = titles;
        this.stored = stored;
        Map<ListedPackage, Project> projects = Joining.of(stored, tool.namesSources(), titles, featured);
        for (ListedPackage listed : stored.packages()) {
            Project project = Objects.requireNonNull(projects.get(listed));
            installed.put(
                    listed,
                    new InstalledPackage(
                            listed.name,
                            Optional.of(listed.version).filter(version -> !version.isEmpty()),
                            manager,
                            stored.prefix(),
                            stored.requested().contains(listed.name),
                            project,
                            listed.build,
                            listed.variants));
            for (String clue : new HashSet<>(List.of(project.title(), Titles.clue(listed.name)))) {
                byClue.computeIfAbsent(clue, unused -> new ArrayList<>()).add(listed);
            }
        }
    }

    /** The package that lists a file. Those that the file's name suggests are read first, which mostly spares reading the rest. */
    Optional<InstalledPackage> owner(RootFile file) {
        if (manager.scope == Manager.Scope.PREFIX) {
            return Optional.of(of(stored.packages().get(0)));
        }

        Optional<InstalledPackage> owner = among(likely(file.path()).stream(), file);
        if (owner.isPresent()) {
            return owner;
        } else if (++misses <= MISSES_BEFORE_INDEX) {
            return among(stored.packages().stream().filter(listed -> listed.mayList.test(file.name())), file);
        }
        for (Entry entry : byFileName().getOrDefault(file.name(), List.of())) {
            if (isAt(entry.path(), file)) {
                return Optional.of(of(entry.listed()));
            }
        }
        return Optional.empty();
    }

    private Optional<InstalledPackage> among(Stream<ListedPackage> packages, RootFile file) {
        String ending = "/" + file.name();
        return packages.filter(
                        listed -> listed.files().stream().anyMatch(path -> path.endsWith(ending) && isAt(path, file)))
                .findFirst()
                .map(this::of);
    }

    /** A package that the file's name suggests, and whose list of files is damaged or is not in an old snapshot. */
    Optional<InstalledPackage> namesake(RootFile file) {
        return likely(file.path()).stream()
                .filter(listed -> listed.contents().isEmpty())
                .findFirst()
                .map(this::of);
    }

    private InstalledPackage of(ListedPackage listed) {
        return Objects.requireNonNull(installed.get(listed));
    }

    boolean isOf(InstalledPackage owner) {
        return manager == owner.manager() && stored.prefix().equals(owner.prefix());
    }

    public List<String> specsOf(InstalledPackage owner) {
        return contentsOf(owner).flatMap(contents -> contents.specs().stream()).toList();
    }

    /** The projects of the packages that those of a project depend on. */
    public List<Project> dependenciesOf(Project project) {
        Set<String> names = stored.packages().stream()
                .filter(listed -> of(listed).project().equals(project))
                .flatMap(listed -> listed.needs().stream())
                .collect(Collectors.toSet());
        return installed.values().stream()
                .filter(other -> names.contains(other.name()))
                .map(InstalledPackage::project)
                .toList();
    }

    public List<String> filesOf(InstalledPackage owner) {
        return contentsOf(owner).flatMap(contents -> contents.files().stream()).toList();
    }

    private Stream<ListedPackage.Contents> contentsOf(InstalledPackage owner) {
        return listingsOf(owner).flatMap(listed -> listed.contents().stream());
    }

    private Stream<ListedPackage> listingsOf(InstalledPackage owner) {
        return stored.packages().stream().filter(listed -> of(listed).equals(owner));
    }

    /** Where several packages list one file, the last installed has overwritten the others', and any of them will do. */
    public Integrity integrity(InstalledPackage owner, RootFile file, long mostRead) {
        Integrity own = listingsOf(owner)
                .findFirst()
                .map(listed -> compare(listed, file, mostRead))
                .orElse(Integrity.Unchanged.NOT_COMPARED);
        if (own instanceof Integrity.Changed) {
            for (Entry entry : byFileName().getOrDefault(file.name(), List.of())) {
                if (isAt(entry.path(), file)
                        && compare(entry.listed(), file, mostRead) instanceof Integrity.Unchanged same
                        && same != Integrity.Unchanged.NOT_COMPARED) {
                    return same;
                }
            }
        }
        return own;
    }

    private Integrity compare(ListedPackage listed, RootFile file, long mostRead) {
        String ending = "/" + file.name();
        return recorded.computeIfAbsent(listed, unread -> listed.recorded.get()).entrySet().stream()
                .filter(entry -> entry.getKey().endsWith(ending) && isAt(entry.getKey(), file))
                .findFirst()
                .map(entry -> entry.getValue().compare(file, mostRead))
                .orElse(Integrity.Unchanged.NOT_COMPARED);
    }

    /** The libraries and programs that it lists and that are known not to be there, of those paths that pass the test. */
    List<Listing> gone(Predicate<String> test) {
        List<Listing> gone = new ArrayList<>();
        for (ListedPackage listed : stored.packages()) {
            for (String path : listed.files()) {
                // pip install --target moves a wheel's scripts, and leaves their old paths in its record.
                boolean matters =
                        Listing.isLibrary(path) || (manager.scope != Manager.Scope.MODULES && Listing.isProgram(path));
                if (matters && test.test(path) && sysroot.lacks(path) && !tool.isSuperseded(listed.files())) {
                    gone.add(new Listing(of(listed), path));
                }
            }
        }
        return gone;
    }

    /** The libraries of this stem, in the packages that its name suggests or, if thorough, in all. */
    public List<Listing> withStem(String library, boolean thorough) {
        String start = "/" + Soname.stem(library) + ".so";
        List<Listing> found = new ArrayList<>();
        for (ListedPackage listed : thorough ? stored.packages() : likely("/" + library)) {
            for (String path : listed.files()) {
                if (path.startsWith(start, path.lastIndexOf('/')) && Listing.isLibrary(path)) {
                    found.add(new Listing(of(listed), path));
                }
            }
        }
        return found;
    }

    /** By the Python package that it lies in, else by what the catalogue knows of it, else by the first word of its name. */
    private List<ListedPackage> likely(String path) {
        Optional<String> top = SitePackages.topPackage(path);
        List<Titles.Entry> known = top.isPresent()
                ? titles.ofPackage(top.get()).map(Titles.Match::project).stream()
                        .toList()
                : Stream.concat(
                                titles.ofFile(PosixPath.name(path)).stream(),
                                titles.ofFolder(PosixPath.name(PosixPath.parent(path))).stream())
                        .toList();
        Stream<String> clues = known.isEmpty()
                ? Stream.of(Titles.clue(top.orElse(PosixPath.name(path)))).filter(clue -> clue.length() > 1)
                : known.stream().map(Titles.Entry::title);
        return clues.flatMap(clue -> byClue.getOrDefault(clue, List.of()).stream())
                .toList();
    }

    /** A list may name a folder by a link to it, as where {@code /usr} is merged. */
    private boolean isAt(String listed, RootFile file) {
        return listed.equals(file.path())
                || (sysroot.lookup(PosixPath.parent(listed)) instanceof Folder folder
                        && folder.path().equals(PosixPath.parent(file.path())));
    }

    private Map<String, List<Entry>> byFileName() {
        if (byFileName == null) {
            byFileName = new HashMap<>();
            for (ListedPackage listed : stored.packages()) {
                for (String path : listed.files()) {
                    byFileName
                            .computeIfAbsent(PosixPath.name(path), name -> new ArrayList<>(1))
                            .add(new Entry(listed, path));
                }
            }
        }
        return byFileName;
    }
}
