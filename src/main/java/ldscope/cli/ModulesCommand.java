package ldscope.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import ldscope.analysis.Scenario;
import ldscope.analysis.site.ModuleConflicts;
import ldscope.analysis.site.SiteCheck;
import ldscope.diagnosis.Severity;
import ldscope.modules.Modulefile;
import ldscope.modules.StoredSite;
import ldscope.report.ModulesReport;
import ldscope.source.Source;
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
            "  ldscope modules --conflicts --root site.ldsnap"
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

    @Mixin
    private Examined examined = new Examined();

    @Mixin
    private Output.OfFindings output = new Output.OfFindings();

    @Mixin
    private FailOn failOn = new FailOn();

    @Override
    int run(Console console) {
        if (!names.isEmpty() && isStoredSite(Path.of(names.get(0)))) {
            examined.root = names.remove(0);
        }
        examined.conditions.takeModules(conflicts ? List.of() : names);
        Source source = examined.openSite(console.progress());
        Scenario scenario = examined.conditions.scenario(source);
        List<Modulefile> modules = SiteCheck.modules(source, names, console.progress());
        Optional<ModuleConflicts> pairs = conflicts
                ? Optional.of(ModuleConflicts.of(source, scenario, modules, console.progress()))
                : Optional.empty();
        SiteCheck check = pairs.map(ModuleConflicts::check)
                .orElseGet(() -> SiteCheck.of(source, scenario, modules, console.progress()));
        ModulesReport report = new ModulesReport(source, check, pairs, failOn.baseline);
        if (output.isJson()) {
            report.json(console.out());
        } else {
            report.text(output.verbose, output.brief, console.terminal());
        }
        int status = failOn.status(
                check.rows().stream().flatMap(row -> row.findings().stream()).toList());
        if (failOn.counts(Severity.WARNING)
                && pairs.stream().flatMap(found -> found.all().stream()).anyMatch(failOn.baseline::isNew)) {
            return Cli.FOUND;
        }
        return status == Cli.CLEAN && check.count(SiteCheck.Health.UNKNOWN) > 0 ? Cli.COULD_NOT_RUN : status;
    }

    /** A snapshot or a root may stand first, as for the other commands. A module's name may also be that of a folder here. */
    private static boolean isStoredSite(Path path) {
        return Files.isRegularFile(Path.of(path + StoredSite.FILE))
                || (Files.isRegularFile(path) && path.toString().matches(".*\\.(ldsnap|zip|html)"));
    }
}
