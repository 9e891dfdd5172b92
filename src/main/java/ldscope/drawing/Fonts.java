package ldscope.drawing;

import java.awt.Font;
import java.awt.FontFormatException;
import java.awt.font.FontRenderContext;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** The bundled DejaVu faces, made to work on a machine with no display and no fonts of its own. */
public final class Fonts {
    private static final FontRenderContext FRACTIONAL = new FontRenderContext(null, true, true);

    private Fonts() {}

    /** A bundled font file, such as {@code DejaVuSansMono}. */
    public static URL file(String name) {
        return Objects.requireNonNull(Fonts.class.getResource("/net/sf/jasperreports/fonts/dejavu/" + name + ".ttf"));
    }

    static Font of(Face face) {
        return Loaded.FACES.get(face.ordinal());
    }

    static double width(Face face, String text) {
        return of(face).getStringBounds(text, FRACTIONAL).getWidth();
    }

    private static final class Loaded {
        static final List<Font> FACES = load();

        private static List<Font> load() {
            try {
                ignoreSystemFonts();
                Font regular = read("DejaVuSans");
                Font bold = read("DejaVuSans-Bold");
                return Arrays.stream(Face.values())
                        .map(face -> (face.bold() ? bold : regular).deriveFont((float) face.size()))
                        .toList();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            } catch (FontFormatException e) {
                throw new IllegalStateException(e);
            }
        }

        /** Java2D fails where fontconfig finds no font, even for a bundled one, unless given its own configuration. */
        private static void ignoreSystemFonts() throws IOException {
            Path configuration = Files.createTempFile("ldscope-fonts", ".properties");
            configuration.toFile().deleteOnExit();
            Files.writeString(configuration, "version=1\nsequence.allfonts=default\n");
            System.setProperty("sun.awt.fontconfig", configuration.toString());
            System.setProperty("java.awt.headless", "true");
        }

        private static Font read(String name) throws IOException, FontFormatException {
            try (InputStream in = file(name).openStream()) {
                return Font.createFont(Font.TRUETYPE_FONT, in);
            }
        }
    }
}
