package ldscope.packages.rpm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import ldscope.elf.Content;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/**
 * The binary files of rpm and dnf, as lines of text. A snapshot keeps those lines in the file's place: the collector has
 * them from the node's own {@code rpm}, with the queries of {@code capture.ini}.
 */
public final class RpmFiles {
    /** The first that is there counts: rpm leaves the old file behind when it converts one. */
    public static final List<String> DATABASES = Stream.of("rpmdb.sqlite", "Packages.db", "Packages")
            .flatMap(name -> Stream.of("/usr/lib/sysimage/rpm/" + name, "/var/lib/rpm/" + name))
            .toList();

    public static final String HISTORY = "/var/lib/dnf/history.sqlite";

    private static final String LOG = "-wal";

    private RpmFiles() {}

    /** Whether it is one of them, or the log of one. */
    public static boolean isOne(String path) {
        String file = path.endsWith(LOG) ? path.substring(0, path.length() - LOG.length()) : path;
        return file.endsWith(HISTORY) || DATABASES.stream().anyMatch(file::endsWith);
    }

    /** Gives the lines in order, or says by an exception what is wrong with the file. */
    public static void read(Sysroot sysroot, RootFile file, Consumer<String> lines) throws IOException {
        try (Content content = file.open()) {
            Pages pages = new Pages(content);
            String start = ISO_8859_1
                    .decode(pages.read(0, (int) Math.min(pages.size(), Sqlite.MAGIC.length())))
                    .toString();
            Pages.Sink<ByteBuffer> headers = blob -> new RpmHeader(blob).query(lines);
            if (start.equals(Sqlite.MAGIC)) {
                Optional<RootFile> log = sysroot.file(file.path() + LOG).filter(RpmFiles::isAtHand);
                try (Content logged = log.isPresent() ? log.get().open() : Content.of(new byte[0])) {
                    Sqlite tables = new Sqlite(pages, new Pages(logged));
                    if (file.path().endsWith(HISTORY)) {
                        reasons(tables, lines);
                    } else {
                        tables.rows(
                                "Packages", row -> headers.take(row.columns().get(1)));
                    }
                }
            } else if (start.startsWith(Ndb.MAGIC)) {
                Ndb.values(pages, headers);
            } else if (start.startsWith("package\t") || start.startsWith("reason\t")) {
                String text = new String(file.bytes(), UTF_8);
                text.lines().forEach(lines);
                Pages.require(!text.endsWith("?\n"), "it could not be read to its end");
            } else if (!start.isEmpty() || !file.path().endsWith(HISTORY)) {
                Pages.require(pages.size() >= 512, "it is none of rpm's formats");
                new BerkeleyHash(pages).values(headers);
            }
        } catch (IndexOutOfBoundsException e) {
            throw new IOException("an entry points outside its place", e);
        }
    }

    /** One that this user may not read, or that a snapshot lacks, is not damaged. */
    public static boolean isAtHand(RootFile file) {
        try (Content content = file.open()) {
            return content.nextData(0) == 0;
        } catch (IOException e) {
            return false;
        }
    }

    /** Why each package was installed, oldest first. */
    private static void reasons(Sqlite history, Consumer<String> lines) throws IOException {
        Map<Long, String> names = new HashMap<>();
        history.rows("rpm", row -> names.put(row.number(0), row.text(1)));
        history.rows("trans_item", row -> {
            if (names.containsKey(row.number(2))) {
                lines.accept("reason\t" + row.number(5) + "\t" + names.get(row.number(2)));
            }
        });
    }
}
