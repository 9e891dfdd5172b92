package ldscope.source;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import ldscope.sysroot.Refusal;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.XmlStreamReader;

/** A short text file that a person typed or saved: an env, ignore or catalogue file. */
public final class TypedFile {
    static final int LIMIT = 4 << 20;

    /** A pipe, such as a shell's {@code <(env)}, gives its text only once, and each side of a comparison asks for it. */
    private static final Map<Path, String> PIPED = new ConcurrentHashMap<>();

    private TypedFile() {}

    /** UTF-8, or whatever its byte-order mark says. */
    public static String text(Path file) {
        return Files.isRegularFile(file) ? read(file) : PIPED.computeIfAbsent(file, TypedFile::read);
    }

    private static String read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(LIMIT + 1);
            if (bytes.length > LIMIT) {
                throw new Refusal(file + ": larger than the limit of " + (LIMIT >> 20) + " MiB");
            }
            return IOUtils.toString(
                    XmlStreamReader.builder().setByteArray(bytes).get());
        } catch (IOException e) {
            throw new Refusal(file, e);
        }
    }

    /** One pattern a line; blank lines, {@code #} comments and surrounding quotes do not count. */
    public static List<String> patterns(Path file) {
        return text(file)
                .lines()
                .map(line -> line.replaceFirst("(^|\\s)#.*", "").strip().replaceFirst("^([\"'])(.*)\\1$", "$2"))
                .filter(line -> !line.isEmpty())
                .toList();
    }
}
