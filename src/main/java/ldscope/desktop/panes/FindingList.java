package ldscope.desktop.panes;

import static java.util.stream.Collectors.joining;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
import ldscope.desktop.state.Side;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Words;
import ldscope.sysroot.PosixPath;
import org.jspecify.annotations.Nullable;

/** The findings, worst first; of a comparison, those of the left side and then those of the right. */
final class FindingList {
    final Rows<Item> rows;

    private final Navigator navigator;
    private final Map<Side, FindingRows> sides = new LinkedHashMap<>();

    record Item(Side side, Entry entry) {}
    /** Stays marked while its nodes are explored, so that the next finding is the one after it. */
    private @Nullable Finding current;

    FindingList(Session session) {

        navigator = session.navigator();
        Side left = session.other().side();
        Map<Side, FindingRows> both = Map.of(left, new FindingRows(), session.side(), new FindingRows());
        rows = new Rows<>("Findings", "", this::row, this::choose, item -> !item.entry.isGroup());
        session.followSides(() -> {
            sides.clear();
            Stream.concat(session.bothSides().map(unused -> left).stream(), Stream.of(session.side()))
                    .forEach(side -> sides.put(side, both.get(side)));
            fill();
        });

        navigator.selected().subscribe(selection -> follow());
    }

    /** Shows the finding this many places on, going round at either end. */
    void step(int places) {
        List<Finding> all = sides.entrySet().stream()
                .flatMap(
                        side -> side.getValue().offered(side.getKey().analysis().findings()).stream())
                .toList();
        if (!all.isEmpty()) {
            int at = current == null ? -1 : all.indexOf(current);
            navigator.showFinding(all.get(Math.floorMod(at < 0 && places < 0 ? places : at + places, all.size())));
        }
    }

    private FindingRows entries(Side side) {
        return Objects.requireNonNull(sides.get(side));
    }

    private void choose(Item item) {
        if (item.entry.isGroup()) {
            entries(item.side).toggle(item.entry);
            fill();
            rows.mark(item::equals);
        } else {
            navigator.showFinding(item.entry.first());
        }
    }

    private void follow() {
        if (navigator.selection() instanceof Selection.OfFinding selected) {
            current = selected.finding();
            if (sides.keySet().stream()
                    .anyMatch(side ->
                            side.has(selected.finding()) && entries(side).reveal(selected.finding()))) {
                fill();
            }
            rows.mark(item -> item.entry.equals(new Entry("", List.of(selected.finding()))));
        }
    }

    private void fill() {
        rows.setPlaceholder(Controls.text(
                navigator.analysis().programs().isEmpty() ? "There is nothing to check here." : "Nothing is wrong.",
                "remark",
                "page"));
        rows.getItems()
                .setAll(sides.keySet().stream()
                        .flatMap(side -> entries(side).of(side.analysis().findings()).stream()
                                .map(entry -> new Item(side, entry)))
                        .toList());
    }

    private Row row(Item item) {
        Entry entry = item.entry;
        FindingRows entries = entries(item.side);
        String side = sides.size() == 1 ? "" : item.side.name() + " · ";
        int count = entry.findings().size();
        if (entry.group().equals(FindingRows.ROUTINE)) {
            return Row.group(
                    side + Words.count(count, "routine note"),
                    entries.isOpen(entry),
                    "Harmless: "
                            + Words.list(entry.findings().stream()
                                    .map(note -> note.kind().words())
                                    .toList()));
        } else if (entry.isGroup()) {
            return Row.group(
                    side + count + " notes · " + entry.group(),
                    entries.isOpen(entry),
                    Words.list(entry.findings().stream()
                            .map(note -> PosixPath.name(note.subject()))
                            .toList()));
        }
        Finding finding = entry.first();
        Overview overview = item.side.overview();
        String packages = Words.list(overview.ownersOf(finding).stream()
                .map(owner -> owner.project().label())
                .toList());
        String affected =
                finding.programs().size() > 1 ? Words.count(finding.programs().size(), "program") : "";
        return new Row(
                side + FindingCard.heading(finding),
                finding.severity().id(),
                overview.install().brief(finding.message()),
                Stream.of(packages, affected).filter(part -> !part.isEmpty()).collect(joining(" · ")));
    }
}
