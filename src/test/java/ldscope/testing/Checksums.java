package ldscope.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/** Writes packages' records with the sizes and digests that the files of a root have now. */
public final class Checksums {
    private Checksums() {}

    /** The record is named {@code NAME-VERSION}. A path that ends in {@code *} has had the prefix written into it. */
    public static void conda(Root root, String prefix, String record, String... files) {
        List<String> names = new ArrayList<>();
        List<String> paths = new ArrayList<>();
        for (String file : files) {
            String name = file.replace("*", "");
            byte[] bytes = bytes(root, prefix + "/" + name);
            String digest = HexFormat.of().formatHex(digest("SHA-256", bytes));
            names.add('"' + name + '"');
            paths.add(
                    "{\"_path\": \"%s\", \"path_type\": \"hardlink\", \"sha256\": \"%s\", \"sha256_in_prefix\": \"%s\", \"size_in_bytes\": %d}"
                            .formatted(name, file.endsWith("*") ? "0".repeat(64) : digest, digest, bytes.length));
        }
        root.text(
                prefix + "/conda-meta/" + record + "-h0_0.json",
                "{\"channel\": \"https://example.org/forge/linux-64\", \"depends\": [], \"files\": %s, \"paths_data\": {\"paths\": %s}}"
                        .formatted(names, paths));
    }

    public static void wheel(Root root, String site, String record, String installer, String... files) {
        root.text(site + "/" + record + ".dist-info/INSTALLER", installer)
                .text(
                        site + "/" + record + ".dist-info/RECORD",
                        Stream.of(files)
                                .map(file -> {
                                    byte[] bytes = bytes(root, site + "/" + file);
                                    return file + ",sha256="
                                            + Base64.getUrlEncoder()
                                                    .withoutPadding()
                                                    .encodeToString(digest("SHA-256", bytes))
                                            + "," + bytes.length;
                                })
                                .toArray(String[]::new));
    }

    /** The lines of dpkg's {@code md5sums}. */
    public static String[] sums(Root root, String... files) {
        return Stream.of(files)
                .map(file -> HexFormat.of().formatHex(digest("MD5", bytes(root, file))) + "  " + file.substring(1))
                .toArray(String[]::new);
    }

    private static byte[] bytes(Root root, String path) {
        try {
            return Files.readAllBytes(root.at(path));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static byte[] digest(String algorithm, byte[] bytes) {
        try {
            return MessageDigest.getInstance(algorithm).digest(bytes);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
