package ldscope.source.snapshot;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import ldscope.elf.Content;
import ldscope.sysroot.Entry;
import ldscope.sysroot.FileTree;
import ldscope.sysroot.Fingerprint;
import ldscope.sysroot.PosixPath;

/**
 * A tree in memory, from a snapshot or an archive. A name that it lacks is absent only if its folder was listed.
 *
 * @param entries by real path
 */
public record StoredTree(NavigableMap<String, Stored> entries) implements FileTree {

    private static final Entry UNKNOWN = new Entry.Unknown(Entry.Unknown.NOT_CAPTURED);

    @Override
    public Entry stat(String path) {
        Stored stored = entries.get(path);
        return stored != null ? stored.entry() : isListed(PosixPath.parent(path)) ? Entry.ABSENT : UNKNOWN;
    }

    @Override
    public Optional<List<String>> list(String folder) {
        if (!isListed(folder)) {
            return Optional.empty();
        }
        String prefix = withSlash(folder);
        List<String> names = new ArrayList<>();
        for (String path = entries.higherKey(prefix); path != null && path.startsWith(prefix); ) {
            int slash = path.indexOf('/', prefix.length());
            if (slash < 0) {
                names.add(path.substring(prefix.length()));
            }
            path = slash < 0 ? entries.higherKey(path) : entries.ceilingKey(pastAllIn(path.substring(0, slash + 1)));
        }
        return Optional.of(names);
    }

    @Override
    public Content open(String path) throws IOException {
        Stored stored = Objects.requireNonNull(entries.get(path));
        Excerpt content = stored.content();
        if (content == null) {
            throw new IOException(Objects.requireNonNullElse(stored.whyUnread(), Entry.Unknown.NOT_CAPTURED));
        }
        return content;
    }

    @Override
    public Optional<String> digest(String path) {
        return fingerprint(path).filter(taken -> !taken.sampled()).map(Fingerprint::sha256);
    }

    @Override
    public Optional<Fingerprint> fingerprint(String path) {
        return Optional.ofNullable(entries.get(path)).map(Stored::fingerprint);
    }

    /** A live view of all that lies in a folder, at any depth. */
    public NavigableMap<String, Stored> below(String folder) {
        return entries.subMap(withSlash(folder), false, pastAllIn(withSlash(folder)), false);
    }

    private boolean isListed(String folder) {
        Stored stored = entries.get(folder);
        return stored != null && stored.listed();
    }

    private static String withSlash(String folder) {
        return folder.endsWith("/") ? folder : folder + "/";
    }

    /** {@code 0} follows {@code /} in every order. */
    private static String pastAllIn(String prefix) {
        return prefix.substring(0, prefix.length() - 1) + "0";
    }
}
