package ldscope.packages.rpm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The rows of a table in an SQLite file, with what its write-ahead log has committed. RHEL 9's rpm and dnf keep such files. */
final class Sqlite {
    static final String MAGIC = "SQLite format 3\0";

    private static final int FILE_HEADER = 100;
    private static final int LOG_HEADER = 32;
    private static final int FRAME_HEADER = 24;
    private static final int INTERIOR = 5;
    private static final int LEAF = 13;
    /** By serial type, for those that are not text or a blob. */
    private static final int[] WIDTHS = {0, 1, 2, 3, 4, 6, 8, 8, 0, 0, 0, 0};

    /** A row's columns, as they are stored. */
    record Row(List<ByteBuffer> columns) {
        String text(int column) {
            return UTF_8.decode(columns.get(column).duplicate()).toString();
        }

        long number(int column) {
            long number = 0;
            for (ByteBuffer bytes = columns.get(column).duplicate(); bytes.hasRemaining(); ) {
                number = number << 8 | (bytes.get() & 0xff);
            }
            return number;
        }
    }

    private final Pages file;
    private final Pages log;
    private final int pageSize;
    private final int usable;
    /** Where the log has a newer copy of a page. */
    private final Map<Integer, Long> logged = new HashMap<>();

    Sqlite(Pages file, Pages log) throws IOException {
        this.file = file;
        this.log = log;
        ByteBuffer header = file.read(0, FILE_HEADER);
        pageSize = Pages.pageSize(header.getChar(16) == 1 ? 1 << 16 : header.getChar(16));
        usable = pageSize - (header.get(20) & 0xff);
        if (log.size() >= LOG_HEADER) {
            replay(log.read(0, LOG_HEADER).getLong(16));
        }
    }

    /** Frames with another salt are left from before a checkpoint, and those after the last commit do not count. */
    private void replay(long salt) throws IOException {
        Map<Integer, Long> pending = new HashMap<>();
        for (long at = LOG_HEADER; at + FRAME_HEADER + pageSize <= log.size(); at += FRAME_HEADER + pageSize) {
            ByteBuffer frame = log.read(at, FRAME_HEADER);
            if (frame.getLong(8) != salt) {
                return;
            }
            pending.put(frame.getInt(0), at + FRAME_HEADER);
            if (frame.getInt(4) != 0) {
                logged.putAll(pending);
                pending.clear();
            }
        }
    }

    /** In the order of their ids. */
    void rows(String table, Pages.Sink<Row> sink) throws IOException {
        List<Integer> roots = new ArrayList<>();
        walk(1, row -> {
            if (row.text(0).equals("table") && row.text(1).equals(table)) {
                roots.add((int) row.number(3));
            }
        });
        Pages.require(!roots.isEmpty(), "it has no table " + table);
        walk(roots.get(0), sink);
    }

    private void walk(int root, Pages.Sink<Row> sink) throws IOException {
        Deque<Integer> ahead = new ArrayDeque<>(List.of(root));
        while (!ahead.isEmpty()) {
            int number = ahead.pop();
            ByteBuffer page = page(number);
            int header = number == 1 ? FILE_HEADER : 0;
            int cells = page.getChar(header + 3);
            if (page.get(header) == INTERIOR) {
                ahead.push(page.getInt(header + 8));
                for (int cell = cells - 1; cell >= 0; cell--) {
                    ahead.push(page.getInt(page.getChar(header + 12 + 2 * cell)));
                }
            } else {
                Pages.require(page.get(header) == LEAF, "page " + number + " is no part of a table");
                for (int cell = 0; cell < cells; cell++) {
                    int at = page.getChar(header + 8 + 2 * cell);
                    sink.take(row(payload(page.slice(at, pageSize - at))));
                }
            }
        }
    }

    private ByteBuffer page(int number) throws IOException {
        Long newer = logged.get(number);
        return newer != null ? log.read(newer, pageSize) : file.read((number - 1L) * pageSize, pageSize);
    }

    /** The start of a long one is in its cell, and the rest in a chain of pages. */
    private ByteBuffer payload(ByteBuffer cell) throws IOException {
        ByteBuffer payload = Pages.room(varint(cell), file.size() + log.size());
        varint(cell);
        int length = payload.capacity();
        int least = (usable - 12) * 32 / 255 - 23;
        int filling = least + (length - least) % (usable - 4);
        int local = length <= usable - 35 ? length : filling <= usable - 35 ? filling : least;
        payload.put(cell.slice(cell.position(), local));
        for (int next = local < length ? cell.getInt(cell.position() + local) : 0; payload.hasRemaining(); ) {
            ByteBuffer page = page(next);
            next = page.getInt(0);
            payload.put(page.slice(4, Math.min(usable - 4, payload.remaining())));
        }
        return payload.flip();
    }

    private static Row row(ByteBuffer payload) throws IOException {
        List<ByteBuffer> columns = new ArrayList<>();
        int types = (int) varint(payload);
        for (int at = types; payload.position() < types; ) {
            int type = (int) varint(payload);
            int width = type < WIDTHS.length ? WIDTHS[type] : (type - WIDTHS.length) / 2;
            // The number 1 has a type of its own, and no bytes.
            columns.add(type == 9 ? ByteBuffer.wrap(new byte[] {1}) : payload.slice(at, width));
            at += width;
        }
        return new Row(columns);
    }

    private static long varint(ByteBuffer bytes) throws IOException {
        long value = 0;
        for (int read = 1; ; read++) {
            Pages.require(bytes.hasRemaining(), "a row ends early");
            byte next = bytes.get();
            value = read == 9 ? value << 8 | (next & 0xff) : value << 7 | (next & 0x7f);
            if (next >= 0 || read == 9) {
                return value;
            }
        }
    }
}
