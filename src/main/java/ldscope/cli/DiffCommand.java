package ldscope.cli;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import ldscope.compare.Comparison;
import ldscope.compare.Fleet;
import ldscope.compare.Nodes;
import ldscope.diagram.PictureFormat;
import ldscope.diagram.Pictures;
import ldscope.diagram.Poster;
import ldscope.diagram.View;
import ldscope.diagram.matrix.NodeGrid;
import ldscope.drawing.Theme;
import ldscope.report.DiffJson;
import ldscope.report.DiffText;
import ldscope.report.Redacted;
import ldscope.share.Story;
import ldscope.share.WebPage;
import ldscope.source.Sources;
import ldscope.sysroot.Refusal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "diff",
        description = "Compare two installs, roots or snapshots, or group many nodes by how they resolve.",
        footer = {
            "Exit status: 0 no difference, 1 there is one, 2 could not run or could not follow.",
            "",
            "Examples:",
            "  ldscope diff /opt/openmpi-4.1 /opt/openmpi-5.0",
            "  ldscope diff login.ldsnap compute.ldsnap -o both.png",
            "  ldscope diff el8.ldsnap el9.ldsnap /apps",
            "  ldscope diff /apps --without openssl-libs",
            "  ldscope diff nodes/ -o nodes.png"
        })
final class DiffCommand extends Subcommand {
    @Parameters(
            paramLabel = "A B [C]",
            description =
                    "Each an install, a root, an image or a snapshot; or one folder of snapshots. Plain folders after two roots are put into both, as by --bind.")
    private List<String> paths = new ArrayList<>();

    @Option(
            names = {"-o", "--output"},
            order = 0,
            paramLabel = "FILE",
            description =
                    "Also draw the two, or the grid of many, as .png, .svg, .dot or .mmd, or write a page named *.html.")
    private @Nullable Path file;

    @Mixin
    private RedactOptions redact = new RedactOptions();

    @Mixin
    private ViewOptions view = new ViewOptions();

    @Mixin
    private PageOptions page = new PageOptions();

    @Mixin
    private Examined examined = new Examined();

    @Mixin
    private Sides sides = new Sides();

    @Mixin
    private Output output = new Output();

    @Override
    int run(Console console) {
        paths = examined.root == null ? Nodes.listed(paths) : paths;
        if (isMove()) {
            paths.subList(2, paths.size()).forEach(examined.container::bind);
            paths = paths.subList(0, 2);
        }
        return paths.size() > 2 ? many(console) : two(console);
    }

    /** Two roots and then plain folders ask what stops in those folders on a move from one root to the other. */
    private boolean isMove() {
        return paths.size() > 2
                && arePlainFolders(paths.subList(2, paths.size()))
                && Sources.isRoot(paths.get(0))
                && Sources.isRoot(paths.get(1));
    }

    private boolean arePlainFolders(List<String> some) {
        return examined.root == null
                && !examined.remote.isRemote()
                && some.stream().allMatch(path -> new File(path).isDirectory() && !Sources.isRoot(path));
    }

    private int two(Console console) {
        Optional.ofNullable(file).ifPresent(PageOptions::requireFormat);
        boolean isPage = file != null && PageOptions.isPage(file);
        Comparison real =
                sides.compare(sides.open(paths, examined, console.progress()), examined, isPage, console.progress());
        Comparison comparison = redact.words()
                .map(words -> Redacted.of(real, words, console.progress()))
                .orElse(real);
        if (file != null) {
            draw(comparison, file, console);
        }
        if (output.isJson()) {
            DiffJson.print(comparison, console.out());
        } else {
            DiffText.print(comparison, output.verbose, console.terminal());
        }
        return !comparison.differences().isEmpty()
                ? Cli.FOUND
                : comparison.isIncomplete() ? Cli.COULD_NOT_RUN : Cli.CLEAN;
    }

    private void draw(Comparison comparison, Path path, Console console) {
        Pictures pictures = Pictures.of(comparison);
        View asked = view.view(pictures);
        Optional<Poster> chosen =
                asked.equals(View.OPENING) ? Optional.empty() : Optional.of(pictures.pairPoster(asked));
        Story story = new Story(pictures, Optional.empty(), chosen);
        if (PageOptions.isPage(path)) {
            page.write(story, path, view.theme(), redact, console);
        } else {
            PictureFormat.of(path)
                    .save(chosen.orElseGet(story::poster), view.theme().orElse(Theme.LIGHT), path);
        }
    }

    private int many(Console console) {
        if (sides.areSet()) {
            throw new Refusal("the --left- and --right- options need two sides, not " + paths.size());
        } else if (file != null) {
            PageOptions.requireFormat(file, "a grid of nodes");
        }
        Nodes nodes = examined.nodes(paths, console.progress());
        Fleet real = nodes.fleet(console.progress());
        Fleet fleet = redact.words()
                .map(words -> Redacted.of(real, nodes, words, console.progress()))
                .orElse(real);
        if (file != null && PageOptions.isPage(file)) {
            PageOptions.write(WebPage.of(fleet, view.theme()), file, redact, console);
        } else if (file != null) {
            PictureFormat.of(file).save(NodeGrid.poster(fleet), view.theme().orElse(Theme.LIGHT), file);
        }
        if (output.isJson()) {
            DiffJson.print(fleet, console.out());
        } else {
            DiffText.print(fleet, output.verbose, console.terminal());
        }
        if (paths.size() == 3 && arePlainFolders(paths)) {
            console.flush();
            console.complain("these were taken as three nodes, since the first two are no roots");
            console.complain("to see what a move would stop in the third, " + Sides.ROOTS);
        }
        return FailOn.status(fleet);
    }
}
