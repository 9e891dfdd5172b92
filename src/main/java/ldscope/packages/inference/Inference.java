package ldscope.packages.inference;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import ldscope.catalogue.Implementations;
import ldscope.elf.ElfFile;
import ldscope.elf.Soname;
import ldscope.packages.Extent;
import ldscope.packages.InstalledPackage;
import ldscope.packages.Manager;
import ldscope.packages.Prefixes;
import ldscope.packages.Project;
import ldscope.packages.SitePackages;
import ldscope.packages.Titles;
import ldscope.packages.managers.Dpkg;
import ldscope.packages.managers.JsonFields;
import ldscope.packages.managers.Records;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;

/** The package of a file that no manager lists, read off the file and its prefix. */
public final class Inference {
    /** How many programs that the catalogue does not know an install may have, for one of them to be its application. */
    private static final int MOST_UNKNOWN_PROGRAMS = 40;

    private final Records records;
    private final Titles titles;
    private final Implementations implementations;
    private final Extent extent;
    private final Toolchains toolchains;
    private final Function<RootFile, String> declared;
    private final Map<String, UnmanagedPrefix> prefixes = new HashMap<>();
    private final Map<List<String>, Project> known = new HashMap<>();
    private final Map<UnmanagedPrefix, Boolean> dedicated = new HashMap<>();

    public Inference(
            Records records,
            Titles titles,
            Implementations implementations,
            Extent extent,
            Function<RootFile, String> declared) {
        this.records = records;
        this.titles = titles;
        this.implementations = implementations;
        this.extent = extent;
        this.toolchains = new Toolchains(records, titles, extent);
        this.declared = declared;
    }

    public InstalledPackage of(RootFile file) {
        Project project = inSitePackages(file).or(() -> byNote(file)).orElseGet(() -> inPrefix(file));
        return new InstalledPackage(
                project.title(),
                Optional.of(project.version()).filter(version -> !version.isEmpty()),
                Manager.INFERRED,
                project.prefix(),
                false,
                project);
    }

    private Optional<Project> inSitePackages(RootFile file) {
        return SitePackages.topPackage(file.path()).map(top -> {
            Optional<Titles.Entry> project = titles.ofPackage(top).map(Titles.Match::project);
            return new Project(
                    project.map(Titles.Entry::title).orElse(top),
                    "",
                    SitePackages.of(file.path()).orElseThrow(),
                    project.map(Titles.Entry::role).orElse(Project.Role.OTHER),
                    false);
        });
    }

    /** Fedora, its offspring and Ubuntu write the source package into each file. */
    private Optional<Project> byNote(RootFile file) {
        Map<String, String> note = file.elf()
                .map(elf -> JsonFields.scalars(elf.notes().packaging()))
                .orElse(Map.of());
        return Optional.ofNullable(note.get("name")).map(name -> {
            // One source makes the compilers and each of their runtimes.
            Optional<Titles.Entry> project = titles.ofPackage(name)
                    .map(Titles.Match::project)
                    .or(() -> titles.ofFile(name(file)).stream().findFirst());
            return new Project(
                    project.map(Titles.Entry::title).orElse(name),
                    Dpkg.upstream(note.getOrDefault("version", "")),
                    Prefixes.of(file.path()),
                    project.map(Titles.Entry::role).orElse(Project.Role.OTHER),
                    false);
        });
    }

    private Project inPrefix(RootFile file) {
        UnmanagedPrefix prefix =
                prefixes.computeIfAbsent(Prefixes.of(file.path()), path -> new UnmanagedPrefix(records, path));
        Optional<Titles.Entry> named = byCatalogue(file, prefix);
        Optional<Project> toolchain =
                named.filter(project -> project.role() != Project.Role.OTHER).isPresent()
                        ? Optional.empty()
                        : toolchains.around(prefix.path);
        if (toolchain.isPresent()) {
            return toolchain.get();
        }
        return named.or(() -> namesake(prefix).filter(project -> isDedicated(prefix)))
                .map(project -> known(project, prefix))
                .or(() -> wholePrefix(prefix))
                .orElseGet(() -> byName(file, prefix));
    }

    private Optional<Titles.Entry> byCatalogue(RootFile file, UnmanagedPrefix prefix) {
        List<Titles.Entry> named = titles.ofFile(name(file));
        if (named.isEmpty()) {
            return titles.ofFolder(PosixPath.name(PosixPath.parent(file.path())))
                    .filter(project -> !PosixPath.parent(file.path()).equals(prefix.path));
        }
        Titles.Entry first = named.get(0);
        return Optional.of(first.role() == Project.Role.MPI ? mpi(file, prefix, named) : first);
    }

    /** Every MPI has a {@code libmpi}. Its exports tell Open MPI from MPICH, and only its surroundings tell MPICH from its offspring. */
    private Titles.Entry mpi(RootFile file, UnmanagedPrefix prefix, List<Titles.Entry> named) {
        Titles.Entry first = named.get(0);
        boolean isAnyones =
                name(file).startsWith("libmpi") && first.offspringOf().isEmpty();
        Titles.Entry itself = isAnyones ? byExports(file, prefix).orElse(first) : first;
        Stream<Titles.Entry> around = Stream.concat(
                namesake(prefix).stream(),
                prefix.isShared()
                        ? Stream.empty()
                        : prefix.stems().stream().flatMap(stem -> titles.ofFile(stem).stream()));
        return around.filter(project -> project.offspringOf().equals(itself.title()))
                .findFirst()
                .orElse(itself);
    }

