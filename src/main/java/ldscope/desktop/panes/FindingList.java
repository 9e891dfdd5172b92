package ldscope.desktop.panes;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.controls.FindingCard;
import ldscope.desktop.controls.Rows;
import ldscope.desktop.controls.Rows.Row;
import ldscope.desktop.state.FindingRows;
import ldscope.desktop.state.FindingRows.Entry;
import ldscope.desktop.state.Navigator;
import ldscope.desktop.state.Overview;
import ldscope.desktop.state.Selection;
import ldscope.desktop.state.Session;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Words;
import ldscope.sysroot.PosixPath;
import org.jspecify.annotations.Nullable;

/** The findings, worst first. */
final class FindingList {
    final Rows<Entry> rows;
    private final Session session;
    private final Navigator navigator;
    private final FindingRows entries = new FindingRows();
    /** Stays marked while its nodes are explored, so that the next finding is the one after it. */
    private @Nullable Finding current;

    FindingList(Session session) {
        this.session = session;
        navigator = session.navigator();
        rows = new Rows<>("Findings", "", this::row, this::choose, entry -> !entry.isGroup());
        navigator.pictures().addListener((property, before, after) -> fill());
        navigator.selected().addListener((property, before, after) -> follow());
        fill();
        follow();
    }

    /** Shows the finding this many places on, going round at either end. */
    void step(int places) {
        List<Finding> all = entries.offered(navigator.analysis().findings());
        if (!all.isEmpty()) {
            int at = current == null ? -1 : all.indexOf(current);
            navigator.showFinding(all.get(Math.floorMod(at < 0 && places < 0 ? places : at + places, all.size())));
        }
    }

    private void choose(Entry entry) {
        if (entry.isGroup()) {
            entries.toggle(entry);
            fill();
            rows.mark(entry::equals);
        } else {
            navigator.showFinding(entry.first());
        }
    }

    private void follow() {
        if (navigator.selection() instanceof Selection.OfFinding selected) {
            current = selected.finding();
            if (entries.reveal(selected.finding())) {
                fill();
            }
            rows.mark(new Entry("", List.of(selected.finding()))::equals);
        }
    }

    private void fill() {
        rows.setPlaceholder(Controls.text(
                navigator.analysis().programs().isEmpty() ? "There is nothing to check here." : "Nothing is wrong.",
                "remark",
                "page"));
        rows.getItems().setAll(entries.of(navigator.analysis().findings()));
    }

    private Row row(Entry entry) {
        int count = entry.findings().size();
        if (entry.group().equals(FindingRows.ROUTINE)) {
            return Row.group(
                    Words.count(count, "routine note"),
                    entries.isOpen(entry),
                    "Harmless: "
                            + Words.list(entry.findings().stream()
                                    .map(note -> note.kind().words())
                                    .toList()));
        } else if (entry.isGroup()) {
            return Row.group(
                    count + " notes · " + entry.group(),
                    entries.isOpen(entry),
                    Words.list(entry.findings().stream()
                            .map(note -> PosixPath.name(note.subject()))
                            .toList()));
        }
        Finding finding = entry.first();
        Overview overview = session.overview();
        String packages = Words.list(overview.ownersOf(finding).stream()
                .map(owner -> owner.project().label())
                .toList());
        String affected =
                finding.programs().size() > 1 ? Words.count(finding.programs().size(), "program") : "";
        return new Row(
                FindingCard.heading(finding),
                finding.severity().id(),
                overview.install().brief(finding.message()),
                Stream.of(packages, affected).filter(part -> !part.isEmpty()).collect(joining(" · ")));
    }
}
