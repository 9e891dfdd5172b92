package ldscope.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.analysis.Analysis;
import ldscope.analysis.Scenario;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Severity;
import ldscope.sysroot.Progress;
import ldscope.testing.Needs;
import ldscope.testing.Run;
import ldscope.trace.Recording;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Awkward jobs, run plain and under each recorder. The plain run is the judge of what they get and write. */
class HarmlessRecordingTest {
    /** Each runs in a folder of its own, with its output in a file there. */
    private static final Map<String, String> JOBS = Map.ofEntries(
            Map.entry("reuses-descriptor-3", "bash -c 'exec 3>result.csv; echo 1,2,3 >&3'"),
            Map.entry(
                    "closes-its-descriptors",
                    "$PYTHON -c 'import os; os.closerange(3, 99); f = open(\"data\", \"w\"); import ctypes; f.write(\"x\")'"),
            Map.entry("outlives-the-command", "(read -r _ <../../gate; sh -c 'echo 42 >r.txt'; echo >../../gate) &"),
            Map.entry("becomes-another-user", "setpriv --reuid 65534 sh -c 'echo 42'"),
            Map.entry("has-its-own-log", "LD_DEBUG=files /bin/true 2>&1 | cut -f2 | grep needed"),
            Map.entry("may-write-no-file", "(ulimit -f 0; exec /bin/echo 42) | cat"),
            Map.entry("has-much-static-tls", "../../tls"),
            Map.entry("is-traced", "../../traced"),
            Map.entry("reads-a-pipe", "cat <&5; cat"),
            Map.entry("fails-at-once", "sh -c 'cd ../../sub && exec ./app'"),
            Map.entry("retitles-itself", "perl -e '$0 = \"worker @ARGV\"; require POSIX' -- --token hunter2"));

    /** What the first process is given. It has no #! line. */
    private static final String FIRST = """
printf '%s|' "$@" >arguments
tr '\\0' '\\n' </proc/$$/environ | grep -v '^_=' | sort >variables
(exec ls /proc/self/fd) >descriptors
grep ^SigIgn /proc/$$/status >signals
(ulimit -a; umask) >limits
""";

    /** Notes each signal, and ends at SIGTERM. */
    private static final String LISTENER = """
import signal, sys
heard = {signal.SIGUSR1, signal.SIGUSR2, signal.SIGQUIT, signal.SIGHUP, signal.SIGXCPU, signal.SIGRTMIN, signal.SIGTERM}
signal.pthread_sigmask(signal.SIG_BLOCK, heard)
number = 0
while number != signal.SIGTERM:
    print(int(number), flush=True)
    number = signal.sigwait(heard)
""";

    @TempDir
    static Path folder;

    private static Map<String, String> plain = Map.of();

    /** The launcher is laid out as in a package, round the classes under test. */
    @BeforeAll
    static void build() throws IOException {
        for (String program : List.of("gcc", "perl", "setpriv")) {
            Needs.program(program);
        }
        Files.writeString(folder.resolve("collector.py"), Snapshots.collector());
        Files.createDirectories(folder.resolve("lib"));
        Files.createSymbolicLink(folder.resolve("lib/runtime"), Path.of(System.getProperty("java.home")));
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        manifest.getMainAttributes()
                .putValue(
                        "Class-Path",
                        Stream.of(System.getProperty("java.class.path").split(":"))
                                .map(entry -> Path.of(entry).toUri().toString())
                                .collect(Collectors.joining(" ")));
        new JarOutputStream(Files.newOutputStream(folder.resolve("lib/ldscope.jar")), manifest).close();
        StringBuilder job = new StringBuilder(FIRST);
        JOBS.forEach((name, code) ->
                job.append("mkdir %s; (cd %s; %s\n) >%s/output 2>&1\n".formatted(name, name, code, name)));
        Files.writeString(folder.resolve("job"), job + "exit 7\n");
        Files.writeString(folder.resolve("listener.py"), LISTENER);
        bash("""
mkdir bin sub tmp; cp %s bin/; chmod +x job; mkfifo gate
echo 'int gone;' | gcc -shared -xc - -o libgone.so
echo 'extern int gone; int main() { return gone; }' | gcc -xc - -o sub/app -L. -lgone; rm libgone.so
echo '__thread char big[60000]; int f() { return big[9]; }' | gcc -shared -fPIC -ftls-model=initial-exec -xc - -o libtls.so
echo 'int f(); int main() { return f(); }' | gcc -xc - -o tls -L. -ltls -Wl,-rpath,$PWD
echo '#include <linux/filter.h>
  int prctl(int, ...), execvp(); struct sock_filter f[] = {{32, 0, 0, 0}, {21, 0, 1, SYS_perf_event_open}, {6, 0, 0, 0x5000d}, {6, 0, 0, 0x7fff0000}};
  int main(int c, char **v) { prctl(38, 1, 0, 0, 0); prctl(22, 2, &(struct sock_fprog){4, f}); execvp(v[1], v + 1); }' |
  gcc -w -include sys/syscall.h -xc - -o barring-events
echo 'long ptrace(); int printf(const char *, ...); int main() { printf("%%ld", ptrace(0, 0, 0, 0)); }' | gcc -xc - -o traced
""".formatted(Path.of("ldscope").toAbsolutePath())).succeeded();
        plain = written("");
    }

