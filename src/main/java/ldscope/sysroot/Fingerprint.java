package ldscope.sysroot;

import java.io.IOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import ldscope.Internal;
import ldscope.elf.Content;

/**
 * Tells two files of one size apart, at a cost that does not grow with them. The collector takes the same one.
 *
 * @param sampled whether the hash is of samples, and not of the whole file
 * @param digests of the whole file, by algorithm; taken only to verify it
 */
@Internal
public record Fingerprint(String sha256, boolean sampled, Map<String, String> digests) {
    /** Those that package managers record. */
    private static final List<String> ALGORITHMS = List.of("MD5", "SHA-1", "SHA-256");

    private static final int LARGEST_WHOLE = 1 << 20;
    /** Where linkers put the headers, the build id and the section table. */
    private static final int END = 64 << 10;

    private static final int SAMPLE = 4 << 10;
    private static final int SAMPLES = 32;

    public Fingerprint(String sha256, boolean sampled) {
        this(sha256, sampled, Map.of());
    }

    public static Fingerprint withDigests(Content content) throws IOException {
        Map<String, String> digests = new TreeMap<>();
        for (String algorithm : ALGORITHMS) {
            digests.put(algorithm, digest(content, algorithm));
        }
        Fingerprint plain = of(content);
        return new Fingerprint(plain.sha256, plain.sampled, digests);
    }

    public static Fingerprint of(Content content) throws IOException {
        MessageDigest digest = newDigest("SHA-256");
        long size = content.size();
        if (size <= LARGEST_WHOLE) {
            digest.update(content.read(0, (int) size));
        } else {
            digest.update(content.read(0, END));
            for (int sample = 1; sample <= SAMPLES; sample++) {
                digest.update(content.read(size / (SAMPLES + 1) * sample, SAMPLE));
            }
            digest.update(content.read(size - END, END));
        }
        return new Fingerprint(HexFormat.of().formatHex(digest.digest()), size > LARGEST_WHOLE);
    }

    /** Of all the bytes. It fails for a snapshot's excerpt, which lacks some. */
    static String digest(Content content, String algorithm) throws IOException {
        content.use(0, content.size());
        MessageDigest digest = newDigest(algorithm);
        for (long at = 0; at < content.size(); at += LARGEST_WHOLE) {
            digest.update(content.read(at, (int) Math.min(LARGEST_WHOLE, content.size() - at)));
        }
        return HexFormat.of().formatHex(digest.digest());
    }

    /** The digest of the whole file, if this holds it. */
    Optional<String> ofWhole(String algorithm) {
        return !sampled && algorithm.equals("SHA-256")
                ? Optional.of(sha256)
                : Optional.ofNullable(digests.get(algorithm));
    }

    private static MessageDigest newDigest(String algorithm) {
        try {
            return MessageDigest.getInstance(algorithm);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every Java has " + algorithm, e);
        }
    }

    /** A hash of samples says nothing about a hash of the whole. */
    boolean contradicts(Fingerprint other) {
        return sampled == other.sampled && !sha256.equals(other.sha256);
    }
}
