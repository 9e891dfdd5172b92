package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.List;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.loader.Status;
import ldscope.plugin.Observation;
import ldscope.plugin.Program;
import ldscope.sysroot.PosixPath;
import ldscope.trace.Recording;

/** What a recorded run leaves without a verdict. */
public final class RunGaps implements DiagnosticRule {
    @Override
    public List<Claim> claims(Evidence evidence) {
        List<Program> programs = evidence.facts.programs();
        Observation seen = programs.stream()
                .flatMap(program -> program.observation().stream())
                .findFirst()
                .orElse(null);
        if (seen == null) {
            return List.of();
        }
        Recording recording = seen.recording();
        List<Claim> claims = new ArrayList<>();
        if (recording.cutShort()) {
            claims.add(gap(
                    Cause.INCOMPLETE_RECORD,
                    "TMPDIR",
                    "The record is incomplete: the temporary folder filled up during the run",
                    "The loader's log lacks what happened meanwhile.",
                    "Run it again with more room in TMPDIR"));
        }
        if (recording.overrun()) {
            claims.add(gap(
                    Cause.INCOMPLETE_RECORD,
                    "events",
                    "The record is incomplete: the job mapped memory faster than the recorder could follow",
                    "Short processes and failed loads of that moment may be missing.",
                    "Run it again with a core to spare"));
        }
        if (!recording.elsewhere().isEmpty()) {
            claims.add(
                    gap(
                            Cause.NOT_FOLLOWED,
                            "container",
                            "No verdict on what ran in a container: "
                                    + Words.list(recording.elsewhere(), PosixPath::name),
                            "Its paths mean other files there than here.",
                            "Give its line to ldscope check --job; or, if the image has Python, record it inside: ldscope run --via 'apptainer exec IMAGE' -- COMMAND"));
        }
        // Under a what-if, the failure is of a run that was different.
        if (recording.failed()
                && seen.baseline().isEmpty()
                && programs.stream()
                        .map(Program::status)
                        .noneMatch(status -> status == Status.FAILS || status == Status.FAILS_LATER)) {
            claims.add(Claim.alone(Cause.UNEXPLAINED_FAILURE, unexplained(recording)));
        }
        return claims;
    }

    private static Finding unexplained(Recording recording) {
        Finding.Builder finding = warning(
                        "status " + recording.status(),
                        "The command failed with status " + recording.status()
                                + ", and no process that was recorded failed to load")
                .detail("Not recorded: " + String.join("; ", recording.notRecorded()) + ".")
                .fix(Fix.advice("Give the command's own message to ldscope explain"));
        if (recording.logs().isEmpty()) {
            finding.fix(
                    Fix.advice(
                            "To see each name that was tried, record a trial run with --loader-log, which can write into a job's files"));
        }
        return finding.build();
    }

    private static Claim gap(Cause cause, String subject, String message, String detail, String advice) {
        return Claim.alone(
                cause,
                warning(subject, message).detail(detail).fix(Fix.advice(advice)).build());
    }

    private static Finding.Builder warning(String subject, String message) {
        return Finding.of(Kind.UNKNOWN, Severity.WARNING, subject, message);
    }
}
