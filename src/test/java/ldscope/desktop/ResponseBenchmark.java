package ldscope.desktop;

import static java.util.Comparator.comparingInt;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import javafx.application.Platform;
import javafx.stage.Stage;
import ldscope.catalogue.Knowledge;
import ldscope.desktop.controls.FileDialogs;
import ldscope.desktop.state.Navigator;
import ldscope.desktop.state.Session;
import ldscope.desktop.state.Target;
import ldscope.diagnosis.Change;
import ldscope.diagram.Card;
import ldscope.diagram.Pictures;
import ldscope.diagram.Scope;
import ldscope.diagram.View;

/** Times the real window on a real install, from an action until its picture is painted. Run by {@code bench/window}. */
final class ResponseBenchmark {
    private static final int ROUNDS = 11;

    private final MainWindow window;
    private double opening;

    private ResponseBenchmark(Path settings) {
        window = Fx.get(() -> {
            Stage stage = new Stage();
            return new MainWindow(stage, new FileDialogs.Native(stage), settings, Optional.empty(), Knowledge.BUILT_IN);
        });
    }

    public static void main(String[] args) {
        Platform.startup(() -> {});
        try {
            new ResponseBenchmark(Path.of(args[0])).run(args[1]);
        } finally {
            Platform.exit();
        }
    }

    private void run(String path) {
        opening = millis(() -> window.open(window.surroundings().examination(Target.of(path))));
        Session session = window.bench().orElseThrow().session;
        Navigator navigator = session.navigator();
        Pictures pictures = navigator.pictures().getValue();
        System.out.printf(
                "%n%s: %d nodes, opened in %.0f ms%n",
                path, pictures.atlas().cards().size(), opening);
        System.out.printf("%-34s %8s %8s %12s%n", "ms", "first", "median", "of opening");

        record Focus(View view, int cards) {}
        List<Focus> near40 = pictures.atlas().cards().stream()
                .filter(card -> card.form() == Card.Form.LIBRARY)
                .limit(200)
                .flatMap(card -> IntStream.of(2, 3).mapToObj(depth -> View.of(new Scope.Around(card.id(), depth))))
                .map(view -> new Focus(view, pictures.sketch(view).cards().size()))
                .sorted(comparingInt(focus -> Math.abs(focus.cards() - 40)))
                .limit(ROUNDS)
                .toList();
        var sizes = near40.stream().mapToInt(Focus::cards).summaryStatistics();
        report(
                "refocus, " + sizes.getMin() + " to " + sizes.getMax() + " boxes",
                ROUNDS,
                round -> navigator.change(
                        old -> near40.get(round % near40.size()).view()));
        millis(() -> navigator.show(Scope.MAP));
        report(
                "what if: LD_LIBRARY_PATH",
                ROUNDS,
                round -> session.whatIf()
                        .add(List.of(new Change.SetVariable("LD_LIBRARY_PATH", "/usr/lib:/opt/" + round))));
        report("what if: GPU away and back", ROUNDS, round -> session.whatIf().setWithoutGpu(round % 2 == 0));
        millis(session.whatIf()::reset);
        report("everything", 1, round -> navigator.show(Scope.EVERYTHING));
    }

    private void report(String name, int rounds, IntConsumer action) {
        List<Double> times = IntStream.range(0, rounds)
                .mapToObj(round -> millis(() -> action.accept(round)))
                .toList();
        double median = times.stream().sorted().toList().get(rounds / 2);
        System.out.printf("%-34s %8.0f %8.0f %11.2f×%n", name, times.get(0), median, median / opening);
    }

    private double millis(Runnable action) {
        long start = System.nanoTime();
        Fx.run(action);
        Fx.settle(window);
        return (System.nanoTime() - start) / 1e6;
    }
}
