package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import ldscope.catalogue.Known;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.Absence;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.Copies;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.diagnosis.evidence.Groups;
import ldscope.diagnosis.evidence.Impact;
import ldscope.graph.Edge;
import ldscope.graph.Use;
import ldscope.loader.Request;
import ldscope.packages.Listing;

/** Names that no file answers to. */
public final class MissingLibraries implements DiagnosticRule {

    @Override
    public List<Claim> claims(Evidence evidence) {
        List<Use> missing =
                evidence.uses(edge -> edge.answer() == Edge.Answer.NOT_FOUND && edge.kind() != Edge.Kind.INFERRED);
        // With no loader there is no C library either, and that is one cause.
        missing.removeIf(use -> evidence.catalogue.isRuntime(use.request().name()) && lacksInterpreter(use));
        Map<String, List<Use>> byCause = new LinkedHashMap<>();
        for (List<Use> ofOneName :
                Groups.by(missing, use -> use.request().name()).values()) {
            String group = group(evidence, evidence.example(ofOneName).request());
            byCause.computeIfAbsent(group, first -> new ArrayList<>()).addAll(ofOneName);
        }
        return byCause.values().stream()
                .map(all -> evidence.claim(
                        cause(evidence.impact(evidence.example(all))), all, uses -> finding(evidence, uses)))
                .toList();
    }

    /** Names make one finding if they lead to one deleted file, or are of one absent family, or of families that lie in one folder. */
    private static String group(Evidence evidence, Request request) {
        String name = request.name();
        Optional<Listing> lost = evidence.damage.lost(request);
        if (lost.isPresent()) {
            return lost.get().path();
        }
        Optional<Known.Family> family = evidence.implementations
                .familyWanted(name, request.by().elf())
                .or(() -> evidence.catalogue.family(name));
        if (family.isEmpty() || request.kind() != Request.Kind.NEEDED || name.contains("/")) {
            return name;
        }
        List<Copies.Copy> copies = evidence.copies.insteadOf(request);
        return copies.isEmpty() ? family.get().name() : copies.get(0).folder();
    }

    private static boolean lacksInterpreter(Use use) {
        Request first = use.program().image().startup().requests().get(0);
        return first != use.request()
                && first.kind() == Request.Kind.INTERPRETER
                && first.provider().isEmpty();
    }

    private static Finding.Builder finding(Evidence evidence, List<Use> uses) {
        Use example = evidence.example(uses);
        Request request = example.request();
        Impact impact = evidence.impact(example);
        List<Use> worst =
                uses.stream().filter(use -> evidence.impact(use) == impact).toList();
        Finding.Builder finding = Finding.of(
                impact.kindOf(Kind.NOT_FOUND),
                severity(evidence, impact, request),
                request.name(),
                message(request, impact, worst));
        finding.cause(
                switch (request.kind()) {
                    case INTERPRETER -> Cause.ABSENT_INTERPRETER;
                    case PRELOAD -> Cause.ABSENT_PRELOAD;
                    default -> evidence.damage.lost(request).isPresent() ? Cause.DELETED_FILE : cause(impact);
                });
        worst.forEach(use -> finding.file(use.asker().path()));

        if (evidence.inFull) {
            new Absence(evidence, finding, example, worst).describe();
        }
        return finding;
    }

    private static Cause cause(Impact impact) {
        return impact == Impact.PROGRAM ? Cause.ABSENT_LIBRARY : Cause.ABSENT_FOR_PLUGIN;
    }

    /** A stray is usually an extension whose host loads the library first, or a GPU library on a node without one. */
    private static Severity severity(Evidence evidence, Impact impact, Request request) {
        boolean isExpected = impact == Impact.STRAY
                && (evidence.catalogue.isGpuDriver(request.name())
                        || Absence.copies(evidence, request).stream()
                                .anyMatch(copy ->
                                        evidence.facts.inventory().libraries().contains(copy.file())));
        return isExpected ? Severity.NOTE : impact.severityOf(request.isOptional());
    }

    private static String message(Request request, Impact impact, List<Use> uses) {
        String name = request.name();
        List<String> askers = uses.stream().map(use -> use.asker().name()).toList();
        List<String> names = uses.stream()
                .map(use -> use.request().name())
                .distinct()
                .sorted()
                .toList();
        String absent = Words.subjects(names, "are") + " not found";
        if (impact == Impact.PLUGIN) {
            return Words.list(Evidence.pluginsOf(uses.stream().map(Use::opening))) + " cannot be opened: " + absent;
        }
        return switch (request.kind()) {
            case INTERPRETER -> "The interpreter " + name + " is not found";
            case PRELOAD -> "The preload " + name + " is not found, and is ignored";
            case DLOPEN -> name + " is not found by dlopen";
            default -> absent + "; " + Words.subjects(askers, "need") + (names.size() == 1 ? " it" : " them");
        };
    }
}
