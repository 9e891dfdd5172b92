package ldscope.loader;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import ldscope.analysis.Analysis;
import ldscope.analysis.Scenario;
import ldscope.diagnosis.Change;
import ldscope.source.Sources;
import ldscope.sysroot.Progress;
import ldscope.testing.Needs;
import ldscope.testing.Run;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Builds programs with gcc, runs them under this machine's loader, and expects to have predicted what happens. */
class CompiledProgramsTest {
    @TempDir
    Path folder;

    private void compile(String output, String source, String... flags) throws IOException {
        Path file = folder.resolve(output);
        Files.createDirectories(file.getParent());
        List<String> command = new ArrayList<>(List.of(
                Needs.program("gcc"),
                "-w",
                "-fPIC",
                "-o",
                file.toString(),
                Files.writeString(folder.resolve("source.c"), source).toString(),
                "-Wl,--no-as-needed",
                "-L" + folder + "/new"));
        command.addAll(List.of(flags));
        Run.of(command).succeeded();
    }

    private void versioned(String output, String source, String script) throws IOException {
        compile(
                output,
                source,
                "-shared",
                "-Wl,-soname,libb.so",
                "-Wl,--version-script=" + Files.writeString(folder.resolve("versions"), script));
    }

    @ParameterizedTest
    @CsvSource({
        "--disable-new-dtags, old, OK",
        "--enable-new-dtags, new, OK",
        "--enable-new-dtags, old, FAILS",
        "--enable-new-dtags, hollow, FAILS_LATER",
        "--enable-new-dtags, none, FAILS"
    })
    void theRunGoesAsPredicted(String tags, String libraryPath, Status status) throws IOException {
        versioned("new/libb.so", "int f() { return 0; } int g() { return 0; }", "V1 { f; }; V2 { g; } V1;");
        versioned("old/libb.so", "int f() { return 0; }", "V1 { f; };");
        versioned("hollow/libb.so", "int f() { return 0; } int h() { return 0; }", "V1 { f; }; V2 { h; } V1;");
        compile("new/liba.so", "int a() { return f() + g(); }", "-shared", "-Wl,-soname,liba.so,-z,lazy", "-lb");
        compile(
                "bin/main",
                "int main() { write(1, \"started\\n\", 8); return a(); }",
                "-la",
                "-Wl," + tags + ",-rpath,$ORIGIN/../new,-rpath-link," + folder + "/new");
        String main = folder.resolve("bin/main").toString();
        String path = folder.resolve(libraryPath).toString();

        Scenario scenario = Scenario.AS_IS.plus(
                List.of(new Change.SetVariable("LD_LIBRARY_PATH", path), new Change.SetVariable("LD_PRELOAD", "")));
        Load predicted = Analysis.run(
                        Sources.open(Optional.empty(), List.of(main), Progress.NONE), scenario, Progress.NONE)
                .programs()
                .get(0)
                .image()
                .startup();
        Run run = Run.of("env", "-i", "LD_LIBRARY_PATH=" + path, main);
        String trace = Run.of("env", "-i", "LD_LIBRARY_PATH=" + path, "LD_TRACE_LOADED_OBJECTS=1", main)
                .output();

        assertThat(predicted.status()).isEqualTo(status);
        assertThat(run.status() == 0).isEqualTo(status == Status.OK);
        assertThat(run.output().contains("started")).isEqualTo(status != Status.FAILS);
        assertThat(run.output()).contains(predicted.error().orElse(""));
        assertThat(predicted.objects().stream().skip(1).map(LoadedObject::openedAs))
                .containsExactlyElementsOf(Pattern.compile("(/\\S+) \\(0x")
                        .matcher(trace)
                        .results()
                        .map(match -> match.group(1))
                        .toList());
    }
}
