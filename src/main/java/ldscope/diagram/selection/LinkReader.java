package ldscope.diagram.selection;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import ldscope.analysis.Analysis;
import ldscope.diagnosis.Mark;
import ldscope.diagram.Delta;
import ldscope.diagram.Link;
import ldscope.diagram.Status;
import ldscope.graph.Edge;
import ldscope.graph.Node;
import ldscope.loader.Outcome;
import ldscope.loader.Rule;
import ldscope.sysroot.PosixPath;

/** Makes a link of an edge. */
final class LinkReader {
    private record Asking(Node from, String name) {}

    private final Analysis analysis;
    private final Faults faults;

    /** How many different answers each request has. */
    private final Map<Asking, Long> answers;

    LinkReader(Analysis analysis, Faults faults, List<Edge> edges) {
        this.analysis = analysis;
        this.faults = faults;
        answers = edges.stream()
                .collect(Collectors.groupingBy(edge -> new Asking(edge.from(), edge.name()), Collectors.counting()));
    }

    Link of(Edge edge) {

        Link.Kind kind =
                switch (edge.kind()) {
                    case NEEDED, INTERPRETER, PRELOAD, FILTER -> Link.Kind.NEEDED;
                    case DLOPEN, PLUGIN -> Link.Kind.PLUGIN;
                    case INFERRED -> Link.Kind.INFERRED;
                };
        List<Status> marks = analysis.findings(edge).stream()
                .flatMap(finding -> finding.marks().stream()
                        .filter(mark -> mark != Mark.DUPLICATED
                                || faults.tells(finding, edge.to().id())))
                .distinct()
                .map(Status::of)
                .toList();
        Status status = marks.isEmpty() ? unmarked(edge) : marks.get(0);
        List<String> hint = List.of(edge.from().label() + ": " + edge.name() + " => " + edge.describeAnswer());
        return new Link(edge.from().id(), edge.to().id(), kind, status, Set.copyOf(marks), false, Delta.SAME, hint)
                .with(
                        faults.processes(edge.uses()),
                        status == Status.NOT_FOUND
                                ? Faults.failure(edge).map(Faults.Failure::kind).orElse("")
                                : note(edge))
                .seen(kind == Link.Kind.PLUGIN && edge.isObserved());
    }

    /** Whose answer it is, where processes differ; or the variable that brought a file which is at fault. */
    private String note(Edge edge) {
        if (answers.getOrDefault(new Asking(edge.from(), edge.name()), 0L) > 1) {
            List<String> programs = edge.programs();
            List<String> pids = edge.uses().stream()
                    .flatMap(use -> use.program().observation().stream())
                    .flatMap(seen -> seen.member().pids().stream())
                    .distinct()
                    .toList();
            return "for " + PosixPath.name(programs.get(0))
                    + (programs.size() > 1
                            ? " +" + (programs.size() - 1)
                            : pids.size() > 1 ? " × " + pids.size() : pids.isEmpty() ? "" : ", pid " + pids.get(0));
        }
        boolean blamed = faults.isOnChain(edge)
                && edge.uses().stream()
                        .allMatch(use -> use.request().outcome() instanceof Outcome.Provided provided
                                && provided.step().rule() == Rule.LD_LIBRARY_PATH);
        return blamed && !edge.from().install().equals(edge.to().install()) ? Rule.LD_LIBRARY_PATH.label() : "";
    }

    /** An edge that no finding covers, as from a plugin that is switched off, is still never drawn as resolved. */
    private static Status unmarked(Edge edge) {
        return switch (edge.answer()) {
            case PROVIDED -> Status.RESOLVED;
            case UNKNOWN -> Status.UNKNOWN;
            case REJECTED, NOT_FOUND -> Status.NOT_FOUND;
        };
    }
}
