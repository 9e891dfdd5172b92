package ldscope.diagnosis.evidence;

import java.util.List;
import ldscope.graph.Use;
import ldscope.loader.LoadedObject;

/**
 * What a cause may account for: how some requests ended, and some symbols or versions that do not bind.
 *
 * @param copies loaded files that the cause is about, so that it has nothing to add once another has blamed one of them
 */
public record Symptoms(List<Use> uses, List<Breakage> breakages, List<LoadedObject> copies) {
    public static final Symptoms NONE = new Symptoms(List.of(), List.of());

    public Symptoms(List<Use> uses, List<Breakage> breakages) {
        this(uses, breakages, List.of());
    }

    public static Symptoms of(Use use) {
        return new Symptoms(List.of(use), List.of());
    }

    public static Symptoms of(Breakage breakage) {
        return new Symptoms(List.of(), List.of(breakage));
    }

    static Symptoms joined(List<Symptoms> some) {
        return new Symptoms(
                some.stream().flatMap(one -> one.uses.stream()).toList(),
                some.stream().flatMap(one -> one.breakages.stream()).toList());
    }
}
