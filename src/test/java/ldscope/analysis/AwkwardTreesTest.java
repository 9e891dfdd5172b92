package ldscope.analysis;

import static ldscope.testing.Elf.library;
import static ldscope.testing.Elf.program;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import ldscope.analysis.world.Survey;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.elf.Content;
import ldscope.loader.Status;
import ldscope.report.Terminal;
import ldscope.report.Tree;
import ldscope.source.Source;
import ldscope.source.WholeFile;
import ldscope.sysroot.Entry;
import ldscope.sysroot.FileTree;
import ldscope.sysroot.Machine;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Refusal;
import ldscope.sysroot.Sysroot;
import ldscope.testing.Needs;
import ldscope.testing.Root;
import ldscope.testing.Run;
import ldscope.testing.Target;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** File systems that are odd, hostile or changing. Nothing hangs or throws, and the rest is still analysed. */
class AwkwardTreesTest {
    private Root root;

    @BeforeEach
    void rootWithOneGoodProgram(@TempDir Path folder) {
        root = new Root(folder).put("/bin/good", program());
    }

    private static Status status(Analysis analysis, String path) {
        return analysis.programs().stream()
                .filter(program -> program.path().equals(path))
                .findFirst()
                .orElseThrow()
                .status();
    }

    /** The real tree, with some answers changed. */
    private Analysis through(
            Function<String, Optional<Entry>> stat, Predicate<String> unlistable, Consumer<String> beforeOpen) {
        Source source = root.open();
        FileTree real = source.sysroot().tree();
        FileTree tree = new FileTree() {
            @Override
            public Entry stat(String path) {
                return stat.apply(path).orElseGet(() -> real.stat(path));
            }

            @Override
            public Optional<List<String>> list(String folder) {
                return unlistable.test(folder) ? Optional.empty() : real.list(folder);
            }

            @Override
            public Content open(String path) throws IOException {
                beforeOpen.accept(path);
                return real.open(path);
            }
        };
        return Analysis.run(
                new Source("test", Source.Kind.FOLDER, new Sysroot(tree), Machine.BARE, List.of("/"), List.of()),
                Scenario.AS_IS,
                Progress.NONE);
    }

    @Test
    void aFifoIsNeverOpened() {
        root.mkdir("/lib").mkdir("/etc").put("/bin/app", program().needs("libfifo.so"));
        Run.of(
                        Needs.program("mkfifo"),
                        root.at("/lib/libfifo.so").toString(),
                        root.at("/etc/ld.so.cache").toString(),
                        root.at("/etc/ld.so.preload").toString())
                .succeeded();
        Analysis analysis = root.analyse();
        assertThat(analysis.findings())
                .extracting(Finding::message)
                .contains("The loader rejects /lib/libfifo.so: not a regular file");
        assertThat(status(analysis, "/bin/good")).isEqualTo(Status.OK);
    }

    @Test
    void linksAreFollowedAsDeepAsTheKernelFollowsThemAndLoopsEnd() {
        root.library("/lib/l0").link("/loop", "loop").link("/bin/up", "..");
        IntStream.rangeClosed(1, 41).forEach(depth -> root.link("/lib/l" + depth, "l" + (depth - 1)));
        Analysis analysis = root.put("/bin/forty", program().needs("l40").rpath("/loop"))
                .put("/bin/more", program().needs("l41"))
                .analyse();
        assertThat(status(analysis, "/bin/forty")).isEqualTo(Status.OK);
        assertThat(status(analysis, "/bin/more")).isEqualTo(Status.FAILS);
    }

    @Test
    void aChainThousandsDeepIsFollowedAndPrinted() {
        IntStream.range(0, 3000).forEach(i -> root.library("/lib/lib" + i + ".so", "lib" + (i + 1) + ".so"));
        Analysis analysis = root.put("/bin/app", program().needs("lib0.so")).analyse("/bin/app");
        StringWriter out = new StringWriter();
        Tree.text(analysis, false, new Terminal(new PrintWriter(out), false));
        Tree.json(analysis, false, out);
        assertThat(analysis.findings().get(0).chain()).hasSize(3001);
        assertThat(out.toString()).contains("lib3000.so => not found");
    }

    @Test
    void namesThatAreNotUtf8AreScannedAndResolved() {
        byte[] app = program().needs("libQ.so").rpath("/Q").bytes();
        for (int i = 0; i < app.length; i++) {
            app[i] = app[i] == 'Q' && i > 640 ? (byte) 0xe9 : app[i];
        }
        root.put("/app", app).library("/lib.so");
        Run.of(
                        Needs.program("sh"),
                        "-c",
                        "cd \"$0\" && q=$(printf '\\351') && mkdir $q && mv lib.so $q/lib$q.so && mv app $q/$q",
                        root.folder.toString())
                .succeeded();
        assertThat(status(root.analyse(), "/\uFFFD/\uFFFD")).isEqualTo(Status.OK);
    }

