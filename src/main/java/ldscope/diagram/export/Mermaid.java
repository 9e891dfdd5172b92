package ldscope.diagram.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import ldscope.diagram.Card;
import ldscope.diagram.Link;
import ldscope.diagram.Poster;
import ldscope.diagram.Status;
import ldscope.drawing.Ink;
import ldscope.drawing.Legible;
import ldscope.drawing.Theme;
import ldscope.sysroot.Refusal;

/** A poster's cards and links as a Mermaid flowchart, which trackers and wikis draw from text. */
public final class Mermaid extends GraphText<String> {
    /** Labels are read as HTML and as Markdown, so all else is written as a character code. */
    private static final Pattern UNSAFE = Pattern.compile("[^A-Za-z0-9 ./,+…×-]");

    /** Mermaid's {@code maxEdges} and {@code maxTextSize}, which a diagram cannot raise for itself. */
    private static final int MAX_EDGES = 500;

    private static final int MAX_CHARACTERS = 50_000;

    private int edges;

    private Mermaid(Theme theme) {
        super(theme);
    }

    public static void write(Poster poster, Theme theme, OutputStream out) throws IOException {
        Mermaid mermaid = new Mermaid(theme);
        mermaid.text.append("flowchart LR\n");
        mermaid.add(poster);
        mermaid.refusePastLimits();
        out.write(mermaid.text.toString().getBytes(UTF_8));
    }

    private void refusePastLimits() {
        if (edges > MAX_EDGES || text.length() > MAX_CHARACTERS) {
            throw new Refusal(String.format(
                    Locale.ROOT,
                    "Mermaid draws at most %d arrows and %,d characters, and this picture has %,d and %,d; save it as SVG or DOT, or show less, such as the map or a focus",
                    MAX_EDGES,
                    MAX_CHARACTERS,
                    edges,
                    text.length()));
        }
    }

    @Override
    void arrow(Link link, String from, String to) {
        String words = link.words().isEmpty() ? "" : "|" + quoted(link.words()) + "|";
        edge(from + " " + line(link) + words + " " + to, link.status());
    }

    @Override
    String box(Card card, Ink tint, List<String> lines) {
        String label = quoted(lines.toArray(String[]::new));
        String name = node(shape(card, label), tint, card.status().ink(), card.form() == Card.Form.MISSING);

        for (Card.Ghost ghost : card.ghosts()) {
            String loser = node("[" + quoted(ghost.label(), ghost.caption()) + "]", Ink.PAPER, Ink.DUPLICATED, true);
            edge(name + " -.- " + loser, Status.DUPLICATED);
        }
        return name;
    }

    @Override
    String open(String title) {
        String name = newName("n");
        text.append("  subgraph %s[%s]\n  direction LR\n".formatted(name, quoted(title)));
        return name;
    }

    @Override
    String close(String name, List<String> inside) {
        text.append("  end\n  style %s fill:%s,stroke:%s,color:%s\n"
                .formatted(name, theme.hex(Ink.PAPER), theme.hex(Ink.BORDER), theme.hex(Ink.TEXT)));
        return name;
    }

    private String node(String shape, Ink fill, Ink border, boolean dashed) {
        String name = newName("n");
        text.append("  %s%s\n  style %1$s fill:%s,stroke:%s,color:%s%s\n"
                .formatted(
                        name,
                        shape,
                        theme.hex(fill),
                        theme.hex(border),
                        theme.hex(Ink.TEXT),
                        dashed ? ",stroke-dasharray:5 3" : ""));
        return name;
    }

    private void edge(String edge, Status status) {
        text.append("  ").append(edge).append('\n');
        if (status != Status.RESOLVED) {
            text.append("  linkStyle " + edges + " stroke:" + theme.hex(status.ink()) + ",stroke-width:3px\n");
        }
        edges++;
    }

    private static String shape(Card card, String label) {
        return switch (card.form()) {
            case PROGRAM -> "([" + label + "])";
            case PACKAGE, REST -> "(" + label + ")";
            case SETTING -> "[/" + label + "/]";
            case LIBRARY, MISSING -> "[" + label + "]";
            case PLUGIN, MODULE -> "{{" + label + "}}";
        };
    }

    private static String line(Link link) {
        return switch (link.status()) {
            case RESOLVED -> link.kind() == Link.Kind.NEEDED ? "-->" : "--o";
            case OPTIONAL_GPU, UNKNOWN -> "-.->";
            case DUPLICATED -> "==>";
            case NOT_FOUND -> "-.-x";
        };
    }

    private static String quoted(String... lines) {
        return Stream.of(lines)
                .filter(line -> !line.isEmpty())
                .map(line -> UNSAFE.matcher(Legible.text(line))
                        .replaceAll(c -> "#" + c.group().codePointAt(0) + ";"))
                .collect(joining("<br/>", "\"", "\""));
    }
}
