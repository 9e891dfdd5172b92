package ldscope.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.compress.compressors.CompressorStreamFactory;

/** Builds tar files and images member by member. */
final class Tar {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final TarArchiveOutputStream tar = new TarArchiveOutputStream(bytes, "UTF-8");

    Tar() {
        tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
    }

    Tar file(String name, String text) throws IOException {
        return file(name, text.getBytes(UTF_8));
    }

    Tar file(String name, byte[] content) throws IOException {
        return add(name, TarConstants.LF_NORMAL, "", content, 0644);
    }

    Tar link(String name, String target) throws IOException {
        return add(name, TarConstants.LF_SYMLINK, target, new byte[0], 0777);
    }

    Tar hardLink(String name, String target) throws IOException {
        return add(name, TarConstants.LF_LINK, target, new byte[0], 0644);
    }

    Tar folder(String name) throws IOException {
        return add(name + "/", TarConstants.LF_DIR, "", new byte[0], 0755);
    }

    Tar fifo(String name) throws IOException {
        return add(name, TarConstants.LF_FIFO, "", new byte[0], 0644);
    }

    /** Everything in a folder, with {@code top} before each name. */
    Tar tree(String top, Path root) throws IOException {
        try (Stream<Path> walk = Files.walk(root)) {
            for (Path path : walk.skip(1).sorted().toList()) {
                String name = top + root.relativize(path);
                if (Files.isSymbolicLink(path)) {
                    link(name, Files.readSymbolicLink(path).toString());
                } else if (Files.isDirectory(path)) {
                    folder(name);
                } else {
                    add(
                            name,
                            TarConstants.LF_NORMAL,
                            "",
                            Files.readAllBytes(path),
                            Files.isExecutable(path) ? 0755 : 0644);
                }
            }
        }
        return this;
    }

    private Tar add(String name, byte type, String target, byte[] content, int mode) throws IOException {
        TarArchiveEntry entry = new TarArchiveEntry(name, type, true);
        entry.setLinkName(target);
        entry.setSize(content.length);
        entry.setMode(mode);
        entry.setModTime(0);
        tar.putArchiveEntry(entry);
        tar.write(content);
        tar.closeArchiveEntry();
        return this;
    }

    byte[] bytes() throws IOException {
        tar.close();
        return bytes.toByteArray();
    }

    /** @param compressor gz, xz, zstd or bzip2 */
    byte[] compressed(String compressor) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new CompressorStreamFactory().createCompressorOutputStream(compressor, packed)) {
            out.write(bytes());
        }
        return packed.toByteArray();
    }

    /** As {@code docker save} wrote it before version 25. */
    static Tar dockerImage(String config, Tar... layers) throws IOException {
        Tar image = new Tar();
        List<String> names = new ArrayList<>();
        for (Tar layer : layers) {
            String name = DigestUtils.sha256Hex(layer.bytes()) + "/layer.tar";
            image.file(name, layer.bytes());
            names.add('"' + name + '"');
        }
        String configName = DigestUtils.sha256Hex(config) + ".json";
        return image.file(configName, "{\"config\": " + config + "}")
                .file("manifest.json", "[{\"Config\": \"%s\", \"Layers\": %s}]".formatted(configName, names));
    }

    static Tar ociImage(String config, Tar... layers) throws IOException {
        Tar image = new Tar().file("oci-layout", "{}");
        return image.file("index.json", "{\"manifests\": [{%s}]}".formatted(image.manifest(config, layers)));
    }

    /** Adds an OCI manifest with its parts, and returns the {@code "digest"} field that names it. */
    String manifest(String config, Tar... layers) throws IOException {
        List<String> descriptors = new ArrayList<>();
        for (Tar layer : layers) {
            descriptors.add("{" + blob(layer.compressed("gz")) + "}");
        }
        String configField = blob(("{\"config\": " + config + "}").getBytes(UTF_8));
        return blob("{\"config\": {%s}, \"layers\": %s}"
                .formatted(configField, descriptors)
                .getBytes(UTF_8));
    }

    String blob(byte[] content) throws IOException {
        file("blobs/sha256/" + DigestUtils.sha256Hex(content), content);
        return "\"digest\": \"sha256:" + DigestUtils.sha256Hex(content) + "\"";
    }
}
