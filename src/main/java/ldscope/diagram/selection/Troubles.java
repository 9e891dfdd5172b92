package ldscope.diagram.selection;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import ldscope.diagnosis.Finding;
import ldscope.diagram.Alarm;
import ldscope.diagram.Atlas;
import ldscope.graph.Edge;

/** Where in a graph a finding is. */
public final class Troubles {
    /** The middle of a longer chain is folded. */
    private static final int MAX_CHAIN = 14;

    private Troubles() {}

    /** The nodes that a finding points at. */
    public static List<String> culprits(Finding finding) {
        return finding.edges().isEmpty()
                ? finding.files()
                : finding.edges().stream()
                        .map(edge -> edge.to().id())
                        .distinct()
                        .toList();
    }

    public static Atlas.Trouble of(Finding finding) {
        List<String> chain = new ArrayList<>(ends(finding.chain().stream()).toList());
        List<String> others = new ArrayList<>(Stream.concat(ends(finding.edges().stream()), culprits(finding).stream())
                .distinct()
                .toList());
        if (chain.size() > MAX_CHAIN) {
            List<String> middle = chain.subList(2, chain.size() - 3);
            others.addAll(middle);
            middle.clear();
        }
        return new Atlas.Trouble(Alarm.of(finding.severity()), chain, others);
    }

    private static Stream<String> ends(Stream<Edge> edges) {
        return edges.flatMap(edge -> edge.kind() == Edge.Kind.PRELOAD
                        ? Stream.of(AtlasReader.PRELOAD, edge.to().id())
                        : Stream.of(edge.from().id(), edge.to().id()))
                .distinct();
    }
}
