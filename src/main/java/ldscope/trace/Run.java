package ldscope.trace;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.elf.ElfFile;
import ldscope.sysroot.Lookup;
import ldscope.sysroot.Machine;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/**
 * A recording, read against the files of a root.
 *
 * @param members in the order in which they started
 * @param silent the programs that ran and whose loading is not in the record
 * @param nameless what the log calls the programs that are not in the root
 */
public record Run(Recording recording, List<Member> members, List<Silent> silent, List<String> nameless) {
    /** A program, and a reason such as "is linked statically". */
    public record Silent(String program, String why) {}

    /** What makes two processes one entry. */
    private record Likeness(Object program, Set<String> loaded) {}

    public static Run of(Recording recording, Sysroot sysroot, Machine machine) {
        LoggedStarts starts = new LoggedStarts(recording, sysroot, machine);
        Set<String> nameless = new LinkedHashSet<>();
        List<Member> all = new ArrayList<>();
        for (TracedProcess process : recording.processes()) {
            if (!starts.isElsewhere(process)) {
                String name =
                        process.name().isEmpty() ? "process " + process.pids().get(0) : process.name();
                starts.of(process).ifPresentOrElse(all::add, () -> nameless.add(name));
            }
        }
        addWatched(recording, sysroot, all, nameless);
        List<Member> members = joined(all, starts, sysroot);
        return new Run(recording, members, silent(recording, sysroot, members), List.copyOf(nameless));
    }

    /** Adds the processes that wrote no log, or less than they were seen to map. */
    private static void addWatched(Recording recording, Sysroot sysroot, List<Member> all, Set<String> nameless) {
        Map<String, List<Member>> logged = new HashMap<>();
        for (Member member : all) {
            member.pids()
                    .forEach(pid -> logged.computeIfAbsent(pid, unused -> new ArrayList<>())
                            .add(member));
        }
        for (Sighting sighting : recording.sightings()) {
            if (sighting.mapped().isEmpty()) {
                continue;
            }
            Optional<RootFile> program =
                    sysroot.file(sighting.program()).filter(file -> file.elf().isPresent());
            if (program.isEmpty()) {
                nameless.add(sighting.program());
            } else if (!isStatic(program.get()) || sighting.mapped().size() > 1) {
                Member watched = MappedFiles.asMember(sighting, recording, sysroot);
                List<Member> logs = logged.getOrDefault(sighting.pid(), List.of()).stream()
                        .filter(member -> sysroot.lookup(member.program()) == sysroot.lookup(watched.program()))
                        .toList();
                // A log ends early when the job closes its descriptor, or the folder is full.
                if (logs.isEmpty()
                        || (sighting.whole()
                                && logs.stream().allMatch(log -> mappedCount(log) < mappedCount(watched)))) {
                    all.removeAll(logs);
                    all.add(watched);
                }
            }
        }
    }

    /** Of processes that are alike, one whose variables were seen stands for all. */
    private static List<Member> joined(List<Member> all, LoggedStarts starts, Sysroot sysroot) {
        Map<Likeness, List<Member>> alike = new LinkedHashMap<>();
        for (Member member : all) {
            Likeness likeness = new Likeness(sysroot.lookup(member.program()), loaded(member.traced()));
            alike.computeIfAbsent(likeness, unused -> new ArrayList<>()).add(member);
        }
        List<Member> members = new ArrayList<>();
        for (List<Member> same : alike.values()) {
            Member best = same.stream().filter(starts::wasSighted).findFirst().orElse(same.get(0));
            members.add(best.with(same.stream()
                    .flatMap(member -> member.pids().stream())
                    .distinct()
                    .toList()));
        }
        return members;
    }

    private static long mappedCount(Member member) {
        return member.traced().needs().filter(Need::isMapped).count();
    }

    private static Set<String> loaded(TracedProcess process) {
        Set<String> loaded = new HashSet<>();
        process.needs()
                .filter(Need::isMapped)
                .forEach(need -> loaded.add(need.path().orElse(need.name())));
        process.loads.stream()
                .filter(load -> load.result == TracedLoad.Result.FAILED && load != process.startup())
                .forEach(load -> loaded.add("failed " + load.root().name()));
        return loaded;
    }

    private static List<Silent> silent(Recording recording, Sysroot sysroot, List<Member> members) {
        Set<Lookup> told = members.stream()
                .map(member -> sysroot.lookup(member.program()))
                .collect(Collectors.toCollection(HashSet::new));
        return Stream.concat(
                        Stream.of(recording.program()),
                        recording.sightings().stream()
                                .filter(sighting -> !sighting.elsewhere())
                                .map(Sighting::program))
                .flatMap(path -> sysroot.file(path).stream())
                .filter(told::add)
                .flatMap(file -> whySilent(file, recording).map(why -> new Silent(file.path(), why)).stream())
                .toList();
    }

    private static boolean isStatic(RootFile file) {
        return file.elf()
                .filter(elf -> elf.interpreter().isEmpty() && elf.soname().isEmpty())
                .isPresent();
    }

    private static Optional<String> whySilent(RootFile file, Recording recording) {
        if (isStatic(file)) {
            return Optional.of("is linked statically");
        } else if (file.elf().isEmpty()) {
            return Optional.empty();
        } else if (file.isPrivileged()) {
            return Optional.of("is set-user-ID or set-group-ID");
        } else if (recording.polled()) {
            return Optional.of("ended before it could be seen");
        }
        return file.elf()
                .flatMap(ElfFile::interpreter)
                .filter(loader -> loader.contains("ld-musl"))
                .map(loader -> "runs on musl");
    }

    /** With these of its members alone. */
    public Run only(Predicate<Member> kept) {
        return new Run(recording, members.stream().filter(kept).toList(), List.of(), nameless);
    }

    public Run map(UnaryOperator<Member> change) {
        return new Run(recording, members.stream().map(change).toList(), silent, nameless);
    }

    /** The paths of all its programs, each once. */
    public List<String> programs() {
        return Stream.concat(
                        members.stream().map(Member::program), silent.stream().map(Silent::program))
                .distinct()
                .toList();
    }

    /** The variables that the run began with. A log that someone else made knows them better than the machine does. */
    public Map<String, String> startingVariables(Machine machine) {
        return recording.origin() != Recording.Origin.TRACE
                ? machine.env()
                : Stream.concat(
                                members.stream()
                                        .filter(member ->
                                                member.traced().searched.showsVariable()),
                                members.stream())
                        .findFirst()
                        .map(Member::env)
                        .orElse(machine.env());
    }

    /** Every name and path that was asked for or mapped, which a snapshot must hold. */
    public Set<String> touched() {
        Set<String> touched = new LinkedHashSet<>();
        for (Member member : members) {
            member.traced().ownLoader().ifPresent(touched::add);
            member.traced()
                    .needs()
                    .flatMap(need -> Stream.concat(Stream.of(need.name()), need.path().stream()))
                    .forEach(name -> touched.add(name.contains("/") ? PosixPath.absolute(name, member.cwd()) : name));
        }
        return touched;
    }

    /** The one that loaded most, which is what a job is run for. */
    public Optional<Member> busiest() {
        return members.stream()
                .max(Comparator.comparingLong(member -> member.traced().needs().count()));
    }
}