    @Test
    void whatCannotBeSeenIsUnknownAndNeitherMissingNorClean() {
        root.mkdir("/closed")
                .put("/bin/app", program().needs("libx.so").rpath("/closed"))
                .put("/bin/other", program().needs("liby.so").rpath("/closed").reads("f"))
                .library("/lib/liby.so");
        Analysis analysis = through(
                path -> path.startsWith("/closed/")
                        ? Optional.of(new Entry.Unknown("permission denied"))
                        : Optional.empty(),
                "/closed"::equals,
                path -> {});
        assertThat(analysis.findings())
                .filteredOn(finding -> finding.severity() != Severity.NOTE)
                .extracting(Finding::kind)
                .containsOnly(Kind.UNKNOWN);
        assertThat(Stream.of("/bin/app", "/bin/other", "/bin/good").map(path -> status(analysis, path)))
                .containsExactly(Status.UNKNOWN, Status.UNKNOWN, Status.OK);
        assertThat(Verdict.isWithheld(analysis)).isTrue();
    }

    @Test
    void aScanThatCannotReadAFolderSaysSoInItsHeadline() {
        root.mkdir("/closed");
        Analysis analysis = through(path -> Optional.empty(), "/closed"::equals, path -> {});

        assertThat(Verdict.of(analysis).headline()).isEqualTo("good is loadable, but some paths could not be examined");
        assertThat(Verdict.isWithheld(analysis)).isFalse();
    }

    @Test
    void whatTheCallerMayNotReadStopsTheCallersProgram() {
        root.mkdir("/closed")
                .put("/bin/app", program().needs("libx.so").rpath("/closed"))
                .put("/bin/setid", program().needs("libx.so").rpath("/closed"))
                .setUserId("/bin/setid");
        Analysis analysis = through(
                path -> Optional.<Entry>of(new Entry.Unknown(Entry.Unknown.DENIED))
                        .filter(denied -> path.startsWith("/closed/")),
                "/closed"::equals,
                path -> {});
        assertThat(Stream.of("/bin/app", "/bin/setid").map(path -> status(analysis, path)))
                .containsExactly(Status.FAILS, Status.UNKNOWN);
        assertThat(analysis.findings().get(0).details())
                .anyMatch(detail -> detail.contains("/closed/libx.so: permission denied"));
    }

    @Test
    void filesThatVanishOrShrinkDuringTheScanAreReported() {
        root.library("/lib/libgone.so").library("/lib/libcut.so");
        Analysis analysis = through(path -> Optional.empty(), folder -> false, path -> {
            if (path.equals("/lib/libgone.so")) {
                root.delete(path);
            } else if (path.equals("/lib/libcut.so")) {
                root.put(path, Arrays.copyOf(library("libcut.so").bytes(), 100));
            }
        });
        assertThat(analysis.findings()).extracting(Finding::kind).containsExactly(Kind.BAD_FILE, Kind.UNKNOWN);
        assertThat(status(analysis, "/bin/good")).isEqualTo(Status.OK);
    }

    @Test
    void nothingIsListedOrParsedTwiceHoweverManyFixesAreTried() {
        root.put("/opt/a/lib/libx.so", library("libx.so").defines("f"))
                .put("/opt/a/bin/app", program().needs("libx.so").calls("f"));
        List<String> calls = Collections.synchronizedList(new ArrayList<>());
        Analysis analysis = through(path -> Optional.<Entry>empty(), folder -> !calls.add(folder), calls::add);
        assertThat(analysis.findings().get(0).fixes()).anyMatch(Fix::verified);
        // The loader alone is opened again, for its strings.
        calls.remove(Target.X86_64.interpreter);
        assertThat(calls).doesNotHaveDuplicates();
    }

    @Test
    void aScanPastTheLimitIsRefused() {
        FileTree endless = new FileTree() {
            @Override
            public Entry stat(String path) {
                return Entry.FOLDER;
            }

            @Override
            public Optional<List<String>> list(String folder) {
                return Optional.of(Collections.nCopies(Survey.MOST_ENTRIES + 1, "a"));
            }

            @Override
            public Content open(String path) {
                return Content.of(new byte[0]);
            }
        };
        assertThatThrownBy(() -> Survey.of(new Sysroot(endless), List.of("/"), Progress.NONE))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("limit of 5000000");
    }

    @Test
    void aWriteThatFailsLeavesTheOldFileAndNoOther() throws IOException {
        Path target = root.text("/out/report", "old").at("/out/report");
        assertThatThrownBy(() -> WholeFile.write(target, out -> {
                    out.write(new byte[100_000]);
                    throw new IOException("No space left on device");
                }))
                .isInstanceOf(Refusal.class)
                .hasMessageEndingWith("report: No space left on device");
        assertThat(target.getParent().toFile().list()).containsExactly("report");
        assertThat(target).hasContent("old");
    }
}
