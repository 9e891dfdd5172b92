package ldscope.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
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
import ldscope.sysroot.Progress;
import ldscope.testing.Needs;

/** What the tests of sources share. */
final class Fixtures {
    static final Path MIXED_UCX = Path.of("sample-sysroots/mixed-ucx").toAbsolutePath();
    static final Path COLLECTOR =
            Path.of("src/main/resources/ldscope/source/collector.py").toAbsolutePath();
    static final Path VERSION_1 = Path.of("src/test/resources/ldscope/source/version-1.ldsnap");

    record Ended(int status, String output) {}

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
        Ended ended = run(env, Stream.concat(start, Stream.of(arguments)).toArray());
        assertThat(ended.status()).as(ended.output()).isZero();
        return file;
    }

    static void succeed(Object... command) throws Exception {
        Ended ended = run(Map.of(), command);
        assertThat(ended.status()).as(ended.output()).isZero();
    }

    static Ended run(Map<String, String> env, Object... command) throws Exception {
        ProcessBuilder builder =
                new ProcessBuilder(Stream.of(command).map(String::valueOf).toList()).redirectErrorStream(true);
        builder.environment().putAll(env);
        Process process = builder.start();
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Ended(process.waitFor(), output);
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
}
