package ldscope.sysroot;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import ldscope.Internal;
import ldscope.elf.Content;
import ldscope.elf.ElfData;
import ldscope.elf.ElfFile;
import ldscope.elf.Reading;
import org.jspecify.annotations.Nullable;

/** A regular file inside a root. There is one instance for each real path, and it is parsed at most once. */
public final class RootFile implements Lookup {
    /** Caches and parameter files are a few hundred kilobytes at most. */
    public static final int WHOLE_FILE_LIMIT = 64 << 20;

    private final FileTree tree;
    private final String path;
    private final Entry.File entry;
    private volatile @Nullable Reading reading;
    private volatile @Nullable Map<Object, Object> derived;

    /** Something worked out from a file's data. */
    public interface DataReader<T> {
        T read(ElfData data) throws IOException;
    }

    RootFile(FileTree tree, String path, Entry.File entry) {
        this.tree = tree;
        this.path = path;
        this.entry = entry;
    }

    /** The real path. */
    public String path() {
        return path;
    }

    public String name() {
        return PosixPath.name(path);
    }

    public long size() {
        return entry.size();
    }

    public Object identity() {
        return entry.identity();
    }

    public boolean isExecutable() {
        return (entry.mode() & 0111) != 0;
    }

    /** Set-user-ID or set-group-ID. */
    public boolean isPrivileged() {
        return (entry.mode() & 06000) != 0;
    }

    public Reading reading() {
        Reading known = reading;
        return known != null ? known : parse();
    }

    private synchronized Reading parse() {
        Reading known = reading;
        if (known == null) {
            try (Content content = tree.open(path)) {
                known = Reading.of(content);
            } catch (IOException e) {
                known = new Reading.Unreadable(Refusal.reason(e));
            }
            reading = known;
        }
        return known;
    }

    public Optional<ElfFile> elf() {
        return reading() instanceof ElfFile elf ? Optional.of(elf) : Optional.empty();
    }

    public byte[] bytes() throws IOException {
        if (size() > WHOLE_FILE_LIMIT) {
            throw new IOException("larger than the limit of " + (WHOLE_FILE_LIMIT >> 20) + " MiB");
        }
        try (Content content = tree.open(path)) {
            // What a snapshot or an archive left out would read as zeros.
            if (content.nextData(0) > 0) {
                throw new IOException(Entry.Unknown.NOT_CAPTURED);
            }
            content.use(0, content.size());
            return content.read(0, (int) Math.min(content.size(), WHOLE_FILE_LIMIT));
        }
    }

    /** For a file that is too large for {@link #bytes}. */
    @Internal
    public Content open() throws IOException {
        return tree.open(path);
    }

    /** Reads from an ELF file's data; empty if it is no ELF file or cannot be read. */
    public <T> Optional<T> data(DataReader<T> reader) {
        if (!(reading() instanceof ElfFile elf)) {
            return Optional.empty();
        }
        try (Content content = tree.open(path)) {
            return Optional.of(reader.read(new ElfData(elf, content)));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** See {@link ElfData#strings}. */
    public List<String> strings() {
        return remembered("strings", file -> data(ElfData::strings).orElse(List.of()));
    }

    /** Whether the two are one file or copies: equal in size, in link tables and, where both have one, in fingerprint. */
    public boolean sameContent(RootFile other) {
        if (identity().equals(other.identity())) {
            return true;
        }
        return size() == other.size()
                && linkChecksum().equals(other.linkChecksum())
                && fingerprint()
                        .flatMap(own -> other.fingerprint().filter(own::contradicts))
                        .isEmpty();
    }

    /** Of the whole file, in hexadecimal; empty if it cannot be read, and a snapshot did not keep that digest either. */
    @Internal
    public Optional<String> digest(String algorithm) {
        return remembered(algorithm, file -> {
            try (Content content = tree.open(path)) {
                return Optional.of(Fingerprint.digest(content, algorithm));
            } catch (IOException e) {
                return fingerprint().flatMap(kept -> kept.ofWhole(algorithm));
            }
        });
    }

    /** Samples can miss a search path that was edited in place. */
    private Optional<Integer> linkChecksum() {
        return remembered("checksum", file -> elf().map(ElfFile::linkChecksum));
    }

    private Optional<Fingerprint> fingerprint() {
        return remembered("fingerprint", file -> tree.fingerprint(path));
    }

    /** Computes a fact about this file once, for every analysis of its root. The type is the key. */
    public <T> T derived(Class<T> type, Function<RootFile, T> compute) {
        return remembered(type, compute);
    }

    /** For a fact that also depends on something else, such as a catalogue. */
    @Internal
    public <T> T derived(Object under, Class<T> type, Function<RootFile, T> compute) {
        return remembered(Map.entry(under, type), compute);
    }

    /** Each key is used with one type of fact. */
    @SuppressWarnings("unchecked")
    <T> T remembered(Object key, Function<RootFile, T> compute) {
        Map<Object, Object> facts = facts();
        Object fact = facts.get(key);
        if (fact == null) {
            Object computed = compute.apply(this);
            fact = Objects.requireNonNullElse(facts.putIfAbsent(key, computed), computed);
        }
        return (T) fact;
    }

    private Map<Object, Object> facts() {
        Map<Object, Object> facts = derived;
        if (facts == null) {
            // A race here costs one fact being computed twice.
            facts = new ConcurrentHashMap<>(4);
            derived = facts;
        }
        return facts;
    }

    @Override
    public String toString() {
        return path;
    }
}
