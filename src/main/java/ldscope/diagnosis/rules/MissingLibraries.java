package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
import ldscope.diagnosis.evidence.Impact;
import ldscope.graph.Edge;
import ldscope.graph.Use;
import ldscope.loader.Request;
import ldscope.packages.Listing;

/** Names that no file answers to. */
public final class MissingLibraries implements DiagnosticRule {

    @Override
    public List<Claim> claims(Evidence evidence) {
        Map<String, List<Use>> byCause = new LinkedHashMap<>();
        evidence.usesByName(edge -> edge.answer() == Edge.Answer.NOT_FOUND && edge.kind() != Edge.Kind.INFERRED)
                .forEach((name, all) -> {
                    // With no loader there is no C library either, and that is one cause.
                    List<Use> wanting = all.stream()
                            .filter(use -> !(evidence.catalogue.isRuntime(name) && lacksInterpreter(use)))
                            .toList();
                    if (!wanting.isEmpty()) {
                        byCause.computeIfAbsent(
                                        group(
                                                evidence,
                                                evidence.example(wanting).request()),
                                        unused -> new ArrayList<>())
                                .addAll(wanting);
                    }
                });
        return byCause.values().stream()
                .map(wanting -> Claim.on(
                        cause(evidence.impact(evidence.example(wanting))), wanting, uses -> finding(evidence, uses)))
                .toList();
    }

    /** Names make one finding if they lead to one deleted file, or are of one absent family, or of families that lie in one folder. */
    private static String group(Evidence evidence, Request request) {
        return evidence.damage
                .lost(request)
                .map(Listing::path)
                .or(() -> evidence.implementations
                        .familyWanted(request.name(), request.by().elf())
                        .or(() -> evidence.catalogue.family(request.name()))
                        .filter(family -> request.kind() == Request.Kind.NEEDED
                                && !request.name().contains("/"))
                        .map(family -> evidence.copies.insteadOf(request).stream()
                                .map(Copies.Copy::folder)
                                .findFirst()
                                .orElse(family.name())))
                .orElse(request.name());
    }

    private static boolean lacksInterpreter(Use use) {
        Request first = use.program().image().startup().requests().get(0);
        return first != use.request()
                && first.kind() == Request.Kind.INTERPRETER
                && first.provider().isEmpty();
    }

    private static Finding finding(Evidence evidence, List<Use> uses) {
        Use example = evidence.example(uses);
        Request request = example.request();
        Impact impact = evidence.impact(example);
        List<Use> worst =
                uses.stream().filter(use -> evidence.impact(use) == impact).toList();
        Finding.Builder finding = Finding.of(
                impact.kindOf(Kind.NOT_FOUND),
                severity(evidence, impact, request),
                request.name(),
                message(request.name(), request, impact, worst));
        finding.cause(
                switch (request.kind()) {
                    case INTERPRETER -> Cause.ABSENT_INTERPRETER;
                    case PRELOAD -> Cause.ABSENT_PRELOAD;
                    default -> evidence.damage.lost(request).isPresent() ? Cause.DELETED_FILE : cause(impact);
                });
        worst.forEach(use -> finding.file(use.request().by().path()));
        evidence.blame(finding, uses);
        if (evidence.inFull) {
            new Absence(evidence, finding, example, worst).describe();
        }
        return finding.build();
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

    private static String message(String name, Request request, Impact impact, List<Use> uses) {
        List<String> askers =
                uses.stream().map(use -> use.request().by().name()).toList();
        List<String> names = uses.stream()
                .map(use -> use.request().name())
                .distinct()
                .sorted()
                .toList();
        String absent = Words.list(names) + (names.size() == 1 ? " is" : " are") + " not found";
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
