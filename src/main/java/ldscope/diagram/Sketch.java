package ldscope.diagram;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import ldscope.Internal;
import ldscope.drawing.Ink;
import ldscope.packages.Prefixes;

/**
 * What a picture shows, with no positions yet.
 *
 * @param prefixes the installs that get a tint, in the order of the tints; the system's own gets none
 * @param frames the open packages, which hold some of the cards
 * @param latent links that are drawn only while one of their cards is pointed at
 */
public record Sketch(
        List<Card> cards,
        List<Link> links,
        List<String> prefixes,
        @Internal Omission omission,
        @Internal List<Card> frames,
        @Internal List<Link> latent) {
    @Internal
    public Sketch {}

    public Sketch(List<Card> cards, List<Link> links, List<String> prefixes, String omitted) {
        this(cards, links, prefixes, new Omission.Told(omitted), List.of(), List.of());
    }

    public static final Sketch EMPTY = new Sketch(List.of(), List.of(), List.of(), "");

    private static final List<Ink> TINTS =
            List.of(Ink.TINT_1, Ink.TINT_2, Ink.TINT_3, Ink.TINT_4, Ink.TINT_5, Ink.TINT_6);

    /** Past this many installs, only captions tell them apart. */
    @Internal
    public static final int MAX_TINTS = TINTS.size();

    /** What was left out, in words, or nothing. */
    public String omitted() {
        return omission.words();
    }

    @Internal
    public Ink tint(String prefix) {
        int index = prefixes.indexOf(prefixes.contains(prefix) ? prefix : Prefixes.environment(prefix));
        return index < 0 || index >= MAX_TINTS ? Ink.TINT_0 : TINTS.get(index);
    }

    /** The card with this id, or else the one that this node is folded into. */
    public Optional<Card> cardOf(String id) {
        return cards.stream()
                .filter(card -> card.id().equals(id) || card.members().contains(id))
                .findFirst()
                .or(() -> frames.stream()
                        .filter(frame ->
                                frame.id().equals(id) || frame.members().contains(id))
                        .findFirst());
    }

    /** The frames, and then the cards. */
    @Internal
    public Stream<Card> boxes() {
        return Stream.concat(frames.stream(), cards.stream());
    }

    public Optional<Link> link(String id) {
        return links.stream().filter(link -> link.id().equals(id)).findFirst();
    }

    @Internal
    public Sketch tinted(List<String> prefixes) {
        return new Sketch(cards, links, prefixes, omission, frames, latent);
    }

    @Internal
    public boolean isFrame(String id) {
        return frames.stream().anyMatch(frame -> frame.id().equals(id));
    }
}
