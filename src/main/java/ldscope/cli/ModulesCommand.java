package ldscope.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import ldscope.analysis.site.SiteCheck;
import ldscope.diagnosis.Severity;
import ldscope.modules.StoredSite;
import ldscope.report.ModulesReport;
import ldscope.report.Redacted;
import ldscope.share.WebPage;
import ldscope.source.Source;
import ldscope.source.WholeFile;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Refusal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "modules",
        description = "Say which of a site's modules are broken, each in the environment that it gives.",
        footer = {
            "Examples:",
            "  ldscope modules",
            "  ldscope modules netcdf 'py-*'",
            "  ldscope modules --conflicts --root site.ldsnap -o site.html"
        })
final class ModulesCommand extends Subcommand {
    @Parameters(
            paramLabel = "NAME",
            description = "Modules, with or without a version, or globs. Default: all of MODULEPATH, at every level.")
    private List<String> names = new ArrayList<>();

    @Option(
            names = "--conflicts",
            order = 1,
            description = "Also find the pairs in which loading the second breaks the first.")
    private boolean conflicts;

    @Option(
            names = {"-o", "--output"},
            order = 0,
            paramLabel = "FILE",
            description = "Also write a page named *.html, for someone who has no ldscope.")
    private @Nullable Path file;

    @Mixin
    private RedactOptions redact = new RedactOptions();

    @Mixin
    private Examined examined = new Examined();

    @Mixin
    private Output.OfFindings output = new Output.OfFindings();

    @Mixin
    private FailOn failOn = new FailOn();

    @Override
    int run(Console console) {
        if (file != null && !PageOptions.isPage(file)) {
            throw new Refusal(file + ": the answer is written as a page, so -o takes NAME.html");
        } else if (file != null) {
            WholeFile.requireWritable(file);
        }
        if (!names.isEmpty() && isStoredSite(Path.of(names.get(0)))) {
            examined.root = names.remove(0);
        }
        examined.conditions.takeModules(conflicts ? List.of() : names);
        Progress progress = console.progress();
        Source source = examined.openSite(progress);
        ModulesReport real = ModulesReport.of(
                source, examined.conditions.scenario(source), names, conflicts, failOn.baseline, progress);
        ModulesReport report =
                redact.words().map(words -> Redacted.of(real, words, progress)).orElse(real);
        if (file != null) {
            PageOptions.write(WebPage.of(report, progress), file, redact, console);
        }
        if (output.isJson()) {
            report.json(console.out());
        } else {
            report.text(output.verbose, output.brief, console.terminal());
        }
        if (failOn.counts(Severity.WARNING) && real.pairs().stream().anyMatch(failOn.baseline::isNew)) {
            return Cli.FOUND;
        }
        int status = failOn.status(real.findings());
        return status == Cli.CLEAN && real.check().count(SiteCheck.Health.UNKNOWN) > 0 ? Cli.COULD_NOT_RUN : status;
    }

    /** A snapshot or a root may stand first, as for the other commands. A module's name may also be that of a folder here. */
    private static boolean isStoredSite(Path path) {
        return Files.isRegularFile(Path.of(path + StoredSite.FILE))
                || (Files.isRegularFile(path) && path.toString().matches(".*\\.(ldsnap|zip|html)"));
    }
}
