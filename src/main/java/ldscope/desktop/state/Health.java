package ldscope.desktop.state;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import ldscope.analysis.Analysis;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Severity;
import ldscope.diagram.Alarm;
import ldscope.diagram.Atlas;
import ldscope.diagram.matrix.Fate;
import ldscope.graph.Node;
import ldscope.loader.Status;

/** How a file fares, or the worst of a folder or package; best first. */
public enum Health {
    /** It comes first, so that a folder in which something loads is not called idle. */
    IDLE("idle", "not loaded, or not judged"),
    FINE("fine", "loads"),
    LACKS_GPU("gpu", "lacks an optional GPU library"),
    WARNING("warning", "warning"),
    ERROR("error", "error");
    private final String id;
    private final String words;

    Health(String id, String words) {
        this.id = id;
        this.words = words;
    }

    public String id() {
        return id;
    }

    public String words() {
        return words;
    }

    public boolean isProblem() {
        return this == WARNING || this == ERROR;
    }

    public static Health of(Severity severity) {
        return switch (severity) {
            case ERROR -> ERROR;
            case WARNING -> WARNING;
            case NOTE -> FINE;
        };
    }

    public Health worse(Health other) {
        return compareTo(other) >= 0 ? this : other;
    }

    /** Of the nodes that are not fine. A note alone is no problem, and what the map marks as stopped is marked here too. */
    static Map<String, Health> byNode(Analysis analysis, Supplier<Atlas> atlas) {
        Map<String, Health> all = new HashMap<>();
        if (analysis.reaches(Severity.WARNING)) {
            atlas.get().cards().stream()
                    .filter(card -> card.stopped() != Alarm.NONE)
                    .forEach(card -> all.put(card.id(), card.stopped() == Alarm.ERROR ? ERROR : WARNING));
        }
        for (Finding finding : analysis.findings()) {
            if (finding.severity() != Severity.NOTE) {
                Stream.of(
                                finding.programs().stream(),
                                finding.chain().stream().map(edge -> edge.from().id()),
                                involved(finding))
                        .flatMap(ids -> ids)
                        .forEach(id -> all.merge(id, of(finding.severity()), Health::worse));
            }
        }
        for (Node node : analysis.graph().nodes()) {
            if (node.plugins().stream().anyMatch(plugin -> Fate.of(plugin, analysis) == Fate.LACKS_GPU)) {
                all.putIfAbsent(node.id(), LACKS_GPU);
            } else if (!node.plugins().isEmpty()
                    && node.plugins().stream()
                            .noneMatch(plugin -> Fate.of(plugin, analysis).works())) {
                all.putIfAbsent(node.id(), IDLE);
            }
        }
        analysis.programs().stream()
                .filter(program -> program.status() != Status.OK)
                .forEach(program -> all.putIfAbsent(program.path(), IDLE));
        return all;
    }

    /** The two ends of each edge at fault; failing those, the finding's files. */
    static Stream<String> involved(Finding finding) {
        return finding.edges().isEmpty()
                ? finding.files().stream()
                : finding.edges().stream()
                        .flatMap(edge -> Stream.of(edge.from().id(), edge.to().id()));
    }
}
