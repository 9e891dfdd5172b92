package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import ldscope.catalogue.Known;
import ldscope.catalogue.Starters;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Harm;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.plugin.Exec;
import ldscope.plugin.Launch;
import ldscope.plugin.Program;
import ldscope.plugin.job.Job;
import ldscope.shell.Gap;
import ldscope.shell.Quoting;
import ldscope.shell.ScriptLine;
import ldscope.shell.ScriptListing;
import ldscope.shell.Transcript;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;

/** What fails in a job's line or a script before the loader is asked, and what could not be followed. */
public final class Scripts implements DiagnosticRule {
    @Override
    public List<Claim> claims(Evidence evidence) {
        List<Finding> findings = new ArrayList<>();
        for (Job job : evidence.facts.jobs()) {
            job.faults().forEach(fault -> finding(fault).ifPresent(findings::add));
            job.gaps().forEach(gap -> findings.add(notFollowed(gap, job)));
        }
        for (Program program : evidence.launched()) {
            if (evidence.catalogue.lists(program.path(), Known.Shells.class)
                    && !Starters.COMMANDS.isShell(PosixPath.name(program.image().startedAs()))) {
                String name = program.file().name();
                findings.add(notFollowed(
                        new Gap(List.of(), name, name + " is a shell whose language is not read", "", false),
                        Job.of(List.of())));
            }
        }
        return findings.stream()
                .distinct()
                .map(finding -> Claim.alone(finding.cause(), finding))
                .toList();
    }

    private static Optional<Finding> finding(Job.Fault fault) {
        Finding.Builder finding;
        if (fault.what() instanceof Launch.CannotStart cannot) {
            finding = unstarted(cannot.failure(), fault);
        } else if (fault.what() instanceof Launch.Failed failed) {
            finding = failed(failed.failure());
        } else if (fault.what() instanceof Launch.LacksHelper lacks) {
            finding = concerning(lacks.launcher(), fault, lacksHelper(lacks));
        } else if (fault.what() instanceof Launch.LacksPath bare) {
            finding = concerning(bare.launcher(), fault, lacksPath(bare, fault));
        } else if (fault.what() instanceof Launch.Overruled overruled) {
            finding = concerning(overruled.launcher(), fault, overruled(overruled));
        } else {
            return Optional.empty();
        }
        if (!fault.lines().isEmpty()) {
            finding.detail("It is on " + where(fault.lines()) + ".");
        }
        return Optional.of(finding.setup(new Finding.Setup(List.of(), ScriptLine.lineOf(fault.lines())))
                .build());
    }

    private static Finding.Builder concerning(String launcher, Job.Fault fault, Finding.Builder finding) {
        Optional<RootFile> found = fault.environment().root().file(launcher);
        found.ifPresent(file -> finding.file(file.path()).program(file.path()));
        return finding;
    }

    private static Finding.Builder lacksHelper(Launch.LacksHelper lacks) {
        String helper = PosixPath.name(lacks.path());
        String name = PosixPath.name(lacks.launcher());
        return absent(helper, helper + " is not found; " + name + " starts every rank through it")
                .detail("It is sought at " + lacks.path() + ".")
                .fix(Fix.advice("Reinstall the package of " + name + ", or copy its whole bin folder"));
    }

    private static Finding.Builder lacksPath(Launch.LacksPath bare, Job.Fault fault) {
        String why = PosixPath.name(bare.launcher()) + " does not pass on PATH";
        String cure = fault.lines().isEmpty() ? "add PATH to --export" : "give srun --export=ALL";
        return absent(bare.program(), bare.program() + " is not found, since " + why)
                .fix(Fix.advice("Name it by its path, or " + cure));
    }

    private static Finding.Builder overruled(Launch.Overruled overruled) {
        String variable = overruled.variable();
        String message = "--export does not change " + variable + ": beside ALL, the value that you have wins";
        String line = PosixPath.name(overruled.launcher()) + " env " + variable + "=… PROGRAM";
        return Finding.of(Kind.SHADOWED, Severity.WARNING, variable, message)
                .cause(Cause.OVERRULED_VARIABLE)
                .fix(Fix.advice("Set it before the program instead: " + line));
    }

    private static String where(List<ScriptLine> lines) {
        return lines.get(0) + (lines.size() > 1 ? ", which leads to " + lines.get(lines.size() - 1) : "");
    }

