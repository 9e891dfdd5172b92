package ldscope.desktop.panes;

import static java.util.stream.Collectors.joining;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import javafx.geometry.Insets;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.control.TreeItem;
import javafx.scene.control.TreeView;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import ldscope.compare.Comparison;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.controls.Copyable;
import ldscope.desktop.controls.Deck;
import ldscope.desktop.controls.Halves;
import ldscope.desktop.panes.LineCell.Span;
import ldscope.desktop.panes.TreeLines.Line;
import ldscope.desktop.state.Navigator;
import ldscope.desktop.state.Session;
import ldscope.diagram.Delta;
import ldscope.graph.Node;

/**
 * Each program with what it loads, as {@code ldscope tree} prints it. Branches are made when they are opened. The two sides of a
 * comparison are one tree with two columns, so that counterparts share a row.
 */
public final class DependencyTree extends BorderPane implements Copyable, Deck.Tooled {
    /** The left is empty where only one side is shown. */
    private record Row(Optional<Line> left, Optional<Line> right) {}

    private final Navigator navigator;
    private final TreeLines left;
    private final TreeLines right;
    private final TreeView<Row> tree = new TreeView<>();
    private final TextField narrow = Controls.narrowing("programs");
    private final CheckBox changed = new CheckBox("Only what changed");
    private final HBox tools;

    /** Present while both sides are shown. */
    private Optional<Comparison> both = Optional.empty();

    public DependencyTree(Session session, Runnable showGraph) {
        navigator = session.navigator();
        right = new TreeLines(session.side());
        left = new TreeLines(session.other().side());
        changed.setMinWidth(USE_PREF_SIZE);
        tools = Controls.bar(narrow, changed);
        setCenter(tree);
        tree.setShowRoot(false);
        tree.setFixedCellSize(LineCell.HEIGHT);
        tree.setAccessibleText("Dependency tree");
        tree.setCellFactory(unused -> new LineCell<>(this::columns));
        tree.getSelectionModel().selectedItemProperty().addListener((property, before, item) -> {
            if (item != null && tree.isFocused()) {
                linesOf(item.getValue()).side().select(line(item.getValue()).selection());
            }
        });
        Controls.onOpen(tree, () -> {
            open();
            showGraph.run();
        });
        narrow.textProperty().addListener(typed -> fill());
        changed.setOnAction(event -> fill());
        navigator.selected().addListener((property, before, after) -> follow());
        session.followSides(() -> {
            both = session.bothSides();
            fill();
        });
    }

    @Override
    public HBox tools() {
        return tools;
    }

    @Override
    public void requestFocus() {
        tree.requestFocus();
    }

    private TreeLines linesOf(Row row) {
        return row.right.isPresent() ? right : left;
    }

    private static Line line(Row row) {
        return row.right.or(() -> row.left).orElseThrow();
    }

    /** A program is shown as it sees the graph, and anything else where it is. */
    private void open() {
        TreeItem<Row> item = tree.getSelectionModel().getSelectedItem();
        if (item != null && line(item.getValue()).edge().isEmpty()) {
            navigator.selectedNode().ifPresent(navigator::showAsSeenBy);
        } else {
            navigator.reveal(navigator.selection());
        }
    }

    /** The selected line and what is open below it. */
    @Override
    public String plainText() {
        TreeItem<Row> item = tree.getSelectionModel().getSelectedItem();
        return item == null ? "" : text(item, "");
    }

    private String text(TreeItem<Row> item, String indent) {
        Row row = item.getValue();
        StringBuilder text = new StringBuilder(indent)
                .append(both.isPresent() ? (change(row).glyph() + " " + text(left, row.left)).strip() + " | " : "")
                .append(text(right, row.right))
                .append('\n');
        if (item.isExpanded()) {
            item.getChildren().forEach(child -> text.append(text(child, indent + "  ")));
        }
        return text.toString();
    }

    private static String text(TreeLines lines, Optional<Line> line) {
        return line.stream()
                .flatMap(own -> lines.spans(own, path -> path).stream())
                .map(Span::text)
                .filter(words -> !words.isEmpty())
                .collect(joining(" "));
    }

    private void fill() {

        changed.setVisible(both.isPresent());
        changed.setManaged(both.isPresent());
        setTop(both.map(sides -> new HBox(
                        Halves.half(Halves.heading(sides, sides.left())),
                        Halves.half(Halves.heading(sides, sides.right()))))
                .orElse(null));
        Predicate<String> wanted = words -> Controls.keeps(narrow, words);
        TreeItem<Row> root = new TreeItem<>();
        for (Row row : aligned(both.isPresent() ? left.programs(wanted) : List.of(), right.programs(wanted))) {
            root.getChildren().add(new Branch<>(row, each -> below(each).isEmpty(), this::below));
        }
        tree.setRoot(root);
        follow();
    }

