package ldscope.diagnosis;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import ldscope.elf.Reference;
import ldscope.elf.VersionNeed;
import ldscope.graph.Edge;
import ldscope.loader.LoadedObject;
import ldscope.loader.Outcome;
import ldscope.loader.Request;

/** Libraries that are needed, although no symbol of theirs is used. The compiler's own are not worth a mention. */
final class UnusedDependencies implements DiagnosticRule {
    @Override
    public List<Finding> apply(Evidence evidence) {
        Map<String, List<Edge>> byName = new LinkedHashMap<>();
        for (Edge edge : evidence.edges()) {
            if (edge.kind() == Edge.Kind.NEEDED
                    && !evidence.catalogue.isRuntime(edge.name())
                    && (isUnused(edge.request()) || bindsWithout(edge.request()))) {
                byName.computeIfAbsent(edge.name(), name -> new ArrayList<>()).add(edge);
            }
        }
        List<Finding> findings = new ArrayList<>();
        byName.forEach((name, edges) -> {
            List<String> askers =
                    edges.stream().map(edge -> edge.from().label()).toList();
            Finding.Builder finding = Finding.of(
                    Kind.UNUSED_DEPENDENCY,
                    Severity.NOTE,
                    name,
                    Words.subjects(askers, "need") + " " + name + " without using any symbol of it");
            edges.forEach(edge -> finding.file(edge.from().id()));
            finding.fix(Fix.advice("Link with -Wl,--as-needed, unless it is there for its constructors or for dlsym"));
            findings.add(evidence.blame(
                            finding,
                            edges.stream().flatMap(edge -> edge.uses().stream()).toList())
                    .build());
        });
        return findings;
    }

    /** Neither the requester nor, behind its back, anything else that came with it refers to the provider. */
    static boolean isUnused(Request request) {
        if (!(request.outcome() instanceof Outcome.Provided provided)
                || hasVersionNeed(request)
                || refersTo(request.by(), provided.object())) {
            return false;
        }
        for (LoadedObject other : request.by().load().objects()) {
            if (other != provided.object() && !needs(other, provided.object()) && leansOn(other, provided.object())) {
                return false;
            }
        }
        return true;
    }

    /** For a library that is not there to be asked: every reference of the requester is met by something else. */
    static boolean bindsWithout(Request request) {
        if (!(request.outcome() instanceof Outcome.NotFound)
                || request.kind() != Request.Kind.NEEDED
                || hasVersionNeed(request)) {
            return false;
        }
        return request.by().elf().symbols().imports().stream()
                .allMatch(reference ->
                        reference.isWeak() || request.by().definerOf(reference).isPresent());
    }

    private static boolean hasVersionNeed(Request request) {
        for (VersionNeed need : request.by().elf().versionNeeds()) {
            if (need.file().equals(request.name())) {
                return true;
            }
        }
        return false;
    }

    private static boolean refersTo(LoadedObject asker, LoadedObject provider) {
        for (Reference reference : asker.elf().symbols().imports()) {
            if (provider.elf().symbols().satisfies(reference)) {
                return true;
            }
        }
        return false;
    }

    private static boolean leansOn(LoadedObject asker, LoadedObject provider) {
        for (Reference reference : asker.elf().symbols().imports()) {
            if (reference.version() == null
                    && !reference.isWeak()
                    && provider.elf().symbols().satisfies(reference)
                    && asker.definerOf(reference).orElse(null) == provider) {
                return true;
            }
        }
        return false;
    }

    private static boolean needs(LoadedObject asker, LoadedObject provider) {
        for (Request request : asker.requests()) {
            if (request.outcome() instanceof Outcome.Provided provided && provided.object() == provider) {
                return true;
            }
        }
        return false;
    }

    @Override
    public Severity worst() {
        return Severity.NOTE;
    }
}
