package ldscope.sysroot;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import ldscope.Internal;
import ldscope.elf.Content;

/**
 * The narrow interface under a {@link Sysroot}. Every path is absolute and real: its folders exist and none is a
 * symlink, so an implementation follows no links. It is called from several threads.
 */
public interface FileTree {
    Entry stat(String path);

    /** Every name in the folder, in any order; empty if they are not all known. */
    Optional<List<String>> list(String folder);

    /** Only called for an {@link Entry.File}. */
    Content open(String path) throws IOException;

    /** SHA-256 of the whole file in hexadecimal; empty if that is not known. */
    default Optional<String> digest(String path) {
        try (Content content = open(path)) {
            return Optional.of(Fingerprint.digest(content, "SHA-256"));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** Empty if it is not known. */
    @Internal
    default Optional<Fingerprint> fingerprint(String path) {
        try (Content content = open(path)) {
            return Optional.of(Fingerprint.of(content));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** How many names a file has, inside the tree or not; 1 if that is not known. */
    @Internal
    default int hardLinks(String path) {
        return 1;
    }

    /** The permission bits of a file or folder; empty if they are not known. */
    @Internal
    default OptionalInt permissions(String path) {
        return OptionalInt.empty();
    }
}