    private List<Row> below(Row row) {
        return aligned(
                row.left.map(left::below).orElse(List.of()),
                row.right.map(right::below).orElse(List.of()));
    }

    /** In the order of the right. What only the left has follows the line that it follows there. */
    private List<Row> aligned(List<Line> before, List<Line> after) {
        Map<String, Deque<Line>> free = new HashMap<>();
        before.forEach(
                line -> free.computeIfAbsent(left.side().shared(line.node().id()), id -> new ArrayDeque<>())
                        .add(line));
        List<Row> rows = new ArrayList<>();
        Map<Line, Row> paired = new HashMap<>();
        for (Line line : after) {
            Row row = new Row(Optional.ofNullable(free.get(line.node().id())).map(Deque::poll), Optional.of(line));
            row.left.ifPresent(old -> paired.put(old, row));
            rows.add(row);
        }
        int at = 0;
        for (Line line : before) {
            if (paired.containsKey(line)) {
                at = rows.indexOf(paired.get(line)) + 1;
            } else {
                rows.add(at++, new Row(Optional.of(line), Optional.empty()));
            }
        }
        if (both.isPresent() && changed.isSelected()) {
            rows.removeIf(row -> !leadsToChange(row));
        }
        return rows;
    }

    private Delta change(Row row) {
        if (both.isPresent() && (row.left.isEmpty() || row.right.isEmpty())) {
            return row.left.isEmpty() ? Delta.ADDED : Delta.REMOVED;
        }
        return Delta.of(
                navigator.comparison().flatMap(sides -> sides.change(line(row).node())));
    }

    private boolean leadsToChange(Row row) {
        Comparison sides = both.orElseThrow();
        Deque<Line> pending = new ArrayDeque<>(row.right.stream().toList());
        Set<Node> seen = new HashSet<>();
        while (!pending.isEmpty()) {
            Line line = pending.pop();
            if (sides.change(line.node()).isPresent()) {
                return true;
            } else if (seen.add(line.node())) {
                pending.addAll(right.below(line));
            }
        }
        return change(row) != Delta.SAME;
    }

    /** Opens the way to what is selected elsewhere. */
    private void follow() {
        if (tree.isFocused()) {
            return;
        }
        tree.getSelectionModel().clearSelection();
        find(right, Row::right)
                .or(() -> both.flatMap(sides -> find(left, Row::left)))
                .ifPresent(found -> {
                    tree.getSelectionModel().select(found);
                    tree.scrollTo(Math.max(0, tree.getRow(found) - 8));
                });
    }

    /** As far down the way as the tree goes. */
    private Optional<TreeItem<Row>> find(TreeLines lines, Function<Row, Optional<Line>> column) {
        TreeItem<Row> item = tree.getRoot();
        for (Predicate<Line> step : lines.wayToSelection()) {
            item.setExpanded(true);
            Optional<TreeItem<Row>> next = item.getChildren().stream()
                    .filter(child -> column.apply(child.getValue()).filter(step).isPresent())
                    .findFirst();
            if (next.isEmpty()) {
                break;
            }
            item = next.get();
        }
        return item.getParent() == null ? Optional.empty() : Optional.of(item);
    }

    /** The right column is indented as far as the left. */
    private HBox columns(Row row) {
        HBox columns = new HBox(Halves.half(column(right, row.right, change(row))));
        if (both.isPresent()) {
            HBox first = Controls.rigid(column(left, row.left, change(row)));
            first.prefWidthProperty().bind(tree.widthProperty().divide(2));
            first.setPadding(new Insets(0, 40, 0, 0));
            columns.getChildren().add(0, first);
        }
        return Controls.named((both.isPresent() ? text(left, row.left) + " | " : "") + text(right, row.right), columns);
    }

    private HBox column(TreeLines lines, Optional<Line> line, Delta delta) {
        if (line.isEmpty()) {
            return new HBox();
        }
        LineCell.Line look = lines.look(line.get());
        HBox box = (both.isPresent() ? halved(look, line.get(), delta) : look).box();
        if (both.isPresent()) {
            // In half the width, all but the dot and the name give way.
            box.getChildren().stream().skip(2).forEach(words -> ((Region) words).setMinWidth(0));
        }
        if (navigator.comparison().isPresent()) {
            Label sign = Controls.label(delta.glyph(), "strong", delta.words());
            sign.setMinWidth(12);
            box.getChildren().add(0, sign);
        }
        return box;
    }

    /** Without its finding and its package, and in colour only where it differs or fails. */
    private static LineCell.Line halved(LineCell.Line look, Line line, Delta delta) {
        return new LineCell.Line(
                look.dot(),
                look.spans().stream()
                        .limit(line.edge().isPresent() ? 2 : 3)
                        .map(span -> span.style().equals("target") && delta == Delta.SAME
                                ? new Span(span.text(), "remark")
                                : span)
                        .toList(),
                "");
    }
}
