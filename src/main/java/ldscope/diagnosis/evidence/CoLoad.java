package ldscope.diagnosis.evidence;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.graph.Opening;
import ldscope.graph.Use;
import ldscope.loader.LoadedObject;
import ldscope.loader.Status;
import ldscope.sysroot.RootFile;

/** Two libraries of one group in one process. */
public record CoLoad<G>(G group, LoadedObject earlier, LoadedObject later, Opening opening) {
    /** Each member of a group meets the first of its process. Those of the same two files are together, whichever comes first. */
    public static <G> Collection<List<CoLoad<G>>> all(Evidence evidence, Function<RootFile, List<G>> groups) {
        Map<Set<RootFile>, List<CoLoad<G>>> pairs = new LinkedHashMap<>();
        Map<G, LoadedObject> present = new HashMap<>();
        for (Opening opening : evidence.graph.openings()) {
            if (opening.reach() == Use.Reach.STARTUP) {
                present.clear();
            } else if (!opening.happens()
                    || opening.load().status() == Status.FAILS
                    || opening.reach() == Use.Reach.INFERRED) {
                continue;
            }
            for (LoadedObject object : opening.load().objects()) {
                for (G group : groups.apply(object.file())) {
                    LoadedObject earlier = present.putIfAbsent(group, object);
                    if (earlier != null && object.firstRequest().isPresent()) {
                        pairs.computeIfAbsent(
                                        Set.copyOf(List.of(earlier.file(), object.file())), files -> new ArrayList<>())
                                .add(new CoLoad<>(group, earlier, object, opening));
                    }
                }
            }
        }
        return pairs.values();
    }

    /** The request that brought the later one. */
    public Use use() {
        return new Use(opening, later.firstRequest().orElseThrow());
    }

    /** The libraries of some pairs, and all that brought them. */
    public static <G> Set<LoadedObject> culprits(List<CoLoad<G>> pairs) {
        return pairs.stream()
                .flatMap(pair -> Stream.of(pair.earlier, pair.later))
                .flatMap(object -> Arrival.wayTo(object).stream())
                .collect(Collectors.toSet());
    }

    public Symptoms symptoms() {
        return Symptoms.of(use());
    }

    /** The one to tell the story with. */
    public static <G> CoLoad<G> example(Evidence evidence, List<CoLoad<G>> pairs) {
        Use example = evidence.example(pairs.stream().map(CoLoad::use).toList());
        return pairs.stream()
                .filter(one -> one.use().equals(example))
                .findFirst()
                .orElseThrow();
    }
}
