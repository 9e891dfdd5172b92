package ldscope.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import ldscope.analysis.Analysis;
import ldscope.diagram.PictureFormat;
import ldscope.diagram.Pictures;
import ldscope.diagram.Poster;
import ldscope.diagram.View;
import ldscope.diagram.matrix.PluginMatrix;
import ldscope.drawing.Theme;
import ldscope.report.Redacted;
import ldscope.share.Story;
import ldscope.sysroot.Progress;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "export",
        description = "Draw the graph, with its legend, into a file. Needs no display.",
        footer = {
            "Examples:",
            "  ldscope export /opt/openmpi -o graph.png",
            "  ldscope export /opt/openmpi --focus libhwloc --depth 1 -o hwloc.svg",
            "  ldscope export --root node7.ldsnap --all -o everything.dot"
        })
final class ExportCommand extends Subcommand {
    @Parameters(paramLabel = "PATH", description = Examined.PATHS)
    private List<String> paths = new ArrayList<>();

    @Option(
            names = {"-o", "--output"},
            order = 0,
            required = true,
            paramLabel = "FILE",
            description = "Where to write. Its name ends in .png, .svg, .dot or .mmd, or in .html for a page.")
    private Path file;

    @Option(names = "--plugins", order = 3, description = "Draw the plugin matrix instead, as .png or .svg.")
    private boolean plugins;

    @Mixin
    private Examined examined = new Examined();

    @Mixin
    private ViewOptions view = new ViewOptions();

    @Mixin
    private RedactOptions redact = new RedactOptions();

    @Mixin
    private PageOptions page = new PageOptions();

    @Mixin
    private FailOn failOn = new FailOn();

    @Override
    int run(Console console) {
        if (plugins) {
            PageOptions.requireFormat(file, "the plugin matrix");
        } else {
            PageOptions.requireFormat(file);
        }
        Progress progress = console.progress();
        boolean isPage = PageOptions.isPage(file);
        Analysis real = isPage ? examined.analyse(paths, progress) : examined.resolve(paths, progress);
        Analysis analysis =
                redact.words().map(words -> Redacted.of(real, words, progress)).orElse(real);
        progress.report("Drawing", 0, 0);
        Pictures pictures = Pictures.of(analysis);
        View asked = view.view(pictures);
        Supplier<Poster> poster =
                () -> plugins ? PluginMatrix.of(analysis).poster(List.of(analysis), "") : pictures.poster(asked);
        if (isPage) {
            Optional<Poster> chosen =
                    !plugins && asked.equals(View.OPENING) ? Optional.empty() : Optional.of(poster.get());
            page.write(new Story(pictures, Optional.empty(), chosen), file, view.theme(), redact, console);
        } else {
            PictureFormat.of(file).save(poster.get(), view.theme().orElse(Theme.LIGHT), file);
        }
        return failOn.status(real);
    }
}
