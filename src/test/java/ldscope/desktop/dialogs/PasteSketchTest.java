package ldscope.desktop.dialogs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import ldscope.catalogue.Knowledge;
import ldscope.diagram.Card;
import ldscope.diagram.Link;
import ldscope.diagram.Sketch;
import ldscope.diagram.Status;
import ldscope.paste.Explanation;
import org.junit.jupiter.api.Test;

class PasteSketchTest {
    private static Sketch sketch(String text) {
        return PasteSketch.of(Explanation.of(text, Knowledge.BUILT_IN));
    }

    @Test
    void aListingKeepsWhatIsWrongAndFoldsTheRest() {
        Sketch sketch = sketch("""
            $ ldd /opt/app/bin/app
            libucs.so.0 => /opt/ucx/lib/libucs.so.0 (0x1)
            libucm.so.0 => /lib64/libucm.so.0 (0x1)
            libx.so.1 => not found
            libz.so.1 => /lib64/libz.so.1 (0x1)
            libm.so.6 => /lib64/libm.so.6 (0x1)
            libc.so.6 => /lib64/libc.so.6 (0x1)
            """);
        assertThat(sketch.cards())
                .extracting(Card::label, Card::status)
                .containsExactlyInAnyOrder(
                        tuple("app", Status.RESOLVED),
                        tuple("libucs.so.0", Status.DUPLICATED),
                        tuple("libucm.so.0", Status.DUPLICATED),
                        tuple("libx.so.1", Status.NOT_FOUND),
                        tuple("3 libraries", Status.RESOLVED));
        assertThat(sketch.links()).hasSize(4).allMatch(link -> link.kind() == Link.Kind.INFERRED);
    }

    @Test
    void aMessageThatNamesNoFileHasNoGraph() {
        assertThat(sketch("CUDA driver is a stub library").cards()).isEmpty();
    }

    @Test
    void aHugeListingIsCutAndSaysSo() {
        Sketch sketch = sketch(IntStream.range(0, 500)
                .mapToObj(i -> "lib" + i + ".so => not found\n")
                .collect(Collectors.joining()));
        assertThat(sketch.links()).hasSize(120);
        assertThat(sketch.omitted()).startsWith("380 more");
    }
}
