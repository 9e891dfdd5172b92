package ldscope.desktop.panes;

import static java.util.stream.Collectors.joining;

import atlantafx.base.theme.Styles;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import ldscope.analysis.Analysis;
import ldscope.analysis.Verdict;
import ldscope.compare.Comparison;
import ldscope.desktop.controls.Command;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.controls.FindingCard;
import ldscope.desktop.controls.Page;
import ldscope.desktop.state.Session;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagram.Pictures;

/** Beside the menus: the verdict, a reminder while it is only a what-if, and the ways to pass it on. */
public final class VerdictBar extends HBox {
    /** In fewer pixels, an ellipsis leaves nothing to read. */
    private static final double LEAST_TALLY = 60;

    private final Label headline = new Label();
    private final Label tally = new Label();

    public VerdictBar(Session session, Command reset, List<Command> actions) {
        getStyleClass().addAll("bar", "title-bar");
        setMinWidth(0);
        // The tally gives way first.
        tally.setPrefWidth(0);
        tally.setMinWidth(0);
        tally.setMaxWidth(Double.MAX_VALUE);
        setHgrow(tally, Priority.ALWAYS);
        tally.getStyleClass().add("remark");
        tally.visibleProperty().bind(tally.widthProperty().greaterThan(LEAST_TALLY));
        Button pretending = reset.button("What-if is on  ✕", Styles.SMALL, Styles.ACCENT);
        getChildren().addAll(Controls.shownWhile(session.whatIf().active(), pretending), headline, tally);
        actions.forEach(action -> getChildren().add(action.button(action.name(), Styles.SMALL, Styles.FLAT)));
        session.navigator().pictures().addListener((property, before, after) -> show(after));
        show(session.navigator().pictures().getValue());
    }

    private void show(Pictures pictures) {
        pictures.comparison()
                .filter(both -> !pictures.isWhatIf())
                .ifPresentOrElse(this::show, () -> show(pictures.analysis()));
    }

    private void show(Comparison comparison) {
        Optional<Severity> harm = comparison.differences().stream()
                .flatMap(one -> one.harm().stream())
                .min(Comparator.naturalOrder());
        boolean alike = comparison.differences().isEmpty() && !comparison.isIncomplete();
        headline.setText(alike ? "✓ Both sides resolve alike" : comparison.headline());
        headline.setTooltip(new Tooltip(headline.getText()));
        headline.getStyleClass()
                .setAll(
                        "label",
                        "headline",
                        alike ? "fine" : harm.map(Severity::id).orElse("changed"));
        tally.setText(alike ? "" : comparison.tally());
        tally.setTooltip(null);
    }

    private void show(Analysis analysis) {
        Verdict verdict = Verdict.of(analysis);
        Optional<Severity> worst = analysis.findings().stream()
                .findFirst()
                .map(Finding::severity)
                .filter(severity -> severity != Severity.NOTE);
        boolean unjudged = analysis.programs().isEmpty() || Verdict.isWithheld(analysis);
        headline.setText(worst.map(FindingCard::sign).orElse(unjudged ? "○" : "✓") + " " + verdict.headline());
        headline.setTooltip(new Tooltip(verdict.headline()));
        headline.getStyleClass()
                .setAll("label", "headline", worst.map(Severity::id).orElse(unjudged ? "note" : "fine"));
        tally.setText(String.join(
                ". ",
                Stream.concat(problems(analysis), analysis.source().caveats().stream())
                        .toList()));
        tally.setTooltip(new Tooltip(
                verdict.tally() + "\n" + String.join("\n", analysis.source().caveats())));
        Page.copyable(headline, verdict.toString());
    }

    /** The tally without its notes, which do not lead. */
    private static Stream<String> problems(Analysis analysis) {
        Stream<String> counts = Stream.of(Severity.ERROR, Severity.WARNING)
                .filter(severity -> analysis.count(severity) > 0)
                .map(severity -> Words.count(analysis.count(severity), severity.id()));
        String text = Stream.concat(
                        counts,
                        Stream.of(analysis.ignored().size())
                                .filter(count -> count > 0)
                                .map(count -> count + " ignored"))
                .collect(joining(", "));
        return text.isEmpty() ? Stream.empty() : Stream.of(text);
    }
}
