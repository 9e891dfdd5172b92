package ldscope.desktop.state;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import ldscope.analysis.Analysis;
import ldscope.analysis.Loads;
import ldscope.analysis.Scenario;
import ldscope.analysis.Workload;
import ldscope.analysis.site.ModuleConflicts;
import ldscope.analysis.site.SiteCheck;
import ldscope.compare.ModulePair;
import ldscope.diagnosis.Change;
import ldscope.diagram.View;
import ldscope.modules.Modulefile;
import ldscope.source.Source;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Refusal;

/** A site's modules: how each fares, which is found out in the background, and which are picked. Needs no toolkit. */
public final class ModuleSite {
    /** What is known before any is checked. */
    public record Listing(Source source, Scenario scenario, List<Modulefile> modules) {
        public static Listing of(Source source, Scenario scenario, Progress progress) {
            return new Listing(source, scenario, SiteCheck.modules(source, List.of(), progress));
        }
    }

    private final Listing listing;
    private final Job checking;
    private final Consumer<Throwable> onFailure;
    private final ObjectProperty<Optional<SiteCheck>> check = new SimpleObjectProperty<>(Optional.empty());
    private final ObjectProperty<List<Modulefile>> picked = new SimpleObjectProperty<>(List.of());
    private final Map<Modulefile, SiteCheck.Row> rows = new HashMap<>();

    public ModuleSite(Listing listing, Executor ui, Consumer<Throwable> onFailure) {
        this.listing = listing;
        this.onFailure = onFailure;
        checking = new Job("modules", ui);
        checking.start(
                "Checking modules",
                progress -> SiteCheck.of(listing.source, listing.scenario, listing.modules, progress),
                done -> {
                    done.rows().forEach(row -> rows.put(row.module(), row));
                    check.set(Optional.of(done));
                },
                onFailure);
    }

    /** Whether it is a stored site of which nothing in particular is asked. This machine's modules are opened by name. */
    public static boolean isAllOf(Source source, Scenario scenario) {
        return source.kind() != Source.Kind.THIS_MACHINE
                && (source.paths().equals(List.of("/")) || SiteCheck.isWhole(source))
                && source.run().isEmpty()
                && scenario.workload().equals(Workload.NONE)
                && Loads.in(scenario).isEmpty()
                && SiteCheck.isSite(source);
    }

    public Source source() {
        return listing.source;
    }

    public Scenario scenario() {
        return listing.scenario;
    }

    /** Such as "this machine", or the name of a snapshot. */
    public String name() {
        return source().kind() == Source.Kind.THIS_MACHINE ? "This machine" : Install.nameOf(source());
    }

    public Job checking() {
        return checking;
    }

    /** Empty until all are checked. */
    public ObservableValue<Optional<SiteCheck>> check() {
        return check;
    }

    /** Once they are checked, the broken first. */
    public List<Modulefile> modules() {
        return check.get()
                .map(done -> done.rows().stream().map(SiteCheck.Row::module).toList())
                .orElse(listing.modules);
    }

    public Optional<SiteCheck.Row> row(Modulefile module) {
        return Optional.ofNullable(rows.get(module));
    }

    public Health health(Modulefile module) {
        return row(module)
                .map(row -> switch (row.health()) {
                    case BROKEN -> Health.ERROR;
                    case UNKNOWN -> Health.IDLE;
                    case OK -> row.findings().isEmpty() ? Health.FINE : Health.WARNING;
                })
                .orElse(Health.IDLE);
    }

    /** In the order in which they are loaded. */
    public ObservableValue<List<Modulefile>> picked() {
        return picked;
    }

    public void pick(List<Modulefile> modules) {
        picked.set(List.copyOf(modules));
    }

    /** Loads it after the others, or takes it from among them. */
    public void toggle(Modulefile module) {
        List<Modulefile> now = new ArrayList<>(picked.get());
        if (!now.remove(module)) {
            now.add(module);
        }
        pick(now);
    }

    /** Of the picked ones' own files, with all of them loaded. */
    public Examination examination() {
        List<Modulefile> modules = picked.get();
        return new Examination(
                progress -> {
                    Source aimed = SiteCheck.aimedAt(modules, source());
                    if (aimed.paths().isEmpty()) {
                        throw new Refusal("There is no folder of programs or libraries to draw.");
                    }
                    return Analysis.run(aimed, SiteCheck.loading(modules, source(), listing.scenario), progress);
                },
                pictures -> View.OPENING);
    }

    public void findConflicts(Consumer<ModuleConflicts> found) {
        checking.start(
                "Looking for conflicts",
                progress -> ModuleConflicts.of(source(), listing.scenario, listing.modules, progress),
                found,
                onFailure);
    }

    /** The work of finding the modules that fare differently with these files changed. */
    public Function<Progress, List<ModulePair>> changedBy(List<Change> edits, boolean withoutGpu) {
        Scenario asItIs = listing.scenario.checkingFixes(false);
        Optional<SiteCheck> known = check.get();
        return progress -> ModulePair.between(
                known.orElseGet(() -> SiteCheck.of(source(), asItIs, listing.modules, progress)),
                SiteCheck.of(source(), asItIs.plus(edits).withoutGpu(withoutGpu), listing.modules, progress));
    }
}
