package ldscope.diagram;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Collections;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import ldscope.drawing.Box;
import ldscope.drawing.Figure;
import ldscope.drawing.Shape;
import ldscope.sysroot.Refusal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class LayoutTest {
    @ParameterizedTest
    @EnumSource
    void boxesNeverOverlapAndLieTheSameEveryTime(Layout layout) {
        for (int nodes : List.of(0, 1, 2, 30, 400)) {
            Sketch sketch = Sketches.system(nodes, nodes);
            Diagram diagram = Diagram.of(sketch, layout);
            List<Box> boxes = sketch.cards().stream()
                    .map(card -> diagram.box(card.id()).orElseThrow())
                    .toList();

            assertThat(boxes)
                    .allMatch(box -> boxes.stream().filter(box::overlaps).count() == 1);
            assertThat(Sketches.overlappingLabels(diagram.drawing())).isEmpty();
            assertThat(Diagram.of(sketch, layout).drawing().equals(diagram.drawing()))
                    .as("repeatable")
                    .isTrue();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aWideShallowGraphWithLoosePartsHasFiniteBounds(Layout layout) {
        List<Card> cards = IntStream.range(0, 700)
                .mapToObj(i -> Card.plain("/" + i, Card.Form.LIBRARY, "lib"))
                .toList();
        List<Link> links = IntStream.range(10, 700)
                .mapToObj(i -> Link.plain("/" + i, "/0"))
                .toList();

        assertThat(Diagram.of(new Sketch(cards, links, List.of(), ""), layout)
                        .drawing()
                        .bounds()
                        .width())
                .isBetween(500.0, 20_000.0);
    }

    @ParameterizedTest
    @ValueSource(ints = {30, 1000})
    void layersRunFromUsersOnTheLeftToWhatTheyNeed(int nodes) {
        Diagram diagram = Diagram.of(Sketches.system(nodes, 1), Layout.LAYERED);

        assertThat(diagram.sketch().links())
                .allMatch(link -> diagram.box(link.from()).orElseThrow().right()
                        < diagram.box(link.to()).orElseThrow().x());
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 5000})
    void aCycleOfAnyLengthIsPlaced(int length) {
        List<Card> cards = IntStream.range(0, length)
                .mapToObj(i -> Card.plain("/" + i, Card.Form.LIBRARY, "lib"))
                .toList();
        List<Link> links = IntStream.range(0, length)
                .mapToObj(i -> Link.plain("/" + i, "/" + (i + 1) % length))
                .toList();

        assertThat(Diagram.of(new Sketch(cards, links, List.of(), ""), Layout.LAYERED)
                        .drawing()
                        .figures())
                .hasSize(2 * length);
    }

    @ParameterizedTest
    @EnumSource
    void ghostsHaveRoomOfTheirOwn(Layout layout) {
        Diagram diagram = Diagram.of(Sketches.everyStatus("libx.so.1"), layout);

        assertThat(Sketches.overlappingLabels(
                        Poster.of("title", List.of("summary"), diagram).drawing()))
                .isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void interruptingTheThreadCancels(Layout layout) {
        Sketch sketch = Sketches.system(60, 1);
        List<Slot> slots = sketch.cards().stream().map(Slot::of).toList();
        Thread.currentThread().interrupt();
        try {
            assertThatThrownBy(() -> layout.place(slots, sketch.links())).isInstanceOf(CancellationException.class);
        } finally {
            Thread.interrupted();
        }
    }

    @Test
    void tooManyBoxesAreRefused() {
        List<Slot> slots = Collections.nCopies(Layout.MAX_CARDS + 1, new Slot("/a", 10, 10, 0));

        assertThatThrownBy(() -> Layout.LAYERED.place(slots, List.of()))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("too large");
    }

    @Test
    void aPointPicksTheCardOrLinkUnderIt() {
        Diagram diagram = Diagram.of(Sketches.system(2, 1), Layout.LAYERED);
        Shape.Curve line = (Shape.Curve)
                diagram.figure(Link.id("/1", "/0")).orElseThrow().shapes().get(0);

        assertThat(diagram.pick(diagram.box("/0").orElseThrow().centre(), 4).map(Figure::id))
                .contains("/0");
        assertThat(diagram.pick(line.at(0.5).plus(0, 3), 4).map(Figure::id)).contains(Link.id("/1", "/0"));
        assertThat(diagram.pick(line.at(0.5).plus(0, 9), 4)).isEmpty();
    }

    @Test
    void aDraggedCardTakesItsLinksAlong() {
        Diagram before = Diagram.of(Sketches.system(2, 1), Layout.LAYERED);
        Diagram after = before.moved("/0", 40, 200);

        assertThat(after.box("/0")).contains(before.box("/0").orElseThrow().moved(40, 200));
        assertThat(after.box("/1")).isEqualTo(before.box("/1"));
        assertThat(after.figure(Link.id("/1", "/0")).orElseThrow().bounds().bottom())
                .isGreaterThan(200);
    }
}
