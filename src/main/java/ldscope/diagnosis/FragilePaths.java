package ldscope.diagnosis;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import ldscope.graph.Edge;
import ldscope.graph.Use;
import ldscope.loader.LoadedObject;
import ldscope.loader.Outcome;
import ldscope.loader.Request;
import ldscope.loader.Rule;
import ldscope.sysroot.PosixPath;

/** Libraries that are found by luck: through the working directory, or because something else loaded them first. */
final class FragilePaths implements DiagnosticRule {
    @Override
    public List<Finding> apply(Evidence evidence) {
        List<Finding> findings = new ArrayList<>();
        for (Edge edge : evidence.edges()) {
            if (edge.kind() != Edge.Kind.NEEDED || evidence.isExplained(edge)) {
                continue;
            }
            Use use = edge.uses().get(0);
            if (use.request().outcome() instanceof Outcome.Provided provided) {
                luck(use, provided)
                        .ifPresent(finding -> findings.add(evidence.blame(
                                        finding.file(edge.from().id())
                                                .file(edge.to().id()),
                                        edge.uses())
                                .build()));
            }
        }
        return findings;
    }

    private static Optional<Finding.Builder> luck(Use use, Outcome.Provided provided) {
        Request request = use.request();
        LoadedObject asker = request.by();
        String folder = PosixPath.parent(provided.object().path());
        Finding.Builder finding;
        if (provided.step().rule() == Rule.ALREADY_LOADED) {
            // A plugin may count on its host, and a library on the program that it points back to.
            Optional<Request> first =
                    provided.object().firstRequest().filter(earlier -> earlier.kind() == Request.Kind.NEEDED);
            if (use.reach() != Use.Reach.STARTUP
                    || first.isEmpty()
                    || request.findsAlone().isPresent()) {
                return Optional.empty();
            }
            finding = Finding.of(
                            Kind.FRAGILE_PATH,
                            Severity.NOTE,
                            request.name(),
                            asker.name() + " finds " + request.name() + " only because "
                                    + first.get().by().name() + " loads it first")
                    .detail("It depends on load order: in another program, or on its own, it would not be found.");
        } else if (!provided.step().path().startsWith("/")) {
            finding = Finding.of(
                            Kind.FRAGILE_PATH,
                            Severity.NOTE,
                            request.name(),
                            request.name() + " is found only from this working directory")
                    .detail(provided.step().source() + " gives the relative path "
                            + provided.step().path() + ".");
        } else {
            return Optional.empty();
        }
        String runpath = folder
                + asker.runpath().or(asker::rpath).map(list -> ":" + list).orElse("");
        return Optional.of(
                request.name().contains("/")
                        ? finding
                        : finding.fix(Fix.of(
                                "Give " + asker.name() + " its own path to it",
                                new Change.SetRunpath(asker.path(), runpath))));
    }

    @Override
    public Severity worst() {
        return Severity.NOTE;
    }
}
