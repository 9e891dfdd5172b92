package ldscope.diagnosis;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import ldscope.graph.Edge;
import ldscope.graph.Installs;
import ldscope.graph.Opening;
import ldscope.graph.Use;
import ldscope.loader.LoadedObject;
import ldscope.loader.Request;
import ldscope.loader.Status;
import ldscope.plugin.Component;
import ldscope.plugin.Plugin;
import ldscope.plugin.Program;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;

/** Libraries that ship together but come from different installs. */
final class MixedFamilies implements DiagnosticRule {
    /** @param home a member from the install that most of the family comes from */
    private record Mix(String family, LoadedObject home, List<LoadedObject> members, List<Use> foreign) {}

    @Override
    public List<Finding> apply(Evidence evidence) {
        Map<RootFile, Optional<String>> families = new HashMap<>();
        Map<Program, Map<String, List<Member>>> processes = new LinkedHashMap<>();
        for (Opening opening : evidence.facts.graph().openings()) {
            if (!opening.happens()
                    || evidence.isExplained(opening.load())
                    || opening.load().status() == Status.UNKNOWN) {
                continue;
            }
            Optional<Plugin> plugin = opening.plugin();
            // A component from elsewhere brings its own helpers, and the cause is the plugin path.
            if (plugin.filter(versioned -> !versioned.component().version().isEmpty()
                            && !install(versioned.file().orElseThrow()).equals(install(versioned.host())))
                    .isPresent()) {
                continue;
            }
            for (LoadedObject object : opening.load().objects()) {
                families.computeIfAbsent(object.file(), file -> family(evidence, object, plugin))
                        .ifPresent(family -> processes
                                .computeIfAbsent(opening.program(), program -> new LinkedHashMap<>())
                                .computeIfAbsent(family, name -> new ArrayList<>())
                                .add(new Member(object, opening)));
            }
        }
        Map<String, List<Mix>> mixes = new LinkedHashMap<>();
        processes
                .values()
                .forEach(process -> process.forEach((family, members) -> mix(evidence, family, members)
                        .ifPresent(mix -> {
                            Set<String> installs = mix.members().stream()
                                    .map(object -> install(object))
                                    .collect(Collectors.toCollection(TreeSet::new));
                            mixes.computeIfAbsent(family + installs, key -> new ArrayList<>())
                                    .add(mix);
                        })));
        return mixes.values().stream().map(same -> finding(evidence, same)).toList();
    }

    private record Member(LoadedObject object, Opening opening) {}

    /** A plugin that states its release is judged by that, wherever it lies: sites build their own. */
    private static Optional<String> family(Evidence evidence, LoadedObject object, Optional<Plugin> opened) {
        Optional<Component> component = opened.filter(plugin -> plugin.file().orElse(null) == object.file())
                .map(Plugin::component);
        if (evidence.gpus.isStub(object.file())
                || component.filter(own -> !own.version().isEmpty()).isPresent()) {
            return Optional.empty();
        }
        return evidence.catalogue
                .family(object.name())
                .or(() -> component.flatMap(own -> evidence.catalogue.all("family").stream()
                        .filter(group -> group.value("plugins").equals(own.system()))
                        .findFirst()))
                .map(Catalogue.Group::name);
    }

    private static Optional<Mix> mix(Evidence evidence, String family, List<Member> members) {
        String first = install(members.get(0).object());
        if (members.stream().allMatch(member -> install(member.object()).equals(first))) {
            return Optional.empty();
        }
        List<LoadedObject> objects = members.stream().map(Member::object).toList();
        Function<LoadedObject, Long> votes = object -> members.stream()
                .filter(member -> member.opening()
                                .plugin()
                                .filter(plugin -> plugin.file().orElse(null)
                                        == member.object().file())
                                .isEmpty()
                        && install(member.object()).equals(install(object)))
                .count();
        // The program cannot be exchanged, so if it is a member its install is the right one.
        LoadedObject home = objects.get(0).firstRequest().isEmpty()
                ? objects.get(0)
                : Collections.max(objects, Comparator.comparing(votes));
        List<Use> foreign = members.stream()
                .filter(member -> !install(member.object()).equals(install(home))
                        && !hasTwinBeside(evidence, member.object(), home))
                .flatMap(member ->
                        member.object().firstRequest().map(request -> new Use(member.opening(), request)).stream())
                .toList();
        return foreign.isEmpty() ? Optional.empty() : Optional.of(new Mix(family, home, objects, foreign));
    }

    private static boolean hasTwinBeside(Evidence evidence, LoadedObject object, LoadedObject home) {
        return evidence.facts
                .sysroot()
                .file(PosixPath.join(PosixPath.parent(home.path()), object.name()))
                .filter(object.file()::sameContent)
                .isPresent();
    }