    private static Run bash(String code) {
        return Run.of(
                "bash",
                "-c",
                "cd %s; export PYTHON=%s TMPDIR=$PWD/tmp\n%s".formatted(folder, Needs.program("python3"), code));
    }

    private static String recorder(String kind) {
        return kind.equals("run")
                ? "../bin/ldscope run -o ../job.ldsnap --"
                : "/usr/bin/python3 ../collector.py -o ../job.ldsnap --run";
    }

    /** Every file that the jobs leave, by its path. */
    private static Map<String, String> written(String recorder) throws IOException {
        bash("""
rm -rf work job.ldsnap; mkdir work; cd work; ulimit -Sn 999; trap '' HUP; unset OLDPWD
env 'odd-name=1' EMPTY= $'BYTES=\\xff' PMIX_MCA_auth=hunter2 %s ../job '' 'a b' $'\\xff\\xfe' -o 5< <(echo pipe) 8</dev/null <<<input
echo >../gate; cat ../gate
""".formatted(recorder));
        Map<String, String> files = new TreeMap<>();
        try (Stream<Path> all = Files.walk(folder.resolve("work"))) {
            for (Path file : all.filter(Files::isRegularFile).toList()) {
                files.put(folder.relativize(file).toString(), Files.readString(file, ISO_8859_1));
            }
        }
        return files;
    }

    private static Source saved() {
        return Sources.open(
                Optional.empty(), List.of(folder.resolve("job.ldsnap").toString()), Progress.NONE);
    }

