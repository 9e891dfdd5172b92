package ldscope.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import ldscope.modules.StoredSite;
import ldscope.testing.Elf;
import ldscope.testing.Root;
import ldscope.testing.Samples;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every form of an answer says what it leaves out, and nothing if it leaves out nothing. */
class NotCheckedTest {
    private static final String LEFT_OUT = "what else solver opens with dlopen";

    @TempDir
    Path folder;

    private Root root(String name, Elf solver) {
        return new Root(folder.resolve(name))
                .put("/opt/s/bin/solver", solver.needs("libdl.so.2"))
                .put(Root.SYSTEM + "/libdl.so.2", Elf.library("libdl.so.2").defines("dlopen"))
                .text(StoredSite.FILE, """
                        {"modules": 1, "answers": [{"name": "s/1", "variables": {"PATH": "/opt/s/bin"}}]}""");
    }

    /** What is printed, and then what is written. */
    private String answer(String line, Root root) throws IOException {
        Path out = Files.createTempDirectory(folder, "out");
        String[] words = line.replace("ROOT", root.folder.toString())
                .replace("OUT", out.toString())
                .split(" ");
        StringBuilder answer = new StringBuilder(Invocation.of((Object[]) words).out());
        for (String file : List.of("report.md", "page.html")) {
            answer.append(Files.exists(out.resolve(file)) ? Files.readString(out.resolve(file)) : "");
        }
        return answer.toString();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "check ROOT",
                "check ROOT --brief",
                "check ROOT --format json",
                "diff ROOT ROOT",
                "diff ROOT ROOT --format json",
                "diff ROOT ROOT ROOT",
                "diff ROOT ROOT ROOT --format json",
                "modules ROOT",
                "modules ROOT --brief",
                "modules ROOT --format json",
                "modules ROOT -o OUT/page.html",
                "report ROOT -o OUT",
                "report ROOT ROOT --no-snapshot -o OUT/page.html"
            })
    void itIsSaidOnlyIfThereIsSomething(String line) throws IOException {
        assertThat(answer(line, root("opens", Elf.program().calls("dlopen")))).contains(LEFT_OUT);
        assertThat(answer(line, root("plain", Elf.program())))
                .isNotEmpty()
                .doesNotContainIgnoringCase("not checked")
                .doesNotContain(LEFT_OUT);
    }

    @Test
    void aModuleOfScriptsAloneIsNamed() throws IOException {
        Root root = root("scripts", Elf.program()).delete("/opt/s/bin/solver").text("/opt/s/bin/tool", "#!/bin/sh");
        assertThat(answer("modules ROOT", root)).contains("Not checked: what s/1 holds");
    }

    @Test
    void anErrorDoesNotHideWhatWasLeftOutOfTheOtherPrograms() throws IOException {
        Root root = root("both", Elf.program().calls("dlopen"))
                .put("/opt/s/bin/old", Elf.program().needs("libgone.so"));
        assertThat(answer("check ROOT", root)).contains("1 of 2 programs will not start", LEFT_OUT);
    }

    @Test
    void whatCannotBeFollowedIsNeitherAlikeNorUnneeded() throws IOException {
        Path site = Samples.copy("site", folder);
        Files.delete(site.resolve(".ldscope/modules.json"));
        Invocation run = Invocation.of("diff", site, site, site);
        assertThat(run.out())
                .contains("No difference in what could be followed on 3 nodes")
                .doesNotContain("alike");
        assertThat(run.status()).isEqualTo(2);
        assertThat(Invocation.of("why", "libnone.so", site).out()).contains("cannot be judged");
        assertThat(Invocation.of("tree", site).out()).contains("cannot be judged");
    }
}
