package ldscope.analysis.world;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import ldscope.diagnosis.Inventory;
import ldscope.elf.ElfFile;
import ldscope.elf.Ident;
import ldscope.elf.Reading;
import ldscope.loader.Loader;
import ldscope.plugin.Exec;
import ldscope.plugin.OwnLibrary;
import ldscope.sysroot.Folder;
import ldscope.sysroot.Lookup;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Refusal;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/**
 * The programs and libraries under the examined paths.
 *
 * @param linkedInstalls the links that lead out of those paths to another install, which is not scanned
 */
public record Survey(List<String> paths, List<Subject> subjects, Inventory inventory, List<String> linkedInstalls) {
    /** Well above a whole operating system with a large software stack. */
    public static final int MOST_ENTRIES = 5_000_000;

    private static final Set<String> VIRTUAL = Set.of("/proc", "/sys", "/dev");
    private static final Set<String> CODE_FOLDERS = Set.of("bin", "lib", "lib64");
    private static final Pattern COMMAND = Pattern.compile(".*/(s?bin|libexec)/[^/.]+(\\.(\\d+|x|exe))*");

    /** One file. Its path is as it was reached, which decides a library's {@code $ORIGIN} */
    public record Subject(String path, RootFile file, ElfFile elf, boolean named) {
        public boolean isProgram() {
            return Loader.isProgram(file, elf);
        }
    }

    public static Survey of(Sysroot sysroot, List<String> paths, Progress progress) {
        Map<RootFile, Subject> subjects = new LinkedHashMap<>();
        Set<RootFile> damaged = new LinkedHashSet<>();
        Set<RootFile> named = new LinkedHashSet<>();
        List<Folder> folders = new ArrayList<>();
        for (String path : paths) {
            Lookup found = sysroot.lookup(path);
            if (found instanceof Folder folder && folder.names().isPresent()) {
                folders.add(folder);
            } else if (found instanceof RootFile file && file.reading() instanceof Reading.Damaged) {
                damaged.add(file);
            } else if (found instanceof RootFile file && file.reading() instanceof ElfFile elf && isLoadable(elf)) {
                subjects.putIfAbsent(file, new Subject(path, file, elf, true));
            } else if (found instanceof RootFile file && Exec.isScript(file)) {
                named.add(file);
            } else {
                throw new Refusal(path + ": " + whyNot(found));
            }
        }
        named.addAll(damaged);
        named.addAll(subjects.keySet());
        List<Lookup.Unknown> unseen = new ArrayList<>();
        Map<String, Folder> links = new ConcurrentSkipListMap<>();
        for (RootFile file :
                folders.isEmpty() ? List.<RootFile>of() : scan(sysroot, folders, unseen, links, progress)) {
            if (file.reading() instanceof ElfFile elf && isLoadable(elf)) {
                subjects.putIfAbsent(file, new Subject(file.path(), file, elf, false));
            } else if (file.reading() instanceof Reading.Damaged || isEmptyCommand(file)) {
                damaged.add(file);
            } else if (file.reading() instanceof Reading.Unreadable unreadable) {
                unseen.add(new Lookup.Unknown(file.path(), unreadable.reason()));
            }
        }
        List<RootFile> libraries = subjects.values().stream()
                .filter(subject -> !subject.isProgram())
                .map(Subject::file)
                .toList();
        links.entrySet().removeIf(link -> !isOtherInstall(link.getValue(), folders));
        Inventory inventory = new Inventory(libraries, List.copyOf(damaged), named, unseen);
        return new Survey(paths, List.copyOf(subjects.values()), inventory, List.copyOf(links.keySet()));
    }

    private static boolean isOtherInstall(Folder target, List<Folder> scanned) {
        return scanned.stream().noneMatch(top -> PosixPath.isWithin(target.path(), top.path()))
                && (CODE_FOLDERS.contains(PosixPath.name(target.path()))
                        || !Collections.disjoint(CODE_FOLDERS, target.names().orElse(List.of())));
    }

    List<RootFile> namedLibraries() {
        return subjects.stream()
                .filter(subject -> subject.named() && !subject.isProgram())
                .map(Subject::file)
                .toList();
    }

    public Survey only(Set<RootFile> files) {
        return new Survey(
                paths,
                subjects.stream()
                        .filter(subject -> files.contains(subject.file()))
                        .toList(),
                inventory,
                linkedInstalls);
    }

