package ldscope.modules;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import ldscope.elf.Soname;
import ldscope.elf.Tokens;
import ldscope.sysroot.PosixPath;

/**
 * A shell's variables, worked out from what each module was shown to do. It stands in for the module tool where that is out of reach,
 * and spares it the questions whose answers are plain.
 */
public final class Forecast {
    private static final Comparator<Modulefile> VERSIONS =
            Comparator.comparing(module -> PosixPath.name(module.name()), Soname::compareVersions);

    private final Map<String, List<Modulefile>> byStem;
    private final Map<String, String> variables;
    private final List<String> loaded;
    private final Set<String> started = new HashSet<>();
    private boolean isPlain = true;

    /** From a shell on a site that has these modules. */
    public Forecast(List<Modulefile> all, Site.Loaded shell) {
        this(all.stream().collect(Collectors.groupingBy(module -> top(module.name()))), shell);
    }

    private Forecast(Map<String, List<Modulefile>> byStem, Site.Loaded shell) {
        this.byStem = byStem;
        this.variables = new HashMap<>(shell.all());
        this.loaded = new ArrayList<>(shell.loaded());
    }

    private static String top(String name) {
        return name.contains("/") ? name.substring(0, name.indexOf('/')) : name;
    }

    /** From another shell on the same site. */
    public Forecast from(Site.Loaded shell) {
        return new Forecast(byStem, shell);
    }

    /** Whether no step so far took a choice that is the tool's to make: a default version, a swap, a condition. */
    boolean isPlain() {
        return isPlain;
    }

    public Site.Loaded shell() {
        Map<String, String> all = new HashMap<>(variables);
        all.put(Site.LOADED, String.join(":", loaded));
        all.values().removeIf(String::isEmpty);
        return new Site.Loaded(all);
    }

    /** Those that are loaded, in order. */
    public List<Modulefile> modules() {
        return loaded.stream().flatMap(name -> find(name).stream()).toList();
    }

    /** At any level of the hierarchy. */
    List<Modulefile> named(String typed) {
        return byStem.getOrDefault(top(typed), List.of()).stream()
                .filter(module -> Modulefile.means(typed, module.name()))
                .toList();
    }

    /** Of those whose parents are loaded: the very name, else the highest version, at the deepest level. */
    Optional<Modulefile> find(String typed) {
        return named(typed).stream()
                .filter(module -> loaded.containsAll(module.parents()))
                .max(Comparator.comparing((Modulefile module) -> module.name().equals(typed))
                        .thenComparing(VERSIONS)
                        .thenComparing(module -> module.parents().size()));
    }

    /** Another version of a name takes the place of the first, as under Lmod. */
    public Forecast load(String typed) {
        Optional<Modulefile> found = find(typed);
        isPlain &= found.isPresent()
                && found.get().name().equals(typed)
                && !found.get().file().isEmpty();
        if (found.isPresent()
                && !loaded.contains(found.get().name())
                && started.add(found.get().name())) {
            Modulefile module = found.get();
            unload(Modulefile.stem(module.name()));
            module.actions().forEach(this::take);
            loaded.add(module.name());
            started.remove(module.name());
        }
        return this;
    }

    private void take(Modulefile.Action action) {
        switch (action.verb()) {
            case PREPEND -> variables.put(action.name(), joined(action.value(), without(action)));
            case APPEND -> variables.put(action.name(), joined(without(action), action.value()));
            case SET -> variables.put(action.name(), action.value());
            case LOAD -> load(action.name());
            case OTHER -> isPlain = false;
        }
    }

    void unload(String typed) {
        for (String name : List.copyOf(loaded)) {
            if (Modulefile.means(typed, name)) {
                isPlain = false;
                for (Modulefile.Action action :
                        find(name).map(Modulefile::actions).orElse(List.of())) {
                    variables.computeIfPresent(action.name(), (same, value) -> without(action));
                }
                loaded.remove(name);
            }
        }
    }

    private String without(Modulefile.Action action) {
        List<String> entries = Tokens.split(action.value(), ":");
        return Tokens.split(variables.getOrDefault(action.name(), ""), ":").stream()
                .filter(entry -> !entries.contains(entry))
                .collect(Collectors.joining(":"));
    }

    private static String joined(String first, String last) {
        return first.isEmpty() || last.isEmpty() ? first + last : first + ":" + last;
    }
}
