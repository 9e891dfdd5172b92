package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import ldscope.catalogue.Starters;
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
import ldscope.plugin.Plugin;
import ldscope.plugin.Program;
import ldscope.plugin.job.LauncherKind;
import ldscope.sysroot.Glob;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;

/** What {@code srun} starts is no child of it: its tasks may not find each other, and a record may not have them. */
public final class SlurmTasks implements DiagnosticRule {
    @Override
    public List<Claim> claims(Evidence evidence) {
        List<Program> launched = evidence.launched();
        List<Program> launchers = launched.stream()
                .filter(program ->
                        LauncherKind.of(program.file(), evidence.sysroot).isPresent())
                .toList();
        List<Claim> claims = new ArrayList<>();
        if (!launchers.isEmpty()
                && launchers.stream()
                        .allMatch(launcher -> launcher.file().name().equals("srun"))) {
            Program srun = launchers.get(0);
            for (Program task : launched.subList(launched.indexOf(srun), launched.size())) {
                mpiType(srun)
                        .filter(type -> areSeveral(srun, task))
                        .flatMap(type -> apart(evidence, type, task))
                        .ifPresent(finding -> claims.add(Claim.alone(Cause.WRONG_MPI_TYPE, finding)));
            }
        }
        launched.stream()
                .reduce((earlier, later) -> later)
                .filter(SlurmTasks::askedForAJob)
                .ifPresent(last -> claims.add(Claim.alone(Cause.INCOMPLETE_RECORD, unrecorded(last))));
        return claims;
    }

    /** Slurm loads its authentication plugin only when it asks the controller for a job. */
    private static boolean askedForAJob(Program program) {
        return program.file().name().matches("srun|sbatch")
                && program.observation().filter(seen -> !seen.isOfMaps()).isPresent()
                && program.plugins().stream()
                        .anyMatch(plugin -> plugin.component().framework().equals("auth")
                                && plugin.state() == Plugin.State.LOADABLE);
    }

    private static Optional<String> mpiType(Program srun) {
        return Stream.concat(
                        srun.objects().stream().map(object -> Soname.stem(object.name())),
                        srun.plugins().stream()
                                .filter(plugin -> plugin.state() == Plugin.State.BUILT_IN)
                                .map(plugin -> plugin.component().framework() + "_"
                                        + plugin.component().name()))
                .filter(stem -> stem.startsWith("mpi_"))
                .map(stem -> stem.substring("mpi_".length()))
                .findFirst();
    }

    private static boolean areSeveral(Program srun, Program task) {
        return task.observation()
                .map(seen -> seen.member().pids().size() > 1)
                .orElse(!srun.image().conditions().variable("SLURM_NTASKS").equals("1"));
    }

    private static Optional<Finding> apart(Evidence evidence, String type, Program task) {
        Optional<RootFile> mpi = evidence.mpiIn(task).map(LoadedObject::file);
        Starters.Ranks ranks = mpi.flatMap(
                        file -> LauncherKind.ranksOf(evidence.projectOf(file).title()))
                .orElse(null);
        Stream<String> parts = Stream.concat(
                task.objects().stream().map(object -> Soname.stem(object.name())),
                task.plugins().stream().map(plugin -> plugin.component().label()));
        if (ranks == null || Glob.matchesAny(ranks.types(), type) || parts.anyMatch(ranks.unless()::contains)) {
            return Optional.empty();
        }
        String needed = ranks.types().get(0);
        String message = "srun's MPI type is " + type + ", but "
                + PosixPath.name(task.image().startedAs()) + " uses "
                + evidence.projectOf(mpi.orElseThrow()).label() + ", which needs " + needed;
        return Optional.of(Finding.of(Kind.MIXED_FAMILY, Severity.WARNING, "srun", message)
                .file(mpi.orElseThrow().path())
                .program(task.path())
                .detail("The ranks cannot reach each other: each runs alone as rank 0 of 1, or aborts in MPI_Init.")
                .fix(Fix.advice("Start it with srun --mpi=" + needed))
                .build());
    }

    private static Finding unrecorded(Program last) {
        String name = last.file().name();
        return Finding.of(
                        Kind.UNKNOWN,
                        Severity.WARNING,
                        name,
                        "No verdict on the tasks of " + name + ": none of them is in the record")
                .program(last.path())
                .detail("Slurm's daemon starts the tasks, so they are not among the processes of " + name + ".")
                .fix(
                        Fix.advice(
                                "Record it where it runs: with ldscope run --via 'srun -N1 -n1' -- COMMAND, or with srun python3 collector.py --run COMMAND"))
                .build();
    }
}
