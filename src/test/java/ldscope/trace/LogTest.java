package ldscope.trace;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LogTest {
    /** A wrapper that becomes a program, whose child then opens a library. */
    private static final String LOG = """
        %1$10d:\tfile=libc.so.6 [0];  needed by sh [0]
        %1$10d:\tfile=libc.so.6 [0];  generating link map
        %1$10d:\tcalling init: /lib/libc.so.6
        %1$10d:\tfile=libc.so.6 [0];  needed by ./app [0]
        %1$10d:\tfind library=libc.so.6 [0]; searching
        %1$10d:\t search path=/my libs/glibc-hwcaps/x86-64-v2:/my libs/tls/x86_64:/my libs:/b/tls:/b\t\t(LD_LIBRARY_PATH)
        %1$10d:\t  trying file=/my libs/libc.so.6
        %1$10d:\t  trying file=/b/libc.so.6
        %1$10d:\tfile=libc.so.6 [0];  generating link map
        %1$10d:\tcalling init: /b/libc.so.6
        %2$10d:\tfile=/m.so [0];  dynamically loaded by ./app [0]
        %2$10d:\tfile=/m.so [0];  generating link map
        %2$10d:\trelocation processing: /m.so (lazy)
        %2$10d:\tcalling init: /m.so
        %2$10d:\tadd /m.so [0] to global scope
        %2$10d:\topening file=/m.so [0]; direct_opencount=1
        %2$10d:\t/m.so: error: symbol lookup error: undefined symbol: optional (fatal)
        """;

    private static List<TracedProcess> read(String... files) throws IOException {
        LogReader reader = new LogReader();
        for (String file : files) {
            reader.read(new StringReader(file));
        }
        return new Recording(Recording.Origin.TRACE, "", Recording.UNKNOWN, reader.logs(), List.of()).processes();
    }

    static Stream<UnaryOperator<String>> manglings() {
        return Stream.of(
                line -> line,
                line -> line + "\r",
                line -> line.replace("\t", "    ").strip(),
                line -> " 3: " + line,
                line -> "[1,0]<stderr>:" + line,
                line -> "step 12: file=a.txt done\nprogress 50%" + line);
    }

    @ParameterizedTest
    @MethodSource("manglings")
    void aLogReadsAlikeHoweverAJobOrAPasteDressesIt(UnaryOperator<String> mangling) throws IOException {
        List<TracedProcess> processes =
                read(LOG.formatted(7, 8).lines().map(mangling).collect(Collectors.joining("\n", "", "\n")));
        assertThat(processes).extracting(TracedProcess::name).containsExactly("sh", "./app", "./app");
        assertThat(processes.get(1).searched.libraryPath(folder -> false)).containsExactly("/my libs", "/b");
        assertThat(processes.get(1).steps()).isEmpty();
        assertThat(processes.get(2).paths()).containsExactly("/b/libc.so.6", "/m.so");
        assertThat(processes.get(2).steps())
                .singleElement()
                .matches(
                        step -> step.isLazy() && step.isGlobal() && step.error().isEmpty());
    }

    @Test
    void logsThatDifferOnlyInTheirPidAreKeptOnce() throws IOException {
        assertThat(read(LOG.formatted(7, 7), LOG.formatted(9, 9)))
                .hasSize(2)
                .allMatch(process -> process.pids().equals(List.of("7", "9")));
    }

    @Test
    void aLogThatIsCutAnywhereShowsNoFailureAndNoHalfPath() throws IOException {
        String log = LOG.formatted(7, 8);
        for (int cut = 0; cut < log.length(); cut++) {
            for (TracedProcess process : read(log.substring(0, cut))) {
                assertThat(process.loads).allMatch(load -> load.missing().isEmpty());
                assertThat(process.paths()).isSubsetOf("/lib/libc.so.6", "/b/libc.so.6", "/m.so");
            }
            assertThat(read(log.substring(cut))).hasSizeLessThan(4);
        }
    }
}
