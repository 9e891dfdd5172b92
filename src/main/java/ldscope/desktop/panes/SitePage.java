package ldscope.desktop.panes;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import javafx.scene.control.Button;
import javafx.scene.control.ScrollPane;
import ldscope.analysis.site.ModuleConflicts;
import ldscope.analysis.site.SiteCheck;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.controls.FindingCard;
import ldscope.desktop.controls.Headline;
import ldscope.desktop.controls.Page;
import ldscope.desktop.controls.TextSelection;
import ldscope.desktop.state.Health;
import ldscope.desktop.state.ModuleSite;
import ldscope.diagnosis.Words;
import ldscope.modules.Modulefile;
import ldscope.report.Baseline;
import ldscope.report.ModulesReport;

/** A site while no map is shown: what is wrong with its modules, or with the picked ones that have nothing to draw. */
public final class SitePage extends ScrollPane {
    /** For the top of the window. */
    public final Headline verdict = new Headline();

    private final ModuleSite site;
    private Optional<ModuleConflicts> conflicts = Optional.empty();
    private String failure = "";

    public SitePage(ModuleSite site) {
        this.site = site;
        new TextSelection(this);
        setFitToWidth(true);
        site.checking().running().addListener((property, before, after) -> show(failure));
    }

    /** With why the picked modules have no map, or nothing. */
    public void show(String whyNoMap) {
        failure = whyNoMap;
        Optional<SiteCheck> check = site.check().getValue();
        String count = Words.count(site.modules().size(), "module");
        check.ifPresentOrElse(
                done -> verdict.show(tone(done), done.headline()),
                () -> verdict.show(
                        Headline.Tone.NOTE,
                        site.checking().running().getValue() ? "Checking " + count + "…" : count + ", not checked"));
        Page page = failure.isEmpty() ? whole(count) : picked();
        page.getStyleClass().addAll("page", "site");
        setContent(page);
    }

    private static Headline.Tone tone(SiteCheck check) {
        if (check.count(SiteCheck.Health.BROKEN) > 0) {
            return Headline.Tone.ERROR;
        }
        return check.count(SiteCheck.Health.UNKNOWN) > 0 ? Headline.Tone.NOTE : Headline.Tone.FINE;
    }

    /** Only once the modules are checked. */
    public ModulesReport report() {
        return new ModulesReport(
                site.source(), site.scenario(), site.check().getValue().orElseThrow(), conflicts, Baseline.NONE);
    }

    private Page picked() {
        List<Modulefile> picked = site.picked().getValue();
        Page page = new Page()
                .text(picked.stream().map(Modulefile::label).collect(joining(" + ")), "title")
                .text(failure, "remark");
        picked.stream()
                .flatMap(module -> site.row(module).stream())
                .flatMap(row -> row.findings().stream())
                .forEach(finding -> page.add(FindingCard.of(finding)));
        return page;
    }

    private Page whole(String count) {
        Page page = new Page()
                .text(count, "title")
                .text(
                        "Each is examined as after loading it alone. Click one for its map, or tick several to load them together.",
                        "remark");
        Map<Health, List<Modulefile>> byHealth = site.modules().stream().collect(groupingBy(site::health));
        if (site.check().getValue().isPresent()) {
            page.list("Broken", byHealth.getOrDefault(Health.ERROR, List.of()), this::addTrouble);
            page.list("Could not be judged", byHealth.getOrDefault(Health.IDLE, List.of()), this::addTrouble);
            page.list("With a warning", byHealth.getOrDefault(Health.WARNING, List.of()), this::addTrouble);
            page.links(
                    "Sound",
                    byHealth.getOrDefault(Health.FINE, List.of()),
                    Modulefile::label,
                    module -> "plain",
                    module -> site.pick(List.of(module)));
            addConflicts(page);
        }
        return page;
    }

    private void addTrouble(Page page, Modulefile module) {
        Page card = Controls.styled(
                new Page().inline(module.label(), "strong", "", () -> site.pick(List.of(module))),
                "fix",
                site.health(module).id());
        site.row(module).stream()
                .flatMap(row -> row.findings().stream())
                .findFirst()
                .ifPresent(worst -> {
                    card.text(worst.message());
                    worst.fixes().stream()
                            .findFirst()
                            .ifPresent(fix -> card.text(fix.heading() + " " + fix.text(), "aside"));
                });
        page.add(card);
    }

    private void addConflicts(Page page) {
        String heading = "Pairs in which the second breaks the first";
        if (conflicts.isEmpty()) {
            Button look =
                    Controls.button("Look for them", () -> site.findConflicts(found -> conflicts = Optional.of(found)));
            look.setDisable(site.checking().running().getValue());
            page.heading(heading).buttons(look);
        } else if (conflicts.get().all().isEmpty()) {
            page.heading(heading).text("There are none.");
        } else {
            page.list(
                    heading,
                    conflicts.get().all(),
                    (list, pair) -> list.link(
                            pair.first().label() + ", then " + pair.then().label(),
                            pair.why(),
                            () -> site.pick(List.of(pair.first(), pair.then()))));
        }
    }
}
