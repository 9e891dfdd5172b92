package ldscope.share;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import ldscope.analysis.site.SiteCheck;
import ldscope.compare.Fleet;
import ldscope.diagnosis.Finding;
import ldscope.diagram.Pictures;
import ldscope.diagram.TrackerPicture;
import ldscope.diagram.matrix.NodeGrid;
import ldscope.drawing.Svg;
import ldscope.drawing.Theme;
import ldscope.report.ComparisonReport;
import ldscope.report.ModulesReport;
import ldscope.report.ReportText;
import ldscope.shell.Quoting;
import ldscope.source.ReportPage;
import ldscope.source.Snapshots;
import ldscope.source.WholeFile;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Refusal;

/** A report as one file that needs no network: its text, its pictures, a little script, and the snapshots that it was made from. */
public final class WebPage {
    private static final int MOST_MODULES_DRAWN = 6;

    private final ReportText text;
    private final String pictures;
    private final Optional<Theme> theme;
    private List<Enclosure> snapshots = List.of();
    private Optional<String> lack = Optional.empty();

    private WebPage(ReportText text, List<Gallery.Scene> scenes, Optional<Theme> theme) {
        this.text = text;
        this.pictures = Gallery.html(scenes, text.findings());
        this.theme = theme;
    }

    /** Without a theme, it follows the reader's. */
    public static WebPage of(Story story, Optional<Theme> theme, boolean withSnapshot, Progress progress) {
        progress.report("Drawing", 0, 0);
        WebPage page = new WebPage(story.text(), story.scenes(), theme);
        return withSnapshot ? page.enclosing(story, ReportPage.MOST_BYTES, progress) : page;
    }

    public static WebPage of(Fleet fleet, Optional<Theme> theme) {
        Gallery.Scene grid = new Gallery.Scene("Nodes", NodeGrid.poster(fleet), List.of(), Optional.empty());
        return new WebPage(ComparisonReport.of(fleet), List.of(grid), theme);
    }

    /** A site is too large to enclose. The first few broken modules are resolved again to be drawn, since their rows keep no graph. */
    public static WebPage of(ModulesReport site, Progress progress) {
        progress.report("Drawing", 0, 0);
        List<Gallery.Scene> scenes = new ArrayList<>();
        for (SiteCheck.Row row : site.faulty()) {
            Finding worst = row.findings().get(0);
            if (scenes.size() < MOST_MODULES_DRAWN && !worst.programs().isEmpty()) {
                Pictures pictures = Pictures.of(SiteCheck.analyse(
                        row.module(), site.source(), site.scenario().checkingFixes(false)));
                Optional<Finding> drawn = pictures.analysis().findings().stream()
                        .filter(finding -> finding.key().equals(worst.key()))
                        .findFirst();
                scenes.add(new Gallery.Scene(
                        row.module().name(),
                        TrackerPicture.poster(pictures, drawn),
                        List.of(worst),
                        Optional.of(pictures)));
            }
        }
        return new WebPage(site.report(), scenes, Optional.empty());
    }

    WebPage enclosing(Story story, int mostBytes, Progress progress) {
        try {
            snapshots = story.originals().stream()
                    .map(side -> Enclosure.of(side, progress))
                    .toList();
            if (size() > mostBytes) {
                throw new Refusal("the page would pass " + mostBytes / 1_000_000 + " MB with it");
            }
        } catch (Refusal e) {
            snapshots = List.of();
            lack = Optional.of("The snapshot is left out: " + e.getMessage() + ".");
        }
        return this;
    }

    /** What it holds besides its text and pictures, or why it does not, a sentence each. */
    public List<String> shared() {
        return Stream.concat(lack.stream(), IntStream.range(0, snapshots.size()).mapToObj(this::contents))
                .toList();
    }

    /** The snapshots' variables and folders, a line each. */
    public List<String> listing() {
        return snapshots.stream()
                .flatMap(snapshot -> Stream.concat(snapshot.variables().stream(), snapshot.folders().stream()))
                .distinct()
                .toList();
    }

