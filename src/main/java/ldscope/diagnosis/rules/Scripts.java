package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.List;
import ldscope.catalogue.Known;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.elf.Reading;
import ldscope.plugin.Dlopen;
import ldscope.plugin.Exec;
import ldscope.plugin.Program;
import ldscope.shell.Environment;
import ldscope.shell.Quoting;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;

/** Scripts whose interpreter does not start, and shell scripts, which may start anything. */
public final class Scripts implements DiagnosticRule {
    @Override
    public List<Claim> claims(Evidence evidence) {
        List<Finding> findings = new ArrayList<>();
        for (RootFile file : evidence.facts.inventory().named()) {
            if (file.reading() instanceof Reading.NotElf
                    && Exec.of(
                                    List.of(file.path()),
                                    new Environment(
                                            evidence.facts.sysroot(),
                                            evidence.facts.conditions().cwd(),
                                            evidence.facts.conditions().env()))
                            instanceof Exec.Fails fails) {
                findings.add(unstarted(file, fails));
            }
        }
        for (Program program : evidence.facts.programs()) {
            program.launch().filter(launch -> evidence.catalogue.lists(program.path(), Known.Shells.class)).stream()
                    .flatMap(launch -> launch.steps().stream())
                    .filter(step -> step.cause() == Dlopen.Cause.SCRIPT)
                    .forEach(script -> findings.add(wrapper(script.name(), program)));
        }
        return findings.stream()
                .distinct()
                .map(finding -> Claim.alone(
                        finding.kind() == Kind.UNKNOWN ? Cause.NOT_FOLLOWED : Cause.ABSENT_INTERPRETER, finding))
                .toList();
    }

    private static Finding unstarted(RootFile script, Exec.Fails fails) {
        Finding.Builder finding = fails.reason() == Exec.Reason.UNSEEN
                ? Finding.of(Kind.UNKNOWN, Severity.WARNING, fails.name(), "No verdict: " + fails.message())
                : Finding.of(Kind.NOT_FOUND, Severity.ERROR, fails.name().strip(), fails.message())
                        .fix(Fix.advice(
                                fails.reason() == Exec.Reason.CARRIAGE_RETURN
                                        ? "Give it Unix line ends: sed -i 's/\\r$//' " + Quoting.quote(fails.script())
                                        : fails.name().contains(" ")
                                                ? "Write env -S, which splits the words after it"
                                                : fails.name().contains("/")
                                                        ? "Name an interpreter that exists in its first line. If its environment was moved, install it again"
                                                        : "Activate the environment, or load the module, that has "
                                                                + fails.name()));
        return finding.file(script.path()).build();
    }

    private static Finding wrapper(String script, Program shell) {
        return Finding.of(
                        Kind.UNKNOWN,
                        Severity.WARNING,
                        PosixPath.name(script),
                        PosixPath.name(script) + " is a shell script, so only its shell was checked")
                .detail("What it starts, and with which variables, shows only when it runs.")
                .file(script)
                .program(shell.path())
                .fix(Fix.advice("Record a run of it: ldscope run -- " + Quoting.quote(script)))
                .build();
    }
}
