package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.List;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Change;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.Copies;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.graph.Edge;
import ldscope.graph.Use;
import ldscope.loader.LoadedObject;
import ldscope.loader.Outcome;
import ldscope.loader.Request;
import ldscope.loader.Rule;
import ldscope.loader.Step;
import ldscope.sysroot.PosixPath;

/** Libraries that are found by luck: through the working directory, a link across majors, or another's having loaded them first. */
public final class FragilePaths implements DiagnosticRule {
    @Override
    public List<Claim> claims(Evidence evidence) {
        List<Claim> claims = new ArrayList<>();
        for (Edge edge : evidence.graph.edges()) {
            if (edge.kind() == Edge.Kind.NEEDED && edge.answer() == Edge.Answer.PROVIDED) {
                boolean otherMajor = Copies.isOtherMajor(edge.to().elf().orElseThrow(), edge.name());
                List<Use> lucky = edge.uses().stream()
                        .filter(use -> isLuck(use, otherMajor))
                        .toList();
                if (!lucky.isEmpty()) {
                    claims.add(evidence.claim(
                            Cause.LOAD_ORDER,
                            lucky,
                            uses -> finding(evidence.example(uses))
                                    .file(edge.from().id())
                                    .file(edge.to().id())));
                }
            }
        }
        return claims;
    }

    private static boolean isLuck(Use use, boolean otherMajor) {
        Outcome.Provided provided = (Outcome.Provided) use.request().outcome();
        if (provided.step().rule() != Rule.ALREADY_LOADED) {
            return otherMajor || !provided.step().path().startsWith("/");
        }
        // A plugin may count on its host, and a library on the program that it points back to.
        return use.reach() == Use.Reach.STARTUP
                && use.request().findsAlone().isEmpty()
                && provided.object()
                        .firstRequest()
                        .filter(earlier -> earlier.kind() == Request.Kind.NEEDED)
                        .isPresent();
    }

    private static Finding.Builder finding(Use use) {
        String name = use.request().name();
        Step step = ((Outcome.Provided) use.request().outcome()).step();
        LoadedObject asker = use.asker();
        LoadedObject library = use.provider();
        Finding.Builder finding;
        if (step.rule() == Rule.ALREADY_LOADED) {
            String earlier = library.firstRequest().orElseThrow().by().name();
            finding = note(name, asker.name() + " finds " + name + " only because " + earlier + " loads it first")
                    .detail("It depends on load order: in another program, or on its own, it would not be found.");
        } else if (Copies.isOtherMajor(library.elf(), name)) {
            Severity severity = use.program().isStray() ? Severity.NOTE : Severity.WARNING;
            String message = name + " is really " + library.name() + ", another major version";
            return Finding.of(Kind.FRAGILE_PATH, severity, name, message)
                    .cause(Cause.LINK_TO_OTHER_MAJOR)
                    .detail(step.path()
                            + " leads to a library whose interface differs, so it may crash although it loads.")
                    .fix(Fix.advice("Install the real " + name + ", or rebuild " + asker.name() + " against "
                            + library.name()));
        } else {
            finding = note(name, name + " is found only from this working directory")
                    .cause(Cause.RELATIVE_PATH)
                    .detail(step.source() + " gives the relative path " + step.path() + ".");
        }
        List<String> list = new ArrayList<>(List.of(PosixPath.parent(library.path())));
        asker.searchPath().ifPresent(list::add);
        Fix ownPath =
                Fix.of("Give " + asker.name() + " its own path to it", Change.SetSearchPath.of(asker.file(), list));
        return name.contains("/") ? finding : finding.fix(ownPath);
    }

    private static Finding.Builder note(String name, String message) {
        return Finding.of(Kind.FRAGILE_PATH, Severity.NOTE, name, message);
    }
}
