package ldscope.desktop.state;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Severity;

/** The rows of the list of findings. Notes of one kind share a row until it is opened, and routine ones all share one. */
public final class FindingRows {
    /** One finding, or a group that can be opened. */
    public record Entry(String group, List<Finding> findings) {
        public boolean isGroup() {
            return !group.isEmpty();
        }

        public Finding first() {
            return findings.get(0);
        }
    }

    public static final String ROUTINE = "routine";
    private final Set<String> open = new HashSet<>();

    public boolean isOpen(Entry entry) {
        return open.contains(entry.group());
    }

    public void toggle(Entry entry) {
        if (!open.remove(entry.group())) {
            open.add(entry.group());
        }
    }

    /** Opens the groups around it, and tells whether any was closed. */
    public boolean reveal(Finding finding) {
        return finding.severity() == Severity.NOTE
                && open.addAll(
                        Overview.isRoutine(finding) ? List.of(ROUTINE, group(finding)) : List.of(group(finding)));
    }

    /** Those to step through: not the routine notes, unless they were asked for. */
    public List<Finding> offered(List<Finding> all) {
        return all.stream()
                .filter(finding -> open.contains(ROUTINE) || !Overview.isRoutine(finding))
                .toList();
    }

    public List<Entry> of(List<Finding> all) {
        List<Finding> routine = all.stream().filter(Overview::isRoutine).toList();
        List<Entry> entries = byKind(
                all.stream().filter(finding -> !Overview.isRoutine(finding)).toList());
        if (!routine.isEmpty()) {
            entries.add(new Entry(ROUTINE, routine));
        }
        if (open.contains(ROUTINE)) {
            entries.addAll(byKind(routine));
        }
        return entries;
    }

    private List<Entry> byKind(List<Finding> findings) {
        List<Entry> entries = new ArrayList<>();
        Map<String, List<Finding>> notes = new LinkedHashMap<>();
        for (Finding finding : findings) {
            if (finding.severity() == Severity.NOTE) {
                notes.computeIfAbsent(group(finding), kind -> new ArrayList<>()).add(finding);
            } else {
                entries.add(new Entry("", List.of(finding)));
            }
        }
        notes.forEach((kind, same) -> {
            if (same.size() > 1) {
                entries.add(new Entry(kind, same));
            }
            if (same.size() == 1 || open.contains(kind)) {
                same.forEach(note -> entries.add(new Entry("", List.of(note))));
            }
        });
        return entries;
    }

    private static String group(Finding note) {
        return note.kind().words();
    }
}
