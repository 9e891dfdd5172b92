package ldscope.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.compare.Comparison;
import ldscope.compare.Difference;
import ldscope.diagnosis.Change;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.graph.Edge;
import ldscope.loader.LoadedObject;
import ldscope.plugin.Program;
import ldscope.report.Redacted;
import ldscope.source.Remote;
import ldscope.source.Runs;
import ldscope.source.Snapshots;
import ldscope.source.Source;
import ldscope.source.Sources;
import ldscope.source.snapshot.Coverage;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Progress;
import ldscope.testing.Needs;
import ldscope.testing.Run;
import ldscope.trace.Recording;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs programs built with gcc under this machine's loader. The judge is what each finds in its own {@code /proc/self/maps}. */
class RecordedRunTest {
    /** Opens each argument (globally after "+"; and closes it again after "-"), saves its maps, and fails if the last did not open. */
    private static final String OPENER = """
        #include <dlfcn.h>
        #include <signal.h>
        #include <stdio.h>
        #include <string.h>
        #include <unistd.h>
        int main(int argc, char **argv) {
          void *last = argv;
          for (int i = 1; i < argc; i++) {
            char *word = argv[i];
            if (!strcmp(word, "crash")) raise(SIGKILL);
            else if (!strcmp(word, "wait")) { puts("ready"); fflush(stdout); getchar(); }
            else last = dlopen(word + (*word == '+' || *word == '-'), RTLD_NOW | (*word == '+' ? RTLD_GLOBAL : 0));
            if (*word == '-') dlclose(last);
          }
          FILE *in = fopen("/proc/self/maps", "r"), *out = fopen(MAPS, "w");
          for (int c; (c = getc(in)) >= 0;) putc(c, out);
          return !last;
        }
        """;

    @TempDir
    static Path folder;

    @TempDir
    Path scratch;

    @BeforeAll
    static void compile() throws IOException {
        library("old/libb.so", "int b() { return 1; }");
        library("new/libextra.so", "int extra() { return 2; }");
        library("new/libb.so", "int b() { return extra(); }", "-L" + at("new"), "-lextra");
        library("old/liba.so", "int a() { return b(); }", "-L" + at("old"), "-lb");
        library("gone/libgone.so", "int gone() { return 1; }");
        library("broken.so", "int f() { return gone(); }", "-L" + at("gone"), "-lgone");
        library("leaning.so", "int f() { return b(); }");
        gcc("app", OPENER, "-DMAPS=\"" + at("maps") + "\"", "-ldl");
    }

    private static String at(String path) {
        return folder.resolve(path).toString();
    }

    private static void library(String path, String source, String... flags) throws IOException {
        gcc(
                path,
                source,
                Stream.concat(Stream.of("-shared", "-Wl,-soname," + PosixPath.name(path)), Stream.of(flags))
                        .toArray(String[]::new));
    }

    private static void gcc(String path, String source, String... flags) throws IOException {
        Files.createDirectories(folder.resolve(path).getParent());
        List<String> command = new ArrayList<>(List.of(
                Needs.program("gcc"),
                "-std=gnu99",
                "-w",
                "-fPIC",
                "-o",
                at(path),
                Files.writeString(folder.resolve("source.c"), source).toString()));
        command.addAll(List.of(flags));
        Run.of(command).succeeded();
    }

    private static Analysis analyse(Source source, Change... changes) {
        return Analysis.run(source, Scenario.AS_IS.plus(List.of(changes)), Progress.NONE);
    }

    private static Source record(String... command) {
        return Runs.record(List.of(command), false, false, Progress.NONE);
    }

