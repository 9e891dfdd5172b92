package ldscope.drawing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import ldscope.Internal;
import org.jspecify.annotations.Nullable;

/** Writes plain SVG: one group a figure, labels as text and colours as attributes, so that any tool can read it. */
public final class Svg implements Painter {
    private final XMLStreamWriter xml;
    private final Function<Ink, String> colour;

    private Svg(XMLStreamWriter xml, Function<Ink, String> colour) {
        this.xml = xml;
        this.colour = colour;
    }

    public static void write(Drawing drawing, Theme theme, OutputStream out) throws IOException {
        out.write(("<?xml version=\"1.0\" encoding=\"UTF-8\"?>" + text(drawing, theme::hex, figure -> Map.of()))
                .getBytes(UTF_8));
    }

    /**
     * For a web page whose style sheet has the {@link #variables} of a theme.
     *
     * @param attributes further ones for a figure's group
     */
    @Internal
    public static String inline(Drawing drawing, Function<Figure, Map<String, String>> attributes) {
        return text(drawing, ink -> "var(-" + ink.property() + ")", attributes);
    }

    /** Such as {@code --ink-paper:#FFFFFF;}, for every ink. */
    @Internal
    public static String variables(Theme theme) {
        return Stream.of(Ink.values())
                .map(ink -> "-" + ink.property() + ":" + theme.hex(ink) + ";")
                .collect(joining());
    }

    private static String text(
            Drawing drawing, Function<Ink, String> colour, Function<Figure, Map<String, String>> attributes) {
        StringWriter text = new StringWriter();
        try {
            new Svg(XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text), colour)
                    .document(drawing.at(0, 0), attributes);
        } catch (XMLStreamException e) {
            throw new IllegalStateException("writing to memory failed", e);
        }
        return text.toString();
    }

    private void document(Drawing drawing, Function<Figure, Map<String, String>> attributes) throws XMLStreamException {
        String width = number(Math.ceil(drawing.bounds().width()));
        String height = number(Math.ceil(drawing.bounds().height()));

        xml.writeStartElement("svg");
        xml.writeDefaultNamespace("http://www.w3.org/2000/svg");
        xml.writeAttribute("width", width);
        xml.writeAttribute("height", height);
        xml.writeAttribute("viewBox", "0 0 " + width + " " + height);
        // Verdana is as wide as DejaVu Sans, so labels fit their boxes where that is absent.
        xml.writeAttribute("font-family", "'" + Face.FAMILY + "', Verdana, sans-serif");
        element("rect", "", List.of("width", width, "height", height, "fill", colour.apply(Ink.PAPER)));
        for (Figure figure : drawing.figures()) {
            xml.writeCharacters("\n");
            xml.writeStartElement("g");
            xml.writeAttribute("class", figure.classes());
            for (Map.Entry<String, String> more : new TreeMap<>(attributes.apply(figure)).entrySet()) {
                xml.writeAttribute(more.getKey(), more.getValue());
            }
            if (!figure.hint().isEmpty()) {
                element("title", figure.hint().stream().map(Legible::text).collect(joining("\n")), List.of());
            }
            figure.paintWith(this, 1);
            xml.writeEndElement();
        }
        xml.writeEndDocument();
        xml.writeCharacters("\n");
        xml.flush();
    }

    @Override
    public void plate(Shape.Plate plate) {
        Box box = plate.bounds();
        List<String> attributes = paint(plate.fill(), plate.pen());
        attributes.addAll(List.of("x", number(box.x()), "y", number(box.y()), "rx", number(plate.radius())));
        attributes.addAll(List.of("width", number(box.width()), "height", number(box.height())));
        element("rect", "", attributes);
    }

    @Override
    public void polygon(Shape.Polygon polygon) {
        List<String> attributes = paint(polygon.fill(), polygon.pen());
        attributes.addAll(List.of("points", points(polygon.corners())));
        element("polygon", "", attributes);
    }

    @Override
    public void curve(Shape.Curve curve) {
        List<Point> all = curve.points();
        List<String> attributes = paint(null, curve.pen());
        attributes.addAll(List.of("d", "M" + points(all.subList(0, 1)) + "C" + points(all.subList(1, all.size()))));
        element("path", "", attributes);
    }

    @Override
    public void label(Shape.Label label) {
        List<String> attributes = paint(label.ink(), null);
        attributes.addAll(List.of("x", number(label.anchor().x()), "y", number(label.baseline())));
        attributes.addAll(List.of("font-size", number(label.size())));
        if (label.face().bold()) {
            attributes.addAll(List.of("font-weight", "bold"));
        }
        if (label.centred()) {
            attributes.addAll(List.of("text-anchor", "middle"));
        }
        element("text", label.text(), attributes);
    }

    private List<String> paint(@Nullable Ink fill, @Nullable Pen pen) {
        List<String> attributes = new ArrayList<>(List.of("fill", fill == null ? "none" : colour.apply(fill)));
        if (pen != null) {
            attributes.addAll(List.of("stroke", colour.apply(pen.ink()), "stroke-width", number(pen.width())));
            if (!pen.dashes().isEmpty()) {
                attributes.addAll(List.of(
                        "stroke-dasharray",
                        pen.dashes().stream().map(Svg::number).collect(joining(" "))));
            }
        }
        return attributes;
    }

    /** {@code attributes} alternates names and values. */
    private void element(String name, String text, List<String> attributes) {
        try {
            xml.writeStartElement(name);
            for (int i = 0; i < attributes.size(); i += 2) {
                xml.writeAttribute(attributes.get(i), attributes.get(i + 1));
            }
            xml.writeCharacters(text);
            xml.writeEndElement();
        } catch (XMLStreamException e) {
            throw new IllegalStateException("writing to memory failed", e);
        }
    }

    private static String points(List<Point> points) {
        return points.stream().map(p -> number(p.x()) + "," + number(p.y())).collect(joining(" "));
    }

    private static String number(double value) {
        return BigDecimal.valueOf(Math.round(value * 10), 1)
                .stripTrailingZeros()
                .toPlainString();
    }
}
