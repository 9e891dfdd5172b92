package ldscope.desktop.inspector;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.Collections;
import java.util.List;
import java.util.TreeMap;
import ldscope.analysis.Analysis;
import ldscope.analysis.Verdict;
import ldscope.analysis.stack.Stack;
import ldscope.analysis.stack.Stack.Member;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.controls.Page;
import ldscope.desktop.state.Overview;
import ldscope.desktop.state.Selection;
import ldscope.desktop.state.Session;
import ldscope.desktop.state.ShellModules;
import ldscope.desktop.state.WhatIf;
import ldscope.packages.Project;
import ldscope.source.Source;

/** The inspector's page with nothing selected: the install's card. */
final class InstallPage {
    private static final int LARGEST = 5;

    private InstallPage() {}

    /** Of a comparison, the two cards alone: the differences tell the rest. */
    static Page of(Session left, Session right) {
        return card(left).add(card(right));
    }

    private static Page card(Session session) {
        Overview overview = session.overview();
        Source source = overview.analysis().source();
        Stack stack = overview.stack();
        Page page = new Page()
                .text(stack.subject().isEmpty() ? overview.install().name() : stack.subject(), "title")
                .text(overview.analysis().reading(), "aside");
        if (source.paths().size() > 3 && source.run().isEmpty()) {
            page.onRequest(
                    "All " + source.paths().size() + " paths…",
                    rest -> source.paths().forEach(path -> rest.text(path, "mono")));
        }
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
        page.text(overview.extent(), "aside");
        Page card = Controls.styled(new Page(), "card");
        ShellModules.of(overview.analysis())
                .ifPresent(loaded -> card.field("Modules", String.join("\n", loaded.names())));
        List<Stack.Row> rows =
                stack.card().stream().filter(row -> !row.parts().isEmpty()).toList();

        boolean parallel = overview.isParallel();
        if (!parallel) {
            addLargest(card, session);
        }
        rows.forEach(row -> addRow(card, row, session));
        if (parallel) {
            addLargest(card, session);
        }
        return card.getChildren().isEmpty() ? page : page.add(card);
    }

    private static void addLargest(Page card, Session session) {
        Overview overview = session.overview();
        List<Member> own = own(overview.stack());
        List<String> titles =
                own.stream().map(member -> member.project().title()).toList();
        Page largest = new Page();
        own.stream()
                .sorted(comparing(overview::size).reversed())
                .limit(LARGEST)
                .forEach(member -> largest.inline(
                        Collections.frequency(titles, member.project().title()) > 1
                                ? member.project().label()
                                : member.project().title(),
                        "strong",
                        Stack.size(overview.size(member)),
                        () -> session.navigator().showPackage(member.project())));
        if (own.size() > 1) {
            card.field("Largest", largest);
        }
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
                        .filter(member -> member.isNotable()
                                && !stack.tree().leading().contains(member.project())
                                && member.project().role().compareTo(Project.Role.STACK) >= 0)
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
        List<String> unchecked = Verdict.of(analysis).notChecked();
        return unchecked.isEmpty() ? page : page.heading("Not checked").text(String.join("; ", unchecked), "aside");
    }

    private static void addRow(Page card, Stack.Row row, Session session) {
        Page parts = new Page();
        Page optional = new Page();
        for (Stack.Part part : row.parts()) {
            Runnable show = () -> show(part, session);
            // Parts of one origin have it said once, after the last.
            int next = row.parts().indexOf(part) + 1;
            boolean last = next == row.parts().size()
                    || !row.parts().get(next).remark().equals(part.remark());
            switch (part.presence()) {
                case INSIDE ->
                    parts.inline(
                            part.label(),
                            "strong",
                            row.parts().stream()
                                                    .filter(other ->
                                                            other.label().startsWith(part.label()))
                                                    .count()
                                            > 1
                                    ? part.remark()
                                    : "",
                            show);
                case OUTSIDE -> parts.inline(part.label(), "strong", last ? part.remark() : "", show);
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
        if (!parts.getChildren().isEmpty()) {
            card.field(row.label(), parts);
        }
        if (!optional.getChildren().isEmpty()) {
            card.field(row.label() + ", if present", optional);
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
