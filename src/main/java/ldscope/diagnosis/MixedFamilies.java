package ldscope.diagnosis;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import ldscope.graph.Edge;
import ldscope.graph.Use;
import ldscope.loader.LoadedObject;
import ldscope.loader.Request;
import ldscope.plugin.Program;

/** Libraries that ship together but come from different installs. */
final class MixedFamilies implements DiagnosticRule {
    @Override
    public List<Finding> apply(Evidence evidence) {
        Map<String, List<FamilyMix>> alike = new LinkedHashMap<>();
        for (FamilyMix mix : FamilyMix.all(evidence)) {
            alike.computeIfAbsent(mix.family() + mix.installs(), key -> new ArrayList<>())
                    .add(mix);
        }
        return alike.values().stream().map(mixes -> finding(evidence, mixes)).toList();
    }

    private static Finding finding(Evidence evidence, List<FamilyMix> mixes) {
        List<Use> uses = mixes.stream().flatMap(mix -> mix.foreign().stream()).toList();
        Set<LoadedObject> members =
                mixes.stream().flatMap(mix -> mix.members().stream()).collect(Collectors.toSet());
        Breakages breakages = new Breakages(
                evidence,
                evidence.breakages().stream()
                        .filter(breakage -> members.contains(breakage.culprit()))
                        .toList());
        boolean broken = !breakages.all().isEmpty();
        Program hit = broken
                ? breakages.telling().opening().program()
                : evidence.telling(uses).program();
        FamilyMix mix = mixes.stream()
                .filter(one -> one.foreign().get(0).program().equals(hit))
                .findFirst()
                .orElseThrow();
        Use telling = evidence.telling(mix.foreign());

        Severity severity = broken && breakages.stake() == Stake.PROGRAM
                ? Severity.ERROR
                : evidence.stake(telling.opening()).severity.atMost(Severity.WARNING);
        Finding.Builder finding =
                Finding.of(Kind.MIXED_FAMILY, severity, provider(telling).name(), message(mix, breakages.what()));
        describe(finding, mix);
        if (broken) {
            breakages.describe(finding.mark(Mark.NOT_FOUND));
        }
        Set<LoadedObject> strangers = uses.stream().map(MixedFamilies::provider).collect(Collectors.toSet());
        for (Edge edge : evidence.edges()) {
            if (edge.uses().stream()
                    .anyMatch(use ->
                            use.request().provider().filter(strangers::contains).isPresent())) {
                evidence.explain(edge);
                finding.edge(edge);
            }
        }
        evidence.blame(finding, uses).chain(evidence.chain(telling.request()));
        reunite(evidence, finding, mix, telling, breakages);
        return finding.build();
    }

    private static String message(FamilyMix mix, List<String> undefined) {
        int installs = mix.installs().size();
        String effect = undefined.isEmpty()
                ? ""
                : ", so " + Words.list(undefined) + (undefined.size() == 1 ? " is" : " are") + " undefined";
        return mix.family() + " comes from " + (installs == 2 ? "two" : installs) + " installs" + effect;
    }

    private static void describe(Finding.Builder finding, FamilyMix mix) {
        List<String> atHome = mix.members().stream()
                .filter(member -> mix.isAtHome(member.file()))
                .map(LoadedObject::name)
                .toList();
        finding.detail(Words.subjects(atHome, "come") + " from " + mix.homeInstall() + ".");
        mix.foreign().stream()
                .limit(3)
                .map(MixedFamilies::provider)
                .forEach(object ->
                        finding.detail(object.name() + " is " + object.path() + ", " + Evidence.foundBy(object) + "."));
        mix.members().forEach(member -> finding.file(member.path()));
    }

    /** The home install's own copy is best; any other will do if it has what is missing. */
    private static void reunite(
            Evidence evidence, Finding.Builder finding, FamilyMix mix, Use use, Breakages breakages) {
        Request request = use.request();
        List<Copies.Copy> copies =
                request.kind() == Request.Kind.DLOPEN ? List.of() : evidence.copies.insteadOf(request);
        copies.stream()
                .filter(copy -> mix.isAtHome(copy.file()) || breakages.areMetBy(copy.elf()))
                .min(Comparator.comparing(copy -> !mix.isAtHome(copy.file())))
                .ifPresentOrElse(
                        copy -> {
                            finding.detail((mix.isAtHome(copy.file()) ? "The matching copy is " : "Another copy is ")
                                    + copy.file().path()
                                    + (breakages.areMetBy(copy.elf()) ? ", which has what is missing." : "."));
                            finding.rival(provider(use).path(), copy.file());
                            evidence.cures.toFind(finding, request, copy.folder());
                        },
                        () -> {
                            evidence.cures.toAvoid(finding, request);
                            finding.fix(Fix.advice("Take all of " + mix.family() + " from one install"));
                        });
    }

    private static LoadedObject provider(Use use) {
        return use.request().provider().orElseThrow();
    }
}
