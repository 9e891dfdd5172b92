package ldscope.diagnosis.evidence;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.catalogue.Known;
import ldscope.graph.Opening;
import ldscope.graph.Use;
import ldscope.loader.LoadedObject;
import ldscope.loader.Request;
import ldscope.loader.Status;
import ldscope.plugin.Plugin;
import ldscope.plugin.Program;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;

/**
 * One family in one process, taken from more than one install.
 *
 * @param home a member from the install that the family should come from
 * @param foreign the requests that brought members from elsewhere
 */
public record FamilyMix(
        Evidence evidence, String family, LoadedObject home, List<LoadedObject> members, List<Use> foreign) {
    private record Member(LoadedObject object, Opening opening) {
        /** Whether it is a preload, or one needs it. */
        boolean isPreloaded() {
            return object.firstRequest().stream()
                    .flatMap(request -> request.chain().stream())
                    .anyMatch(request -> request.kind() == Request.Kind.PRELOAD);
        }

        Optional<Plugin> asPlugin() {
            return opening.plugin().filter(plugin -> plugin.file().orElse(null) == object.file());
        }
    }

    static List<FamilyMix> all(Evidence evidence) {
        Map<RootFile, Optional<String>> families = new HashMap<>();
        Map<Program, Map<String, List<Member>>> processes = new LinkedHashMap<>();
        for (Opening opening : evidence.graph.openings()) {
            if (!counts(evidence, opening)) {
                continue;
            }
            for (LoadedObject object : opening.load().objects()) {
                Member member = new Member(object, opening);
                Optional<String> family = families.computeIfAbsent(object.file(), file -> familyOf(evidence, member));
                if (family.isPresent()) {
                    processes
                            .computeIfAbsent(opening.program(), program -> new LinkedHashMap<>())
                            .computeIfAbsent(family.get(), name -> new ArrayList<>())
                            .add(member);
                }
            }
        }
        List<FamilyMix> mixes = new ArrayList<>();
        for (Map<String, List<Member>> process : processes.values()) {
            process.forEach((family, members) -> of(evidence, family, members).ifPresent(mixes::add));
        }
        return mixes;
    }

    /** A component from elsewhere brings its own helpers, and then the cause is the plugin path. */
    private static boolean counts(Evidence evidence, Opening opening) {
        boolean componentFromElsewhere = opening.plugin()
                .filter(plugin -> statesRelease(plugin)
                        && !evidence.installOf(plugin.file().orElseThrow())
                                .equals(evidence.installOf(plugin.host().file())))
                .isPresent();

        return opening.happens()
                && !OwnLoads.isTrial(opening)
                && !componentFromElsewhere
                && opening.load().status() != Status.UNKNOWN;
    }

    /** Such a plugin is judged by that release wherever it lies, since sites build their own. */
    private static boolean statesRelease(Plugin plugin) {
        return !plugin.component().version().isEmpty();
    }

    private static Optional<String> familyOf(Evidence evidence, Member member) {
        if (evidence.gpus.isStub(member.object().file())
                || member.asPlugin().filter(FamilyMix::statesRelease).isPresent()) {
            return Optional.empty();
        }
        return evidence.implementations
                .family(member.object().file())
                .or(() -> member.asPlugin()
                        .flatMap(plugin -> evidence.catalogue.familyOfPlugins(
                                plugin.component().system())))
                .map(Known.Family::name);
    }

    private static Optional<FamilyMix> of(Evidence evidence, String family, List<Member> members) {
        if (members.stream()
                        .map(member -> PosixPath.parent(member.object().path()))
                        .distinct()
                        .count()
                == 1) {
            return Optional.empty();
        }
        LoadedObject home = home(evidence, members);
        List<Use> foreign = new ArrayList<>(0);
        for (Member member : members) {
            LoadedObject object = member.object();
            if (!evidence.installOf(object.file()).equals(evidence.installOf(home.file()))
                    && !hasTwinAtHome(evidence, object, home)) {
                object.firstRequest().ifPresent(request -> foreign.add(new Use(member.opening(), request)));
            }
        }
        return foreign.isEmpty()
                ? Optional.empty()
                : Optional.of(new FamilyMix(
                        evidence,
                        family,
                        home,
                        members.stream().map(Member::object).toList(),
                        foreign));
    }

    /** The program cannot be exchanged, so if it is a member its install is home. Otherwise the libraries vote, but for preloads. */
    private static LoadedObject home(Evidence evidence, List<Member> members) {
        List<Member> voters =
                members.stream().filter(member -> !member.isPreloaded()).toList();
        LoadedObject home = (voters.isEmpty() ? members : voters).get(0).object();
        if (home.firstRequest().isEmpty()) {
            return home;
        }
        Map<String, Integer> votes = new HashMap<>();
        for (Member member : voters) {
            if (member.asPlugin().isEmpty()
                    && !isOpenedByAnother(member, members)
                    && votes.merge(evidence.installOf(member.object().file()), 1, Integer::sum)
                            > votes.getOrDefault(evidence.installOf(home.file()), 0)) {
                home = member.object();
            }
        }
        return home;
    }

    /** The parts of a dispatching library belong with it, however many they are. */
    private static boolean isOpenedByAnother(Member part, List<Member> members) {
        return !part.opening().load().isStartup()
                && members.stream()
                        .anyMatch(member ->
                                member.object() == part.opening().first().asker());
    }

    /** An identical file beside the home member or, as in a copied prefix, at the same place below the home install. */
    private static boolean hasTwinAtHome(Evidence evidence, LoadedObject object, LoadedObject home) {
        String own = evidence.installOf(object.file());
        String below = object.path().substring(PosixPath.isWithin(object.path(), own) ? own.length() : 0);
        return Stream.of(
                        PosixPath.join(PosixPath.parent(home.path()), object.name()),
                        evidence.installOf(home.file()) + "/" + below)
                .flatMap(path -> evidence.sysroot.file(path).stream())
                .anyMatch(object.file()::sameContent);
    }

    /** With only these of its foreign members, if any is left. */
    public Optional<FamilyMix> among(Set<Use> uses) {
        List<Use> left = foreign.stream().filter(uses::contains).toList();
        return left.isEmpty() ? Optional.empty() : Optional.of(new FamilyMix(evidence, family, home, members, left));
    }

    /** Sorted, so that the same mix in two processes has the same installs. */
    public Set<String> installs() {
        return members.stream()
                .map(member -> evidence.installOf(member.file()))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    public String homeInstall() {
        return evidence.installOf(home.file());
    }

    public boolean isAtHome(RootFile file) {
        return evidence.installOf(file).equals(homeInstall());
    }
}
