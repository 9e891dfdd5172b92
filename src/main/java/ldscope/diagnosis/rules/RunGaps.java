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
            claims.add(Claim.alone(
                    Cause.INCOMPLETE_RECORD,
                    warning("TMPDIR", "The record is incomplete: the temporary folder filled up during the run")
                            .detail("The loader's log lacks what happened meanwhile.")
                            .fix(Fix.advice("Run it again with more room in TMPDIR"))
                            .build()));
        }
        if (recording.overrun()) {
            claims.add(Claim.alone(
                    Cause.INCOMPLETE_RECORD,
                    warning(
                                    "events",
                                    "The record is incomplete: the job mapped memory faster than the recorder could follow")
                            .detail("Short processes and failed loads of that moment may be missing.")
                            .fix(Fix.advice("Run it again with a core to spare"))
                            .build()));
        }
        if (!recording.elsewhere().isEmpty()) {
            String names = Words.list(recording.elsewhere(), PosixPath::name);
            claims.add(Claim.alone(
                    Cause.NOT_FOLLOWED,
                    warning("container", "No verdict on what ran in a container: " + names)
                            .detail("Its paths mean other files there than here.")
                            .fix(
                                    Fix.advice(
                                            "Give its line to ldscope check --job; or, if the image has Python, record it inside: ldscope run --via 'apptainer exec IMAGE' -- COMMAND"))
                            .build()));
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

    private static Finding.Builder warning(String subject, String message) {
        return Finding.of(Kind.UNKNOWN, Severity.WARNING, subject, message);
    }
}
