package ldscope.modules;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import ldscope.elf.Tokens;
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
    private record Batch(List<String> parents, Map<String, Site.Loaded> shells, Map<String, String> versions) {}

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
                .filter(open ->
                        open.parents().equals(module.parents()) && open.shells().size() < MOST)
                .filter(open -> after.loaded().stream()
                        .allMatch(name -> open.versions()
                                .getOrDefault(Modulefile.stem(name), name)
                                .equals(name)))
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
        Forecast expected = forecast.from(shell(batch.parents()).orElseThrow());
        // The tool would load a module a second time if an earlier one has brought it.
        List<String> asked = new ArrayList<>();
        for (String name : names) {
            if (!expected.shell().loaded().contains(name)) {
                asked.add(name);
                expected.load(name);
            }
        }
        Site.State real = site.after(parents.loading(asked));
        if (real instanceof Site.Loaded loaded
                && agree(loaded, expected.shell(), shell(batch.parents()).orElseThrow())) {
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

    /** The tool also tidies what a variable had, of repeats and of slashes. */
    private static List<String> added(String variable, Site.Loaded before, Site.Loaded after) {
        Function<Site.Loaded, List<String>> entries =
                shell -> Tokens.words(shell.all().getOrDefault(variable, ""), ":").stream()
                        .map(entry -> entry.replaceAll("/+(\\./+)*", "/").replaceFirst("/\\.?$", ""))
                        .toList();
        Set<String> had = Set.copyOf(entries.apply(before));
        return entries.apply(after).stream()
                .filter(entry -> !had.contains(entry))
                .distinct()
                .toList();
    }
}
