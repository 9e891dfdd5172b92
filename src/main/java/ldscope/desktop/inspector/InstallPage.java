package ldscope.desktop.inspector;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.List;
import java.util.TreeMap;
import ldscope.analysis.Analysis;
import ldscope.analysis.Stack;
import ldscope.analysis.Stack.Member;
import ldscope.analysis.Verdict;
import ldscope.desktop.controls.Page;
import ldscope.desktop.state.Overview;
import ldscope.desktop.state.Selection;
import ldscope.desktop.state.Session;
import ldscope.desktop.state.WhatIf;
import ldscope.diagnosis.Words;
import ldscope.packages.Project;
import ldscope.source.Source;

/** The inspector's page with nothing selected: the install's card. */
final class InstallPage {
    private InstallPage() {}

    /** Of a comparison, the two cards alone: the differences tell the rest. */
    static Page of(Session left, Session right) {
        return card(left).add(card(right));
    }

    private static Page card(Session session) {
        Overview overview = session.overview();
        Source source = overview.analysis().source();
        Stack stack = overview.stack();
        Page page = new Page().text(overview.install().name(), "headline").text(source.reading(), "aside");
        if (stack.isSnapshot()) {
            page.text(
                    "A snapshot" + (stack.host().isEmpty() ? "" : " of " + stack.host())
                            + ", not the files as they are now.",
                    "banner");
        }
        source.caveats().forEach(caveat -> page.text(caveat, "aside"));
        if (stack.members().isEmpty()) {
            return page.text("No program or shared library was found here.");
        }
        List<Member> own = own(stack);
        page.text(
                Words.count(own.size(), "package") + ": "
                        + Stack.holdings(own.stream()
                                .flatMap(member -> member.files().stream())
                                .toList()),
                "aside");

        Page card = new Page();
        card.getStyleClass().add("card");
        stack.card().forEach(row -> addRow(card, row, session));
        return page.add(card);
    }

    private static List<Member> own(Stack stack) {
        return stack.members().stream().filter(member -> !member.isOutside()).toList();
    }

    static Page of(Session session) {
        Analysis analysis = session.overview().analysis();
        Stack stack = session.overview().stack();
        Page page = card(session);
        if (stack.members().isEmpty()) {
            return page;
        }
        Pages.packages(
                page,
                "Also in it",
                own(stack).stream()
                        .filter(member ->
                                member.isNotable() && member.project().role().compareTo(Project.Role.STACK) >= 0)
                        .toList(),
                session);
        stack.outside().stream()
                .collect(groupingBy(Member::place, TreeMap::new, toList()))
                .forEach((prefix, members) -> Pages.packages(page, "From outside: " + prefix, members, session));
        page.list(
                "Variables",
                analysis.environment().entrySet().stream()
                        .filter(variable -> !WhatIf.INCIDENTAL.contains(variable.getKey()))
                        .toList(),
                (list, variable) -> list.text(variable.getKey() + "=" + variable.getValue(), "mono"));
        return page.heading("Not checked")
                .text(String.join("; ", Verdict.of(analysis).notChecked()), "aside");
    }

    private static void addRow(Page card, Stack.Row row, Session session) {
        Page parts = new Page();
        Page optional = new Page();
        for (Stack.Part part : row.parts()) {
            Runnable show = () -> show(part, session);
            switch (part.presence()) {
                case INSIDE, OUTSIDE -> parts.inline(part.label(), "strong", part.remark(), show);
                case ABSENT_NEEDED -> parts.inline("✕ " + part.label(), "error", part.remark(), show);
                case ABSENT_OPTIONAL ->
                    optional.inline(
                            part.label(),
                            "gpu",
                            part.files().get(0).label()
                                    + (part.files().size() > 1
                                            ? " +" + (part.files().size() - 1)
                                            : ""),
                            show);
            }
        }
        card.field(row.label(), parts.text(parts.getChildren().isEmpty() ? "none" : "", "remark"));
        if (!optional.getChildren().isEmpty()) {
            card.field("Optional, absent", optional);
        }
    }

    private static void show(Stack.Part part, Session session) {
        String first = part.files().get(0).id();
        session.overview()
                .ownerOf(first)
                .ifPresentOrElse(
                        owner -> session.navigator().showPackage(owner.project()),
                        () -> session.side().reveal(new Selection.OfNode(first)));
    }
}
