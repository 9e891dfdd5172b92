package ldscope.desktop.compare;

import java.util.List;
import java.util.Optional;
import ldscope.compare.Comparison;
import ldscope.compare.Difference;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.controls.FindingCard;
import ldscope.desktop.controls.Rows;
import ldscope.desktop.state.Navigator;
import ldscope.desktop.state.Selection;
import ldscope.diagnosis.Severity;

/** The differences, most consequential first. A sign has the colour that it has in the graph. */
public final class DifferenceList {
    public final Rows<Difference> rows;
    private final Navigator navigator;

    public DifferenceList(Navigator navigator) {
        this.navigator = navigator;
        rows = new Rows<>("Differences", "", this::row, navigator::showDifference);
        navigator.selected().addListener((property, before, after) -> mark());
        navigator.pictures().subscribe(pictures -> fill());
    }

    /** Shows the difference this many places on, going round at either end. */
    public void step(int places) {
        List<Difference> all = rows.getItems();
        if (!all.isEmpty()) {
            int at = rows.getSelectionModel().getSelectedIndex();
            navigator.showDifference(all.get(Math.floorMod(at < 0 && places < 0 ? places : at + places, all.size())));
        }
    }

    private void fill() {
        boolean incomplete =
                navigator.comparison().filter(Comparison::isIncomplete).isPresent();
        rows.setPlaceholder(Controls.text(
                incomplete ? "No difference was seen, but not all could be followed." : "Both sides resolve alike.",
                "remark",
                "page"));
        rows.getItems()
                .setAll(navigator.comparison().map(Comparison::differences).orElse(List.of()));
        mark();
    }

    private void mark() {
        if (navigator.selection() instanceof Selection.OfDifference selected) {
            rows.mark(selected.difference()::equals);
        }
    }

    private Rows.Row row(Difference difference) {
        int at = rows.getItems().indexOf(difference);
        String heading = at > 0 && rows.getItems().get(at - 1).heading().equals(difference.heading())
                ? ""
                : difference.heading();
        Optional<Severity> harm = difference.harm();
        if (harm.isPresent()) {
            return Rows.Row.signed(
                    heading, FindingCard.sign(harm.get()), harm.get().id(), difference.message());
        } else if (difference.cures()) {
            return Rows.Row.signed(heading, "✓", "fine", difference.message());
        }
        // A need that is added can stop a plugin, and that is no gain.
        Difference.Direction direction =
                difference.topic() == Difference.Topic.LOADING ? Difference.Direction.CHANGED : difference.direction();
        return Rows.Row.signed(heading, direction.glyph(), direction.id(), difference.message());
    }
}
