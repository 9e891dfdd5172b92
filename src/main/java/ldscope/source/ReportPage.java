package ldscope.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import ldscope.Internal;
import ldscope.sysroot.Refusal;

/** The snapshots inside a report's web page: one, or the two sides of a comparison, which go by {@code PAGE#left} and {@code PAGE#right}. */
@Internal
public final class ReportPage {
    /** What GitHub takes as an attachment. */
    public static final int MOST_BYTES = 25_000_000;

    /** In the page's first bytes. */
    public static final String MARK = "<meta name=\"generator\" content=\"ldscope";

    /** Opens a link that saves a snapshot. No text of a page can pass for it, since there each {@code <} is escaped. */
    public static final String LINK = "<a href=\"data:application/x-ldsnap;base64,";

    private static final List<String> SIDES = List.of("#left", "#right");

    private ReportPage() {}

    public static boolean isNamedLikeOne(Path file) {
        return file.toString().matches("(?is).*\\.html?");
    }

    /** Whether the path is a page, or one side of a page. */
    public static boolean is(Path path) {
        Path file = fileOf(path);
        if (!Files.isRegularFile(file)) {
            return false;
        }
        try (InputStream in = Files.newInputStream(file)) {
            return isNamedLikeOne(file) || new String(in.readNBytes(256), ISO_8859_1).contains(MARK);
        } catch (IOException e) {
            return false;
        }
    }

    /** The names of both sides if this is the page of a comparison, and else just the name. */
    public static List<String> sides(String name) {
        return new File(name).isFile()
                        && is(Path.of(name))
                        && snapshots(name, Path.of(name)).size() == 2
                ? SIDES.stream().map(name::concat).toList()
                : List.of(name);
    }

    public static Source open(String name, Path path) {
        Path file = fileOf(path);
        List<String> snapshots = snapshots(name, file);
        int side = SIDES.indexOf(path.toString().substring(file.toString().length()));
        if (snapshots.isEmpty()) {
            throw new Refusal(name + ": a web page with no snapshot in it; ask for one from 'ldscope snapshot'");
        } else if (side < 0 && snapshots.size() > 1) {
            throw new Refusal(name + ": the page holds a comparison; give it to diff, or name " + name + "#left or "
                    + name + "#right");
        } else if (side >= 0 && snapshots.size() == 1) {
            throw new Refusal(name + ": the page holds one snapshot, and has no sides");
        }
        try {
            return SnapshotReader.open(name, Base64.getMimeDecoder().decode(snapshots.get(Math.max(0, side))));
        } catch (IllegalArgumentException e) {
            throw new Refusal(name + ": the snapshot is cut short or damaged");
        }
    }

    private static Path fileOf(Path path) {
        return Files.exists(path) ? path : Path.of(path.toString().replaceFirst("#(left|right)$", ""));
    }

    /** In Base64. */
    private static List<String> snapshots(String name, Path file) {
        try {
            if (Files.size(file) > 2L * MOST_BYTES) {
                throw new Refusal(name + ": larger than the limit of " + 2 * MOST_BYTES / 1_000_000 + " MB for a page");
            }
            String page = Files.readString(file, ISO_8859_1);
            List<String> snapshots = new ArrayList<>();
            for (int at = page.indexOf(LINK); at >= 0; at = page.indexOf(LINK, at + 1)) {
                int end = page.indexOf('"', at + LINK.length());
                snapshots.add(page.substring(at + LINK.length(), end < 0 ? page.length() : end));
            }
            if (page.contains(MARK) && !page.contains("</html>")) {
                throw new Refusal(name + ": the page is cut short");
            }
            return snapshots;
        } catch (IOException e) {
            throw new Refusal(name, e);
        }
    }
}