    private static Finding finding(Evidence evidence, List<Mix> mixes) {
        List<Use> uses = mixes.stream().flatMap(mix -> mix.foreign().stream()).toList();
        Set<LoadedObject> members =
                mixes.stream().flatMap(mix -> mix.members().stream()).collect(Collectors.toSet());
        Breakages breakages = new Breakages(
                evidence,
                evidence.breakages().stream()
                        .filter(breakage -> members.contains(breakage.provider().orElse(breakage.asker())))
                        .toList());
        Optional<Breakage> broken = breakages.all().isEmpty() ? Optional.empty() : Optional.of(breakages.telling());
        Use telling = broken.flatMap(breakage -> uses.stream()
                        .filter(use -> use.program().equals(breakage.opening().program()))
                        .findFirst())
                .orElseGet(() -> evidence.telling(uses));
        Mix mix = mixes.stream()
                .filter(one -> one.foreign().contains(telling))
                .findFirst()
                .orElseThrow();
        LoadedObject stranger = telling.request().provider().orElseThrow();
        Severity severity = broken.isPresent() && breakages.stake() == Stake.PROGRAM
                ? Severity.ERROR
                : evidence.stake(telling.opening()).severity.atMost(Severity.WARNING);
        String effect = broken.isEmpty()
                ? ""
                : ", so " + Words.list(breakages.what()) + (breakages.what().size() == 1 ? " is" : " are")
                        + " undefined";
        Map<String, List<String>> byInstall = mix.members().stream()
                .collect(Collectors.groupingBy(
                        object -> install(object),
                        LinkedHashMap::new,
                        Collectors.mapping(LoadedObject::name, Collectors.toList())));
        Finding.Builder finding = Finding.of(
                Kind.MIXED_FAMILY,
                severity,
                stranger.name(),
                mix.family() + " comes from " + (byInstall.size() == 2 ? "two" : byInstall.size()) + " installs"
                        + effect);
        finding.detail(Words.subjects(byInstall.getOrDefault(install(mix.home()), List.of()), "come") + " from "
                + install(mix.home()) + ".");
        mix.foreign().stream()
                .limit(3)
                .map(use -> use.request().provider().orElseThrow())
                .forEach(object ->
                        finding.detail(object.name() + " is " + object.path() + ", " + Evidence.foundBy(object) + "."));
        mix.members().forEach(member -> finding.file(member.path()));
        if (broken.isPresent()) {
            breakages.describe(finding.mark(Mark.NOT_FOUND));
        }
        Set<String> strangers = uses.stream()
                .map(use -> use.request().provider().orElseThrow().path())
                .collect(Collectors.toSet());
        for (Edge edge : evidence.edges()) {
            if (strangers.contains(edge.to().id())
                    && edge.uses().stream()
                            .anyMatch(use -> use.request()
                                    .provider()
                                    .filter(members::contains)
                                    .isPresent())) {
                evidence.explain(edge);
                finding.edge(edge);
            }
        }
        evidence.blame(finding, uses).chain(evidence.chain(telling.request()));
        reunite(evidence, finding, mix, telling.request(), breakages);
        return finding.build();
    }

    private static void reunite(
            Evidence evidence, Finding.Builder finding, Mix mix, Request request, Breakages breakages) {
        Optional<Copies.Copy> own = evidence.copies.insteadOf(request).stream()
                .filter(copy -> Installs.prefixOf(copy.file().path()).equals(install(mix.home())))
                .findFirst()
                .or(() -> evidence.copies.insteadOf(request).stream()
                        .filter(copy -> !breakages.all().isEmpty() && breakages.areMetBy(copy.elf()))
                        .findFirst());
        if (own.isPresent() && request.kind() != Request.Kind.DLOPEN) {
            boolean cures = breakages.all().stream()
                            .anyMatch(breakage -> breakage.blamed().isPresent())
                    && breakages.areMetBy(own.get().elf());
            finding.detail((Installs.prefixOf(own.get().file().path()).equals(install(mix.home()))
                            ? "The matching copy is "
                            : "Another copy is ")
                    + own.get().file().path()
                    + (cures ? ", which has what is missing." : "."));
            finding.rival(request.provider().orElseThrow().path(), own.get().file());
            evidence.cures.toFind(finding, request, own.get().folder());
        } else {
            evidence.cures.toAvoid(finding, request);
            finding.fix(Fix.advice("Take all of " + mix.family() + " from one install"));
        }
    }

    private static String install(LoadedObject object) {
        return install(object.file());
    }

    private static String install(RootFile file) {
        record Install(String prefix) {}
        return file.derived(Install.class, unused -> new Install(Installs.prefixOf(file.path())))
                .prefix();
    }
}
