package ldscope.report;

import java.util.ArrayList;
import java.util.List;
import ldscope.report.Terminal.Style;

/** Rows of text whose cells line up. */
final class TextTable {
    /** A longer cell pushes the rest of its own row, and no other. */
    private static final int WIDEST = 36;

    private static final int LINE = 100;

    record Cell(Style style, String text) {}

    private final List<List<Cell>> rows = new ArrayList<>();

    void add(Cell... row) {
        rows.add(List.of(row));
    }

    /** A line that belongs to the row above it, and has no part in the columns. */
    void addLine(Cell line) {
        rows.add(List.of(line));
    }

    /** A column that is empty throughout takes no room. */
    void print(String indent, Terminal out) {
        int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
        for (List<Cell> row : rows) {
            for (int i = 0; i < row.size() && row.size() > 1; i++) {
                widths[i] = Math.max(widths[i], Math.min(WIDEST, width(row.get(i))));
            }
        }
        for (List<Cell> row : rows) {
            int owed = 0;
            out.text(indent);
            for (int i = 0; i < row.size(); i++) {
                Cell cell = row.get(i);
                if (!cell.text().isEmpty()) {
                    out.text(" ".repeat(owed)).text(cell.style(), cell.text());
                    owed = 0;
                }
                owed += widths[i] == 0 ? 0 : Math.max(0, widths[i] - width(cell)) + 2;
            }
            out.line();
        }
    }

    /** The items with commas between them, in lines that fit a terminal. */
    static List<String> wrapped(List<String> items) {
        List<String> lines = new ArrayList<>();
        for (String item : items) {
            int last = lines.size() - 1;
            if (last >= 0 && lines.get(last).length() + item.length() + 2 < LINE) {
                lines.set(last, lines.get(last) + ", " + item);
                continue;
            }
            if (last >= 0) {
                lines.set(last, lines.get(last) + ",");
            }
            lines.add(item);
        }
        return lines;
    }

    private static int width(Cell cell) {
        return Terminal.escape(cell.text()).length();
    }
}
