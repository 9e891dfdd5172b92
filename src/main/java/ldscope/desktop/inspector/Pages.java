package ldscope.desktop.inspector;

import static java.util.Comparator.comparing;

import java.util.List;
import javafx.scene.control.Button;
import ldscope.analysis.stack.Stack.Member;
import ldscope.desktop.controls.Command;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.controls.FindingCard;
import ldscope.desktop.controls.Page;
import ldscope.desktop.state.Health;
import ldscope.desktop.state.Overview;
import ldscope.desktop.state.Session;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagram.Card;
import ldscope.packages.Project;

/** What the inspector's pages have in common. */
final class Pages {
    private Pages() {}

    /** Its paths are shown relative to the install. */
    static Page blank(Session session) {
        return new Page(session.overview().install()::brief);
    }

    static void packageField(Page page, List<Member> members, Session session) {
        Page value = new Page();
        members.stream()
                .limit(4)
                .forEach(member -> value.inline(
                        member.project().label(),
                        "plain",
                        origin(member),
                        () -> session.navigator().showPackage(member.project())));
        if (!members.isEmpty()) {
            page.field(
                    members.size() == 1 ? "Package" : "Packages",
                    value.text(members.size() > 4 ? "and " + (members.size() - 4) + " more" : "", "aside"));
        }
    }

    /** A long prefix would take several lines of the narrow column. */
    private static String origin(Member member) {
        String prefix = member.project().prefix();
        if (!member.isInferred()) {
            return member.origin();
        }
        return prefix.length() <= 24 ? prefix : Card.place(prefix, false);
    }

    static void packages(Page page, String heading, List<Member> members, Session session) {
        page.links(
                heading,
                members,
                member -> member.project().label(),
                member -> session.overview().health(member).isProblem()
                        ? session.overview().health(member).id()
                        : "plain",
                member -> session.navigator().showPackage(member.project()));
    }

    /** What loads has no colour. */
    static String style(Health health) {
        return health == Health.FINE ? "plain" : health == Health.IDLE ? "note" : health.id();
    }

    /** The errors and warnings, if there are any. */
    static void problems(Page page, List<Finding> findings, Session session) {
        page.list(
                "Findings",
                findings.stream()
                        .filter(finding -> finding.severity() != Severity.NOTE)
                        .toList(),
                (list, finding) -> link(list, finding, session));
    }

    /** A line that opens into the notes, if there are any. */
    static void notes(Page page, List<Finding> findings, Session session) {
        List<Finding> notes = findings.stream()
                .filter(finding -> finding.severity() == Severity.NOTE)
                .sorted(comparing(Overview::isRoutine))
                .toList();
        if (!notes.isEmpty()) {
            page.onRequest(
                    Words.count(notes.size(), "note") + "…",
                    rest -> rest.list("Notes", notes, (list, note) -> link(list, note, session)));
        }
    }

    private static void link(Page page, Finding finding, Session session) {

        page.link(
                finding.message(),
                FindingCard.heading(finding),
                () -> session.navigator().showFinding(finding));
    }

    /** A button for each that applies. */
    static void questions(Page page, List<Command> questions) {
        page.buttons(questions.stream()
                .map(question -> Controls.shownWhile(question.enabled(), question.button(question.name(), "question")))
                .toArray(Button[]::new));
    }

    static List<Member> members(List<Project> projects, Session session) {
        return projects.stream()
                .flatMap(project -> session.overview().member(project).stream())
                .toList();
    }
}
