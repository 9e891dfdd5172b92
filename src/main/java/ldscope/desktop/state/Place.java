package ldscope.desktop.state;

import java.util.List;
import ldscope.diagnosis.Severity;
import ldscope.diagram.Pictures;
import ldscope.diagram.Scope;
import ldscope.diagram.View;

/** One step of a navigator's history. */
public record Place(View view, Selection selection) {
    private static final int FEW_PACKAGES = 8;

    /** Where a source opens. Two large maps leave a fault little room, so they open on the fault, and are one step back. */
    static History<Place> opening(Pictures pictures, View view) {
        Selection first = firstSelected(pictures, view);
        boolean large = view.equals(View.OPENING)
                && pictures.comparison()
                        .filter(both -> both.packages().size() > FEW_PACKAGES)
                        .isPresent();
        if (large
                && first instanceof Selection.OfDifference fault
                && !fault.nodes().chain().isEmpty()) {
            return History.of(new Place(view, new Selection.Nothing()))
                    .then(new Place(view.showing(fault.nodes()), fault));
        }
        return History.of(new Place(view, first));
    }

    private static Selection firstSelected(Pictures pictures, View view) {
        if (view.scope() instanceof Scope.Around around) {
            return new Selection.OfNode(around.node());
        }
        if (pictures.comparison().isPresent()) {
            return pictures.comparison().get().faults().stream()
                    .findFirst()
                    .<Selection>map(first -> new Selection.OfDifference(first, pictures.shownOf(List.of(first))))
                    .orElse(new Selection.Nothing());
        }
        // On the map, a warning is a badge, and the install's card comes first.
        return pictures.analysis().findings().stream()
                .filter(finding -> finding.severity() == Severity.ERROR
                        || (finding.severity() == Severity.WARNING
                                && pictures.atlas().isSmall()))
                .findFirst()
                .<Selection>map(Selection.OfFinding::new)
                .orElse(new Selection.Nothing());
    }

    /** The same place in another analysis. A finding's own view outlives the finding only to show the cure. */
    Place in(Pictures next) {
        Selection kept = carriedOver(selection, next);
        boolean startsAfresh =
                kept instanceof Selection.Nothing && next.comparison().isEmpty();
        boolean stale = view.scope() instanceof Scope.Nodes nodes
                && (startsAfresh || !nodes.chain().stream().allMatch(next.atlas()::has));
        View shown = stale ? view.showing(Scope.MAP) : view;
        return new Place(
                shown, startsAfresh && shown.scope() instanceof Scope.Packages ? firstSelected(next, shown) : kept);
    }

    private static Selection carriedOver(Selection selection, Pictures next) {
        if (selection instanceof Selection.OfFinding old) {
            return next.analysis().findings().stream()
                    .filter(finding -> finding.key().equals(old.finding().key()))
                    .findFirst()
                    .<Selection>map(Selection.OfFinding::new)
                    .orElse(new Selection.Nothing());
        }
        return selection instanceof Selection.OfPackage || next.atlas().has(selection.anchor())
                ? selection
                : new Selection.Nothing();
    }
}
