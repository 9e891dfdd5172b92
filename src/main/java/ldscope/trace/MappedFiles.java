package ldscope.trace;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import ldscope.elf.Dependency;
import ldscope.elf.ElfFile;
import ldscope.elf.Reading;
import ldscope.sysroot.LoaderVariables;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;
import ldscope.trace.Sighting.Mapped;
import ldscope.trace.TracedLoad.Result;

/** Reads the files that a process mapped as the steps that would have led to them. */
final class MappedFiles {
    private final Sysroot sysroot;
    private final Sighting sighting;
    private final TracedProcess process;

    /** In the order in which they were mapped, or probably were. */
    private final List<Mapped> left = new ArrayList<>();

    /** The names to which the loaded files answer. */
    private final Set<String> loaded = new HashSet<>();

    private MappedFiles(Sighting sighting, Sysroot sysroot) {
        this.sysroot = sysroot;
        this.sighting = sighting;
        this.process = new TracedProcess(sighting.pids(), sighting.program());
        sighting.mapped().stream().filter(file -> isLibrary(file.path())).forEach(left::add);
    }

    /** A damaged library counts, since the loader may map it before it gives up. */
    private boolean isLibrary(String path) {
        return elf(path).isPresent()
                || (path.contains(".so")
                        && sysroot.file(path)
                                .filter(file -> file.reading() instanceof Reading.NotElf)
                                .isEmpty());
    }

    static Member asMember(Sighting sighting, Recording recording, Sysroot sysroot) {
        MappedFiles files = new MappedFiles(sighting, sysroot);
        String program = files.start(recording);
        while (!files.left.isEmpty()) {
            files.open(sighting.whole() ? files.left.get(0) : files.neededByNone());
        }
        return new Member(
                program,
                sighting.pids(),
                files.process,
                sighting.env(),
                sighting.cwd(),
                sighting.mapped().stream()
                        .filter(Mapped::unlinked)
                        .map(Mapped::path)
                        .toList(),
                Optional.of(sighting));
    }

    /** Returns the program. If the loader was the command, that is the first file that it mapped. */
    private String start(Recording recording) {
        Optional<Mapped> program = take(sighting.program());
        boolean isLoader = elf(sighting.program())
                .filter(elf -> elf.interpreter().isEmpty() && elf.soname().isPresent())
                .isPresent();
        if (isLoader && sighting.whole() && !left.isEmpty()) {
            process.interpreter = sighting.program();
            elf(sighting.program()).flatMap(ElfFile::soname).ifPresent(loaded::add);
            program = Optional.of(left.remove(0));
            process.name = program.get().path();
        } else {
            elf(sighting.program())
                    .flatMap(ElfFile::interpreter)
                    .flatMap(sysroot::file)
                    .ifPresent(loader -> {
                        take(loader.path());
                        loader.elf().flatMap(ElfFile::soname).ifPresent(loaded::add);
                    });
        }
        List<String> needed = neededBy(process.name);
        List<String> given = LoaderVariables.preloads(sighting.env().getOrDefault(LoaderVariables.PRELOAD, ""));
        if (sighting.whole()) {
            process.preloads = mappedAhead(needed, given);
        }
        List<String> first = new ArrayList<>(sighting.whole() ? process.preloads : given);
        first.addAll(needed);
        fill(process.startup(), first, program);
        if (!sighting.whole() && recording.failed() && left.isEmpty()) {
            // It may have been seen in the middle of a start that then failed.
            process.startup().result = Result.UNKNOWN;
        }
        return process.name;
    }

    /** Whatever is mapped ahead of the program's first need is a preload. It keeps the name that it was given by. */
    private List<String> mappedAhead(List<String> needed, List<String> given) {
        List<String> ahead = new ArrayList<>();
        for (Mapped file : left) {
            if (needed.stream().anyMatch(name -> answersTo(file.path(), name))) {
                return ahead;
            }
            ahead.add(given.stream()
                    .filter(name -> answersTo(file.path(), name))
                    .findFirst()
                    .orElse(file.path()));
        }
        return List.of();
    }

    private Optional<Mapped> take(String path) {
        Optional<Mapped> file =
                left.stream().filter(one -> one.path().equals(path)).findFirst();
        file.ifPresent(left::remove);
        return file;
    }

    /** A file is mapped a second time only after it was closed. */
    private void open(Mapped root) {
        Need before = process.byPath.get(root.path());
        if (before != null) {
            process.loads.add(new TracedLoad(TracedLoad.Kind.CLOSE, before));
        }
        TracedLoad load = new TracedLoad(TracedLoad.Kind.DLOPEN);
        fill(load, List.of(root.path()), Optional.of(root));
        process.loads.add(load);
    }

    /** Takes these names and, breadth first, all that they need. The root is relocated last, so it shows how the load ended. */
    private void fill(TracedLoad load, List<String> names, Optional<Mapped> root) {
        boolean failed = root.filter(Mapped::undone).isPresent();
        boolean bound = !sighting.whole() || root.filter(Mapped::relocated).isPresent();
        Set<String> added = new HashSet<>();
        boolean stopped = false;
        for (Deque<String> wanted = new ArrayDeque<>(names); !wanted.isEmpty() && !stopped; ) {
            Need need = new Need(wanted.pop(), "");
            Optional<Mapped> file = left.stream()
                    .limit(sighting.whole() ? 1 : left.size())
                    .filter(one -> answersTo(one.path(), need.name()))
                    .findFirst();
            if (file.isPresent() && !added.contains(need.name())) {
                left.remove(file.get());
                need.mapped = true;
                need.path = file.get().path();
                load.needs.add(need);
                added.add(need.name());
                elf(need.path).flatMap(ElfFile::soname).ifPresent(added::add);
                wanted.addAll(neededBy(need.path));
            } else if (!bound && !added.contains(need.name()) && !loaded.contains(need.name())) {
                load.needs.add(need);
                stopped = true;
            }
        }
        load.result = bound ? Result.LOADED : failed ? Result.FAILED : Result.UNKNOWN;
        // Only binding at once can fail with every file at hand.
        load.relocated = failed && !stopped;
        if (!failed && !stopped) {
            loaded.addAll(added);
            load.needs.forEach(need -> process.byPath.put(need.path, need));
        }
    }

    private Mapped neededByNone() {
        Set<String> needed =
                left.stream().flatMap(file -> neededBy(file.path()).stream()).collect(Collectors.toSet());
        return left.stream()
                .filter(file -> needed.stream().noneMatch(name -> answersTo(file.path(), name)))
                .findFirst()
                .orElse(left.get(0));
    }

    private boolean answersTo(String path, String name) {
        if (name.contains("/")) {
            return path.equals(name)
                    || sysroot.file(PosixPath.absolute(name, sighting.cwd()))
                            .filter(file -> file.path().equals(path))
                            .isPresent()
                    || (name.contains("$") && answersTo(path, PosixPath.name(name)));
        }
        return elf(path)
                .map(elf -> elf.soname().equals(Optional.of(name))
                        || sysroot.lookup(PosixPath.join(PosixPath.parent(path), name)) == sysroot.lookup(path))
                .orElseGet(() -> PosixPath.name(path).startsWith(name));
    }

    private List<String> neededBy(String path) {
        return elf(path).stream()
                .flatMap(elf -> elf.dependencies().stream())
                .map(Dependency::name)
                .toList();
    }

    private Optional<ElfFile> elf(String path) {
        return sysroot.file(path).flatMap(RootFile::elf).filter(ElfFile::isDynamic);
    }
}
