package ldscope.desktop.panes;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.scene.control.TreeItem;
import javafx.scene.control.TreeView;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.panes.LineCell.Span;
import ldscope.desktop.state.Health;
import ldscope.desktop.state.Selection;
import ldscope.desktop.state.Session;
import ldscope.diagnosis.Words;
import ldscope.diagram.Pictures;
import ldscope.graph.Edge;
import ldscope.graph.Opening;
import ldscope.loader.Load;
import ldscope.loader.Outcome;
import ldscope.loader.Request;
import ldscope.loader.Status;
import ldscope.plugin.Dlopen;
import ldscope.plugin.Languages;
import ldscope.plugin.Program;
import ldscope.sysroot.PosixPath;

/** One process's start-up and each later step, with the files that it brought. */
final class LoadOrder extends TreeView<LoadOrder.Line> {
    /** @param request none for the line of the step itself */
    record Line(int number, Opening opening, Optional<Request> request) {}

    private final Session session;

    LoadOrder(Session session, Runnable open) {
        this.session = session;
        setShowRoot(false);
        setAccessibleText("Loads in order");
        setCellFactory(tree -> new LineCell<>(line -> look(line).box()));
        getSelectionModel().selectedItemProperty().addListener((property, before, item) -> {
            if (item != null) {
                Line line = item.getValue();
                session.navigator()
                        .select(edge(line)
                                .map(Selection::of)
                                .orElse(new Selection.OfNode(
                                        line.opening().program().path())));
            }
        });
        Controls.onOpen(this, open);
    }

    /** A step with something wrong in it is open, and the first such is in view. */
    void show(Program program) {
        List<Opening> openings =
                Opening.of(program).stream().filter(Opening::happens).toList();
        TreeItem<Line> root = new TreeItem<>();
        for (int number = 0; number < openings.size(); number++) {
            TreeItem<Line> step = new Branch<>(
                    new Line(number, openings.get(number), Optional.empty()),
                    line -> below(line).isEmpty(),
                    LoadOrder::below);
            step.setExpanded(openings.size() == 1 || isAlarming(step.getValue()));
            root.getChildren().add(step);
        }
        setRoot(root);
        scrollTo(root.getChildren().stream()
                .filter(step -> isAlarming(step.getValue()))
                .findFirst()
                .map(step -> Math.max(0, getRow(step) - 5))
                .orElse(0));
    }

    String plainText() {
        return IntStream.range(0, getExpandedItemCount())
                .mapToObj(row -> getTreeItem(row).getValue())
                .map(line -> spans(line, path -> path).stream()
                        .map(Span::text)
                        .filter(text -> !text.isBlank())
                        .collect(joining(" ", line.request().isPresent() ? "  " : "", "\n")))
                .collect(joining());
    }

    private static List<Line> below(Line line) {
        Load load = line.opening().load();
        return line.request().isPresent()
                ? List.of()
                : load.requests().stream()
                        .skip(load.isStartup() ? 0 : 1)
                        .filter(request -> request.provider()
                                .map(object -> object.firstRequest().orElse(null) == request)
                                .orElse(true))
                        .map(request -> new Line(line.number(), line.opening(), Optional.of(request)))
                        .toList();
    }

    private static Optional<Request> request(Line line) {
        return line.request()
                .or(() -> line.opening().load().requests().stream()
                        .filter(first -> !line.opening().load().isStartup())
                        .findFirst());
    }

    private Optional<Edge> edge(Line line) {
        return request(line).flatMap(session.navigator().analysis().graph()::edgeOf);
    }

    private Health health(Line line) {
        return Stream.concat(Stream.of(line), below(line).stream())
                .flatMap(each -> edge(each).stream())
                .map(session.overview()::health)
                .reduce(Health.FINE, Health::worse);
    }

    private boolean isAlarming(Line line) {
        return !line.opening().is(Dlopen.Cause.PROBE) && health(line).isProblem();
    }

    private LineCell.Line look(Line line) {
        Optional<Request> request = request(line);
        return new LineCell.Line(
                line.opening().is(Dlopen.Cause.PROBE) ? Optional.empty() : Optional.of(health(line)),
                spans(line, session.overview().install()::brief),
                request.map(asked -> line.request().isPresent()
                                ? rule(asked)
                                : "by " + Languages.shortName(asked.by().name()))
                        .orElse(""));
    }

    private static String rule(Request request) {
        return request.outcome() instanceof Outcome.Provided provided
                ? provided.step().rule().label()
                : "";
    }

    private List<Span> spans(Line line, UnaryOperator<String> brief) {
        Load load = line.opening().load();
        int brought = below(line).size();
        if (request(line).isEmpty()) {
            return List.of(
                    new Span("0", "ordinal"),
                    new Span("Start-up", "strong"),
                    new Span(Words.count(brought, "library"), "remark"));
        }
        Request request = request(line).get();
        boolean tried = line.opening().is(Dlopen.Cause.PROBE);
        Health health = health(line);
        String style = health == Health.FINE || tried ? "remark" : health.id();
        Span name = new Span(
                Languages.shortName(PosixPath.name(request.name())),
                tried ? "remark" : line.request().isPresent() ? "plain" : "opened");
        Optional<String> folder = request.provider().map(object -> brief.apply(PosixPath.parent(object.path())));
        if (line.request().isPresent()) {
            return List.of(
                    new Span(" ", "ordinal"),
                    name,
                    new Span(
                            folder.orElseGet(
                                    () -> edge(line).map(Pictures::answer).orElse("")),
                            style));
        }
        return List.of(
                new Span(Integer.toString(line.number()), "ordinal"),
                name,
                tried
                        ? new Span("only tried", style)
                        : load.status() == Status.FAILS
                                ? new Span("fails", style)
                                : new Span(brought == 0 ? "" : "+" + brought, "plain"),
                new Span(folder.orElse(""), "remark"));
    }
}
