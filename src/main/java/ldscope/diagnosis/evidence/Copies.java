package ldscope.diagnosis.evidence;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import ldscope.catalogue.CaptureRules;
import ldscope.catalogue.Known;
import ldscope.diagnosis.Facts;
import ldscope.diagnosis.Words;
import ldscope.elf.ElfFile;
import ldscope.elf.Soname;
import ldscope.loader.LdSoConf;
import ldscope.loader.LoadedObject;
import ldscope.loader.Loader;
import ldscope.loader.Request;
import ldscope.loader.Step;
import ldscope.packages.SitePackages;
import ldscope.sysroot.Folder;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;
import org.jspecify.annotations.Nullable;

/** Finds other files of a library's name: on its search path, in the install, in sibling prefixes and the usual GPU places. */
public final class Copies {
    public static final String OFF_THE_PATH = "It is on disk, off the search path, in ";

    private final Facts facts;
    private final Sysroot sysroot;
    private final Gpus gpus;
    private final Map<String, List<Folder>> nearInstall = new HashMap<>();
    private @Nullable List<Folder> common;

    /** A usable file, and the folder in which it has the name sought. */
    public record Copy(String folder, RootFile file) {
        public ElfFile elf() {
            return file.elf().orElseThrow();
        }
    }

    Copies(Facts facts, Gpus gpus) {
        this.facts = facts;
        this.sysroot = facts.sysroot();
        this.gpus = gpus;
    }

    /** What could serve a request in place of its provider, nearest first. Never a stub. */
    public List<Copy> insteadOf(Request request) {
        List<Copy> found = new ArrayList<>();
        for (Step loser : request.losers()) {
            sysroot.folder(PosixPath.parent(
                            PosixPath.absolute(loser.path(), facts.conditions().cwd())))
                    .ifPresent(folder -> consider(folder.path(), loser.file(), request, found));
        }
        String name = PosixPath.name(request.name());
        for (Folder folder : folders(request)) {
            if (folder.mayHold(name) && sysroot.lookup(folder, name) instanceof RootFile file) {
                consider(folder.path(), file, request, found);
            }
        }
        return found;
    }

    private void consider(String folder, @Nullable RootFile file, Request request, List<Copy> found) {
        if (file != null
                && file.reading() instanceof ElfFile elf
                && elf.isDynamic()
                && !Loader.isProgram(file, elf)
                && elf.ident().sameTarget(request.by().elf().ident())
                && !gpus.isStub(file)
                && !folder.endsWith("/stubs")
                && !isOtherMajor(elf, request.name())
                && request.provider()
                        .filter(provider -> provider.file().sameContent(file))
                        .isEmpty()
                && found.stream().noneMatch(copy -> copy.file().sameContent(file))) {
            found.add(new Copy(folder, file));
        }
    }

    /** Without a full stop. */
    public static String offThePath(List<Copy> copies) {
        return OFF_THE_PATH + Words.list(copies, Copy::folder);
    }

    /** Someone may have linked one major to another's name already. */
    public static boolean isOtherMajor(ElfFile elf, String name) {
        String own = Soname.version(elf.soname().orElse("")).split("\\.")[0];
        String wanted = Soname.version(name).split("\\.")[0];
        return !own.isEmpty()
                && !wanted.isEmpty()
                && !own.equals(wanted)
                && Soname.stem(elf.soname().orElse("")).equals(Soname.stem(name));
    }

    /** The files nearby that have the same stem but cannot serve: other majors, stubs, other machines. */
    public List<RootFile> relatives(Request request) {
        String stem = Soname.stem(request.name());
        Set<Folder> folders = new LinkedHashSet<>(folders(request));
        for (Folder folder : List.copyOf(folders)) {
            if (folder.mayHold("stubs") && sysroot.lookup(folder, "stubs") instanceof Folder stubs) {
                folders.add(stubs);
            }
        }
        request.trace()
                .forEach(step -> sysroot.folder(PosixPath.parent(step.path()))
                        .filter(folder -> step.path().startsWith("/"))
                        .ifPresent(folders::add));
        Set<RootFile> relatives = new LinkedHashSet<>();
        for (Folder folder : folders) {
            for (String name : folder.names().orElse(List.of())) {
                if (name.startsWith(stem)
                        && name.startsWith(".so", stem.length())
                        && sysroot.lookup(folder, name) instanceof RootFile file
                        && file.elf().isPresent()) {
                    relatives.add(file);
                }
            }
        }
        return List.copyOf(relatives);
    }

    private Set<Folder> folders(Request request) {
        Set<Folder> folders = new LinkedHashSet<>();
        List<LoadedObject> near =
                List.of(request.by(), request.by().load().process().program());
        for (LoadedObject object : near) {
            sysroot.folder(PosixPath.parent(object.path())).ifPresent(folders::add);
            folders.addAll(libraryFolders(facts.owners().installOf(object.path())));
            SitePackages.wheelFolders(object.path()).stream()
                    .flatMap(pattern -> sysroot.glob(pattern, Sysroot.PASSING_OVER).stream())
                    .forEach(path -> sysroot.folder(path).ifPresent(folders::add));
        }
        facts.knowledge().gpu(request.name()).ifPresent(group -> {
            for (String variable : gpus.all(Known.Gpu::homes)) {
                String prefix = facts.conditions().variable(variable);
                folders.addAll(prefix.isEmpty() ? List.of() : libraryFolders(prefix));
            }
            group.places().stream()
                    .flatMap(pattern -> sysroot.glob(pattern, Sysroot.PASSING_OVER).stream())
                    .forEach(path -> sysroot.folder(path).ifPresent(folders::add));
        });
        folders.addAll(common());
        for (LoadedObject object : near) {
            folders.addAll(siblings(PosixPath.parent(facts.owners().installOf(object.path()))));
        }
        return folders;
    }

    /** Wherever the scan met a library, and the folders that the cache is made from. */
    private List<Folder> common() {
        if (common == null) {
            Set<String> paths = new LinkedHashSet<>();
            facts.inventory().libraries().forEach(library -> paths.add(PosixPath.parent(library.path())));
            LdSoConf.read(sysroot, LdSoConf.USUAL_PATH).forEach(line -> paths.add(line.folder()));
            paths.addAll(List.of("/usr/local/lib", "/usr/local/lib64"));
            common = paths.stream()
                    .flatMap(path -> sysroot.folder(path).stream())
                    .toList();
        }
        return common;
    }

    private List<Folder> siblings(String parent) {
        return nearInstall.computeIfAbsent(parent, unused -> {
            List<String> names = CaptureRules.words("never-listed").contains(parent)
                    ? List.of()
                    : sysroot.names(parent, Sysroot.PASSING_OVER);
            return names.size() > CaptureRules.number("most-siblings")
                    ? List.of()
                    : names.stream()
                            .flatMap(name -> libraryFolders(PosixPath.join(parent, name)).stream())
                            .toList();
        });
    }

    private List<Folder> libraryFolders(String prefix) {
        return Stream.of("lib", "lib64")
                .flatMap(name -> sysroot.folder(PosixPath.join(prefix, name)).stream())
                .toList();
    }
}
