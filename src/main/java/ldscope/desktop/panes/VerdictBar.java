package ldscope.desktop.panes;

import static java.util.stream.Collectors.joining;

import atlantafx.base.theme.Styles;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.HBox;
import ldscope.analysis.Analysis;
import ldscope.analysis.Verdict;
import ldscope.compare.Comparison;
import ldscope.desktop.controls.Command;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.controls.Headline;
import ldscope.desktop.controls.Page;
import ldscope.desktop.state.Session;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;

/** Beside the menus: the verdict, a reminder while it is only a what-if, and the ways to pass it on. */
public final class VerdictBar extends HBox {
    /** In fewer pixels, an ellipsis leaves nothing to read. */
    private static final double LEAST_TALLY = 60;

    private final Headline headline = new Headline();
    private final Label tally = Controls.stretched(Controls.label("", "remark"));

    public VerdictBar(Session session, Command reset, List<Command> actions) {
        getStyleClass().addAll("bar", "title-bar");
        setMinWidth(0);
        // The tally gives way first.
        tally.setPrefWidth(0);
        tally.setMinWidth(0);

        tally.visibleProperty().bind(tally.widthProperty().greaterThan(LEAST_TALLY));
        Button pretending = reset.button("What-if is on  ✕", Styles.SMALL, Styles.ACCENT);
        getChildren().addAll(Controls.shownWhile(session.whatIf().active(), pretending), headline, tally);
        actions.forEach(action -> getChildren().add(action.flatButton()));
        session.navigator()
                .pictures()
                .subscribe(
                        pictures -> pictures.twoSources().ifPresentOrElse(this::show, () -> show(pictures.analysis())));
    }

    private void show(Comparison comparison) {
        if (comparison.differences().isEmpty() && !comparison.isIncomplete()) {
            headline.show(Headline.Tone.FINE, "Both sides resolve alike");
            tally.setText("");
        } else {
            headline.show(
                    Headline.Tone.CHANGED.unless(
                            comparison.differences().stream().flatMap(one -> one.harm().stream())),
                    comparison.headline());
            tally.setText(comparison.tally());
        }
        tally.setTooltip(null);
    }

    private void show(Analysis analysis) {
        Verdict verdict = Verdict.of(analysis);
        Headline.Tone tone =
                analysis.programs().isEmpty() || Verdict.isWithheld(analysis) ? Headline.Tone.NOTE : Headline.Tone.FINE;
        headline.show(tone.unless(analysis.findings().stream().map(Finding::severity)), verdict.headline());
        Page.copyable(headline, verdict.toString());
        List<String> caveats = analysis.source().caveats();
        tally.setText(Stream.concat(Stream.of(problems(analysis)), caveats.stream())
                .filter(part -> !part.isEmpty())
                .collect(joining(". ")));
        tally.setTooltip(new Tooltip(verdict.tally() + "\n" + String.join("\n", caveats)));
    }

    /** The tally without its notes, which do not lead. */
    private static String problems(Analysis analysis) {
        List<String> counts = new ArrayList<>();
        for (Severity severity : List.of(Severity.ERROR, Severity.WARNING)) {
            if (analysis.count(severity) > 0) {
                counts.add(Words.count(analysis.count(severity), severity.id()));
            }
        }
        if (!analysis.ignored().isEmpty()) {
            counts.add(analysis.ignored().size() + " ignored");
        }
        return String.join(", ", counts);
    }
}
