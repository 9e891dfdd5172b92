package ldscope.desktop;

import atlantafx.base.theme.Styles;
import java.util.List;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Severity;
import ldscope.graph.Edge;
import ldscope.sysroot.PosixPath;

/** The inspector's page on a finding: the evidence, the fixes, and the way to it. */
final class FindingFacts {
    private FindingFacts() {}

    static Facts of(Finding finding, Session session) {
        Facts facts = new Facts()
                .text(heading(finding), "strong", finding.severity().id())
                .text(finding.message(), "headline");
        finding.details().forEach(facts::text);
        finding.quote()
                .ifPresent(quote ->
                        facts.heading("The message that you may have seen").code(quote));
        facts.list("Fixes", finding.fixes(), (list, fix) -> list.add(fix(fix, session)));
        facts.list("Steps that lead to it", finding.chain(), (list, edge) -> edge(list, edge, session));
        List<Edge> others = finding.edges().stream()
                .filter(edge -> !finding.chain().contains(edge))
                .toList();
        facts.list("Other edges at fault", others, (list, edge) -> edge(list, edge, session));
        facts.list("Files", finding.files(), (list, file) -> list.text(file, "mono"));
        return facts.list(
                "Programs affected",
                finding.programs(),
                (list, program) -> list.link(
                        PosixPath.name(program), "", () -> session.navigator().reveal(new Selection.OfNode(program))));
    }

    /** Such as "✕ error · not-found". */
    static String heading(Finding finding) {
        return sign(finding.severity()) + " " + finding.severity().id() + " · "
                + finding.kind().id();
    }

    static String sign(Severity severity) {
        return switch (severity) {
            case ERROR -> "✕";
            case WARNING -> "▲";
            case NOTE -> "○";
        };
    }

    static void link(Facts facts, Finding finding, Session session) {
        facts.link(
                finding.message(), heading(finding), () -> session.navigator().showFinding(finding));
    }

    private static void edge(Facts facts, Edge edge, Session session) {
        facts.link(
                edge.from().label() + " → " + edge.to().label(),
                "",
                () -> session.navigator().reveal(Selection.of(edge)));
    }

    private static Facts fix(Fix fix, Session session) {
        Facts facts = new Facts().text(fix.text());
        facts.getStyleClass().add("fix");
        if (!fix.changes().isEmpty()) {
            facts.code(fix.command());
            switch (fix.check()) {
                case VERIFIED -> facts.text("✓ Verified by resolving again", "fine");
                case PARTIAL -> facts.text("✓ Cures this; other errors remain", "warning");
                case NOT_TRIED -> {}
            }
            facts.buttons(Controls.button("Try this fix", () -> session.whatIf().add(fix.changes()), Styles.ACCENT));
        }
        return facts;
    }
}
