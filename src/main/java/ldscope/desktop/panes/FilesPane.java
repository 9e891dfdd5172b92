package ldscope.desktop.panes;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import javafx.collections.FXCollections;
import javafx.scene.control.SelectionMode;
import javafx.scene.control.TextField;
import javafx.scene.control.TreeItem;
import javafx.scene.control.TreeTableCell;
import javafx.scene.control.TreeTableColumn;
import javafx.scene.control.TreeTableView;
import javafx.scene.layout.HBox;
import ldscope.analysis.stack.Stack;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.controls.Copyable;
import ldscope.desktop.controls.Deck;
import ldscope.desktop.controls.Segments;
import ldscope.desktop.state.Folders;
import ldscope.desktop.state.Folders.Item;
import ldscope.desktop.state.Install;
import ldscope.desktop.state.Overview;
import ldscope.desktop.state.Selection;
import ldscope.desktop.state.Session;
import ldscope.graph.Edge;
import ldscope.graph.Node;
import ldscope.sysroot.PosixPath;
import org.jspecify.annotations.Nullable;

/** The install's files, in their folders or as one list, to sort and to narrow. Each link has its target. */
public final class FilesPane extends TreeTableView<Item> implements Copyable, Deck.Tooled {
    private static final String LIST = "List";

    private final Session session;
    private final TextField narrow = Controls.narrowing("files");
    private final Segments<String> form = new Segments<>(List.of("Folders", LIST), "Folders", name -> name);
    private final HBox tools = Controls.bar(narrow, form);
    private final Map<TreeTableColumn<Item, ?>, Function<Item, String>> texts = new LinkedHashMap<>();
    private Folders folders;

    public FilesPane(Session session, Runnable open) {
        this.session = session;
        folders = new Folders(session.overview());
        setShowRoot(false);
        setFixedCellSize(LineCell.HEIGHT);
        setAccessibleText("Files");
        setPlaceholder(Controls.text("No program or library has that in its row.", "remark"));
        setColumnResizePolicy(CONSTRAINED_RESIZE_POLICY_FLEX_LAST_COLUMN);
        getSelectionModel().setSelectionMode(SelectionMode.MULTIPLE);
        column("Name", 420, Item::name, comparing(Item::name, String.CASE_INSENSITIVE_ORDER))
                .setCellFactory(column -> new NameCell());
        number("Size", 85, Item::bytes, Stack::size);
        number("Used by", 85, this::users, Long::toString);
        column("Package", 170, this::owner, comparing(this::owner));
        setSortPolicy(table -> {
            sort(getRoot());
            return true;
        });
        getSelectionModel().selectedItemProperty().addListener((property, before, item) -> {
            if (item != null && isFocused()) {
                item.getValue().node().ifPresent(node -> session.side().select(new Selection.OfNode(node.id())));
            }
        });
        Controls.onOpen(this, () -> {
            TreeItem<Item> item = getSelectionModel().getSelectedItem();
            if (item != null && item.getValue().node().isPresent()) {
                open.run();
            }
        });
        narrow.textProperty().addListener(typed -> fill());
        form.value().addListener((property, before, after) -> fill());
        session.navigator().pictures().addListener((property, before, after) -> {
            folders = new Folders(session.overview());
            fill();
        });
        session.navigator().selected().addListener((property, before, after) -> follow());
        fill();
    }

    private TreeTableColumn<Item, Item> column(
            String title, double width, Function<Item, String> text, Comparator<Item> order) {
        TreeTableColumn<Item, Item> column = new TreeTableColumn<>(title);
        column.setPrefWidth(width);
        column.setComparator(order);
        column.setCellValueFactory(cell -> cell.getValue().valueProperty());
        column.setCellFactory(unused -> new TreeTableCell<>() {
            @Override
            protected void updateItem(Item item, boolean empty) {
                super.updateItem(item, empty);
                setText(empty || item == null ? "" : text.apply(item));
            }
        });
        getColumns().add(column);
        texts.put(column, text);
        return column;
    }

    /** The first click on its title puts the largest first. */
    private void number(String title, double width, ToLongFunction<Item> value, LongFunction<String> text) {
        TreeTableColumn<Item, Item> column = column(
                title,
                width,
                item -> value.applyAsLong(item) == 0 ? "" : text.apply(value.applyAsLong(item)),
                Comparator.comparingLong(value).reversed());
        column.getStyleClass().add("numeric");
        column.setMinWidth(width);
        column.setMaxWidth(width);
    }

