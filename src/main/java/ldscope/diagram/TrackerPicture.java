package ldscope.diagram;

import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import javax.imageio.ImageIO;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageInputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;
import ldscope.Internal;
import ldscope.analysis.Analysis;
import ldscope.compare.Comparison;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Severity;
import ldscope.drawing.Drawing;
import ldscope.drawing.Raster;
import ldscope.drawing.Theme;

/** The picture of a bug report: cropped to the problem, legible when a tracker shows it 800 pixels wide, and small. */
public final class TrackerPicture {
    private static final int MOST_BYTES = 85_000;

    /** At 800 pixels, a drawing this wide still has labels of 9. */
    private static final double MOST_WIDTH = 1060;

    private static final double MOST_HEIGHT = 1100;

    /** Sharp on a dense screen where the bytes allow it. */
    private static final List<Integer> PIXEL_WIDTHS = List.of(1600, 1200, 1000, 800, 600, 400);

    private TrackerPicture() {}

    /** Of the worst finding, or the map if there is no error or warning. */
    public static byte[] png(Analysis analysis, Theme theme) {
        return png(
                poster(
                        Pictures.of(analysis),
                        analysis.findings().stream().findFirst().filter(worst -> worst.severity() != Severity.NOTE)),
                theme);
    }

    /** The finding with its rivals if that fits, or else ever less of its chain. Without a finding, or a file in it, the map. */
    @Internal
    public static Poster poster(Pictures pictures, Optional<Finding> finding) {
        Optional<Scope.Nodes> whole = finding.map(Pictures::scopeOf)
                .map(Scope.Nodes.class::cast)
                .filter(nodes -> !pictures.sketch(View.of(nodes)).cards().isEmpty());
        Poster best = pictures.poster(whole.map(View::of).orElse(View.OPENING));
        List<String> chain = whole.map(Scope.Nodes::chain).orElse(List.of());
        for (int start = 0; start < chain.size() - 1 && excess(best) > 1; start++) {
            Poster cropped = pictures.poster(View.of(
                    new Scope.Nodes(whole.orElseThrow().title(), chain.subList(start, chain.size()), List.of())));
            best = excess(cropped) < excess(best) ? cropped : best;
        }
        return best;
    }

    public static byte[] png(Comparison comparison, Theme theme) {
        Pictures pictures = Pictures.of(comparison);
        return png(pictures.pairPoster(ofFault(pictures).orElse(View.OPENING)), theme);
    }

    /** The ways to a comparison's faults, if it has any that can be drawn. */
    @Internal
    public static Optional<View> ofFault(Pictures pictures) {
        Scope.Nodes ways = pictures.shownOf(pictures.comparison().orElseThrow().faults());
        return ways.chain().isEmpty() ? Optional.empty() : Optional.of(View.of(ways));
    }

    private static double excess(Poster poster) {
        Drawing drawing = poster.drawing();
        return Math.max(drawing.bounds().width() / MOST_WIDTH, drawing.bounds().height() / MOST_HEIGHT);
    }

    @Internal
    public static byte[] png(Poster poster, Theme theme) {
        Drawing drawing = poster.drawing();
        ByteArrayOutputStream png = new ByteArrayOutputStream();
        for (int width : PIXEL_WIDTHS) {
            png.reset();
            // Half a pixel short, since the size is rounded up.
            double scale = (width - 0.5)
                    / Math.max(drawing.bounds().width(), drawing.bounds().height() / 3);
            try {
                Raster.writePng(indexed(Raster.image(drawing, theme, drawing.bounds(), scale)), png);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            if (png.size() <= MOST_BYTES) {
                break;
            }
        }
        return png.toByteArray();
    }

    /** In 256 colours, which makes a PNG a third the size. The JDK picks a palette only for a GIF. */
    private static BufferedImage indexed(BufferedImage image) throws IOException {
        ByteArrayOutputStream gif = new ByteArrayOutputStream();
        try (ImageOutputStream out = new MemoryCacheImageOutputStream(gif)) {
            ImageIO.write(image, "gif", out);
        }
        return ImageIO.read(new MemoryCacheImageInputStream(new ByteArrayInputStream(gif.toByteArray())));
    }
}
