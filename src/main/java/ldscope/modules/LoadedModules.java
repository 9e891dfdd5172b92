package ldscope.modules;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import ldscope.sysroot.Sysroot;

/** The modules of one shell, and how each came to be there. */
public final class LoadedModules {
    private final History history;
    private final List<Modulefile> all;
    private final ModuleFolders folders;

    /**
     * A module that was asked for, and that another version has replaced.
     *
     * @param by the module that asked for the other version; that version itself if the user did
     * @param losing the module that asked for the first; empty if the user did
     */
    public record Swap(String was, Modulefile now, Modulefile by, Optional<Modulefile> losing) {}

    public LoadedModules(Site site, History history, Sysroot root) {
        this.history = history;
        this.all = site.loaded(history);
        this.folders = new ModuleFolders(all, root);
    }

    public History history() {
        return history;
    }

    /** In the order of loading. */
    public List<Modulefile> all() {
        return all;
    }

    public boolean has(Modulefile module) {
        return all.stream().anyMatch(module::isSame);
    }

    /** By its real path. */
    public Optional<Modulefile> ownerOf(String path) {
        return folders.serving(path).stream().findFirst();
    }

    /** Whichever version of a module is loaded. */
    public Optional<Modulefile> versionOf(String name) {
        return all.stream()
                .filter(module -> Modulefile.stem(module.name()).equals(Modulefile.stem(name)))
                .findFirst();
    }

    public List<Swap> swaps() {
        List<Swap> swaps = new ArrayList<>();
        BiConsumer<String, Optional<Modulefile>> asked = (name, by) -> {
            if (name.contains("/") && all.stream().noneMatch(module -> Modulefile.means(name, module.name()))) {
                versionOf(name).ifPresent(now -> swaps.add(new Swap(name, now, askedFor(now), by)));
            }
        };
        all.forEach(module -> module.needs().forEach(name -> asked.accept(name, Optional.of(module))));
        history.names().forEach(name -> asked.accept(name, Optional.empty()));
        swaps.removeIf(swap -> swap.losing().isEmpty() && swap.by().equals(swap.now()));
        return swaps;
    }

    /** The outermost module that brings this one. A module is listed as loaded after those that it brings. */
    public Modulefile askedFor(Modulefile module) {
        Modulefile outer = module;
        for (Modulefile later : all.subList(all.indexOf(module) + 1, all.size())) {
            String inner = outer.name();
            if (later.needs().stream().anyMatch(name -> Modulefile.means(name, inner))) {
                outer = later;
            }
        }
        return outer;
    }

    /** With one module loaded before another. Where the commands that loaded them are not known, the other is loaded anew. */
    public History reordered(Modulefile first, Modulefile then) {
        return history.moving(first.name(), then.name())
                .orElseGet(() -> history.then(List.of("unload", then.name())).loading(List.of(then.name())));
    }

    /** With a module and its parents, each in place of any other version. */
    public History with(Modulefile module) {
        History with = history;
        List<String> added = new ArrayList<>();
        for (String name : module.lineage()) {
            Optional<String> other = versionOf(name).map(Modulefile::name);
            if (other.isEmpty()) {
                added.add(name);
            } else if (!other.get().equals(name)) {
                with = with.loading(added).then(List.of("swap", other.get(), name));
                added.clear();
            }
        }
        return with.loading(added);
    }
}
