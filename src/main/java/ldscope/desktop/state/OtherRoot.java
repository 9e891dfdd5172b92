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
import ldscope.sysroot.LoaderVariables;
import ldscope.sysroot.Progress;

/** What is examined, moved onto another system: "what breaks if we go from RHEL 8 to 9?". */
final class OtherRoot {
    /** A top folder, or one below those that the system shares with others. */
    private static final Pattern TOP =
            Pattern.compile("/usr/local|/var/[^/]+|/(?!(usr|var|etc|s?bin|lib[^/]*)(/|$))[^/]+");

    private OtherRoot() {}

    /** Binds stay as they are. Where there are none, all that is not the system's is bound, and the variables come along. */
    static Source under(Analysis analysis, String name, Progress progress) {
        Source own = analysis.source();
        Source other = Sources.open(Optional.of(name), List.of(), progress).withPaths(own.paths());
        if (own.container().filter(container -> container.host().isPresent()).isPresent()) {
            return other.startedWith(own.container().get().options());
        } else if (own.paths().equals(List.of("/"))) {
            return other;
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
                own.kind() == Source.Kind.THIS_MACHINE ? "this machine" : own.name(), own.sysroot(), own.machine());
        Source moved = other.startedWith(
                Stream.<RuntimeOption>concat(Stream.of(host), binds).toList());
        return moved.withMachine(moved.machine().withEnv(analysis.environment()));
    }
}
