package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.elf.Soname;
import ldscope.loader.LoadedObject;
import ldscope.packages.Project;
import ldscope.plugin.Launch;
import ldscope.plugin.Program;
import ldscope.plugin.job.Job;
import ldscope.plugin.job.LauncherKind;
import ldscope.shell.ScriptLine;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;

/** A launcher that cannot start its job, though every file loads. */
public final class WrongLaunchers implements DiagnosticRule {
    private record Launcher(Program program, LauncherKind kind) {
        RootFile file() {
            return program.image().program().file();
        }

        String name() {
            return PosixPath.name(program.image().startedAs());
        }
    }

    @Override
    public List<Claim> claims(Evidence evidence) {
        List<Program> launched = evidence.launched();
        List<Launcher> launchers = new ArrayList<>();
        for (Program program : launched) {
            LauncherKind.of(program.image().program().file(), evidence.sysroot)
                    .filter(kind -> !kind.mpi().isEmpty())
                    .ifPresent(kind -> launchers.add(new Launcher(program, kind)));
        }
        Map<String, Finding> mismatches = new LinkedHashMap<>();
        for (Program program : launched) {
            if (!launchers.isEmpty()
                    && launchers.stream().map(Launcher::program).noneMatch(program::equals)) {
                evidence.mpiIn(program)
                        .filter(library -> !isServed(evidence, launchers, library))
                        .ifPresent(library -> mismatches.putIfAbsent(
                                program.path(), mismatch(evidence, launchers.get(0), program, library)));
            }
        }
        // The right launcher would know the options that the wrong one does not.
        Collection<Finding> findings = mismatches.isEmpty() ? foreignOptions(evidence) : mismatches.values();
        return findings.stream()
                .map(finding -> Claim.alone(Cause.WRONG_LAUNCHER, finding))
                .toList();
    }

    private static List<Finding> foreignOptions(Evidence evidence) {
        List<Finding> findings = new ArrayList<>();
        for (Job job : evidence.facts.jobs()) {
            for (Job.Fault fault : job.faults()) {
                if (fault.what() instanceof Launch.ForeignOption foreign) {
                    findings.add(foreignOption(foreign, fault));
                }
            }
        }
        return findings;
    }

    private static Finding foreignOption(Launch.ForeignOption foreign, Job.Fault fault) {
        RootFile launcher = fault.environment().root().file(foreign.launcher()).orElseThrow();
        String message = foreign.option() + " is an option of " + foreign.ofMpi() + "'s launcher, which "
                + foreign.launcher() + " is not";
        return Finding.of(Kind.MIXED_FAMILY, Severity.ERROR, foreign.option(), message)
                .cause(Cause.FOREIGN_OPTION)
                .fix(Fix.advice(
                        "Write it as this launcher does: Open MPI's takes -x NAME=VALUE, MPICH's -genv NAME VALUE"))
                .file(launcher.path())
                .program(launcher.path())
                .setup(new Finding.Setup(List.of(), ScriptLine.lineOf(fault.lines())))
                .build();
    }

    /** The first launcher of its MPI decides: those after it are its helpers. */
    private static boolean isServed(Evidence evidence, List<Launcher> launchers, LoadedObject library) {
        return launchers.stream()
                .filter(launcher ->
                        launcher.kind().mpi().equals(evidence.mpiOf(library).orElseThrow()))
                .findFirst()
                .filter(launcher -> isOfItsRelease(evidence, launcher, library) && !shutsOut(launcher, library))
                .isPresent();
    }

    private static boolean shutsOut(Launcher launcher, LoadedObject library) {
        return library.elf().dependencies().stream()
                .anyMatch(needed -> launcher.kind().shutsOut(needed.name()));
    }

    /** Open MPI's majors differ in their PMIx. A release that is not known passes. */
    private static boolean isOfItsRelease(Evidence evidence, Launcher launcher, LoadedObject library) {

        Project own = evidence.projectOf(launcher.file());
        Project used = evidence.projectOf(library.file());
        return !launcher.kind().known().pmix()
                || !own.title().equals(used.title())
                || own.version().isEmpty()
                || used.version().isEmpty()
                || own.major().equals(used.major());
    }

    private static Finding mismatch(Evidence evidence, Launcher launcher, Program program, LoadedObject library) {
        String mpi = evidence.mpiOf(library).orElseThrow();
        String name = PosixPath.name(program.image().startedAs());
        boolean sameMpi = launcher.kind().mpi().equals(mpi);
        boolean mayGetOn = sameMpi
                ? !shutsOut(launcher, library)
                : (launcher.kind().known().pmix()
                        && library.elf().dependencies().stream()
                                .anyMatch(needed -> Soname.stem(needed.name()).equals("libpmix")));
        String message = sameMpi
                ? launcher.name() + " is of "
                        + evidence.projectOf(launcher.file()).label() + ", but " + name + " uses "
                        + evidence.projectOf(library.file()).label()
                : launcher.name() + " is " + launcher.kind().mpi() + "'s, but " + name + " uses " + mpi;
        Finding.Builder finding =
                Finding.of(Kind.MIXED_FAMILY, mayGetOn ? Severity.WARNING : Severity.ERROR, launcher.name(), message);
        finding.file(launcher.program().path())
                .file(library.path())
                .program(program.path())
                .detail("The launcher is " + launcher.program().image().startedAs() + ", and "
                        + evidence.whoBrings(library))
                .detail(
                        mayGetOn
                                ? "The ranks start only if their PMIx gets on with the launcher's."
                                : "The ranks cannot reach each other: each runs alone as rank 0 of 1, or aborts in MPI_Init.");
        library.firstRequest().map(evidence::chain).ifPresent(finding::chain);
        List<String> own = LauncherKind.in(evidence.installOf(library.file()), mpi, evidence.sysroot);
        if (own.isEmpty()) {
            return finding.fix(Fix.advice("Start it with the launcher of the " + mpi + " that it uses"))
                    .build();
        }
        finding.detail("The program's own launcher is " + own.get(0) + ".");
        own.stream()
                .filter(path -> PosixPath.name(path).equals(launcher.name()))
                .map(PosixPath::parent)
                .findFirst()
                .ifPresent(folder -> {
                    String path = evidence.facts.conditions().variable("PATH");
                    finding.fix(Fix.setting(
                            "Put " + folder + " first on PATH",
                            Map.of("PATH", path.isEmpty() ? folder : folder + ":" + path)));
                });
        return finding.fix(Fix.advice("Start it with " + own.get(0))).build();
    }
}