    private Optional<Titles.Entry> byExports(RootFile file, UnmanagedPrefix prefix) {
        Optional<RootFile> main = prefix.isShared() ? Optional.empty() : prefix.library("libmpi");
        return implementations
                .of(file)
                .or(() -> main.flatMap(implementations::of))
                .flatMap(section -> titles.named(section.name()));
    }

    /** The project that a prefix is named after. */
    private Optional<Titles.Entry> namesake(UnmanagedPrefix prefix) {
        return prefix.isShared()
                ? Optional.empty()
                : titles.ofPackage(prefix.name.name()).map(Titles.Match::project);
    }

    private Project known(Titles.Entry project, UnmanagedPrefix prefix) {
        return known.computeIfAbsent(
                List.of(project.title(), prefix.path),
                key -> new Project(
                        project.title(),
                        VersionClues.of(
                                project,
                                prefix,
                                namesake(prefix).filter(project::equals).isPresent(),
                                declared),
                        prefix.path,
                        project.role(),
                        false));
    }

    /** Whether one project was installed there: its name has a version, or it holds no library of another that is known. */
    private boolean isDedicated(UnmanagedPrefix prefix) {
        return dedicated.computeIfAbsent(prefix, unknown -> {
            if (prefix.isShared()
                    || records.sysroot.folder(prefix.path + "/conda-meta").isPresent()) {
                return false;
            }
            Optional<Titles.Entry> own = namesake(prefix);
            return !prefix.name.version().isEmpty()
                    || prefix.stems().stream()
                            .map(titles::ofFile)
                            .allMatch(projects -> projects.isEmpty()
                                    || own.filter(projects::contains).isPresent());
        });
    }

    private Optional<Project> wholePrefix(UnmanagedPrefix prefix) {
        boolean isInstall = Stream.of("bin", "lib", "lib64")
                .anyMatch(folder -> records.sysroot
                        .folder(PosixPath.join(prefix.path, folder))
                        .isPresent());
        if (!isInstall || !isDedicated(prefix)) {
            return Optional.empty();
        }
        String version = prefix.name.version().isEmpty()
                ? prefix.module(prefix.name.name())
                        .map(UnmanagedPrefix.Module::version)
                        .orElse("")
                : prefix.name.version();
        return Optional.of(new Project(
                prefix.name.name(), version, prefix.path, Project.Role.OTHER, extent.holds(prefix.path + "/bin/file")));
    }

    /** A library goes by its module or its stem, and a tool with the library that it is named after. */
    private Project byName(RootFile file, UnmanagedPrefix prefix) {
        String stem = Soname.stem(Soname.withoutHash(name(file)));
        if (name(file).contains(".so")) {
            return library(prefix.privateFolder(file.path()).orElse(stem), prefix, extent.pointsInto(file.path()));
        }
        List<String> needed = file.elf().stream()
                .flatMap(elf -> elf.dependencies().stream())
                .map(dependency -> Soname.stem(dependency.name()))
                .toList();
        boolean isApplication = extent.pointsInto(file.path())
                || (needed.stream().anyMatch(this::isOfAStack) && standsOut(file, prefix));
        if (isApplication) {
            return new Project(stem, "", prefix.path, Project.Role.OTHER, true);
        }
        return needed.stream()
                .filter(library -> prefix.stems().contains(library)
                        && titles.ofFile(library).isEmpty()
                        && Titles.clue(library).length() > 1
                        && stem.contains(Titles.clue(library)))
                .findFirst()
                .map(library -> library(library, prefix, false))
                .orElseGet(() -> new Project(stem, "", prefix.path, Project.Role.OTHER, false));
    }

    private boolean isOfAStack(String library) {
        return titles.ofFile(library).stream()
                .map(Titles.Entry::role)
                .anyMatch(role -> role.compareTo(Project.Role.BLAS) <= 0);
    }

    /** Among hundreds of tools, or outside {@code bin}, one that uses MPI is some library's test and not what the install is for. */
    private boolean standsOut(RootFile program, UnmanagedPrefix prefix) {
        List<String> names = prefix.programNames();
        return (names.contains(program.name()) || extent.pointsInto(prefix.path))
                && names.stream()
                                .filter(name -> titles.ofFile(name).isEmpty())
                                .limit(MOST_UNKNOWN_PROGRAMS + 1)
                                .count()
                        <= MOST_UNKNOWN_PROGRAMS;
    }

    private static Project library(String stem, UnmanagedPrefix prefix, boolean requested) {
        String plain = stem.replaceFirst("(?<=.)-\\d[.\\d]*$", "");
        Optional<UnmanagedPrefix.Module> module = prefix.moduleOf(stem).or(() -> prefix.moduleOf(plain));
        String title = module.map(found -> found.name().split("[-_]", 2)[0]).orElse(plain);
        return new Project(
                title,
                module.map(UnmanagedPrefix.Module::version).orElse(""),
                prefix.path,
                Project.Role.OTHER,
                requested);
    }

    private static String name(RootFile file) {
        return file.elf()
                .flatMap(ElfFile::soname)
                .filter(soname -> !soname.isEmpty())
                .orElse(file.name());
    }
}
