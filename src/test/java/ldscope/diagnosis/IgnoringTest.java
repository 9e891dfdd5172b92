package ldscope.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import ldscope.analysis.Analysis;
import ldscope.analysis.Scenario;
import ldscope.source.Source;
import ldscope.sysroot.Progress;
import ldscope.testing.Elf;
import ldscope.testing.Root;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A pattern sets aside only what it matches. */
class IgnoringTest {
    @TempDir
    Path folder;

    private static Analysis ignoring(Source source, String... patterns) {
        return Analysis.run(
                source,
                Scenario.AS_IS
                        .but()
                        .ignored(List.of(patterns))
                        .checksFixes(false)
                        .build(),
                Progress.NONE);
    }

    private static List<String> errors(Analysis analysis) {
        return analysis.findings().stream()
                .filter(finding -> finding.severity() == Severity.ERROR)
                .map(Finding::key)
                .toList();
    }

    @Test
    void oneNameOfAMergedFindingLeavesTheOthers() {
        Source source = new Root(folder)
                .put("/opt/app", Elf.program().needs("libucp.so.0", "libucs.so.0"))
                .open("/opt/app");

        assertThat(errors(ignoring(source))).hasSize(1);
        assertThat(errors(ignoring(source, "not-found:libucp.so.0"))).containsExactly("not-found:libucs.so.0");
        assertThat(errors(ignoring(source, "libucs*"))).containsExactly("not-found:libucp.so.0");
        assertThat(errors(ignoring(source, "not-found:libucp.so.0", "not-found:libucs.so.0")))
                .isEmpty();
    }

    @Test
    void aCopyThatWouldCureAnErrorDoesNotSetItAside() {
        Source source = new Root(folder)
                .library("/apps/irods/lib/libssl.so.1.1")
                .put("/apps/other/bin/app", Elf.program().needs("libssl.so.1.1"))
                .open("/apps");

        assertThat(errors(ignoring(source, "*/irods/*"))).containsExactly("not-found:libssl.so.1.1");
    }

    @Test
    void aCauseIsFinerThanItsKindAndIsMatchedOnlyByItsWholeName() {
        Source source = new Root(folder)
                .put("/opt/a", Elf.program().needs("libx.so.1"))
                .put("/opt/b", Elf.program().interpreter("/lib/ld-lsb.so.3"))
                .open("/opt");

        assertThat(errors(ignoring(source, "absent-interpreter"))).containsExactly("not-found:libx.so.1");
        assertThat(errors(ignoring(source, "absent-library:libx*"))).containsExactly("not-found:/lib/ld-lsb.so.3");
        assertThat(errors(ignoring(source, "absent-*"))).hasSize(2);
        assertThat(errors(ignoring(source, "not-found"))).isEmpty();
    }

    @Test
    void noCauseHasTheNameOfAKind() {
        assertThat(Stream.of(Cause.values()).map(Cause::id))
                .doesNotContainAnyElementsOf(
                        Stream.of(Kind.values()).map(Kind::id).toList());
    }

    /** Programs in random folders lack random libraries and symbols. Ignoring some folders is like not examining them. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
    void ignoringSomeFoldersLeavesExactlyTheFailingProgramsOfTheOthers(int seed) {
        Random random = new Random(seed);
        Root root = new Root(folder).library(Root.SYSTEM + "/libthere.so.1");
        List<String> names = List.of("libucp.so.0", "libucs.so.0", "libssl.so.1.1", "libthere.so.1");
        List<String> patterns = new ArrayList<>();
        Set<String> failing = new TreeSet<>();
        for (int n = 0; n < 8; n++) {
            String path = "/apps/p" + n + "/bin/p" + n;
            String needed = names.get(random.nextInt(names.size()));
            boolean lacksSymbol = random.nextBoolean();
            Elf program = Elf.program().needs(needed);
            root.put(path, lacksSymbol ? program.reads("there_gone") : program);
            if (random.nextBoolean()) {
                patterns.add("*/p" + n + "/*");
            } else if (lacksSymbol || !needed.equals("libthere.so.1")) {
                failing.add(path);
            }
        }

        Analysis analysis = ignoring(root.open("/apps"), patterns.toArray(String[]::new));

        assertThat(analysis.findings().stream()
                        .filter(finding -> finding.severity() == Severity.ERROR)
                        .flatMap(finding -> finding.programs().stream())
                        .distinct())
                .containsExactlyInAnyOrderElementsOf(failing);
        assertThat(analysis.findings()).extracting(Finding::cause).doesNotContain(Cause.UNSTATED);
    }
}
