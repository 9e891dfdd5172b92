package ldscope.report;

import java.io.Writer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import ldscope.Internal;
import ldscope.analysis.site.ModuleConflicts;
import ldscope.analysis.site.ModuleConflicts.Conflict;
import ldscope.analysis.site.SiteCheck;
import ldscope.analysis.site.SiteCheck.Health;
import ldscope.analysis.site.SiteCheck.Row;
import ldscope.diagnosis.Words;
import ldscope.modules.Modulefile;
import ldscope.report.Terminal.Style;
import ldscope.report.TextTable.Cell;
import ldscope.shell.Quoting;
import ldscope.source.Source;

/** {@code modules} as text and as JSON. */
@Internal
public record ModulesReport(Source source, SiteCheck check, Optional<ModuleConflicts> conflicts, Baseline baseline) {
    /** Of the modules that break one in the same way, this many get a line each. */
    private static final int MOST_PAIRS = 3;

    /** So few modules have room for their findings in full. */
    private static final int FEW = 5;

    /** After more rows than this, the headline has scrolled away. */
    private static final int SCREEN = 20;

    /** With {@code verbose}, each finding is printed in full. */
    public void text(boolean verbose, boolean brief, Terminal out) {
        out.line(style(check.rows().get(0).health()), check.headline() + ".");
        if (baseline != Baseline.NONE) {
            List<String> worse = check.rows().stream()
                    .filter(row -> row.findings().stream().anyMatch(baseline::isNew))
                    .map(row -> row.module().name())
                    .toList();
            out.line(
                    worse.isEmpty()
                            ? "Nothing is new since the baseline."
                            : "New since the baseline: " + String.join(", ", worse) + ".");
        }
        boolean inFull = verbose || (!brief && check.rows().size() <= FEW);
        TextTable table = new TextTable();
        for (Row row : check.rows()) {
            if (!brief || !row.findings().isEmpty()) {
                table.add(
                        new Cell(style(row.health()), row.health().id()),
                        new Cell(
                                row.health() == Health.OK ? Style.PLAIN : Style.STRONG,
                                row.module().name()),
                        new Cell(row.findings().isEmpty() ? Style.FAINT : Style.PLAIN, cause(row)));
            }
        }
        if (brief
                ? check.rows().stream().anyMatch(row -> !row.findings().isEmpty())
                : check.rows().size() > 1) {
            table.print("", out.line());
        }
        for (Row row : check.rows()) {
            if (inFull && !row.findings().isEmpty()) {
                if (check.rows().size() > 1) {
                    out.line().line(Style.STRONG, row.module().label());
                }
                CheckText.findings(row.findings(), false, out);
            }
        }
        if (!brief && check.rows().size() > SCREEN) {
            out.line()
                    .line(
                            style(check.rows().get(0).health()),
                            check.headline()
                                    + (check.rows().get(0).findings().isEmpty()
                                            ? "."
                                            : "; --brief leaves out the sound ones."));
        }
        conflicts.ifPresent(found -> conflicts(found, verbose, out.line()));
        if (!inFull && !brief && !check.rows().get(0).findings().isEmpty()) {
            out.line()
                    .line(
                            Style.FAINT,
                            "For the evidence and the fixes: ldscope modules "
                                    + Quoting.quote(check.rows().get(0).module().name()));
        }
        limits().text(out);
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
        out.line(
                found.all().isEmpty() ? Style.GOOD : Style.WARNING,
                found.all().isEmpty()
                        ? "No module breaks another."
                        : Words.count(found.all().size(), "conflict") + ".");
        Map<Modulefile, List<Conflict>> byFirst = found.all().stream()
                .collect(Collectors.groupingBy(Conflict::first, LinkedHashMap::new, Collectors.toList()));
        byFirst.forEach((first, all) -> {
            List<Conflict> shown = verbose ? all : all.subList(0, Math.min(all.size(), MOST_PAIRS));
            for (Conflict conflict : shown) {
                out.line()
                        .line(
                                Style.STRONG,
                                conflict.then().name() + " breaks " + first.label() + " if it is loaded later");
                out.line("  " + conflict.why());
                out.line(
                        Style.GOOD,
                        found.isMutual(conflict)
                                ? "  The other order breaks " + conflict.then().name() + ": load only one at a time."
                                : "  Load " + conflict.then().name() + " first.");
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

    public void json(Writer out) {
        Json.document(out, json -> {
            Json.objects(json, "modules", check.rows(), (row, unused) -> {
                json.writeStringField("name", row.module().name());
                Json.strings(json, "parents", row.module().parents());
                json.writeStringField("status", row.health().id());
                CheckJson.findings(json, row.findings(), List.of(), finding -> List.of(), baseline);
            });
            Json.objects(
                    json, "conflicts", conflicts.map(ModuleConflicts::all).orElse(List.of()), (conflict, unused) -> {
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
