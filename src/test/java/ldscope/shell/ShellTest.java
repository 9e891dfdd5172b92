package ldscope.shell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import ldscope.source.Sources;
import ldscope.sysroot.Progress;
import ldscope.testing.Needs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Shell code is followed as bash runs it. */
class ShellTest {
    @TempDir
    Path folder;

    private List<String> started(String code, Transcript transcript) {
        List<String> started = new ArrayList<>();
        Environment environment = new Environment(
                Sources.open(Optional.empty(), List.of("/"), Progress.NONE).sysroot(),
                folder.toString(),
                Map.of("HOME", "/h", "PATH", "/usr/bin:/bin"));
        new Shell(environment, transcript, ShellContext.NONE, (words, given, input) -> {
                    started.add(Unknown.shown("<" + String.join("><", words.subList(1, words.size())) + ">"
                            + given.variable("LD_RUN_PATH")));
                    return ExitStatus.PRESUMED;
                })
                .run(code);
        return started;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "A='a  b'; p $A \"$A\" x$A\"y\" '$A' \"\" ~/x a~ K=~/y:~/z",
                "E=; p ${E:-d} ${E-d} ${U:-\"a b\"} ${U:=u} $U ${U:+set} ${E:+set} \"${E:+set}\" ${#U}",
                "F=/a/b.tar.gz; p ${F##*/} ${F#*/} ${F%.*} ${F%%.*} ${F/a/x} ${F//a/x} $(dirname $F) `basename $F .gz`",
                "LD_RUN_PATH=/a; p 1; export LD_RUN_PATH; p 2; LD_RUN_PATH=/b p 3; p 4; unset LD_RUN_PATH; p 5",
                "export LD_RUN_PATH=/a${LD_RUN_PATH:+:$LD_RUN_PATH}; LD_RUN_PATH+=:/b; (LD_RUN_PATH=/c; p 1); p 2 && p 3",
                "set -a; LD_RUN_PATH=/a; set +a; p 1; export -n LD_RUN_PATH; p $LD_RUN_PATH",
                "for x in a{1..2} {b,c}d $(seq 2); do [ $x = bd ] && continue; p $x; if [[ $x == 1* ]]; then break; fi; done",
                "i=0; while [ $i -lt 3 ]; do p $i; i=$((i + 1)); done; if (( i * 2 >= 6 && i != 4 )); then p $(( (7 - i) % 3 )); fi",
                "f() { local A=$1; shift; p $A \"$@\" $#; return 1; }; A=o; f a 'b c' d || p $A",
                "function g { p \"$*\"; }\nh ()\n{\n g 1 2\n}\nh",
                "L=(a 'b c'); L+=(d); p \"${L[@]}\" ${L[1]} ${#L[@]} $L",
                "set -- -x a -y; while [ $# -gt 0 ]; do case $1 in -x|-z) p $2; shift;; (-*) p flag;; esac; shift; done",
                ": <<EOF\np no\nEOF\n: <<-'E' ; p 1\n\tp no\n\tE\np 2 \\\n 3 # 4",
                "if [ -d sub -a ! -f sub ]; then cd sub; elif true; then p no; else p no; fi; p $(basename \"$PWD\") *.sh; cd - >/dev/null; p s*/*",
                ". sub/set.sh given; p $S; eval \"export LD_RUN_PATH=$S\"; p $(cd sub && basename $(pwd))",
                "f() (p `echo \\\\$1 \\$1`); f a; O=$IFS; IFS=,; IFS=$O; W='export LD_RUN_PATH=/a'; $W; p 1; enable -n help; for x do p no; done",
                "trap 'p end $A' EXIT; A=1; (trap 'p inner' 0; p 1); (p 2); export LD_RUN_PATH=/a; exit",
                "trap 'p no' EXIT INT; trap - exit SIGINT; p 1",
                "shopt -s expand_aliases\nalias q='p a' p='p b'\nq c\nunalias p\nq d",
                "alias p=:\np 1",
                "for a in 1 2; do for b in 3 4; do p $a$b; continue 2; done; p no; done; while :; do while :; do break 9; done; p no; done; break; return; p 5",
                "x='a*'; [[ abc == \"$x\" ]] || p 1; [[ abc == $x ]] && p 2; case abc in \"a*\") p no;; *) p 3;; esac; y='a*b'; p \"${y#\"$x\"}\"",
                "set -f -o pipefail; p *; false | true || p 1; hash nosuch || p 2",
                "export LD_RUN_PATH=/a; declare +x LD_RUN_PATH; p $LD_RUN_PATH",
                "IFS=:; P=a:b; p $P; false && p no; ! false && p yes; exit; p no"
            })
    void asBashRunsIt(String code) throws IOException, InterruptedException {
        Needs.program("bash");
        Files.writeString(
                Files.createDirectory(folder.resolve("sub")).resolve("set.sh"),
                "S=$1/$(basename ${BASH_SOURCE[0]})\nreturn\nS=no\n");
        ProcessBuilder bash = new ProcessBuilder(
                "bash", "-c", "p() { printf '<%s>' \"$@\"; printenv LD_RUN_PATH || echo; }\n" + code);
        bash.environment().put("HOME", "/h");
        bash.environment().remove("LD_RUN_PATH");
        Process real = bash.directory(folder.toFile()).start();
        List<String> printed = new String(real.getInputStream().readAllBytes(), StandardCharsets.UTF_8)
                .lines()
                .toList();
        real.waitFor();

        Transcript transcript = new Transcript();
        assertThat(started(code, transcript)).isNotEmpty().isEqualTo(printed);
        assertThat(transcript.gaps).isEmpty();
    }

    @Test
    void bothWaysOfAnOpenTestAreFollowedAndWhatDiffersIsUnknown() {
        assertThat(started("if [ $RANDOM = 1 ]; then A=1; B=2; p a; else A=1; B=3; p b; fi; p $A $B", new Transcript()))
                .containsExactly("<a>", "<b>", "<1><the outcome of a test>");
        assertThat(started("f() { A=1; [ $RANDOM = 1 ] && return; A=2; }; f; p $A", new Transcript()))
                .containsExactly("<the outcome of a test>");
        assertThat(started("f() { return 2; }; f; [ $? = 2 ] && p a", new Transcript()))
                .containsExactly("<a>");
        assertThat(started("A=1; [ $RANDOM = 1 ] && { A=2; exit 1; }; p $A", new Transcript()))
                .containsExactly("<1>");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "f() { f; f; }; f",
                "X='eval $X'; eval $X",
                "while :; do while :; do while :; do :; done; done; done",
                "if true; then p",
                "declare -n A=B; p",
                "p 'a"
            })
    void whatNeverEndsOrDoesNotParseHasNoVerdict(String code) {
        Transcript transcript = new Transcript();
        started(code, transcript);
        assertThat(transcript.gaps).hasSize(1);
    }

    @Test
    void anyTextIsFollowedToSomeEnd() {
        Random random = new Random(1);
        List<String> parts = List.of(
                "if ", "then ", "fi", "for x", " in ", "do ", "done", "case ", "esac", ";", ";;", "\n", " ", " ", "(",
                ")", "((", "))", "{ ", "}", "[ ", "]", "[[ ", " ]]", "$", "${", "$(", "x", "=", "1", ",", "..", "\"",
                "'", "`", "\\", "<<", ">", "|", "&", "#", "%", "/", "*", "[", "@", "!", ":-", "~", "export ", "cd ",
                "set ", "eval ", "shift ", "f()", "f ");
        for (int round = 0; round < 4000; round++) {
            String code = random.ints(random.nextInt(14), 0, parts.size())
                    .mapToObj(parts::get)
                    .collect(Collectors.joining());
            assertThatCode(() -> started(code, new Transcript())).as(code).doesNotThrowAnyException();
        }
    }
}
