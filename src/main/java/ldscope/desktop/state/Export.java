package ldscope.desktop.state;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import ldscope.diagram.PictureFormat;
import ldscope.diagram.Png;
import ldscope.diagram.Poster;
import ldscope.drawing.Box;
import ldscope.drawing.Drawing;
import ldscope.drawing.Raster;
import ldscope.drawing.Theme;

/** How what the window shows is to be saved. */
public record Export(Format format, Theme theme, Size size) {
    /** A bug report, or a picture alone. */
    public enum Format {
        PAGE("Web page", ".html"),
        /** A folder of two files. */
        MARKDOWN("Markdown", "/"),
        PNG("PNG", PictureFormat.PNG.suffix()),
        SVG("SVG", PictureFormat.SVG.suffix()),
        DOT("DOT", PictureFormat.DOT.suffix()),
        MERMAID("Mermaid", PictureFormat.MERMAID.suffix());

        private final String label;
        private final String suffix;

        Format(String label, String suffix) {
            this.label = label;
            this.suffix = suffix;
        }

        public String label() {
            return label;
        }

        public boolean isReport() {
            return this == PAGE || this == MARKDOWN;
        }

        /** Whether other programs draw it. */
        public boolean isText() {
            return this == DOT || this == MERMAID;
        }
    }
    /** Of a PNG. */
    public enum Size {
        /** As wide as a bug tracker shows a picture. */
        TRACKER("900 px"),
        SINGLE("1×"),
        DOUBLE("2×"),
        TRIPLE("3×");
        private final String label;

        Size(String label) {
            this.label = label;
        }

        public String label() {
            return label;
        }

        double scale(Box area) {
            return switch (this) {
                // Half a pixel short, since the size is rounded up.
                case TRACKER -> 899.5 / area.width();
                case SINGLE -> 1;
                case DOUBLE -> 2;
                case TRIPLE -> 3;
            };
        }
    }

    /** DOT and Mermaid are for boxes and arrows. */
    public static List<Format> formatsOf(Poster poster, boolean hasReport) {
        return Stream.of(Format.values())
                .filter(format -> (hasReport || !format.isReport())
                        && !(format.isText() && poster.sketches().isEmpty()))
                .toList();
    }

    /** Such as {@code ompi5-around-libucs.so.0}: safe in a shell, and on any file system. */
    public static String stem(String words) {
        String stem = words.toLowerCase(Locale.ROOT)
                .replaceAll("[^\\p{L}\\p{N}._+]+", "-")
                .replaceAll("^[-.]+|[-.]+$", "");
        return stem.isEmpty() ? "picture" : stem.substring(0, Math.min(stem.length(), 80));
    }

    /** A name that ends in a slash may yet be typed on, so it asks for no format. */
    public static Optional<Format> formatOf(String file) {
        return Stream.of(Format.values())
                .filter(format -> format != Format.MARKDOWN
                        && file.toLowerCase(Locale.ROOT).endsWith(format.suffix))
                .findFirst();
    }

    /** With this format's suffix in place of another's. */
    public String renamed(String file) {
        Optional<Format> old = formatOf(file);
        if (old.equals(Optional.of(format))) {
            return file;
        }
        return old.map(other -> file.substring(0, file.length() - other.suffix.length()))
                        .orElse(file.replaceFirst("/$", ""))
                + format.suffix;
    }

    /** Such as "1800 × 1200 pixels". */
    public String dimensions(Box area) {
        double scale = format == Format.PNG ? size.scale(area) : 1;
        return (int) Math.ceil(area.width() * scale) + " × " + (int) Math.ceil(area.height() * scale) + " pixels";
    }

    public BufferedImage image(Drawing drawing) {
        return Png.image(drawing, theme, size.scale(drawing.bounds()));
    }

    public void write(Poster poster, OutputStream out) throws IOException {
        if (format == Format.PNG) {
            Raster.writePng(image(poster.drawing()), out);
        } else {
            PictureFormat.valueOf(format.name()).write(poster, theme, out);
        }
    }
}
