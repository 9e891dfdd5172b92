package ldscope.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import ldscope.graph.Node;
import ldscope.plugin.Program;
import ldscope.testing.Elf;
import ldscope.testing.Root;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LaunchesTest {
    @TempDir
    Path folder;

    @Test
    void oneProgramStartsTwiceWithVariablesOfItsOwn() {
        Root root = new Root(folder)
                .library("/opt/a/libx.so")
                .library("/opt/b/libx.so")
                .put("/opt/app", Elf.program().needs("libx.so"));
        Analysis analysis = root.job("for d in a b; do LD_LIBRARY_PATH=/opt/$d /opt/app; done");

        assertThat(analysis.programs()).extracting(Program::id).containsExactly("/opt/app#1", "/opt/app#2");
        assertThat(analysis.graph().seenBy("/opt/app#2").vertexSet())
                .extracting(Node::id)
                .containsExactlyInAnyOrder("/opt/app", "/opt/b/libx.so");
        assertThat(analysis.graph().seenBy("/opt/app").vertexSet()).hasSize(3);
    }
}
