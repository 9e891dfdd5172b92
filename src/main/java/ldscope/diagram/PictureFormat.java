package ldscope.diagram;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import ldscope.diagram.export.Dot;
import ldscope.diagram.export.Mermaid;
import ldscope.drawing.Svg;
import ldscope.drawing.Theme;
import ldscope.source.WholeFile;
import ldscope.sysroot.Refusal;

/** The files that a picture can be saved as. */
public enum PictureFormat {
    PNG(".png", Png::write),
    SVG(".svg", (poster, theme, out) -> Svg.write(poster.drawing(), theme, out)),
    DOT(".dot", Dot::write),
    MERMAID(".mmd", Mermaid::write);

    private interface Writer {
        void write(Poster poster, Theme theme, OutputStream out) throws IOException;
    }

    private final String suffix;
    private final Writer writer;

    PictureFormat(String suffix, Writer writer) {
        this.suffix = suffix;
        this.writer = writer;
    }

    /** The format that the file's name asks for. */
    public static PictureFormat of(Path file) {
        String name = file.toString().toLowerCase(Locale.ROOT);
        return Arrays.stream(values())
                .filter(format -> name.endsWith(format.suffix))
                .findFirst()
                .orElseThrow(() -> new Refusal(file + ": the name of a picture must end in one of "
                        + Arrays.stream(values()).map(PictureFormat::suffix).collect(joining(", "))
                        + ", and that of a page in .html"));
    }

    public String suffix() {
        return suffix;
    }

    public void write(Poster poster, Theme theme, OutputStream out) throws IOException {
        writer.write(poster, theme, out);
    }

    public void save(Poster poster, Theme theme, Path file) {
        WholeFile.write(file, out -> write(poster, theme, out));
    }
}
