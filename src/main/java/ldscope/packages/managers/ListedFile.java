package ldscope.packages.managers;

import java.util.Optional;
import java.util.OptionalLong;
import ldscope.packages.Integrity;
import ldscope.sysroot.RootFile;

/**
 * What a package's record says of one regular file.
 *
 * @param size negative if the record has none
 * @param algorithm as {@link java.security.MessageDigest} names it, such as {@code SHA-256}
 * @param digest in lower-case hexadecimal; empty if the record has none, or none that holds once the file is installed
 */
record ListedFile(long size, String algorithm, String digest) {
    Integrity compare(RootFile file, long mostRead) {
        if (size >= 0 && size != file.size()) {
            return new Integrity.Changed(OptionalLong.of(size));
        }
        Optional<String> actual =
                digest.isEmpty() || file.size() > mostRead ? Optional.empty() : file.digest(algorithm);
        if (actual.isEmpty()) {
            return size < 0 ? Integrity.Unchanged.NOT_COMPARED : Integrity.Unchanged.SAME_SIZE;
        }
        return actual.get().equals(digest)
                ? Integrity.Unchanged.SAME_DIGEST
                : new Integrity.Changed(OptionalLong.empty());
    }

    /** Negative if the text is no size. */
    static long sizeIn(String text) {
        return text.matches("\\d{1,18}") ? Long.parseLong(text) : -1;
    }
}
