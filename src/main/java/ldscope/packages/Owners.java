package ldscope.packages;

import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import ldscope.catalogue.Implementations;
import ldscope.catalogue.Knowledge;
import ldscope.elf.Reading;
import ldscope.packages.inference.Inference;
import ldscope.packages.managers.Conda;
import ldscope.packages.managers.Databases;
import ldscope.packages.managers.Records;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;
import org.jspecify.annotations.Nullable;

/** The package of each file of one sysroot. Nothing is read until it is asked for. Any thread may ask. */
public final class Owners {

    private final Records records;
    private final Extent extent;
    private final Titles titles;
    private final Databases databases;
    private final InstallFinder installs;
    private final Knowledge catalogue;
    private final Function<RootFile, String> declared;
    private final Map<RootFile, InstalledPackage> byFile = new HashMap<>();
    private @Nullable Inference inference;
    private @Nullable List<Listing> gone;
    private Map<String, String> damagedInScan = Map.of();
    private final Map<String, InstalledPackage> byLostPath = new HashMap<>();

    /**
     * The owners as someone sees them who examines these paths.
     *
     * @param declared the release that a plugin host declares in its own structs; empty if it does not
     */
    public Owners(Sysroot sysroot, List<String> examined, Knowledge catalogue, Function<RootFile, String> declared) {
        this.records = new Records(sysroot);
        this.extent = new Extent(sysroot, examined);
        this.catalogue = catalogue;
        this.declared = declared;
        this.titles = new Titles(catalogue);
        this.databases = new Databases(records, titles, extent);
        this.installs = new InstallFinder(records, databases);
    }

    public synchronized InstalledPackage of(RootFile file) {
        return byFile.computeIfAbsent(
                file,
                unknown -> databases.owner(file).orElseGet(() -> inference().of(file)));
    }

    /** The owner of the file at a path, or of one that {@link #gone} or {@link #lost} has told of. */
    public synchronized Optional<InstalledPackage> of(String path) {
        return records.sysroot
                .file(path)
                .filter(file -> !(file.reading() instanceof Reading.NotElf))
                .map(this::of)
                .or(() -> Optional.ofNullable(byLostPath.get(path)));
    }

    /**
     * The libraries and programs that packages list in the examined folders, and that are not there or are links to nothing.
     *
     * @param files those that the scan found, which lead to the databases
     */
    public synchronized List<Listing> gone(Collection<RootFile> files) {
        if (gone == null) {
            Set<String> places = new LinkedHashSet<>(extent.folders());
            files.stream()
                    .map(RootFile::path)
                    .filter(extent::scans)
                    .map(PosixPath::parent)
                    .forEach(places::add);
            gone = databases.gone(places);
            damagedInScan = records.damaged();
            gone.forEach(listing -> byLostPath.put(listing.path(), listing.owner()));
        }
        return gone;
    }

    /** The folders of a file's search path that lie in one of Spack's builds which is gone. */
    public synchronized List<Listing> goneDependencies(RootFile file) {
        return databases.goneDependencies(file);
    }

    /** The libraries of this stem that the managers of a file list. */
    public synchronized List<Listing> listedBeside(RootFile file, String library) {
        return listed(file.path(), library, extent.scans(file.path()));
    }

    private List<Listing> listed(String beside, String library, boolean thorough) {
        return databases.over(beside).stream()
                .flatMap(database -> database.withStem(library, thorough).stream())
                .toList();
    }

    /** Whether any manager's database covers a real folder. */
    public synchronized boolean listsFilesIn(String folder) {
        return !databases.over(PosixPath.join(folder, "any")).isEmpty();
    }

    /** Where they list a library of this very name that is not there; for a link to nothing, the file that it should lead to. */
    public Optional<Listing> lost(RootFile file, String library) {
        return lost(file.path(), library, true);
    }

    /**
     * The same, for the managers of a real path.
     *
     * @param thorough whether to read the records of all packages, or only of those that the name suggests
     */
    public synchronized Optional<Listing> lost(String beside, String library, boolean thorough) {
        Optional<Listing> lost = listed(beside, library, thorough || extent.scans(beside)).stream()
                .filter(listing -> listing.name().equals(library) && records.sysroot.lacks(listing.path()))
                .findFirst()
                .map(listing -> endOf(beside, listing))
                .or(() -> records.sysroot.file(beside).stream()
                        .flatMap(file -> goneDependencies(file).stream())
                        .filter(folder -> isNamedAfter(library, folder.owner()))
                        .map(folder -> new Listing(folder.owner(), PosixPath.join(folder.path(), library)))
                        .findFirst());
        lost.ifPresent(listing -> byLostPath.put(listing.path(), listing.owner()));
        return lost;
    }

