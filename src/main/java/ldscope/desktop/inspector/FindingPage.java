package ldscope.desktop.inspector;

import atlantafx.base.theme.Styles;
import java.util.List;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.controls.FindingCard;
import ldscope.desktop.controls.Page;
import ldscope.desktop.state.Selection;
import ldscope.desktop.state.Session;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.graph.Edge;
import ldscope.shell.Quoting;
import ldscope.sysroot.PosixPath;

/** The inspector's page on a finding: the evidence, the fixes, and the way to it. */
public final class FindingPage {
    private FindingPage() {}

    public static Page of(Finding finding, Session session) {
        Page page = Pages.blank(session)
                .text(FindingCard.heading(finding), "strong", finding.severity().id())
                .text(finding.message(), "headline");
        Pages.packageField(page, session.overview().ownersOf(finding), session);
        finding.details().forEach(page::text);
        finding.quote()
                .ifPresent(quote ->
                        page.heading("The message that you may have seen").code(quote));
        page.list("Fixes", finding.fixes(), (list, fix) -> list.add(fix(fix, session)));
        page.list("Steps that lead to it", finding.chain(), (list, edge) -> edge(list, edge, session));
        List<Edge> others = finding.edges().stream()
                .filter(edge -> !finding.chain().contains(edge))
                .toList();
        page.list("Other needs at fault", others, (list, edge) -> edge(list, edge, session));
        page.list("Files", finding.files(), (list, file) -> list.text(file, "mono"));
        page.links(
                "Programs affected",
                finding.programs(),
                PosixPath::name,
                program -> "plain",
                program -> session.side().reveal(new Selection.OfNode(program)));
        return page.heading("To set it aside").code("--ignore " + Quoting.quote(finding.key()));
    }

    private static void edge(Page page, Edge edge, Session session) {
        page.link(
                edge.from().label() + " → " + edge.to().label(),
                "",
                () -> session.side().reveal(Selection.of(edge)));
    }

    private static Page fix(Fix fix, Session session) {
        Page page = Pages.blank(session).text(fix.text());
        page.getStyleClass().add("fix");
        if (!fix.command().isEmpty()) {
            page.code(fix.command());
        }
        fix.costs().forEach(cost -> page.text(cost, "warning"));
        if (!fix.changes().isEmpty()) {
            switch (fix.check()) {
                case VERIFIED -> page.text("✓ Verified by resolving again", "fine");
                case PARTIAL -> page.text("✓ Cures this; other errors remain", "warning");
                case NOT_TRIED -> {}
            }
            if (!fix.unchecked().isEmpty()) {
                page.text("Not checked: " + fix.unchecked() + ".");
            }
            page.buttons(Controls.button("Try this fix", () -> session.whatIf().add(fix.changes()), Styles.ACCENT));
        }
        return page;
    }
}
