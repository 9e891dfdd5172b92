package ldscope.diagram.export;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import ldscope.diagram.Card;
import ldscope.diagram.Link;
import ldscope.diagram.Poster;
import ldscope.diagram.Sketch;
import ldscope.drawing.Ink;
import ldscope.drawing.Theme;

/**
 * Walks a poster's sketches for a format that places the boxes itself.
 *
 * @param <E> what an arrow of that format ends at
 */
abstract class GraphText<E> {
    final StringBuilder text = new StringBuilder();
    final Theme theme;
    private int names;

    GraphText(Theme theme) {
        this.theme = theme;
    }

    /** With its ghosts. */
    abstract E box(Card card, Ink tint, List<String> lines);

    /** Starts a frame, or a side of a comparison, and returns its name. */
    abstract String open(String title);

    abstract E close(String name, List<E> inside);

    abstract void arrow(Link link, E from, E to);

    final void add(Poster poster) {
        List<Sketch> sketches = poster.sketches();
        if (sketches.size() == 1) {
            add(sketches.get(0));
            return;
        }
        for (int i = 0; i < sketches.size(); i++) {
            String side = open(i == 0 ? "Left" : "Right");
            close(side, add(sketches.get(i)));
        }
    }

    private List<E> add(Sketch sketch) {
        Map<String, List<Card>> byFrame =
                sketch.boxes().collect(Collectors.groupingBy(box -> sketch.isFrame(box.frame()) ? box.frame() : ""));
        Map<String, E> ends = new HashMap<>();
        List<E> outer = add("", sketch, byFrame, ends);
        for (Link link : sketch.links()) {
            arrow(link, Objects.requireNonNull(ends.get(link.from())), Objects.requireNonNull(ends.get(link.to())));
        }
        return outer;
    }

    private List<E> add(String frame, Sketch sketch, Map<String, List<Card>> byFrame, Map<String, E> ends) {
        List<E> added = new ArrayList<>();
        for (Card card : byFrame.getOrDefault(frame, List.of())) {
            List<String> lines = List.of(
                    card.title(),
                    card.caption(),
                    card.standing().brought(),
                    card.alarm().words(),
                    card.delta().words());
            E end = byFrame.containsKey(card.id())
                    ? close(open(card.title()), add(card.id(), sketch, byFrame, ends))
                    : box(card, sketch.tint(card.prefix()), lines);
            ends.put(card.id(), end);
            added.add(end);
        }
        return added;
    }

    final String newName(String stem) {
        return stem + names++;
    }
}
