package ldscope.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import ldscope.shell.Environment;
import ldscope.testing.Elf;
import ldscope.testing.Root;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExecTest {
    private Root root;

    @BeforeEach
    void install(@TempDir Path folder) {
        root = new Root(folder)
                .put("/env/bin/python3.12", Elf.program())
                .link("/env/bin/python3", "python3.12")
                .put("/bin/sh", Elf.program())
                .env("PATH", "/nowhere:/env/bin:/bin")
                .cwd("/work");
    }

    private Exec exec(String... words) {
        return Exec.of(List.of(words), new Environment(root.open("/").sysroot(), "/work", root.env));
    }

    private Launch launch(String... words) {
        return ((Exec.Starts) exec(words)).launch();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "#!/env/bin/python3",
                "#! /env/bin/python3  -u ",
                "#!/usr/bin/env python3",
                "#!/usr/bin/env -S python3 -W ignore",
                "#!/bin/sh\n'''exec' \"/env/bin/python3\" \"$0\" \"$@\"\n' '''",
                "import os"
            })
    void aScriptLeadsToItsPython(String head) {
        root.text("/work/app.py", head);
        assertThat(launch("./app.py").path()).isEqualTo("/env/bin/python3");
        assertThat(launch("./app.py", "--size", "3").steps())
                .extracting(Dlopen::cause)
                .containsExactly(Dlopen.Cause.SCRIPT);
    }

    @Test
    void envSetsVariablesOnTheWay() {
        root.text("/bin/tool", "#!/usr/bin/env -S LD_LIBRARY_PATH=/opt:${PATH} sh -e");
        assertThat(launch("tool").environment().variables())
                .containsEntry("LD_LIBRARY_PATH", "/opt:/nowhere:/env/bin:/bin");
        assertThat(launch("tool").steps()).containsExactly(Dlopen.script("/bin/tool"));
    }

    @Test
    void pythonsArgumentsSayWhatItImports() {
        root.text("/work/app.py", "");
        assertThat(launch("python3", "-uX", "dev", "app.py", "-m", "x").steps())
                .containsExactly(Dlopen.script("/work/app.py"));
        assertThat(launch("python3", "-m", "mpi4py", "app.py").steps())
                .containsExactly(
                        Dlopen.importing("mpi4py"), Dlopen.importing("mpi4py.__main__"), Dlopen.script("/work/app.py"));
        assertThat(launch("python3", "-c", "import a as x, b.c; from d import e; print(x)")
                        .steps())
                .extracting(Dlopen::name)
                .containsExactly("a", "b.c", "d:e");
    }

    @Test
    void aCommandThatCannotStartSaysWhy() {
        root.text("/bin/moved", "#!/old/bin/python")
                .text("/bin/dos", "#!/usr/bin/env python3\r")
                .text("/bin/loop", "#!/bin/loop");
        assertThat(Stream.of("absent", "moved", "dos", "loop").map(word -> ((Exec.Fails) exec(word)).message()))
                .containsExactly(
                        "absent is not on PATH", "moved's interpreter /old/bin/python is not found",
                        "dos's interpreter python3 is not found, because the line ends in a carriage return",
                                "loop is neither an ELF program nor a script");
    }
}
