package ldscope.diagnosis;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import ldscope.graph.Edge;
import ldscope.graph.Use;
import ldscope.loader.LoadedObject;
import ldscope.loader.Outcome;
import ldscope.loader.Request;
import ldscope.loader.Rule;
import ldscope.sysroot.PosixPath;

/** Libraries that are found by luck: through the working directory, a link across majors, or another's having loaded them first. */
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
        } else if (Copies.isOtherMajor(provided.object().elf(), request.name())) {
            return Optional.of(Finding.of(
                            Kind.FRAGILE_PATH,
                            use.program().isStray() ? Severity.NOTE : Severity.WARNING,
                            request.name(),
                            request.name() + " is really " + provided.object().name() + ", another major version")
                    .detail(provided.step().path()
                            + " leads to a library whose interface differs, so it may crash although it loads.")
                    .fix(Fix.advice("Install the real " + request.name() + ", or rebuild " + asker.name() + " against "
                            + provided.object().name())));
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
        List<String> list =
                Stream.concat(Stream.of(folder), asker.searchPath().stream()).toList();
        return Optional.of(
                request.name().contains("/")
                        ? finding
                        : finding.fix(Fix.of(
                                "Give " + asker.name() + " its own path to it",
                                Change.SetSearchPath.of(asker.file(), list))));
    }

    @Override
    public Severity worst() {
        return Severity.WARNING;
    }
}