    private static List<String> errors(Source source) {
        return Analysis.run(source, Scenario.AS_IS, Progress.NONE).findings().stream()
                .filter(finding -> finding.severity() == Severity.ERROR)
                .map(Finding::key)
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"run", "collector"})
    void aRecordedJobGetsAndWritesWhatAPlainOneDoes(String kind) throws IOException {
        assertThat(plain)
                .containsEntry("work/reuses-descriptor-3/result.csv", "1,2,3\n")
                .containsEntry("work/reads-a-pipe/output", "pipe\ninput\n")
                .containsEntry("work/outlives-the-command/r.txt", "42\n");

        assertThat(written(recorder(kind))).containsExactlyEntriesOf(plain);

        Recording recording = saved().run().orElseThrow().recording();
        assertThat(recording.status()).isEqualTo(7);
        assertThat(recording.texts()).noneMatch(text -> text.contains("hunter2"));
        assertThat(folder.resolve("tmp")).isEmptyDirectory();
        Needs.that(!recording.polled(), "the kernel bars perf_event_open");
        assertThat(errors(saved())).containsExactly("not-found:libgone.so");
    }

    /** A real-time signal is queued, so one that came twice would show. More come while the record is saved. */
    @ParameterizedTest
    @ValueSource(strings = {"run", "collector"})
    void eachSignalArrivesOnceAndNoneCostsTheRecord(String kind) {
        Run run = bash("""
rm -f job.ldsnap; mkdir -p work; cd work; set -m
coproc { exec %s $PYTHON ../listener.py; }
pid=$COPROC_PID; exec 5<&"${COPROC[0]}"; read -rt 60 _ <&5
for sent in "RTMIN -" "RTMIN " "USR1 " "USR2 -" "QUIT -" "HUP -" "XCPU "; do
                  kill -s ${sent%% *} -- "${sent#* }$pid"; read -rt 60 heard <&5; echo -n "$(kill -l $heard) "
                done
                kill -- -$pid; for _ in 1 2 3; do sleep 0.1; kill -- -$pid; done 2>/dev/null
grep -x '[0-9][0-9]*' <&5; wait
""".formatted(recorder(kind)));

        assertThat(run.output())
                .startsWith("RTMIN RTMIN USR1 USR2 QUIT HUP XCPU ")
                .doesNotContainPattern("(?m)(^| )\\d+$");
        assertThat(saved().run().orElseThrow().recording().status()).isZero();
    }

    /** As for an ordinary user of Debian or Ubuntu. */
    @Test
    void whereTheKernelBarsEventsAStartThatFailsIsStillFound() {
        bash("rm -f job.ldsnap; mkdir -p work; cd work; ../barring-events " + recorder("collector")
                + " sh -c 'cd ../sub && exec ./app'");

        assertThat(saved().run().orElseThrow().recording().polled()).isTrue();
        assertThat(errors(saved())).containsExactly("not-found:libgone.so");
    }

    @Test
    void theRecordIsSavedBeforeAnythingIsPrinted() {
        Run run = bash("rm -f job.ldsnap; cd sub; " + recorder("run") + " ./app >/dev/full");

        assertThat(run.output()).contains("No space left");
        assertThat(errors(saved())).containsExactly("not-found:libgone.so");
    }

    @Test
    void whatAKilledRecorderLeavesSaysHowToReadIt() throws IOException {
        String left = bash("""
cd sub; mkdir ../killed
TMPDIR=../killed %s bash -c './app; until grep -qs sub/app ../killed/*/run.json || ((SECONDS > 20)); do sleep 0.1; done; kill -9 $PPID' 2>/dev/null
cat ../killed/*/README
""".formatted(recorder("collector"))).output();
        Path named = Path.of(left.replaceFirst("(?s).*ldscope check --trace (\\S+).*", "$1"));

        Source source = Runs.trace(
                List.of(named),
                Optional.empty(),
                Sources.open(Optional.of("/"), List.of(), Progress.NONE),
                Progress.NONE);

        assertThat(errors(source)).containsExactly("not-found:libgone.so");
    }

    @Test
    void aTitleStaysOutOfEveryKindOfRecord() throws IOException {
        String perl = "perl -e '$0 = \"worker @ARGV\"; require POSIX' -- --token hunter2";
        bash("cd sub; /usr/bin/python3 ../collector.py -o ../job.ldsnap --loader-log --run " + perl + "; LD_DEBUG=all "
                        + perl + " 2>../log")
                .succeeded();
        Source traced = Runs.trace(
                List.of(folder.resolve("log")),
                Optional.empty(),
                Sources.open(Optional.of("/"), List.of(), Progress.NONE),
                Progress.NONE);
        Process running = new ProcessBuilder("perl", "-e", "$0 = 'worker:hunter2'; $| = 1; print 1; <STDIN>").start();
        try {
            assertThat(running.getInputStream().read()).isEqualTo('1');
            assertThat(Runs.process(running.pid())
                            .run()
                            .orElseThrow()
                            .recording()
                            .texts())
                    .noneMatch(text -> text.contains("hunter2"));
        } finally {
            running.destroy();
        }

        assertThat(Files.readString(folder.resolve("log"))).contains("hunter2");
        for (Source source : List.of(saved(), traced)) {
            assertThat(source.run().orElseThrow().recording().texts())
                    .anyMatch(text -> text.endsWith("dynamically loaded by perl [0]"))
                    .noneMatch(text -> text.contains("hunter2"));
        }
    }
}
