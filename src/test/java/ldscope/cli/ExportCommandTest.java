package ldscope.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import ldscope.testing.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExportCommandTest {
    private static final String SAMPLE = "sample-sysroots/hwloc-gpu";

    @TempDir
    private Path folder;

    private Invocation export(String file, String... options) {
        return Invocation.of(Stream.concat(Stream.of("export", SAMPLE, "-o", folder.resolve(file)), Stream.of(options))
                .toArray());
    }

    private String svg(String... options) throws IOException {
        assertThat(export("graph.svg", options)).isEqualTo(new Invocation(1, "", ""));
        return Files.readString(folder.resolve("graph.svg"));
    }

    @Test
    void thePictureLeadsWithTheVerdictAndIsTheSameEveryTime() throws IOException {
        assertThat(svg())
                .contains("will not start", "edge not-found", ">solver<")
                .doesNotContain(">libc.so.6<")
                .isEqualTo(svg());
    }

    @Test
    void focusDepthAllAndThemeChooseTheView() throws IOException {
        assertThat(svg("--focus", "libpmix", "--depth", "1"))
                .contains(">libhwloc.so.15<")
                .doesNotContain(">libnvidia-ml.so.1<", ">libc.so.6<");
        assertThat(svg("--focus", "libpmix")).contains(">libnvidia-ml.so.1<");
        assertThat(svg("--focus", "libpmix", "--depth", "1", "--all"))
                .contains(">libc.so.6<")
                .doesNotContain(">solver<");
        assertThat(svg("--all")).contains(">libc.so.6<", ">solver<").doesNotContain("Not shown");
        assertThat(svg("--theme", "dark")).contains("fill=\"#0D1117\"");
    }

    @Test
    void aNameThatSeveralAnswerToShowsThemAll() throws IOException {
        assertThat(svg("--focus", "libcudart.so.11.0"))
                .contains(">not found<", "<title>/usr/local/cuda/lib64/libcudart.so.11.8.89");
    }

    @Test
    void whatCannotBeDrawnGetsOneLineAndNoFile() {
        assertThat(Stream.of(
                        export("graph.jpg"),
                        export("no/such/folder.png"),
                        export("graph.png", "--focus", "libnothing"),
                        export("graph.png", "--depth", "1"),
                        export("graph.png", "--focus", "libpmix", "--depth", "-1")))
                .allMatch(run -> run.status() == 2 && run.err().lines().count() == 1);
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aPngNeedsNoDisplayAndNoFonts() throws IOException {
        Path noFonts = Files.writeString(folder.resolve("fonts.conf"), "<fontconfig/>");
        Path png = folder.resolve("graph.png");
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();

        String output = Run.of(
                        "env",
                        "-u",
                        "DISPLAY",
                        "FONTCONFIG_FILE=" + noFonts,
                        java,
                        "-Duser.home=" + folder,
                        "-cp",
                        System.getProperty("java.class.path"),
                        "ldscope.Main",
                        "export",
                        SAMPLE,
                        "--fail-on",
                        "never",
                        "-o",
                        png.toString())
                .succeeded();

        assertThat(output).isEmpty();
        assertThat(ImageIO.read(png.toFile()).getWidth()).isGreaterThan(1400);
    }

    @Test
    void thePluginMatrixIsAPictureButNoGraph() throws IOException {
        assertThat(svg("--plugins")).contains(">Plugins<", "class=\"component ").doesNotContain("class=\"edge ");
        assertThat(export("plugins.dot", "--plugins").err()).contains("save it as .png or .svg");
    }
}
