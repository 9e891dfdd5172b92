package ldscope.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import ldscope.loader.LdSoConf;
import ldscope.source.snapshot.Coverage;
import ldscope.sysroot.Progress;
import ldscope.testing.Elf;
import ldscope.testing.Root;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code include} in {@code ld.so.conf} takes whatever {@code glob} does. */
class IncludePatternsTest {
    @ParameterizedTest
    @CsvSource({
        "[0-9]*.conf, /ten",
        "[!0-9]*.conf, /local",
        "[^l]*, /ten",
        "[[:digit:]][[:digit:]]-*, /ten",
        "[kl]ocal.conf, /local"
    })
    void aSetInBracketsIsFollowedInAFolderAndInItsSnapshot(String pattern, String expected, @TempDir Path folder) {
        Root root = new Root(folder)
                .put("/opt/app", Elf.program())
                .text("/etc/ld.so.conf", "include\tsite.d/" + pattern)
                .text("/etc/site.d/10-a.conf", "/ten")
                .text("/etc/site.d/local.conf", "/local");
        Source source = root.open("/opt/app");
        Path file = folder.resolve("s.ldsnap");
        WholeFile.write(file, Snapshots.of(source, Coverage.USUAL, Optional.empty(), Progress.NONE));

        for (Source each : List.of(source, new SnapshotReader().open("s", file))) {
            assertThat(LdSoConf.read(each.sysroot(), LdSoConf.USUAL_PATH))
                    .extracting(LdSoConf.Line::folder)
                    .containsExactly(expected);
        }
    }
}
