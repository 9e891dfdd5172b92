package ldscope.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import ldscope.diagram.Pictures;
import ldscope.drawing.Theme;
import ldscope.report.BugReport;
import ldscope.share.Story;
import ldscope.source.ReportPage;
import ldscope.source.Source;
import ldscope.source.WholeFile;
import ldscope.sysroot.Refusal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "report",
        description = "Write a bug report: one web page, or Markdown and a picture.",
        footer = {
            "Examples:",
            "  ldscope report /opt/openmpi --redact -o bug.html",
            "  ldscope report login.ldsnap compute.ldsnap -o report",
            "  ldscope report --diff /opt/openmpi-4.1 /opt/openmpi-5.0 -o report"
        })
final class ReportCommand extends Subcommand {
    @Parameters(paramLabel = "PATH", description = Examined.PATHS)
    private List<String> paths = new ArrayList<>();

    @Option(
            names = {"-o", "--output"},
            order = 0,
            required = true,
            paramLabel = "PLACE",
            description = "A page named *.html, or else a folder for report.md and graph.png, made if need be.")
    private Path place;

    @Option(
            names = "--diff",
            order = 3,
            description =
                    "Compare the two paths. Implied if either is a root, an archive or a snapshot, and by a --left- or --right- option.")
    private boolean diff;

    @Mixin
    private RedactOptions redact = new RedactOptions();

    @Option(
            names = "--theme",
            order = 43,
            paramLabel = "THEME",
            description = "light or dark. Default: light, and for a page its reader's.")
    private @Nullable Theme theme;

    @Mixin
    private PageOptions page = new PageOptions();

    @Mixin
    private Examined examined = new Examined();

    @Mixin
    private Sides sides = new Sides();

    @Mixin
    private FailOn failOn = new FailOn();

    @Override
    int run(Console console) {
        if (place.toString().equals(Console.STANDARD_OUTPUT)) {
            throw new Refusal("a report is a page or two files, so -o takes NAME.html or a folder");
        } else if (PageOptions.isPage(place)) {
            WholeFile.requireWritable(place);
        }
        Pictures real = examine(console);
        Story story = redact.words()
                .map(words -> Story.of(real).redacted(words, console.progress()))
                .orElse(Story.of(real));
        if (PageOptions.isPage(place)) {
            page.write(story, place, Optional.ofNullable(theme), redact, console);
            console.terminal().line(place.toString());
        } else {
            story.report(story.poster(), Objects.requireNonNullElse(theme, Theme.LIGHT))
                    .save(place);
            console.terminal()
                    .line(place.resolve(BugReport.TEXT_FILE).toString())
                    .line(place.resolve(BugReport.PICTURE_FILE).toString());
        }
        return Math.max(
                failOn.status(real.analysis()),
                real.comparison().map(both -> failOn.status(both.left())).orElse(Cli.CLEAN));
    }

    private Pictures examine(Console console) {
        List<String> named = paths.size() == 1 && examined.root == null ? ReportPage.sides(paths.get(0)) : paths;
        boolean asked = diff || sides.areSet();
        if (asked || (named.size() == 2 && examined.root == null)) {
            List<Source> sources = sides.open(named, examined, console.progress());
            if (asked || sources.stream().anyMatch(source -> source.kind() != Source.Kind.THIS_MACHINE)) {
                return Pictures.of(sides.compare(sources, examined, true, console.progress()));
            }
        }
        return Pictures.of(examined.analyse(named, console.progress()));
    }
}
