package ldscope.diagnosis.rules;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Mark;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.Arrival;
import ldscope.diagnosis.evidence.Breakage;
import ldscope.diagnosis.evidence.Breakages;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.Copies;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.diagnosis.evidence.FamilyMix;
import ldscope.diagnosis.evidence.Groups;
import ldscope.diagnosis.evidence.Impact;
import ldscope.diagnosis.evidence.Symptoms;
import ldscope.graph.Edge;
import ldscope.graph.Use;
import ldscope.loader.LoadedObject;
import ldscope.loader.Request;
import ldscope.plugin.Program;

/** Libraries that ship together but come from different installs. */
public final class MixedFamilies implements DiagnosticRule {
    @Override
    public List<Claim> claims(Evidence evidence) {
        return Groups.by(evidence.mixes(), mix -> List.of(mix.family(), mix.installs())).values().stream()
                .map(mixes -> claim(evidence, mixes))
                .toList();
    }

    /**
     * Its symptoms are every request that gets a foreign member, and every symbol that a member lacks. So is a symbol that the
     * foreign file lacks in a process with no other member, if a variable brought it there too.
     */
    private static Claim claim(Evidence evidence, List<FamilyMix> mixes) {
        Set<LoadedObject> members =
                mixes.stream().flatMap(mix -> mix.members().stream()).collect(Collectors.toSet());
        Set<LoadedObject> strangers = mixes.stream()
                .flatMap(mix -> mix.foreign().stream())
                .map(Use::provider)
                .collect(Collectors.toSet());
        Set<String> paths = strangers.stream().map(LoadedObject::path).collect(Collectors.toSet());
        List<Use> uses = evidence.uses(edge -> edge.answer() == Edge.Answer.PROVIDED
                && paths.contains(edge.to().id()));
        uses.removeIf(use -> !strangers.contains(use.provider()));
        List<Breakage> breakages = evidence.breakages().stream()
                .filter(breakage -> members.contains(breakage.culprit())
                        || (paths.contains(breakage.culprit().path()) && Arrival.isByVariable(breakage.culprit())))
                .toList();
        return Claim.on(Cause.MIXED_INSTALLS, new Symptoms(uses, breakages), left -> {
                    Set<Use> own = new HashSet<>(left.uses());
                    List<FamilyMix> standing = mixes.stream()
                            .flatMap(mix -> mix.among(own).stream())
                            .toList();
                    // A breakage that was claimed must be told, whatever became of the requests.
                    return standing.isEmpty() && left.breakages().isEmpty()
                            ? Optional.empty()
                            : Optional.of(finding(evidence, left.breakages().isEmpty() ? standing : mixes, left));
                })
                .blaming(members);
    }

    private static Finding finding(Evidence evidence, List<FamilyMix> mixes, Symptoms symptoms) {
        List<Use> uses = mixes.stream().flatMap(mix -> mix.foreign().stream()).toList();
        Breakages breakages = new Breakages(evidence, symptoms.breakages());
        boolean broken = !breakages.all().isEmpty();
        Program hit =
                broken ? breakages.example().program() : evidence.example(uses).program();
        FamilyMix mix = mixes.stream()
                .filter(one -> one.foreign().get(0).program().equals(hit))
                .findFirst()
                .orElse(mixes.get(0));
        Use example = mix.foreign().stream()
                .filter(use -> use.request().kind() == Request.Kind.PRELOAD)
                .findFirst()
                .orElseGet(() -> evidence.example(mix.foreign()));

        boolean fatal = broken && breakages.impact() == Impact.PROGRAM;
        Severity severity =
                fatal ? Severity.ERROR : evidence.impact(example.opening()).severityOf(true);
        Finding.Builder finding =
                Finding.of(Kind.MIXED_FAMILY, severity, example.provider().name(), message(mix, breakages.what()));
        describe(finding, mix);
        if (broken) {
            breakages.describe(finding.mark(Mark.NOT_FOUND));
        }
        symptoms.uses().forEach(use -> evidence.addEdge(finding, use.request()));
        evidence.blame(finding, uses).chain(evidence.chain(example.request()));
        reunite(evidence, finding, mix, example, breakages);
        return finding.build();
    }

    private static String message(FamilyMix mix, List<String> undefined) {
        int installs = mix.installs().size();
        String effect = undefined.isEmpty() ? "" : ", so " + Words.subjects(undefined, "are") + " undefined";
        return mix.family() + " comes from " + (installs == 2 ? "two" : installs) + " installs" + effect;
    }

    private static void describe(Finding.Builder finding, FamilyMix mix) {
        List<String> atHome = mix.members().stream()
                .filter(member -> mix.isAtHome(member.file()))
                .map(LoadedObject::name)
                .toList();
        finding.detail(Words.subjects(atHome, "come") + " from " + mix.homeInstall() + ".");
        mix.foreign().stream().limit(3).forEach(use -> finding.detail(Arrival.sentence(use.provider())));
        mix.members().forEach(member -> finding.file(member.path()));
    }

    /** The home install's own copy is best; any other will do if it has what is missing. */
    private static void reunite(
            Evidence evidence, Finding.Builder finding, FamilyMix mix, Use use, Breakages breakages) {
        Request request = use.request();
        List<Copies.Copy> copies =
                request.kind() == Request.Kind.DLOPEN && request.name().contains("/")
                        ? List.of()
                        : evidence.copies.insteadOf(request);
        Copies.Copy best = copies.stream()
                .filter(copy -> mix.isAtHome(copy.file()) || breakages.areMetBy(copy.elf()))
                .min(Comparator.comparing(copy -> !mix.isAtHome(copy.file())))
                .orElse(null);
        if (best == null) {
            evidence.fixes.toAvoid(finding, request);
            finding.fix(Fix.advice("Take all of " + mix.family() + " from one install"));
        } else {
            finding.detail((mix.isAtHome(best.file()) ? "The matching copy is " : "Another copy is ")
                    + best.file().path()
                    + (breakages.areMetBy(best.elf()) ? ", which has what is missing." : "."));
            evidence.contest(use).offer(finding, best);
        }
    }
}
