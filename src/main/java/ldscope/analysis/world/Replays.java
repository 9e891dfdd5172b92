package ldscope.analysis.world;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import ldscope.analysis.Scenario;
import ldscope.elf.Tokens;
import ldscope.loader.Conditions;
import ldscope.plugin.Departure;
import ldscope.plugin.Dlopen;
import ldscope.plugin.Launch;
import ldscope.plugin.Observation;
import ldscope.shell.Environment;
import ldscope.sysroot.LoaderVariables;
import ldscope.sysroot.Machine;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Sysroot;
import ldscope.trace.Member;
import ldscope.trace.Run;

/** The processes of a recorded run, as they would start in a world that may differ from the run's. */
final class Replays {
    private static final Set<String> LISTS = Set.of(LoaderVariables.LIBRARY_PATH, LoaderVariables.PRELOAD);

    private static final Pattern SYSTEM_FOLDER = Pattern.compile("(/usr)?/lib(64|/[^/]+-linux-[^/]+)?");

    private Replays() {}

    static List<Launch> of(World world) {
        Run run = world.source().run().orElse(null);
        if (run == null) {
            return List.of();
        }
        Scenario scenario = world.scenario();
        boolean whatIf = !scenario.changes().isEmpty()
                || scenario.withoutGpu()
                || scenario.cwd().isPresent()
                || scenario.hwcaps().isPresent()
                || scenario.platform().isPresent();
        World real = whatIf ? World.of(world.source(), Scenario.under(scenario.knowledge())) : world;
        Map<Member, Observation> guessed = replayed(run.only(Member::isGuessed), real);
        Run settled = run.map(member -> settled(member, Optional.ofNullable(guessed.get(member)), real.sysroot()));
        return launches(settled, world, scenario.workload().steps(), whatIf ? replayed(settled, real) : Map.of());
    }

    private static Map<Member, Observation> replayed(Run run, World real) {
        Map<Member, Observation> replayed = new HashMap<>();
        new Processes(real)
                .start(launches(run, real, List.of(), Map.of()))
                .forEach(program -> program.observation().ifPresent(seen -> replayed.put(seen.member(), seen)));
        return replayed;
    }

    /** A process that ended before its variables could be read had those under which the loader does as it did. */
    private static Member settled(Member member, Optional<Observation> underParents, Sysroot sysroot) {
        if (underParents.isEmpty()) {
            return member;
        }
        Set<String> folders = new LinkedHashSet<>();
        List<String> inherited =
                new ArrayList<>(LoaderVariables.folders(member.env().getOrDefault(LoaderVariables.LIBRARY_PATH, "")));
        boolean changed = false;
        for (Departure departure : underParents.get().departures()) {
            String folder = PosixPath.parent(departure.seen());
            if (departure.kind() == Departure.Kind.OTHER_FILE
                    && !SYSTEM_FOLDER.matcher(folder).matches()) {
                changed |= folders.add(folder);
            } else if (departure.kind() == Departure.Kind.OTHER_FILE || departure.kind() == Departure.Kind.NOT_FOUND) {
                changed |= inherited.removeIf(entry -> sysroot.file(
                                PosixPath.absolute(PosixPath.join(entry, departure.name()), member.cwd()))
                        .isPresent());
            }
        }
        folders.addAll(inherited);
        Map<String, String> env = new TreeMap<>(member.env());
        if (changed) {
            env.put(LoaderVariables.LIBRARY_PATH, String.join(":", folders));
        }
        if (!member.traced().preloads().isEmpty()) {
            env.put(LoaderVariables.PRELOAD, String.join(":", member.traced().preloads()));
        }
        return member.under(env);
    }

    /** The steps that the user adds go to the process that loaded most. */
    private static List<Launch> launches(Run run, World world, List<Dlopen> steps, Map<Member, Observation> baselines) {
        Machine real = world.source().machine();
        Conditions now = world.conditions();
        Optional<Member> busiest = run.busiest();
        List<Launch> launches = new ArrayList<>();
        for (Member member : run.members()) {
            launches.add(new Launch(
                    member.program(),
                    member.pids().size() > 1 ? member.pids().size() + " processes" : "",
                    new Environment(
                            world.sysroot(),
                            member.cwd().equals(real.cwd()) ? now.cwd() : member.cwd(),
                            changed(member.env(), real.env(), now.env())),
                    busiest.orElseThrow().equals(member) ? steps : List.of(),
                    Optional.of(new Observation(member, run.recording(), Optional.ofNullable(baselines.get(member)))),
                    List.of()));
        }
        run.silent().forEach(silent -> launches.add(new Launch(silent.program(), "predicted", world.shell(), steps)));
        return launches;
    }

    /** A process's variables, had the run begun with others. */
    private static Map<String, String> changed(
            Map<String, String> own, Map<String, String> before, Map<String, String> after) {
        Map<String, String> env = new TreeMap<>(own);
        Stream.concat(before.keySet().stream(), after.keySet().stream())
                .distinct()
                .forEach(name -> {
                    String was = before.getOrDefault(name, "");
                    String is = after.getOrDefault(name, "");
                    if (!was.equals(is)) {
                        env.put(name, LISTS.contains(name) ? inherited(own.getOrDefault(name, ""), was, is) : is);
                    }
                });
        env.values().removeIf(String::isEmpty);
        return env;
    }

    /** A wrapper's own entries stay. Where it was handed none, it is taken to put them first, as wrappers do. */
    private static String inherited(String own, String was, String is) {
        if (was.isEmpty()) {
            return own.isEmpty() || own.endsWith(":") ? own + is : own + ":" + is;
        }
        List<String> entries = new ArrayList<>(List.of(own.split(":", -1)));
        List<String> handed = List.of(was.split(":", -1));
        int at = Collections.indexOfSubList(
                entries.stream().map(Tokens::withoutTrailingSlashes).toList(),
                handed.stream().map(Tokens::withoutTrailingSlashes).toList());
        if (at >= 0) {
            entries.subList(at, at + handed.size()).clear();
            entries.addAll(at, is.isEmpty() ? List.of() : List.of(is));
        }
        return String.join(":", entries);
    }
}