    private static Finding.Builder absent(String subject, String message) {
        return Finding.of(Kind.NOT_FOUND, Severity.ERROR, subject, message).cause(Cause.ABSENT_PROGRAM);
    }

    private static Finding.Builder unstarted(Exec.Fails fails, Job.Fault fault) {
        String name = fails.name();
        String path = fault.environment().absolute(name);
        boolean inCwd = fault.environment().root().file(path).isPresent();
        Finding.Builder finding = absent(name.strip(), fails.message());
        if (!fails.script().isEmpty()) {
            finding.cause(Cause.ABSENT_INTERPRETER).file(fails.script());
        }
        return finding.fix(
                switch (fails.reason()) {
                    case CARRIAGE_RETURN ->
                        Fix.advice("Give it Unix line ends: sed -i 's/\\r$//' " + Quoting.quote(fails.script()));
                    case BYTE_ORDER_MARK ->
                        Fix.advice("Take the mark off: sed -i '1s/^\\xef\\xbb\\xbf//' " + Quoting.quote(name));
                    case NOT_EXECUTABLE ->
                        Fix.running(
                                "Make it executable",
                                "chmod +x " + Quoting.quote(PosixPath.normalize(path)),
                                Harm.UNDO);
                    default -> Fix.advice(wayToFind(name, !fails.script().isEmpty(), inCwd));
                });
    }

    private static String wayToFind(String name, boolean isInterpreter, boolean inCwd) {
        if (isInterpreter && name.contains(" ")) {
            return "Write env -S, which splits the words after it";
        } else if (isInterpreter && name.startsWith("./")) {
            return "Write #!/usr/bin/env " + name.substring(2) + ": the kernel does not search PATH";
        } else if (name.contains("/")) {
            return isInterpreter
                    ? "If its environment was moved, move it back or install it again. Else name an interpreter that exists"
                    : "Correct its path, or put it back";
        }
        return !isInterpreter && inCwd
                ? "Write ./" + name
                : "Activate the environment, or load the module, that has " + name;
    }

    /** The script goes on in the wrong folder, or without the file, and what comes of that is a finding of its own. */
    private static Finding.Builder failed(Transcript.Failure failure) {
        boolean isModule = failure.reason() == Transcript.Reason.MODULE;
        boolean mayDoWithout =
                failure.reason() == Transcript.Reason.FILE || failure.reason() == Transcript.Reason.FOLDER;
        String message = failure.message();
        Finding.Builder finding = Finding.of(
                        Kind.NOT_FOUND,
                        failure.endsScript() || !mayDoWithout ? Severity.ERROR : Severity.WARNING,
                        failure.subject(),
                        mayDoWithout || failure.reason() == Transcript.Reason.COMMAND
                                ? "T" + message.substring(1)
                                : message)
                .cause(isModule ? Cause.REFUSED_MODULE : Cause.ABSENT_PROGRAM)
                .detail(failure.endsScript() ? "The script ends there." : "The script goes on without it.");
        return finding.fix(Fix.advice(
                switch (failure.reason()) {
                    case MODULE ->
                        "See which there are, and what must be loaded first: module spider "
                                + Quoting.quote(failure.subject());
                    case VARIABLE -> "Set it, or write ${" + failure.subject() + ":-}";
                    default -> "Correct its path. If the script starts in another folder, give that with --cwd";
                }));
    }

    private static Finding notFollowed(Gap gap, Job job) {
        List<ScriptLine> lines = gap.lines();
        String scope = lines.isEmpty() ? "" : gap.onward() ? " from " + lines.get(0) + " on" : " on " + lines.get(0);
        String subject =
                lines.isEmpty() ? gap.subject() : PosixPath.name(lines.get(0).script());
        Finding.Builder finding = Finding.of(
                        Kind.UNKNOWN, Severity.WARNING, subject, "No verdict" + scope + ": " + gap.why())
                .cause(Cause.NOT_FOLLOWED)
                .setup(new Finding.Setup(List.of(), ScriptLine.lineOf(lines)));
        if (lines.size() > 1) {
            finding.detail("That is on " + lines.get(lines.size() - 1) + ".");
        }
        if (!gap.advice().isEmpty()) {
            finding.fix(Fix.advice(gap.advice()));
        }
        Optional<String> script = job.script().map(ScriptListing::path);
        script.ifPresent(finding::file);
        return finding.fix(Fix.advice("Record a run of it: ldscope run -- "
                        + script.map(Quoting::quote).orElse("COMMAND")))
                .build();
    }
}