    private Source trace(String debug, String libraryPath, String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                "env",
                "LD_DEBUG=" + debug,
                "LD_DEBUG_OUTPUT=" + scratch.resolve("log"),
                "LD_LIBRARY_PATH=" + libraryPath,
                at("app")));
        command.addAll(List.of(arguments));
        Run.of(command).succeeded();
        return Runs.trace(
                List.of(scratch),
                Optional.empty(),
                Sources.open(Optional.of("/"), List.of(), Progress.NONE),
                Progress.NONE);
    }

    private static List<Program> apps(Analysis analysis) {
        return analysis.programs().stream()
                .filter(program -> program.path().equals(at("app")))
                .toList();
    }

    private static Set<String> loaded(Analysis analysis) {
        return apps(analysis).get(0).objects().stream().map(LoadedObject::path).collect(Collectors.toSet());
    }

    private static Set<String> mapped() throws IOException {
        return Files.readAllLines(folder.resolve("maps")).stream()
                .filter(line -> line.contains(" r-xp ") && line.contains("/"))
                .map(line -> line.substring(line.indexOf('/')))
                .collect(Collectors.toSet());
    }

    private static List<String> alarms(Analysis analysis) {
        return analysis.findings().stream()
                .filter(finding -> finding.severity() != Severity.NOTE)
                .map(finding -> finding.severity().id() + " " + finding.key())
                .toList();
    }

    @Test
    void aWrappersVariableAndAGlobalOpenAreSeenAndAProbeIsNoFinding() throws IOException {
        Analysis analysis = analyse(
                record("sh", "-c", "cd " + folder + "; LD_LIBRARY_PATH=old ./app libnone.so +liba.so ./leaning.so"));
        assertThat(loaded(analysis)).isEqualTo(mapped()).contains(at("old/libb.so"));
        assertThat(analysis.findings()).extracting(Finding::kind).containsOnly(Kind.FRAGILE_PATH);
        assertThat(analysis.graph().edges()).allMatch(Edge::isObserved);
    }

    @Test
    void aModuleThatLacksALibraryIsAnErrorOnlyIfTheCommandDiesOfIt() {
        assertThat(alarms(analyse(record(at("app"), at("broken.so"))))).containsExactly("error not-found:libgone.so");
        assertThat(alarms(analyse(record(at("app"), at("broken.so"), at("old/libb.so")))))
                .containsExactly("warning plugin-unloadable:libgone.so");
        assertThat(alarms(analyse(record(at("app"), at("broken.so"), at("gone/libgone.so"), at("broken.so")))))
                .isEmpty();
    }

    @Test
    void aMissingFunctionIsBlamedOnlyWhereNothingElseExplainsTheLoadersStatus() throws IOException {
        String lazy =
                "void *dlopen(const char *, int); int main() { dlopen(\"" + at("leaning.so") + "\", 1); return 127; }";
        gcc("lazy", lazy, "-ldl");
        gcc("srun", lazy, "-ldl");
        gcc("stopped", "int main() { return gone(); }", "-L" + at("gone"), "-lgone");

        assertThat(alarms(analyse(record(at("lazy"))))).anyMatch(alarm -> alarm.startsWith("error undefined-symbol"));
        assertThat(alarms(analyse(record(at("srun"))))).noneMatch(alarm -> alarm.startsWith("error"));
        assertThat(alarms(analyse(record("sh", "-c", at("lazy") + "; " + at("stopped")))))
                .containsExactly("error not-found:libgone.so");
    }

    @Test
    void aLibraryThatWasClosedIsSearchedForAgain() throws IOException {
        Analysis analysis = analyse(trace("all", at("old"), "-" + at("gone/libgone.so"), at("broken.so"), "libb.so"));
        assertThat(loaded(analysis)).containsAll(mapped()).doesNotContain(at("broken.so"));
    }

    @Test
    void ranksThatAreAlikeAreOneEntryAndAKilledOneStillCounts() {
        String rank = "LD_LIBRARY_PATH=%s " + at("app") + " libb.so %s;";
        Source source = record(
                "sh",
                "-c",
                "exec 2>/dev/null;" + rank.formatted(at("old"), "").repeat(3) + rank.formatted(at("new"), "crash"));
        RunSummary summary = RunSummary.of(analyse(source), source.run().orElseThrow());
        assertThat(summary.headline()).contains("137 (SIGKILL)");
        List<RunSummary.Entry> shown =
                summary.entries().stream().filter(entry -> !entry.routine()).toList();
        assertThat(shown).extracting(RunSummary.Entry::count).containsExactly(3, 1);
        assertThat(shown.get(1).differences())
                .contains("libb.so is " + at("new/libb.so") + " instead of " + at("old/libb.so"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"files", "libs", "all"})
    void aLogOfAnyKindGivesTheMappedFiles(String debug) throws IOException {
        Analysis analysis = analyse(trace(debug, at("old"), "libnone.so", "+liba.so", at("leaning.so")));
        assertThat(loaded(analysis)).isEqualTo(mapped());
        assertThat(alarms(analysis)).isEmpty();
        assertThat(analysis.findings().stream().anyMatch(finding -> finding.kind() == Kind.RUN_DIFFERS))
                .as("only files hides the variable")
                .isEqualTo(debug.equals("files"));
    }

    @ParameterizedTest
    @CsvSource({"LD_LIBRARY_PATH, @new:@old", "LD_PRELOAD, @new/libextra.so:@new/libb.so"})
    void aWhatIfGivesTheFilesOfASecondRun(String variable, String list) throws IOException {
        String value = list.replace("@", folder + "/");
        Source first = trace(Recording.LD_DEBUG, at("old"), "liba.so");
        Run.of("env", "LD_LIBRARY_PATH=" + at("old"), variable + "=" + value, at("app"), "liba.so")
                .succeeded();
        Analysis pretended = analyse(first, new Change.SetVariable(variable, value));
        assertThat(loaded(pretended)).isEqualTo(mapped()).contains(at("new/libextra.so"));
        assertThat(loaded(Redacted.of(pretended, Progress.NONE)).stream().map(PosixPath::name))
                .contains("libextra.so");
    }

    @Test
    void aDispatchersPartsFollowItsReleaseAndTheVariableThatMixesThemIsUndone() throws IOException {
        String opens = "void *dlopen(const char *, int); __attribute__((constructor)) void f() { dlopen(\"%s\", 2); }";
        String own = "-Wl,--enable-new-dtags,-rpath,$ORIGIN";
        library("wheel/lib/libcudnn.so.9", opens.formatted("libcudnn_graph.so.9"), own);
        library("wheel/lib/libcudnn_graph.so.9", opens.formatted("libcudnn_ops.so.9"), own);
        library("wheel/lib/libcudnn_ops.so.9", "int wheel;");
        library("site/lib/libcudnn_graph.so.9.14.0", opens.formatted("libcudnn_ops.so.9.14.0"));
        library("site/lib/libcudnn_ops.so.9.14.0", "int site;");
        Files.createSymbolicLink(folder.resolve("site/lib/libcudnn_graph.so.9"), Path.of("libcudnn_graph.so.9.14.0"));
        Source mixed = trace("all", at("site/lib"), at("wheel/lib/libcudnn.so.9"));
        Analysis analysis = analyse(mixed);
        assertThat(alarms(analysis)).containsExactly("warning mixed-family:libcudnn_graph.so.9.14.0");
        assertThat(analysis.findings().get(0).fixes().get(0).verified()).isTrue();

        Run.of(List.of(at("app"), at("wheel/lib/libcudnn.so.9"))).succeeded();
        assertThat(loaded(analyse(mixed, new Change.SetVariable("LD_LIBRARY_PATH", ""))))
                .isEqualTo(mapped());
    }

    @Test
    void aPluginThatASettingNamesAndTheRunNeverFoundIsAWarning() throws IOException {
        library("nccl/libnccl.so.2", "int nccl;");
        Analysis analysis = analyse(record(
                "sh",
                "-c",
                "sleep 1 | NCCL_NET_PLUGIN=ofi " + at("app") + " " + at("nccl/libnccl.so.2") + " wait >/dev/null"));
        assertThat(alarms(analysis)).containsExactly("warning plugin-path:NCCL_NET_PLUGIN");
    }

    @Test
    void aComparisonOfTwoRunsNamesTheVariable() {
        Analysis direct = analyse(record("env", "LD_LIBRARY_PATH=" + at("old"), at("app"), "liba.so"));
        Analysis wrapped = analyse(
                record("sh", "-c", "LD_LIBRARY_PATH=" + at("new") + ":" + at("old") + " " + at("app") + " liba.so"));
        assertThat(Comparison.of(direct, wrapped).differences())
                .extracting(Difference::message)
                .anyMatch(
                        message -> message.startsWith("libb.so comes from " + at("new") + " (through LD_LIBRARY_PATH)"))
                .anyMatch(message -> message.startsWith("LD_LIBRARY_PATH is " + at("new")));
    }

    @Test
    void aSavedRunCanBeReplayedAmongTheFilesThatAreThereNow() {
        Path saved = scratch.resolve("job.ldsnap");
        Snapshots.save(
                Runs.record(List.of(at("app"), "libb.so"), true, false, Progress.NONE), saved, false, Progress.NONE);
        Source here = Runs.trace(
                List.of(saved),
                Optional.empty(),
                Sources.open(Optional.of("/"), List.of(), Progress.NONE),
                Progress.NONE);
        assertThat(loaded(analyse(here, new Change.SetVariable("LD_LIBRARY_PATH", at("new")))))
                .contains(at("new/libb.so"), at("new/libextra.so"));
    }

    @Test
    void everyWayOfRecordingGivesASnapshotWithoutArgumentsOrOutput() throws IOException {
        Needs.program("python3");
        List<String> command =
                List.of("sh", "-c", ": secret-argument; LD_LIBRARY_PATH=" + at("old") + " " + at("app") + " liba.so");
        Snapshots.save(
                Runs.record(command, false, false, Progress.NONE),
                scratch.resolve("java.ldsnap"),
                false,
                Progress.NONE);
        StringWriter printed = new StringWriter();
        Source far = new Remote(new Remote.Via("env"), Optional.empty(), Remote.DEFAULT_TIMEOUT, false)
                .run(
                        List.of("sh", "-c", "echo secret-output;" + command.get(2)),
                        false,
                        Coverage.USUAL,
                        printed,
                        Progress.NONE);
        Snapshots.save(far, scratch.resolve("far.ldsnap"), false, Progress.NONE);
        assertThat(printed).hasToString("secret-output\n");
        for (String name : List.of("java.ldsnap", "far.ldsnap")) {
            Source source =
                    Sources.open(Optional.empty(), List.of(scratch.resolve(name).toString()), Progress.NONE);
            assertThat(loaded(analyse(source))).isEqualTo(mapped());
            assertThat(source.run().orElseThrow().recording().texts()).noneMatch(text -> text.contains("secret-"));
        }
    }

    @Test
    void aProgramThatIsGoneAfterTheRunIsNamedAsNotChecked() {
        Path copy = scratch.resolve("copy");
        Source source = record("sh", "-c", "cp /bin/sleep $0; $0 0.5; rm $0", copy.toString());

        assertThat(Verdict.of(analyse(source)).notChecked()).anyMatch(limit -> limit.endsWith(copy.toString()));
    }

    @Test
    void aStaticProgramIsPredicted() throws IOException {
        gcc("static", "void _start() { __builtin_trap(); }", "-static", "-nostdlib");
        Source source = record(at("static"));
        Analysis analysis = analyse(source);
        assertThat(analysis.programs())
                .singleElement()
                .matches(program -> program.observation().isEmpty());
        assertThat(RunSummary.of(analysis, source.run().orElseThrow()).remarks())
                .singleElement()
                .asString()
                .contains("is linked statically");
    }

    @Test
    void aRunningProcessHasItsOwnVariablesAndTellsWhatWasReplaced() throws Exception {
        Path copy = Files.copy(folder.resolve("old/libb.so"), scratch.resolve("libb.so"));
        Path deleted = Files.copy(folder.resolve("gone/libgone.so"), scratch.resolve("libgone.so"));
        Process process = new ProcessBuilder(
                        "env", "LD_LIBRARY_PATH=" + scratch, at("app"), at("old/liba.so"), "libgone.so", "wait")
                .start();
        try {
            assertThat(process.inputReader().readLine()).isEqualTo("ready");
            Files.copy(folder.resolve("old/libb.so"), copy, StandardCopyOption.REPLACE_EXISTING);
            Files.delete(deleted);
            Analysis analysis = analyse(Runs.process(process.pid()));
            assertThat(analysis.environment()).containsEntry("LD_LIBRARY_PATH", scratch.toString());
            assertThat(loaded(analysis)).contains(at("old/liba.so"), copy.toString());
            assertThat(analysis.findings())
                    .singleElement()
                    .satisfies(finding -> assertThat(finding.details())
                            .containsExactlyInAnyOrder(
                                    deleted + " was deleted.",
                                    copy + " was replaced; the new file is the one examined here."));
        } finally {
            process.destroy();
        }
    }
}
