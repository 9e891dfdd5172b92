package ldscope.trace;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.elf.Dependency;
import ldscope.elf.ElfFile;
import ldscope.elf.Tokens;
import ldscope.sysroot.LoaderVariables;
import ldscope.sysroot.Machine;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/** Works out how each process of a log was started. The log gives only {@code argv[0]}, and no variable as such. */
final class LoggedStarts {

    private final Recording recording;
    private final Sysroot sysroot;
    private final Machine machine;
    private final Map<String, List<Sighting>> byPid = new HashMap<>();
    private final Set<String> workingFolders = new LinkedHashSet<>();
    private final Set<String> commandFolders = new LinkedHashSet<>();

    LoggedStarts(Recording recording, Sysroot sysroot, Machine machine) {
        this.recording = recording;
        this.sysroot = sysroot;
        this.machine = machine;

        workingFolders.add(machine.cwd());
        commandFolders.addAll(
                List.of(machine.env().getOrDefault("PATH", "/usr/bin:/bin").split(":")));
        for (Sighting sighting : recording.sightings()) {
            sighting.pids()
                    .forEach(pid -> byPid.computeIfAbsent(pid, unused -> new ArrayList<>())
                            .add(sighting));
            workingFolders.add(sighting.cwd());
            commandFolders.addAll(
                    List.of(sighting.env().getOrDefault("PATH", "/bin").split(":")));
        }
        // A relative path in a log most often starts at the program, or just above it.
        workingFolders.add(PosixPath.parent(recording.program()));
        workingFolders.add(PosixPath.parent(PosixPath.parent(recording.program())));
    }

    boolean isElsewhere(TracedProcess process) {
        return ofPids(process).anyMatch(Sighting::elsewhere);
    }

    /** Empty if its program is not in the root. */
    Optional<Member> of(TracedProcess process) {
        List<Sighting> sightings = sightings(process);
        String cwd = cwd(process, sightings);
        return program(process, sightings, cwd)
                .map(path -> new Member(
                        path,
                        process.pids(),
                        process,
                        env(process, sightings, path, cwd),
                        cwd,
                        List.of(),
                        Optional.empty()));
    }

    boolean wasSighted(Member member) {
        return member.watched().isPresent()
                ? !member.isGuessed()
                : !sightings(member.traced()).isEmpty();
    }

    private Stream<Sighting> ofPids(TracedProcess process) {
        return process.pids().stream().flatMap(pid -> byPid.getOrDefault(pid, List.of()).stream());
    }

    private List<Sighting> sightings(TracedProcess process) {
        return ofPids(process)
                .filter(sighting -> sighting.name().equals(process.name()) && !sighting.guessed())
                .toList();
    }

    /** The folder from which most of its relative paths lead to a file. */
    private String cwd(TracedProcess process, List<Sighting> sightings) {
        List<String> relative = Stream.concat(Stream.of(process.name()), process.paths())
                .filter(path -> path.contains("/") && !path.startsWith("/"))
                .toList();
        return Stream.concat(sightings.stream().map(Sighting::cwd), workingFolders.stream())
                .filter(folder -> folder.startsWith("/"))
                .min(Comparator.comparingLong(folder -> relative.stream()
                        .filter(path ->
                                sysroot.file(PosixPath.absolute(path, folder)).isEmpty())
                        .count()))
                .orElse("/");
    }

    /** What was sighted or named is certain. Otherwise the name is sought as a shell would, and the log decides between namesakes. */
    private Optional<String> program(TracedProcess process, List<Sighting> sightings, String cwd) {
        String name = process.name().replaceFirst("^-", "");
        String named = recording.program();
        boolean isTrace = recording.origin() == Recording.Origin.TRACE;
        boolean isNamed = name.isEmpty() || (isTrace && PosixPath.name(name).equals(PosixPath.name(named)));
        Stream<String> certain =
                Stream.concat(sightings.stream().map(Sighting::program), isNamed ? Stream.of(named) : Stream.empty());
        Stream<String> byName = name.contains("/")
                ? Stream.of(name)
                : Stream.concat(commandFolders.stream(), besideLibraries(process))
                        .map(folder -> PosixPath.join(folder, name));
        Stream<String> renamed = Stream.concat(
                ofPids(process).filter(sighting -> sighting.name().isEmpty()).map(Sighting::program),
                isTrace ? Stream.of(named) : Stream.empty());
        return fittest(process, certain)
                .or(() -> fittest(process, byName.map(path -> PosixPath.absolute(path, cwd))))
                .or(() -> fittest(process, renamed).filter(path -> misfit(process, path) == 0))
                .map(path -> misfit(process, path) == 0
                        ? path
                        : successor(process, path).orElse(path));
    }

    private Optional<String> fittest(TracedProcess process, Stream<String> paths) {
        return paths.filter(path -> elf(path).isPresent()).min(Comparator.comparingLong(path -> misfit(process, path)));
    }

