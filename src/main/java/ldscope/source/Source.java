package ldscope.source;

import java.util.List;
import java.util.Optional;
import ldscope.Internal;
import ldscope.shell.RuntimeOption;
import ldscope.source.container.Container;
import ldscope.source.snapshot.StoredTree;
import ldscope.sysroot.Machine;
import ldscope.sysroot.Sysroot;
import ldscope.trace.Recording;
import ldscope.trace.Run;

/**
 * Something to examine, opened.
 *
 * @param name what the user called it, for titles
 * @param paths what to examine, as absolute paths inside the root
 * @param caveats what this kind of source cannot show, each a sentence
 * @param run a real run, whose programs are the paths
 * @param remote how it was reached, if it was taken elsewhere just now
 * @param container what its root and its variables were made from, if a runtime has a part in them
 */
public record Source(
        String name,
        Kind kind,
        Sysroot sysroot,
        Machine machine,
        List<String> paths,
        List<String> caveats,
        @Internal Optional<Run> run,
        @Internal Optional<Remote> remote,
        @Internal Optional<Container> container) {
    @Internal
    public Source {}

    public Source(String name, Kind kind, Sysroot sysroot, Machine machine, List<String> paths, List<String> caveats) {
        this(name, kind, sysroot, machine, paths, caveats, Optional.empty(), Optional.empty(), Optional.empty());
    }

    /** Which reading of the arguments was taken. */
    public enum Kind {
        THIS_MACHINE("on this machine"),
        FOLDER("(a root file system)"),
        ARCHIVE("(an archive)"),
        IMAGE("(a container image)"),
        SNAPSHOT("(a snapshot)");

        private final String reading;

        Kind(String reading) {
            this.reading = reading;
        }
    }

    /** Such as "/opt/ompi on this machine", "/opt/ompi on node7" or "/usr/bin in node7.ldsnap (a snapshot)". */
    public String reading() {
        String brought = container.map(Container::reading).orElse("");
        if (remote.isPresent()) {
            String subject = run.isPresent() ? "a run" : paths.isEmpty() ? "the files" : inOneLine(paths);
            return subject + " " + remote.get().whereabouts() + brought;
        } else if (run.isPresent()) {
            return run.get().recording().origin().subject(kind == Kind.THIS_MACHINE) + name + " " + kind.reading;
        }
        boolean whole = kind == Kind.THIS_MACHINE || paths.isEmpty() || paths.equals(List.of("/"));
        return (whole ? shortName() : inOneLine(paths) + " in " + name) + " " + kind.reading + brought;
    }

    /** Whether it is this machine itself, and not a redacted copy, so that its shell and its module tool may be asked. */
    @Internal
    public boolean isLive() {
        return kind == Kind.THIS_MACHINE && !(sysroot.tree() instanceof StoredTree);
    }

    /** This machine is named by the examined paths, which may be hundreds. */
    @Internal
    public String shortName() {
        return name.equals(String.join(", ", paths)) ? inOneLine(paths) : name;
    }

    @Internal
    public static String inOneLine(List<String> paths) {
        return paths.size() > 3 ? paths.get(0) + " and " + (paths.size() - 1) + " more" : String.join(", ", paths);
    }

    public Source withPaths(List<String> examined) {
        return new Source(name, kind, sysroot, machine, examined, caveats, run, remote, container);
    }

    /** As its runtime would start it with these further options. */
    @Internal
    public Source startedWith(List<? extends RuntimeOption> options) {
        return options.isEmpty()
                ? this
                : Container.of(this).with(options).source().withPaths(paths);
    }

    /** To examine the programs of a job, which gives this machine its title. */
    @Internal
    public Source aimedAt(String job, List<String> programs) {
        return withPaths(programs).named(kind == Kind.THIS_MACHINE ? "the job " + job : name);
    }

    /** A run is read again, since what its log leaves open is taken from the machine. */
    @Internal
    public Source withMachine(Machine other) {
        return new Source(name, kind, sysroot, other, paths, caveats, run, remote, container)
                .with(run.map(Run::recording));
    }

    /** What is examined is then the run's programs. */
    Source with(Optional<Recording> recording) {
        Optional<Run> read = recording.map(record -> Run.of(record, sysroot, machine));
        return new Source(
                name,
                kind,
                sysroot,
                read.map(found -> machine.withEnv(found.startingVariables(machine)))
                        .orElse(machine),
                read.map(Run::programs).orElse(paths),
                caveats,
                read,
                remote,
                container);
    }

    @Internal
    public Source named(String other) {
        return new Source(other, kind, sysroot, machine, paths, caveats, run, remote, container);
    }

    Source reachedBy(Remote route) {
        return new Source(name, kind, sysroot, machine, paths, caveats, run, Optional.of(route), container);
    }
}
