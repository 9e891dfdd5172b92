package ldscope.shell;

import java.util.Optional;

/** The ways in which a line goes wrong: it fails, it makes the script give up, or it cannot be followed. */
final class Faults {
    private final Shell shell;
    private final Transcript transcript;
    private final boolean isOutermost;

    /** The last failure that the script looked at itself. It counts only if the script then gives up. */
    private Optional<Transcript.Failure> handled = Optional.empty();

    Faults(Shell shell, Transcript transcript) {
        this.shell = shell;
        this.transcript = transcript;
        this.isOutermost = transcript.lines().isEmpty();
    }

    /** Nothing is known of the shell from here on. */
    ExitStatus lose(String subject, String why, String advice) {
        if (shell.state.flow == ShellState.Flow.ON) {
            shell.state.flow = ShellState.Flow.LOST;
            transcript.gap(
                    subject,
                    why,
                    advice,
                    isOutermost && (!shell.isInSubshell() || transcript.lines().isEmpty()));
        }
        return ExitStatus.UNKNOWN;
    }

    /** As {@link #lose}, because of the unknown value in some text. */
    ExitStatus loseTo(String value, String what) {
        Unknown unknown = Unknown.in(value).orElseThrow();
        return lose(
                unknown.source(),
                what + " depends on " + unknown.source() + ", which is not known",
                unknown.source().matches("\\$[a-zA-Z_]\\w*")
                        ? "Give its value with --env " + unknown.source().substring(1) + "=VALUE"
                        : "");
    }

    boolean endsOnFailure() {
        return shell.state.has("errexit") && !shell.branches.isTested();
    }

    /** In a branch that may never run, it is no fault, and that branch has no verdict. */
    ExitStatus fail(Transcript.Reason reason, String subject, String message) {
        boolean ends = reason == Transcript.Reason.VARIABLE || endsOnFailure();
        Transcript.Failure failure =
                new Transcript.Failure(reason, subject, message, ends, transcript.lines(), shell.environment());
        if (shell.branches.isTested() && !ends) {
            handled = Optional.of(failure);
        } else if (!transcript.isCertain()) {
            return lose(subject, message + ", and whether the line runs is not known", "");
        } else if (!transcript.failures.contains(failure)) {
            transcript.failures.add(failure);
            transcript.mark(ScriptListing.Fate.FAILS);
        }
        shell.state.flow = ends ? ShellState.Flow.EXIT : shell.state.flow;
        return ExitStatus.FALSE;
    }

    void unbound(String name) {
        if (shell.state.flow == ShellState.Flow.ON) {
            fail(Transcript.Reason.VARIABLE, name, "$" + name + " is not set");
        }
    }

    /** The script ends in failure. Unless a line of it has failed, that may come of a value which was only taken to be unset. */
    ExitStatus giveUp(String how) {
        if (transcript.isCertain() && !(shell.isInSubshell() && shell.branches.isTested())) {
            handled.ifPresent(failure -> {
                transcript.failures.add(new Transcript.Failure(
                        failure.reason(),
                        failure.subject(),
                        failure.message(),
                        true,
                        failure.lines(),
                        failure.environment()));
                transcript.mark(ScriptListing.Fate.FAILS);
            });
            if (handled.isEmpty() && !transcript.hasFailed()) {
                lose("exit", how, "If that comes of a variable or an argument, give it with --env or --job");
            }
        }
        shell.state.flow = ShellState.Flow.EXIT;
        return ExitStatus.FALSE;
    }
}