    /** A shell runs it without a word. Elsewhere, and with a suffix, an empty file often has the mode by chance. */
    private static boolean isEmptyCommand(RootFile file) {
        return file.size() == 0
                && file.isExecutable()
                && COMMAND.matcher(file.path()).matches();
    }

    /** Object files, core dumps and separate debug files are ELF too. */
    private static boolean isLoadable(ElfFile elf) {
        int type = elf.ident().type();
        return elf.isDynamic()
                ? type == Ident.ET_DYN || type == Ident.ET_EXEC
                : type == Ident.ET_EXEC && elf.codeSize() > 0;
    }

    private static String whyNot(Lookup found) {
        if (found instanceof RootFile file) {
            return file.reading() instanceof Reading.Unreadable unreadable
                    ? unreadable.reason()
                    : file.size() == 0 ? "the file is empty" : "not an ELF program or shared library";
        } else if (found instanceof Lookup.Unknown unknown) {
            return unknown.reason();
        } else if (found instanceof Lookup.Absent) {
            return found == Lookup.Absent.ELOOP ? "too many levels of symbolic links" : "no such file or folder";
        }
        return found instanceof Folder ? "this folder cannot be read" : "not a file or folder";
    }

    /** The files that could be programs or libraries, parsed and sorted. Links to files are followed; those to folders are only noted. */
    private static List<RootFile> scan(
            Sysroot sysroot,
            List<Folder> top,
            List<Lookup.Unknown> unseen,
            Map<String, Folder> links,
            Progress progress) {
        Set<RootFile> files = new HashSet<>();
        Set<Folder> met = new HashSet<>(top);
        AtomicInteger entries = new AtomicInteger();
        for (List<Folder> level = top; !level.isEmpty(); ) {
            List<List<Lookup>> listings = level.parallelStream()
                    .map(folder -> candidates(sysroot, folder, links, entries, progress))
                    .toList();
            level = new ArrayList<>();
            for (List<Lookup> listing : listings) {
                for (Lookup found : listing) {
                    if (found instanceof RootFile file) {
                        files.add(file);
                    } else if (found instanceof Folder folder && !VIRTUAL.contains(folder.path()) && met.add(folder)) {
                        level.add(folder);
                    } else if (found instanceof Lookup.Unknown unknown) {
                        unseen.add(unknown);
                    }
                }
            }
        }
        List<RootFile> sorted = new ArrayList<>(files);
        sorted.sort(Comparator.comparing(RootFile::path));
        AtomicInteger read = new AtomicInteger();
        sorted.parallelStream().forEach(file -> {
            file.reading();
            OwnLibrary.readAhead(file);
            progress.report("Reading files", read.incrementAndGet(), sorted.size());
        });
        return sorted;
    }

    private static List<Lookup> candidates(
            Sysroot sysroot, Folder folder, Map<String, Folder> links, AtomicInteger entries, Progress progress) {
        if (folder.names().isEmpty()) {
            return List.of(new Lookup.Unknown(folder.path(), "this folder cannot be listed"));
        }
        List<String> names = folder.names().get();
        if (entries.addAndGet(names.size()) > MOST_ENTRIES) {
            throw new Refusal(
                    "more than the limit of " + MOST_ENTRIES + " files to scan: name the folders that matter");
        }
        progress.report("Listing folders", entries.get(), 0);
        List<Lookup> found = new ArrayList<>();
        for (String name : names) {
            if (!name.contains(".so") && folder.holdsPlainFile(name)) {
                continue;
            }
            Lookup entry = sysroot.lookupNoFollow(folder, name);
            if (entry instanceof Lookup.Absent) {
                Lookup target = sysroot.lookup(folder, name);
                if (target instanceof RootFile) {
                    entry = target;
                } else if (target instanceof Folder linked) {
                    links.put(PosixPath.join(folder.path(), name), linked);
                }
            }
            // Opening every file would cost more than all the rest, and nothing loads a file that is neither.
            if (!(entry instanceof RootFile file)
                    || ((file.isExecutable() || name.contains(".so")) && !isDriver(sysroot, file))) {
                found.add(entry);
            }
        }
        return found;
    }

    /** A runtime binds dozens of the host's GPU libraries. They count only where something loads them. */
    private static boolean isDriver(Sysroot sysroot, RootFile file) {
        return sysroot.mountOf(file.path())
                .filter(mount -> mount.reason().isGpu())
                .isPresent();
    }
}
