package ldscope.diagram.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.Stream;
import ldscope.diagram.Card;
import ldscope.diagram.Link;
import ldscope.diagram.Poster;
import ldscope.drawing.Face;
import ldscope.drawing.Ink;
import ldscope.drawing.Legible;
import ldscope.drawing.Theme;

/** A poster's cards and links for Graphviz, which places them itself. */
public final class Dot extends GraphText<Dot.End> {

    /** An arrow ends at a cluster by aiming at a node in it. */
    record End(String node, String cluster) {
        String clipped(String attribute) {
            return cluster.isEmpty() ? "" : " " + attribute + "=" + cluster;
        }
    }

    private Dot(Theme theme) {
        super(theme);
    }

    public static void write(Poster poster, Theme theme, OutputStream out) throws IOException {
        Dot dot = new Dot(theme);
        dot.text.append("digraph ldscope {\n");
        String font = "fontname=\"" + Face.FAMILY + "\" fontcolor=" + dot.colour(Ink.TEXT);
        dot.line("graph [rankdir=LR compound=true labelloc=t label=%s bgcolor=%s %s]"
                .formatted(quoted(poster.title()), dot.colour(Ink.PAPER), font));
        dot.line("node [fontsize=11 %s]".formatted(font));
        dot.line("edge [fontsize=9 %s]".formatted(font));
        dot.add(poster);
        out.write(dot.text.append("}\n").toString().getBytes(UTF_8));
    }

    @Override
    void arrow(Link link, End from, End to) {
        String clipping = from.clipped("ltail") + to.clipped("lhead");
        line("%s -> %s [class=\"edge %s\" label=%s %s arrowhead=%s%s]"
                .formatted(
                        from.node,
                        to.node,
                        link.status().cssClass(),
                        quoted(link.words()),
                        stroke(link),
                        head(link),
                        clipping));
    }

    @Override
    End box(Card card, Ink tint, List<String> lines) {
        String name = newName("n");
        String label = quoted(lines.toArray(String[]::new));
        line("%s [label=%s tooltip=%s %s fillcolor=%s color=%s]"
                .formatted(
                        name,
                        label,
                        quoted(card.folded() ? card.title() : card.id()),
                        shape(card),
                        colour(tint),
                        colour(card.status().ink())));
        for (Card.Ghost ghost : card.ghosts()) {
            String loser = newName("n");
            line("%s [label=%s shape=box style=dashed color=%s]"
                    .formatted(loser, quoted(ghost.label(), ghost.caption()), colour(Ink.DUPLICATED)));
            line("{rank=same; %s -> %s [dir=none style=dashed color=%s]}"
                    .formatted(name, loser, colour(Ink.DUPLICATED)));
        }
        return new End(name, "");
    }

    @Override
    String open(String title) {
        String name = newName("cluster");
        line("subgraph %s {graph [label=%s style=rounded color=%s]".formatted(name, quoted(title), colour(Ink.BORDER)));
        return name;
    }

    @Override
    End close(String name, List<End> inside) {
        line("}");
        return new End(inside.isEmpty() ? "" : inside.get(0).node, name);
    }

    private static String shape(Card card) {
        return switch (card.form()) {
            case PROGRAM -> "shape=box style=\"filled,rounded\"";
            case SETTING -> "shape=note";
            case PACKAGE -> "shape=tab style=filled";
            case REST -> "shape=plaintext";
            case LIBRARY -> "shape=box style=filled";
            case PLUGIN, MODULE -> "shape=octagon style=filled";
            case MISSING -> "shape=box style=dashed";
        };
    }

    private String stroke(Link link) {
        String colour = colour(link.status().ink());
        return switch (link.status()) {
            case RESOLVED -> "color=" + colour;
            case OPTIONAL_GPU -> "style=dotted penwidth=2 color=" + colour;
            case UNKNOWN -> "style=dashed color=" + colour;
            case DUPLICATED -> "color=\"%1$s:invis:%1$s\"".formatted(theme.hex(Ink.DUPLICATED));
            case NOT_FOUND -> "style=dashed penwidth=3 color=" + colour;
        };
    }

    private static String head(Link link) {
        return switch (link.kind()) {
            case NEEDED -> "normal";
            case PLUGIN -> "odiamond";
            case INFERRED -> "onormal";
            case REQUIRED -> "odot";
        };
    }

    private String colour(Ink ink) {
        return quoted(theme.hex(ink));
    }

    private void line(String statement) {
        text.append("  ").append(statement).append('\n');
    }

    /** Inside quotes Graphviz still reads backslash escapes and HTML entities. */
    private static String quoted(String... lines) {
        return Stream.of(lines)
                .filter(line -> !line.isEmpty())
                .map(line -> Legible.text(line)
                        .replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("&", "&amp;"))
                .collect(joining("\\n", "\"", "\""));
    }
}
