package ldscope.desktop.panes;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import atlantafx.base.theme.Styles;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import javafx.scene.control.Label;
import javafx.scene.control.MenuButton;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import ldscope.analysis.stack.PackageTree;
import ldscope.analysis.stack.Stack;
import ldscope.analysis.stack.Stack.Member;
import ldscope.desktop.controls.Command;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.controls.Rows;
import ldscope.desktop.controls.Rows.Row;
import ldscope.desktop.state.Overview;
import ldscope.desktop.state.Selection;
import ldscope.desktop.state.Session;
import ldscope.packages.Project;

/** The packages with their sizes: the subject first, and then what it needs; or all by size or by name. */
final class PackageList extends BorderPane {
    private enum Order {
        ROLE,
        SIZE,
        NAME
    }

    private enum Group {
        SUBJECT(""),
        NEEDED(""),
        UNRELATED(" more, which it does not need"),
        OUTSIDE(" from outside");

        final String title;

        Group(String title) {
            this.title = title;
        }
    }

    /** A package, or else the row that opens a group. */
    private record Entry(Group group, Optional<Project> project, Row row) {}

    private final Rows<Entry> rows = new Rows<>(
            "Packages",
            "There are no packages here.",
            Entry::row,
            this::choose,
            entry -> entry.project().isPresent());
    private final Session session;
    private final Set<Group> open = EnumSet.allOf(Group.class);
    private final Label extent = Controls.label("", "aside");
    private final MenuButton sorting = Controls.styled(new MenuButton(), Styles.FLAT);
    private Order order = Order.ROLE;

    PackageList(Session session) {
        this.session = session;
        for (Order each : Order.values()) {
            sorting.getItems()
                    .add(Command.of(words(each), () -> {
                                order = each;
                                fill();
                                rows.scrollTo(0);
                            })
                            .menuItem());
        }
        sorting.setAccessibleText("Sort the packages");
        sorting.setMinWidth(USE_PREF_SIZE);
        HBox bar = Controls.bar(sorting);
        bar.getChildren().add(0, extent);
        setTop(bar);
        setCenter(rows);

        session.navigator().selected().addListener((property, before, after) -> follow());
        session.navigator().pictures().subscribe(pictures -> fill());
    }

    private static String words(Order order) {
        return "By " + order.name().toLowerCase(Locale.ROOT);
    }

    private void choose(Entry entry) {
        entry.project().ifPresentOrElse(session.navigator()::showPackage, () -> {
            if (!open.remove(entry.group())) {
                open.add(entry.group());
            }
            fill();
            rows.mark(other -> other.group() == entry.group());
        });
    }

    private void follow() {
        Optional<Project> project = session.navigator().selection() instanceof Selection.OfPackage selected
                ? Optional.of(selected.project())
                : session.navigator()
                        .selectedNode()
                        .flatMap(session.overview()::ownerOf)
                        .map(Member::project);
        rows.mark(entry -> project.isPresent() && entry.project().equals(project));
    }

    private void fill() {
        List<Entry> entries = new ArrayList<>();
        session.overview().stack().members().stream()
                .sorted(comparator())
                .collect(groupingBy(this::group, TreeMap::new, toList()))
                .forEach((group, members) -> {
                    if (!group.title.isEmpty()) {
                        entries.add(new Entry(
                                group,
                                Optional.empty(),
                                Row.group(members.size() + group.title, open.contains(group), "")));
                    }
                    if (open.contains(group)) {
                        members.forEach(
                                member -> entries.add(new Entry(group, Optional.of(member.project()), row(member))));
                    }
                });
        rows.getItems().setAll(entries);
        extent.setText(session.overview().extent());
        sorting.setText(words(order));
        follow();
    }

    private Comparator<Member> comparator() {
        Overview overview = session.overview();
        PackageTree tree = overview.stack().tree();
        return switch (order) {
            case NAME -> comparing(member -> member.project().title(), String.CASE_INSENSITIVE_ORDER);
            case SIZE -> comparing(overview::size).reversed();
            case ROLE ->
                comparing(overview::rank)
                        .thenComparing(member -> !overview.health(member).isProblem())
                        .thenComparing(member -> tree.isRuntime(member.project()))
                        .thenComparing(member ->
                                overview.isParallel() ? member.project().role() : Project.Role.OTHER)
                        .thenComparing(member -> -tree.weight(member.project()));
        };
    }

    private Group group(Member member) {
        Overview overview = session.overview();
        if (member.isOutside()) {
            return Group.OUTSIDE;
        } else if (order != Order.ROLE || overview.isSubject(member)) {
            return Group.SUBJECT;
        }
        return overview.stack().tree().servesSubject(member.project())
                        || overview.health(member).isProblem()
                ? Group.NEEDED
                : Group.UNRELATED;
    }

    private Row row(Member member) {
        Overview overview = session.overview();
        boolean subject = overview.isSubject(member);
        return Row.named(
                overview.health(member),
                member.project().title(),
                subject ? "strong" : "plain",
                member.project().version(),
                Stack.size(overview.size(member)),
                subject && order == Order.ROLE ? member.holdings() : "");
    }
}
