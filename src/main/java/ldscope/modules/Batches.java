package ldscope.modules;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import ldscope.sysroot.LoaderVariables;
import ldscope.sysroot.Progress;

/**
 * Loads many modules for the price of a few calls. The tool spends nearly all of a call on reading the tree of modulefiles, so modules
 * that stay out of each other's way are loaded together. If that gives just what was forecast, each one's own forecast stands.
 */
final class Batches {
    private static final int MOST = 60;
    private static final List<String> COMPARED =
            List.of("PATH", LoaderVariables.LIBRARY_PATH, LoaderVariables.PRELOAD, "PYTHONPATH");

    private final Site site;
    private final Forecast forecast;

    /** @param versions by stem, the module that is loaded once all are */
    private record Batch(List<String> parents, Map<String, Site.Loaded> shells, Map<String, String> versions) {
        boolean hasRoomFor(Modulefile module, Site.Loaded after) {
            return parents.equals(module.parents())
                    && shells.size() < MOST
                    && after.loaded().stream()
                            .allMatch(name -> versions.getOrDefault(Modulefile.stem(name), name)
                                    .equals(name));
        }
    }

    Batches(Site site, Forecast forecast) {
        this.site = site;
        this.forecast = forecast;
    }

    /** The shells that are now known, each after loading one module on its own. The other modules are left to be asked for one by one. */
    Map<History, Site.Loaded> confirm(List<Modulefile> modules, Progress progress) {
        Workers.map(modules.stream().map(Modulefile::parents).distinct().toList(), this::shell);
        List<Batch> batches = new ArrayList<>();
        modules.forEach(module -> shell(module.parents()).ifPresent(shell -> place(module, shell, batches)));
        Map<History, Site.Loaded> known = new ConcurrentHashMap<>();
        Workers.map(batches, batch -> {
            progress.report("Loading modules", known.size(), modules.size());
            confirm(batch, List.copyOf(batch.shells().keySet()), known);
            return batch;
        });
        return known;
    }

    private Optional<Site.Loaded> shell(List<String> parents) {
        return site.loadedAfter(site.bare().loading(parents));
    }

    private void place(Modulefile module, Site.Loaded before, List<Batch> batches) {
        Forecast alone = forecast.from(before).load(module.name());
        if (!alone.isPlain()) {
            return;
        }
        Site.Loaded after = alone.shell();
        Batch batch = batches.stream()
                .filter(open -> open.hasRoomFor(module, after))
                .findFirst()
                .orElseGet(() -> {
                    batches.add(new Batch(module.parents(), new LinkedHashMap<>(), new HashMap<>()));
                    return batches.get(batches.size() - 1);
                });
        batch.shells().put(module.name(), after);
        after.loaded().forEach(name -> batch.versions().put(Modulefile.stem(name), name));
    }

    private void confirm(Batch batch, List<String> names, Map<History, Site.Loaded> known) {
        History parents = site.bare().loading(batch.parents());
        Site.Loaded before = shell(batch.parents()).orElseThrow();
        Forecast expected = forecast.from(before);
        // The tool would load a module a second time if an earlier one has brought it.
        List<String> asked = new ArrayList<>();
        for (String name : names) {
            if (!expected.shell().loaded().contains(name)) {
                asked.add(name);
                expected.load(name);
            }
        }
        Site.State real = site.after(parents.loading(asked));
        if (real instanceof Site.Loaded loaded && agree(loaded, expected.shell(), before)) {
            batch.shells().forEach((name, shell) -> {
                if (names.contains(name)) {
                    known.put(parents.loading(List.of(name)), shell);
                }
            });
        } else if (real instanceof Site.Unanswered) {
            // Halving would wait for a modulefile that hangs again at each step.
            Workers.map(names, name -> site.after(parents.loading(List.of(name))));
        } else if (names.size() > 3) {
            confirm(batch, names.subList(0, names.size() / 2), known);
            confirm(batch, names.subList(names.size() / 2, names.size()), known);
        }
    }

    private static boolean agree(Site.Loaded real, Site.Loaded expected, Site.Loaded before) {
        return Set.copyOf(real.loaded()).equals(Set.copyOf(expected.loaded()))
                && COMPARED.stream().allMatch(name -> added(name, before, real).equals(added(name, before, expected)));
    }

    private static List<String> added(String variable, Site.Loaded before, Site.Loaded after) {
        Set<String> added = tidy(after.entries(variable));
        added.removeAll(tidy(before.entries(variable)));
        return List.copyOf(added);
    }

    /** The tool also tidies what a variable had, of repeats and of slashes. */
    private static Set<String> tidy(List<String> entries) {
        Set<String> tidy = new LinkedHashSet<>();
        entries.forEach(entry -> tidy.add(entry.replaceAll("/+(\\./+)*", "/").replaceFirst("/\\.?$", "")));
        return tidy;
    }
}