    private long users(Item item) {
        return item.node()
                .filter(node -> item.form() == Folders.Form.FILE)
                .map(node -> session.overview().analysis().graph().whole().incomingEdgesOf(node).stream()
                        .map(Edge::from)
                        .distinct()
                        .count())
                .orElse(0L);
    }

    private String owner(Item item) {
        return item.node()
                .flatMap(node -> session.overview().ownerOf(node.id()))
                .map(owner -> owner.project().label())
                .orElse("");
    }

    @Override
    public HBox tools() {
        return tools;
    }

    /** One path, or several rows with tabs between their cells. */
    @Override
    public String plainText() {
        List<Item> items = getSelectionModel().getSelectedItems().stream()
                .map(TreeItem::getValue)
                .toList();
        return items.size() == 1
                ? items.get(0).path()
                : items.stream().map(this::row).collect(joining("\n"));
    }

    private String row(Item item) {
        return texts.values().stream().map(text -> text.apply(item) + "\t").collect(joining()) + item.path();
    }

    private boolean isList() {
        return form.value().get().equals(LIST) || !narrow.getText().isBlank();
    }

    private void fill() {
        TreeItem<Item> root = new TreeItem<>();
        List<Item> tops = isList()
                ? folders.flat().stream()
                        .filter(item -> Controls.keeps(narrow, row(item)))
                        .toList()
                : folders.tops();
        root.getChildren()
                .setAll(tops.stream()
                        .map(top -> new Branch<>(top, item -> item.form() != Folders.Form.FOLDER, folders::in))
                        .toList());
        root.addEventHandler(TreeItem.<Item>branchExpandedEvent(), event -> sort(event.getTreeItem()));
        List<TreeTableColumn<Item, ?>> order = List.copyOf(getSortOrder());
        setRoot(root);
        getSortOrder().setAll(order);
        if (!isList()) {
            root.getChildren().get(0).setExpanded(true);
        }
        follow();
    }

    /** The table's own sorting passes over folders that are opened later. */
    private void sort(@Nullable TreeItem<Item> folder) {
        if (folder != null && getComparator() != null) {
            if (folder != getRoot() || isList()) {
                FXCollections.sort(folder.getChildren(), getComparator());
            }
            folder.getChildren().forEach(this::sort);
        }
    }

    /** Opens the way to what is selected elsewhere. */
    private void follow() {
        if (isFocused()) {
            return;
        }
        getSelectionModel().clearSelection();
        Selection selection = session.side().selection();
        String path = selection instanceof Selection.OfEdges edges ? edges.to().get(0) : selection.anchor();
        getRoot().getChildren().stream()
                .filter(top -> isList()
                        ? top.getValue().path().equals(path)
                        : path.startsWith("/") && top.getValue().outside() == folders.isOutside(path))
                .findFirst()
                .flatMap(top -> find(top, path))
                .ifPresent(found -> {
                    getSelectionModel().select(found);
                    scrollTo(Math.max(0, getRow(found) - 8));
                });
    }

    private static Optional<TreeItem<Item>> find(TreeItem<Item> from, String path) {
        if (from.getValue().path().equals(path)) {
            return Optional.of(from);
        }
        from.setExpanded(true);
        return from.getChildren().stream()
                .filter(child -> PosixPath.isWithin(path, child.getValue().path()))
                .findFirst()
                .flatMap(child -> find(child, path));
    }

    private LineCell.Line line(Item item) {
        Install install = session.overview().install();
        String style = item.health().isEmpty() ? "remark" : item.form() == Folders.Form.FOLDER ? "strong" : "plain";
        boolean dangles = item.form() == Folders.Form.DANGLING_LINK;
        String remark = "";
        if (folders.isUnlisted(item)) {
            remark = "(not all of it can be seen)";
        } else if (!item.target().isEmpty()) {
            remark = "→ " + install.relative(item.target()) + (dangles ? ", which is not there" : "");
        } else if (isList()) {
            remark = item.node().flatMap(Node::file).isEmpty()
                    ? item.node().map(Overview::role).orElse("")
                    : install.relative(PosixPath.parent(item.path()));
        }
        return new LineCell.Line(
                item.health(),
                List.of(
                        new LineCell.Span(item.name(), style),
                        new LineCell.Span(remark, dangles ? "warning" : "remark")),
                "");
    }

    private final class NameCell extends TreeTableCell<Item, Item> {
        @Override
        protected void updateItem(Item item, boolean empty) {
            super.updateItem(item, empty);
            setGraphic(empty || item == null ? null : line(item).box());
        }
    }
}
