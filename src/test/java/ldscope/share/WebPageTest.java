package ldscope.share;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.ZipInputStream;
import ldscope.analysis.Analysis;
import ldscope.analysis.Scenario;
import ldscope.compare.Comparison;
import ldscope.compare.Nodes;
import ldscope.diagnosis.Change;
import ldscope.diagnosis.Finding;
import ldscope.diagram.Pictures;
import ldscope.drawing.Ink;
import ldscope.drawing.Theme;
import ldscope.source.ReportPage;
import ldscope.source.Sources;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Refusal;
import ldscope.testing.Elf;
import ldscope.testing.Needs;
import ldscope.testing.Root;
import ldscope.testing.Run;
import ldscope.testing.Samples;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WebPageTest {
    private static final String ODD = "<img src=x onerror=alert(1)>\"'&--><!--<script>";

    @TempDir
    Path folder;

    private Path save(Story story) {
        Path file = folder.resolve("bug.html");
        WebPage.of(story, Optional.empty(), true, Progress.NONE).save(file);
        return file;
    }

    private static Story of(Analysis analysis) {
        return Story.of(Pictures.of(analysis));
    }

    private static Analysis open(String name) {
        return Analysis.run(
                Sources.open(Optional.empty(), List.of(name), Progress.NONE), Scenario.AS_IS, Progress.NONE);
    }

    private static List<String> messages(Analysis analysis) {
        return analysis.findings().stream().map(Finding::message).toList();
    }

    @Test
    void aBrowserShowsItInBothThemesAndWithoutScriptsAndNamesStayText() throws IOException {
        String library = "lib" + ODD + ".so";
        save(of(new Root(folder.resolve("root"))
                .library("/opt/a/lib/" + library)
                .put("/opt/a/bin/app", Elf.program().needs(library))
                .analyse("/opt/a")));
        Files.copy(
                Objects.requireNonNull(getClass().getResourceAsStream("reader.html")), folder.resolve("reader.html"));
        List<String> command =
                new ArrayList<>(List.of(Needs.program("chromium"), "--user-data-dir=" + folder.resolve("profile")));
        command.addAll(
                List.of(("--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
                                + "--disable-component-update --disable-sync --allow-file-access-from-files --dump-dom")
                        .split(" ")));
        if (System.getProperty("user.name").equals("root")) {
            command.add("--no-sandbox");
        }
        command.add(folder.resolve("reader.html").toUri().toString());

        String seen = Run.of(command).succeeded();

        for (String theme : List.of("light", "dark")) {
            int paper = Theme.valueOf(theme.toUpperCase(Locale.ROOT)).rgb(Ink.PAPER);
            String colour = "rgb(%d, %d, %d)".formatted(paper >> 16, paper >> 8 & 255, paper & 255);
            assertThat(seen.lines())
                    .containsAll(Stream.of(
                                    "paper: " + colour + " " + colour,
                                    "pictures: 1",
                                    "fix: true",
                                    "foreign: 0",
                                    "pans: true",
                                    "zooms: true")
                            .map(fact -> theme + " " + fact)
                            .toList())
                    .anyMatch(line -> line.startsWith(theme + " facts:")
                            && line.contains("lib&lt;img src=x")
                            && line.contains("Asked for by app"))
                    .anyMatch(line -> line.matches(theme + " finding: lib.*, lit 1"));
        }
        assertThat(seen.lines()).contains("still pictures: 2", "still fix: true", "still foreign: 0");
    }

    @Test
    void itOpensAsASourceWithTheSameFindingsUnderTheVariablesThatWereGiven() {
        Analysis plain = Samples.analyse("mixed-ucx");
        Analysis cured = plain.rerun(
                Scenario.AS_IS.plus(List.of(new Change.SetVariable("LD_LIBRARY_PATH", "/opt/hpcx/ucx/lib"))),
                Progress.NONE);
        for (Analysis analysis : List.of(plain, cured)) {
            assertThat(messages(open(save(of(analysis)).toString()))).isEqualTo(messages(analysis));
        }
        assertThat(messages(cured)).isNotEqualTo(messages(plain));
    }

    @Test
    void aComparisonsPageHoldsBothSides() {
        Comparison comparison =
                Comparison.of(Samples.analyse("romio-cuda/gpu-node"), Samples.analyse("romio-cuda/cpu-node"));
        String page = save(Story.of(Pictures.of(comparison))).toString();

        List<String> sides = Nodes.listed(List.of(page));
        assertThat(Comparison.of(open(sides.get(0)), open(sides.get(1))).headline())
                .isEqualTo(comparison.headline());
        assertThatThrownBy(() -> open(page)).hasMessageContaining("#left");
    }

    @Test
    void itOpensAsAMailerOrAnEditorLeavesItAndIsRefusedWhenCutShort() throws IOException {
        Analysis analysis = Samples.analyse("mixed-ucx");
        String page = Files.readString(save(of(analysis)));
        Path other = Files.writeString(
                folder.resolve("bug.txt"), "\uFEFF" + page.replace("\n", "\r\n").strip());
        assertThat(messages(open(other.toString()))).isEqualTo(messages(analysis));

        Files.writeString(other, page.substring(0, page.length() / 2));
        assertThatThrownBy(() -> open(other.toString()))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("cut short");
    }

    @Test
    void aSnapshotThatWouldMakeItTooLargeIsLeftOutWithAWord() {
        Story story = of(Samples.analyse("mixed-ucx"));
        WebPage bare = WebPage.of(story, Optional.empty(), false, Progress.NONE);
        WebPage page = bare.enclosing(story, bare.size() + 100, Progress.NONE);

        assertThat(page.shared())
                .singleElement()
                .asString()
                .startsWith("The snapshot is left out: the page would pass");
        page.save(folder.resolve("bug.html"));
        assertThatThrownBy(() -> open(folder.resolve("bug.html").toString())).hasMessageContaining("no snapshot");
    }

    @Test
    void redactionCoversTheTextThePicturesAndTheSnapshot() throws IOException {
        Analysis analysis = new Root(folder.resolve("root"))
                .env("HOME", "/home/marguerite")
                .env("USER", "marguerite")
                .library("/home/marguerite/apollo/lib/libx.so.1")
                .put(
                        "/home/marguerite/apollo/bin/app",
                        Elf.program().needs("libx.so.1").runpath("/home/marguerite/old"))
                .analyse("/home/marguerite/apollo");
        String page = Files.readString(save(of(analysis).redacted(List.of("apollo"), Progress.NONE)));

        int start = page.indexOf(ReportPage.LINK) + ReportPage.LINK.length();
        StringBuilder all = new StringBuilder(page);
        try (var zip = new ZipInputStream(new ByteArrayInputStream(
                Base64.getDecoder().decode(page.substring(start, page.indexOf('"', start)))))) {
            while (zip.getNextEntry() != null) {
                all.append(new String(zip.readAllBytes(), StandardCharsets.ISO_8859_1));
            }
        }
        assertThat(all.substring(page.length())).contains("libx.so.1");
        assertThat(all.toString()).doesNotContain("marguerite", "apollo");
    }
}