    /** A build that is gone lists nothing, so only names tell which library was its. */
    private boolean isNamedAfter(String library, InstalledPackage build) {
        return titles.ofFile(library).stream()
                        .anyMatch(known -> known.title().equals(build.project().title()))
                || (!Titles.clue(library).isEmpty() && Titles.clue(library).equals(Titles.clue(build.name())));
    }

    /** The file is often another package's than its links, and reinstalling those would bring nothing back. */
    private Listing endOf(String beside, Listing link) {
        String end = records.sysroot.endOfLinks(link.path());
        return end.equals(link.path())
                ? link
                : listed(beside, PosixPath.name(end), true).stream()
                        .filter(listing -> !listing.owner().equals(link.owner())
                                && records.sysroot.endOfLinks(listing.path()).equals(end)
                                && listing.name().equals(PosixPath.name(end)))
                        .findFirst()
                        .orElse(link);
    }

    /** The versions and builds of another package that a file's own package asks for, as its manager spells them. */
    public synchronized Optional<String> specFor(InstalledPackage needed, RootFile file) {
        return databases.over(file.path()).stream()
                .flatMap(database -> database.specsOf(of(file)).stream())
                .filter(spec -> spec.startsWith(needed.name() + " "))
                .findFirst();
    }

    /** The projects that conda installs for this one, whether or not it links with them. */
    public synchronized List<Project> dependenciesOf(Project project) {
        String path = PosixPath.join(project.prefix(), "file");
        if (Conda.prefixOf(records, path).isEmpty()) {
            return List.of();
        }
        return databases.over(path).stream()
                .flatMap(database -> database.dependenciesOf(project).stream())
                .toList();
    }

    /**
     * What goes if a package does: the programs, libraries and links that it lists, or its whole prefix if that is its alone. Of one
     * that no manager lists, the files that have been asked about. A path may lead through links to folders.
     */
    public synchronized List<String> filesOf(InstalledPackage owner) {
        if (owner.manager().scope == Manager.Scope.PREFIX) {
            return List.of(owner.prefix());
        }
        return databases
                .of(owner)
                .map(database -> database.filesOf(owner))
                .orElseGet(() -> byFile.keySet().stream()
                        .filter(file -> owner.equals(byFile.get(file)))
                        .map(RootFile::path)
                        .sorted()
                        .toList());
    }

    /** Whether a file is still the one that its package installed. If the sizes agree it is read whole, unless it is larger than the limit. */
    public synchronized Integrity integrity(RootFile file, long mostRead) {
        return databases
                .owner(file)
                .flatMap(owner -> databases.of(owner).map(database -> database.integrity(owner, file, mostRead)))
                .orElse(Integrity.Unchanged.NOT_COMPARED);
    }

    public PackageCommands commands() {
        return new PackageCommands(databases.tools());
    }

    /**
     * The install that a file belongs to, by its real path: {@link Prefixes#SYSTEM}, or a prefix. The path alone mostly tells. Where
     * one prefix lies inside another, the owner of the file decides.
     */
    public synchronized String installOf(String path) {
        return installs.of(path);
    }

    /** The install of the files in a folder. */
    public String installAt(String folder) {
        return installOf(PosixPath.join(folder, "file"));
    }

    /** Whether two files are of one install. */
    public boolean isSameInstall(String one, String other) {
        return installOf(one).equals(installOf(other));
    }

    /** Whether conda keeps the prefix of this file. It reads no database. */
    public boolean isInConda(RootFile file) {
        return Conda.prefixOf(records, file.path()).isPresent();
    }

    /** The project that a library of this name would belong to, if the catalogue knows it. */
    public synchronized Optional<String> titleOf(String library) {
        return titles.ofFile(library).stream().findFirst().map(Titles.Entry::title);
    }

    /** That project's part in a stack. */
    public synchronized Project.Role roleOf(String library) {
        return titles.ofFile(library).stream()
                .findFirst()
                .map(Titles.Entry::role)
                .orElse(Project.Role.OTHER);
    }

    /** Whether a path lies in an examined folder, or in the install of an examined program or of its {@code bin} or {@code lib}. */
    public boolean isExamined(String path) {
        return extent.holds(path);
    }

    /** The files of package databases that were found damaged so far, and what is wrong with each. */
    public Map<String, String> damaged() {
        return records.damaged();
    }

    /** Those that bear on the examined folders. All their records are read, so the answer does not depend on what else was asked. */
    public synchronized Map<String, String> damagedInScan(Collection<RootFile> files) {
        gone(files);
        return damagedInScan;
    }

    private Inference inference() {
        if (inference == null) {
            inference = new Inference(records, titles, new Implementations(catalogue), extent, declared);
        }
        return inference;
    }
}
