package ldscope.report;

import java.io.Writer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import ldscope.Internal;
import ldscope.analysis.Scenario;
import ldscope.analysis.site.ModuleConflicts;
import ldscope.analysis.site.ModuleConflicts.Conflict;
import ldscope.analysis.site.SiteCheck;
import ldscope.analysis.site.SiteCheck.Health;
import ldscope.analysis.site.SiteCheck.Row;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Words;
import ldscope.modules.Modulefile;
import ldscope.report.Terminal.Style;
import ldscope.report.TextTable.Cell;
import ldscope.source.Source;
import ldscope.sysroot.Progress;

/** {@code modules} as text, as JSON and as a report. */
@Internal
public record ModulesReport(
        Source source, Scenario scenario, SiteCheck check, Optional<ModuleConflicts> conflicts, Baseline baseline) {
    /** Of the modules that break one in the same way, this many get a line each. */
    private static final int MOST_PAIRS = 3;

    /** So few modules have room for their findings in full. */
    private static final int FEW = 5;

    /** After more rows than this, the headline has scrolled away. */
    private static final int SCREEN = 20;

    /** Of the modules that the names mean, or with no names of all. */
    public static ModulesReport of(
            Source source,
            Scenario scenario,
            List<String> names,
            boolean withConflicts,
            Baseline baseline,
            Progress progress) {
        List<Modulefile> modules = SiteCheck.modules(source, names, progress);
        if (withConflicts) {
            ModuleConflicts pairs = ModuleConflicts.of(source, scenario, modules, progress);
            return new ModulesReport(source, scenario, pairs.check(), Optional.of(pairs), baseline);
        }
        return new ModulesReport(
                source, scenario, SiteCheck.of(source, scenario, modules, progress), Optional.empty(), baseline);
    }

    /** The rows that have an error or a warning, worst first. */
    public List<Row> faulty() {
        return check.rows().stream().filter(row -> !row.findings().isEmpty()).toList();
    }

    public List<Finding> findings() {
        return check.rows().stream().flatMap(row -> row.findings().stream()).toList();
    }

    public List<Conflict> pairs() {
        return conflicts.map(ModuleConflicts::all).orElse(List.of());
    }

    /** With {@code verbose}, each finding is printed in full. */
    public void text(boolean verbose, boolean brief, Terminal out) {
        List<Row> rows = check.rows();
        List<Row> faulty = faulty();
        Style style = style(rows.get(0).health());
        out.line(style, check.headline() + ".");
        if (baseline != Baseline.NONE) {
            List<String> worse = faulty.stream()
                    .filter(row -> row.findings().stream().anyMatch(baseline::isNew))
                    .map(row -> row.module().name())
                    .toList();
            out.line(
                    worse.isEmpty()
                            ? "Nothing is new since the baseline."
                            : "New since the baseline: " + String.join(", ", worse) + ".");
        }
        if (brief ? !faulty.isEmpty() : rows.size() > 1) {
            table(brief ? faulty : rows).print("", out.line());
        }
        boolean inFull = verbose || (!brief && rows.size() <= FEW);
        for (Row row : inFull ? faulty : List.<Row>of()) {
            if (rows.size() > 1) {
                out.line().line(Style.STRONG, row.module().label());
            }
            CheckText.findings(row.findings(), false, out);
        }
        if (!brief && rows.size() > SCREEN) {
            out.line()
                    .line(style, check.headline() + (faulty.isEmpty() ? "." : "; --brief leaves out the sound ones."));
        }
        conflicts.ifPresent(found -> conflicts(found, verbose, out.line()));
        if (!inFull && !brief && !faulty.isEmpty()) {
            out.line()
                    .line(
                            Style.FAINT,
                            "For the evidence and the fixes, name a module, such as "
                                    + faulty.get(0).module().name() + ", or add --verbose.");
        }
        limits().text(out);
    }

    private static TextTable table(List<Row> rows) {
        TextTable table = new TextTable();
        for (Row row : rows) {
            table.add(
                    new Cell(style(row.health()), row.health().id()),
                    new Cell(
                            row.health() == Health.OK ? Style.PLAIN : Style.STRONG,
                            row.module().name()),
                    new Cell(row.findings().isEmpty() ? Style.FAINT : Style.PLAIN, cause(row)));
        }
        return table;
    }

    private Limits limits() {
        return new Limits(check.notChecked().clauses(), source.caveats());
    }

    private static Style style(Health health) {
        return health == Health.OK ? Style.GOOD : health == Health.BROKEN ? Style.ERROR : Style.WARNING;
    }

    private static String cause(Row row) {
        List<String> parents = row.module().parents();
        String level = parents.isEmpty() ? "" : "(after " + String.join(" ", parents) + ")";
        if (row.findings().isEmpty()) {
            return ((row.programs() == 0 ? "" : Words.count(row.programs(), "program")) + " " + level).strip();
        }
        String message = row.findings().get(0).message();
        String name = row.module().name() + " ";
        return ((row.health() == Health.OK ? "warning: " : "")
                        + (message.startsWith(name) ? message.substring(name.length()) : message)
                        + (row.findings().size() == 1
                                ? " "
                                : ", and " + (row.findings().size() - 1) + " more ")
                        + level)
                .strip();
    }

    private static void conflicts(ModuleConflicts found, boolean verbose, Terminal out) {
        out.line(found.all().isEmpty() ? Style.GOOD : Style.WARNING, tally(found) + ".");
        Map<Modulefile, List<Conflict>> byFirst = found.all().stream()
                .collect(Collectors.groupingBy(Conflict::first, LinkedHashMap::new, Collectors.toList()));
        byFirst.forEach((first, all) -> {
            List<Conflict> shown = verbose ? all : all.subList(0, Math.min(all.size(), MOST_PAIRS));
            for (Conflict conflict : shown) {
                out.line().line(Style.STRONG, headline(conflict));
                out.line("  " + conflict.why());
                out.line(Style.GOOD, "  " + advice(conflict, found));
            }
            if (shown.size() < all.size()) {
                out.line(
                        Style.FAINT,
                        "  So do "
                                + Words.list(all.stream()
                                        .skip(shown.size())
                                        .map(other -> other.then().name())
                                        .toList()) + ".");
            }
        });
    }

    private static String tally(ModuleConflicts found) {
        return found.all().isEmpty()
                ? "No module breaks another"
                : Words.count(found.all().size(), "conflict");
    }

    private static String headline(Conflict conflict) {
        return conflict.then().name() + " breaks " + conflict.first().label() + " if it is loaded later";
    }

    private static String advice(Conflict conflict, ModuleConflicts found) {
        return found.isMutual(conflict)
                ? "The other order breaks " + conflict.then().name() + ": load only one at a time."
                : "Load " + conflict.then().name() + " first.";
    }

    public ReportText report() {
        return new ReportText(check.headline(), findings(), this::write, false);
    }

    private void write(ReportWriter page) {
        page.heading(2, check.headline())
                .paragraph("Examined the modules of "
                        + (source.kind() == Source.Kind.THIS_MACHINE
                                ? "this machine"
                                : source.withPaths(List.of()).reading())
                        + CheckText.conditions(scenario) + ", each in the environment that it gives.");
        source.caveats().forEach(page::paragraph);
        page.picture("What is missing in the broken modules");
        for (Row row : faulty()) {
            for (Finding finding : row.findings()) {
                boolean isNamed = finding.message().startsWith(row.module().label() + " ");
                ReportSections.finding(
                        finding, List.of(), isNamed ? "" : " in " + row.module().label(), page);
            }
        }
        conflicts.ifPresent(found -> page.heading(3, tally(found))
                .list(found.all().stream()
                        .map(pair -> headline(pair) + ". " + pair.why() + ". " + advice(pair, found))
                        .toList()));
        List<String> sound = check.rows().stream()
                .filter(row -> row.findings().isEmpty())
                .map(row -> row.module().label())
                .toList();
        page.folded("The sound modules", part -> part.code("text", TextTable.wrapped(sound)));
        limits().fold(page);
    }

    public void json(Writer out) {
        Json.document(out, json -> {
            Json.objects(json, "modules", check.rows(), (row, unused) -> {
                json.writeStringField("name", row.module().name());
                Json.strings(json, "parents", row.module().parents());
                json.writeStringField("status", row.health().id());
                CheckJson.findings(json, row.findings(), List.of(), finding -> List.of(), baseline);
            });
            Json.objects(json, "conflicts", pairs(), (conflict, unused) -> {
                json.writeStringField("first", conflict.first().name());
                Json.strings(json, "parents", conflict.first().parents());
                json.writeStringField("then", conflict.then().name());
                Json.strings(json, "breaks", conflict.breaks());
                json.writeStringField("message", conflict.why());
            });
            limits().json(json);
        });
    }
}