    private String name(int side) {
        return (snapshots.size() == 1 ? "" : side == 0 ? "left " : "right ") + "snapshot";
    }

    private String contents(int side) {
        return "The " + name(side) + " holds " + snapshots.get(side).contents() + ".";
    }

    /** As a file of this name. */
    String html(String file) {
        Html body = new Html(text.findings(), pictures).markup("<header>");
        text.writing().accept(body);
        if (!snapshots.isEmpty()) {
            body.heading(3, "Open it in ldscope")
                    .paragraph("This page holds " + (snapshots.size() == 1 ? "a snapshot" : "a snapshot of each side")
                            + ", to explore and to try changes on.")
                    .code("sh", commands(file, snapshots));
        }
        for (int side = 0; side < snapshots.size(); side++) {
            Enclosure snapshot = snapshots.get(side);
            body.markup("<details><summary>What the " + name(side) + " holds</summary>")
                    .paragraph(contents(side))
                    .markup("<p>" + ReportPage.LINK + snapshot.base64() + "\" download=\""
                            + name(side).replace(' ', '-') + Snapshots.SUFFIX + "\">Save it as a file</a></p>")
                    .code("text", snapshot.variables())
                    .code("text", snapshot.folders())
                    .markup("</details>");
        }
        lack.ifPresent(body::paragraph);
        body.markup("<footer>" + Html.escape(text.signature()) + "</footer>\n</main>");
        return document(text.title(), body.toString(), theme);
    }

    /** Sides that were asked different things are opened one at a time. */
    private static List<String> commands(String file, List<Enclosure> snapshots) {
        BiFunction<String, Enclosure, String> command = (name, snapshot) ->
                ("ldscope " + Quoting.quote(name) + " " + String.join(" ", snapshot.options())).strip();
        return snapshots.stream().map(Enclosure::options).distinct().count() == 1
                ? List.of(command.apply(file, snapshots.get(0)))
                : List.of(
                        command.apply(file + "#left", snapshots.get(0)),
                        command.apply(file + "#right", snapshots.get(1)));
    }

    /** The script is the same in every page, and the browser is told to run nothing else and to fetch nothing. */
    private static String document(String title, String body, Optional<Theme> theme) {
        String script = resource("page.js");
        String colours = theme.map(WebPage::colours)
                .orElse(colours(Theme.LIGHT) + "@media screen and (prefers-color-scheme: dark){" + colours(Theme.DARK)
                        + "}");
        return """
                <!DOCTYPE html>
                <html lang="en"><head><meta charset="utf-8">%s">
                <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-%s'">
                <meta name="viewport" content="width=device-width, initial-scale=1">
                <title>%s</title>
                <style>%s
                %s</style></head>
                <body>
                %s<script>%s</script>
                </body></html>
                """.formatted(
                ReportPage.MARK, sha256(script), Html.escape(title), colours, resource("page.css"), body, script);
    }

    private static String colours(Theme theme) {
        return ":root{color-scheme:" + theme + ";" + Svg.variables(theme) + "}";
    }

    private static String sha256(String script) {
        try {
            return Base64.getEncoder()
                    .encodeToString(MessageDigest.getInstance("SHA-256").digest(script.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every Java has SHA-256", e);
        }
    }

    private static String resource(String name) {
        try (InputStream in = Objects.requireNonNull(WebPage.class.getResourceAsStream(name))) {
            // A browser takes the hash after it has made every line end alike.
            return new String(in.readAllBytes(), UTF_8).replace("\r\n", "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** In bytes, under the longest name that a file can have. */
    public int size() {
        return html("x".repeat(255)).getBytes(UTF_8).length;
    }

    public void save(Path file) {
        WholeFile.write(
                file, out -> out.write(html(String.valueOf(file.getFileName())).getBytes(UTF_8)));
    }
}