    /** A launcher may hand over to a program beside it, and keep its own name. */
    private Optional<String> successor(TracedProcess process, String path) {
        if (process.ownNeeds().size() < 2) {
            return Optional.empty();
        }
        for (String name : sysroot.names(PosixPath.parent(path), Sysroot.PASSING_OVER)) {
            String other = PosixPath.join(PosixPath.parent(path), name);
            List<String> needed =
                    new ArrayList<>(elf(other).map(LoggedStarts::neededBy).orElse(List.of()));
            needed.removeIf(library -> library.startsWith("ld"));
            if (needed.equals(process.ownNeeds())) {
                return Optional.of(other);
            }
        }
        return Optional.empty();
    }

    /** A wrapper may have put an install on the PATH unseen. The collector reads the same places. */
    private static Stream<String> besideLibraries(TracedProcess process) {
        return Stream.concat(
                        process.searched.folders().stream(), process.paths().map(PosixPath::parent))
                .distinct()
                .map(folder -> folder + "/../bin")
                .map(PosixPath::normalize);
    }

    private Optional<ElfFile> elf(String path) {
        return sysroot.file(path).flatMap(RootFile::elf);
    }

    /** In how many ways the log differs from the one that this program would write. */
    private long misfit(TracedProcess process, String path) {
        ElfFile elf = elf(path).orElseThrow();
        List<String> needed = neededBy(elf);
        Set<String> asked = process.startup().needs.stream().map(Need::name).collect(Collectors.toSet());
        long foreign = process.ownNeeds().stream()
                .dropWhile(name -> !needed.contains(name))
                .filter(name -> !needed.contains(name))
                .count();
        long unasked = needed.stream()
                .filter(name -> !asked.contains(name)
                        && !name.startsWith("ld")
                        && process.startup().result == TracedLoad.Result.LOADED)
                .count();
        Set<String> searched =
                process.searched.folders().stream().map(PosixPath::normalize).collect(Collectors.toSet());
        boolean searchedAsOwn =
                process.startup().needs.stream().anyMatch(need -> need.list.endsWith(" from file " + process.name()));
        String origin = PosixPath.parent(sysroot.file(path).orElseThrow().path());
        boolean hasThatPath = Stream.of(searchPath(elf).split(":"))
                .anyMatch(folder -> searched.contains(PosixPath.normalize(Tokens.withOrigin(folder, origin))));
        return foreign + unasked + (searchedAsOwn && !hasThatPath ? 1 : 0);
    }

    private static List<String> neededBy(ElfFile elf) {
        return elf.dependencies().stream().map(Dependency::name).toList();
    }

    private static String searchPath(ElfFile elf) {
        return elf.runpath().or(elf::rpath).orElse("");
    }

    /** What was sighted, or else the machine's; but the log has the last word on the loader's own variables. */
    private Map<String, String> env(TracedProcess process, List<Sighting> sightings, String program, String cwd) {
        Predicate<String> onNoRpath = folder -> Stream.concat(Stream.of(program), process.paths())
                .flatMap(path -> elf(PosixPath.absolute(path, cwd)).stream())
                .flatMap(elf -> Stream.of(searchPath(elf).split(":")))
                .noneMatch(entry -> entry.contains("$")
                        ? PosixPath.isWithin(program, "/usr")
                        : Tokens.withoutTrailingSlashes(entry).equals(folder));
        List<Map<String, String>> known = Stream.concat(sightings.stream().map(Sighting::env), Stream.of(machine.env()))
                .toList();
        Optional<Map<String, String>> fitting = known.stream()
                .filter(env -> process.searched.allows(env.getOrDefault(LoaderVariables.LIBRARY_PATH, ""), onNoRpath))
                .findFirst();
        Map<String, String> env = new TreeMap<>(fitting.orElse(known.get(0)));
        if (fitting.isEmpty()) {
            env.put(LoaderVariables.LIBRARY_PATH, String.join(":", process.searched.libraryPath(onNoRpath)));
        }
        if (!process.ownNeeds().isEmpty()) {
            env.put(
                    LoaderVariables.PRELOAD,
                    preloads(
                            process,
                            neededBy(elf(program).orElseThrow()),
                            env.getOrDefault(LoaderVariables.PRELOAD, "")));
        }
        env.values().removeIf(String::isEmpty);
        return env;
    }

    /** The log shows a preload as the program's first need. */
    private String preloads(TracedProcess process, List<String> needed, String assumed) {
        List<String> asked = process.ownNeeds();
        List<String> given = LoaderVariables.preloads(assumed);
        List<String> everyones =
                Tokens.words(String.join(" ", sysroot.lines("/etc/ld.so.preload", Sysroot.PASSING_OVER)), " \t:");
        List<String> shown = asked.stream()
                .takeWhile(name -> !needed.contains(name) || given.contains(name))
                .filter(name -> !everyones.contains(name))
                .toList();
        return shown.equals(given) ? assumed : String.join(":", shown);
    }
}
