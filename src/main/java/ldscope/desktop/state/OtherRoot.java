package ldscope.desktop.state;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import ldscope.analysis.Analysis;
import ldscope.graph.Node;
import ldscope.shell.RuntimeOption;
import ldscope.shell.RuntimeOption.Bind;
import ldscope.shell.RuntimeOption.Host;
import ldscope.source.Source;
import ldscope.source.Sources;
import ldscope.source.container.Container;
import ldscope.sysroot.Folder;
import ldscope.sysroot.LoaderVariables;
import ldscope.sysroot.Mount;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Sysroot;

/** What is examined, moved onto another system: "what breaks if we go from RHEL 8 to 9?". */
final class OtherRoot {
    /** A top folder, or one below those that the system shares with others. */
    private static final Pattern TOP =
            Pattern.compile("/usr/local|/var/[^/]+|/(?!(usr|var|etc|s?bin|lib[^/]*)(/|$))[^/]+");

    /** Where an Apptainer image keeps the scripts that set its variables. */
    private static final String APPTAINER = "/.singularity.d";

    private OtherRoot() {}

    /** Binds stay as they are. Where there are none, all that is not the system's is bound, and the variables come along. */
    static Source under(Analysis analysis, String name, Progress progress) {
        Source own = analysis.source();
        Container started = Container.of(own);
        Source other = Sources.open(Optional.of(name), List.of(), progress).withPaths(own.paths());
        if (own.paths().equals(List.of("/"))) {
            return rebased(analysis, other);
        } else if (started.host().isPresent()) {
            return other.startedWith(started.options());
        }
        Stream<Bind> binds = Stream.of(
                        own.paths().stream(),
                        analysis.graph().nodes().stream()
                                .filter(node -> node.file().isPresent())
                                .map(Node::id),
                        LoaderVariables.folders(analysis.environment().getOrDefault(LoaderVariables.LIBRARY_PATH, ""))
                                .stream())
                .flatMap(paths -> paths)
                .map(TOP::matcher)
                .filter(Matcher::lookingAt)
                .map(Matcher::group)
                .distinct()
                .filter(top -> !own.sysroot().lacks(top))
                .map(top -> new Bind(top, top));
        Host host = new Host(
                own.kind() == Source.Kind.THIS_MACHINE ? Container.THIS_MACHINE : own.name(),
                own.sysroot(),
                own.machine());
        Source moved = other.startedWith(
                Stream.<RuntimeOption>concat(Stream.of(host), binds).toList());
        return moved.withMachine(moved.machine().withEnv(analysis.environment()));
    }

    /**
     * A whole image or root, as if it were built again on the other. Its installs come along where the other lacks them, or their
     * errors would seem cured by their absence.
     */
    private static Source rebased(Analysis analysis, Source other) {
        Container started = Container.of(analysis.source());
        Sysroot from = started.image().sysroot();
        Source base = Container.of(other).image();
        List<String> installs = analysis.graph().nodes().stream()
                .map(Node::install)
                .distinct()
                .filter(install -> TOP.matcher(install).lookingAt()
                        && !install.startsWith(APPTAINER)
                        && from.folder(install).isPresent())
                .toList();
        if (installs.stream().noneMatch(base.sysroot()::lacks)) {
            return started.host().isPresent() ? other.startedWith(started.options()) : other;
        }
        List<Mount> carried = Stream.concat(
                        installs.stream().filter(base.sysroot()::lacks),
                        from.folder(APPTAINER).map(Folder::path).stream())
                .map(folder -> new Mount(Mount.Reason.OWN, from, folder, folder))
                .toList();
        Source image = new Source(
                base.name(),
                base.kind(),
                base.sysroot().mounting(carried),
                base.machine().withEnv(started.image().machine().env()),
                installs,
                base.caveats());
        return new Container(started.kind(), image, started.options()).source();
    }
}
