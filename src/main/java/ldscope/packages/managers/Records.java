package ldscope.packages.managers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Predicate;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Refusal;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/** Reads the files of package databases, and remembers which were damaged. */
public final class Records {
    /** Makes something of a file's bytes, or says by an exception why it cannot. */
    interface Parser<T> {
        T parse(byte[] bytes) throws IOException;
    }

    static final String NO_ENTRIES = "it lists nothing";

    public final Sysroot sysroot;
    private final Map<String, String> damaged = new ConcurrentSkipListMap<>();
    private final Map<String, Optional<String>> nearest = new ConcurrentHashMap<>();

    public Records(Sysroot sysroot) {
        this.sysroot = sysroot;
    }

    /** Empty if the file is absent, unreadable or damaged. Only the last is worth a note: a snapshot may well lack it. */
    <T> Optional<T> read(String path, Parser<T> parser) {
        byte[] bytes;
        try {
            bytes = sysroot.lookup(path) instanceof RootFile file ? file.bytes() : null;
        } catch (IOException unreadable) {
            return Optional.empty();
        }
        try {
            return bytes == null ? Optional.empty() : Optional.of(parser.parse(bytes));
        } catch (IOException e) {
            damaged.put(path, e instanceof JsonProcessingException ? JsonFields.NOT_JSON : Refusal.reason(e));
            return Optional.empty();
        }
    }

    public Optional<List<String>> lines(String path) {
        return read(path, Records::linesOf);
    }

    /** The lines that have the form of the file's entries. A file with others only is damaged. */
    Optional<List<String>> entries(String path, Predicate<String> form) {
        return read(path, bytes -> {
            List<String> lines = linesOf(bytes);
            List<String> entries = lines.stream().filter(form).toList();
            if (entries.isEmpty() && !lines.stream().allMatch(String::isBlank)) {
                throw new IOException(NO_ENTRIES);
            }
            return entries;
        });
    }

    /** The nearest folder above a path that holds a folder of this name. A scan asks this for every file. */
    Optional<String> above(String path, String name) {
        if (path.length() <= 1) {
            return Optional.empty();
        }
        String folder = PosixPath.parent(path);
        String place = PosixPath.join(folder, name);
        Optional<String> found = nearest.get(place);
        if (found == null) {
            found = sysroot.folder(place).isPresent() ? Optional.of(folder) : above(folder, name);
            nearest.put(place, found);
        }
        return found;
    }

    public List<String> names(String folder) {
        return sysroot.names(folder, Sysroot.PASSING_OVER);
    }

    /** For a file that its manager reads by range. */
    void noteDamage(String path, String why) {
        damaged.put(path, why);
    }

    /** Why, by path. */
    public Map<String, String> damaged() {
        return new TreeMap<>(damaged);
    }

    private static List<String> linesOf(byte[] bytes) {
        return new String(bytes, UTF_8).lines().toList();
    }
}
