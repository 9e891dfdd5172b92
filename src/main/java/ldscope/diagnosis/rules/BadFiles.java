package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Change;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Harm;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.Copies;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.diagnosis.evidence.Groups;
import ldscope.diagnosis.evidence.Impact;
import ldscope.elf.Reading;
import ldscope.graph.Edge;
import ldscope.graph.Use;
import ldscope.loader.Outcome;
import ldscope.loader.Request;
import ldscope.loader.Rule;
import ldscope.loader.Step;
import ldscope.plugin.Languages;
import ldscope.shell.Quoting;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;

/** Files that the loader rejects, and damaged ones that a scan meets. */
public final class BadFiles implements DiagnosticRule {
    @Override
    public List<Claim> claims(Evidence evidence) {
        Map<String, List<Use>> byPath =
                Groups.by(evidence.uses(edge -> edge.answer() == Edge.Answer.REJECTED), BadFiles::path);
        List<Claim> claims = new ArrayList<>();
        byPath.forEach((path, all) ->
                claims.add(evidence.claim(Cause.REJECTED_FILE, all, uses -> rejected(evidence, path, uses))));
        for (RootFile file : evidence.facts.inventory().damaged()) {
            if (!byPath.containsKey(file.path())) {
                claims.add(Claim.alone(Cause.DAMAGED_FILE, damaged(evidence, file)));
            }
        }
        return claims;
    }

    private static Finding damaged(Evidence evidence, RootFile file) {
        boolean matters = evidence.facts.inventory().named().contains(file)
                || Languages.isModuleByName(file.path())
                || (file.isExecutable() && !file.name().contains(".so"));
        String state =
                file.reading() instanceof Reading.Damaged damaged ? " is damaged: " + damaged.reason() : " is empty";
        return Finding.of(Kind.BAD_FILE, matters ? Severity.ERROR : Severity.WARNING, file.name(), file.path() + state)
                .file(file.path())
                .fix(evidence.packages.restore(file))
                .build();
    }

    private static String path(Use use) {
        Step step = ((Outcome.Rejected) use.request().outcome()).step();
        return step.file() == null ? step.path() : step.file().path();
    }

    private static Finding.Builder rejected(Evidence evidence, String path, List<Use> uses) {
        Use example = evidence.example(uses);
        Request request = example.request();
        Step step = ((Outcome.Rejected) request.outcome()).step();
        boolean crashes = step.crashes();
        Impact impact = crashes && evidence.impact(example.opening()) == Impact.PLUGIN
                ? Impact.PROGRAM
                : evidence.impact(example.opening());
        Severity severity = impact.severityOf(request.isOptional() && !crashes);
        Finding.Builder finding = Finding.of(
                impact.kindOf(Kind.BAD_FILE),
                severity,
                PosixPath.name(request.name()),
                (crashes ? "Loading crashes on " : "The loader rejects ") + path + ": " + step.reason());
        finding.file(path);
        Optional<Copies.Copy> good = step.rule() == Rule.PATH
                ? Optional.empty()
                : evidence.copies.insteadOf(request).stream()
                        .filter(copy -> copy.file() != step.file())
                        .findFirst();
        if (step.rule() != Rule.PATH) {
            finding.detail("It comes through " + step.source() + ", and the search ends at it.");
        }
        good.ifPresent(copy -> {
            finding.detail("A good copy is never tried: " + copy.file().path() + ".")
                    .rival(path, copy.file());
            finding.fix(Fix.of("Move the bad file away", new Change.Hide(path)));
            evidence.fixes.toFind(finding, request, copy.folder());
        });
        if (step.file() != null && severity != Severity.NOTE && evidence.damage.isChanged(step.file())) {
            finding.cause(Cause.OVERWRITTEN_FILE)
                    .detail(evidence.damage.difference(step.file()))
                    .fix(evidence.packages.restore(step.file()));
        } else if (step.cause() == Step.Cause.EXECUTABLE_STACK) {
            finding.detail("From 2.41 on, glibc no longer makes the stack executable for a dlopen.");
            Optional.ofNullable(step.file()).flatMap(evidence.packages::update).ifPresent(finding::fix);
            finding.fix(Fix.running(
                    "If it does not run code on the stack, clear its flag",
                    "patchelf --clear-execstack " + Quoting.quote(path),
                    Harm.EDIT));
        } else if (step.cause() == Step.Cause.UNRELOCATED) {
            finding.fix(Fix.advice("Link it without -z pack-relative-relocs, or run it on glibc 2.36 or later"));
        } else if (request.name().equals("libc.so")) {
            finding.detail("That is glibc's linker script. Only a library built for musl asks for libc.so.");
            finding.fix(Fix.advice("Use a build of " + request.by().name() + " for glibc"));
        } else if (step.file() != null
                && (crashes || step.cause() == Step.Cause.DAMAGED || step.file().size() == 0)) {
            finding.fix(evidence.packages.restore(step.file()));
        } else if (good.isEmpty()) {
            finding.fix(Fix.advice("Replace it with a build that this loader accepts"));
        }
        evidence.fixes.toAvoid(finding, request);
        if (crashes) {
            finding.quote(step.cause() == Step.Cause.TRUNCATED ? "Bus error" : "Segmentation fault");
        } else if (step.cause() != Step.Cause.DAMAGED) {
            // Other damage is told in our words; what the loader makes of it cannot be foreseen.
            Evidence.quote(finding, example.opening(), example.load().message(request));
        }
        return finding;
    }
}
