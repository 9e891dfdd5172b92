package ldscope.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import ldscope.source.snapshot.Coverage;
import ldscope.sysroot.Progress;
import ldscope.testing.Needs;
import ldscope.testing.Run;

/** What the tests of sources share. */
final class Fixtures {
    static final Path MIXED_UCX = Path.of("sample-sysroots/mixed-ucx").toAbsolutePath();
    static final Path COLLECTOR = collector(Coverage.USUAL);
    static final Path VERSION_1 = Path.of("src/test/resources/stored/snapshot-v1.ldsnap");

    private Fixtures() {}

    static Source open(Path root, String... paths) {
        return Sources.open(Optional.of(root.toString()), List.of(paths), Progress.NONE);
    }

    static Path snapshot(Source source, Path file) {
        Snapshots.save(source, file, false, Progress.NONE);
        return file;
    }

    static Path collect(Path file, Map<String, String> env, Object... arguments) throws Exception {
        Stream<Object> start = Stream.of(Needs.program("python3"), COLLECTOR, "-o", file);
        run(env, Stream.concat(start, Stream.of(arguments)).toArray()).succeeded();
        return file;
    }

    /** Of one path in a root, by Java and by the collector. */
    static List<Path> bothSnapshots(Path root, String path, Path folder) throws Exception {
        return List.of(
                snapshot(open(root, path), folder.resolve("java.ldsnap")),
                collect(folder.resolve("python.ldsnap"), Map.of(), "--root", root, path));
    }

    static void succeed(Object... command) {
        run(Map.of(), command).succeeded();
    }

    static Run run(Map<String, String> env, Object... command) {
        Stream<String> settings = env.entrySet().stream().map(Object::toString);
        return Run.of(Stream.of(Stream.of("env"), settings, Stream.of(command))
                .flatMap(words -> words.map(String::valueOf))
                .toList());
    }

    static Path copyOf(Path root, Path copy) throws Exception {
        Files.createDirectories(copy.getParent());
        succeed("cp", "-a", root, copy);
        return copy;
    }

    /** A zip file's members, with one character a byte. */
    static Map<String, String> members(Path zip) throws IOException {
        Map<String, String> members = new LinkedHashMap<>();
        try (ZipInputStream in = new ZipInputStream(new ByteArrayInputStream(Files.readAllBytes(zip)))) {
            for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
                members.put(entry.getName(), new String(in.readAllBytes(), ISO_8859_1));
            }
        }
        return members;
    }

    static byte[] zip(Map<String, String> members) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            zip.setLevel(1);
            for (Map.Entry<String, String> member : members.entrySet()) {
                zip.putNextEntry(new ZipEntry(member.getKey()));
                zip.write(member.getValue().getBytes(ISO_8859_1));
            }
        }
        return bytes.toByteArray();
    }

    static Path collector(Coverage coverage) {
        try {
            Path script = Files.createTempFile("collector", ".py");
            script.toFile().deleteOnExit();
            return Files.writeString(script, Snapshots.collector(coverage));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
