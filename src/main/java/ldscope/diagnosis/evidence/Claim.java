package ldscope.diagnosis.evidence;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.graph.Use;
import ldscope.loader.LoadedObject;

/**
 * A rule's bid to explain some cases by one cause. A case drops out once a cause that explains this one has taken any of its
 * symptoms. So rules need not know each other, and an ignore pattern can set aside some cases and leave the rest.
 *
 * @param wording the finding for some of the cases, of which there is at least one
 * @param culprits the loaded files that it blames, besides those that lack a symbol
 */
public record Claim(
        Cause cause,
        List<Case> cases,
        Function<List<Case>, Optional<Finding>> wording,
        Collection<LoadedObject> culprits) {
    /** One thing to explain: {@code what} is the rule's own record of it. */
    public record Case(Object what, Symptoms symptoms) {}

    @SuppressWarnings("unchecked")
    public static <T> Claim of(
            Cause cause, List<T> cases, Function<T, Symptoms> symptoms, Function<List<T>, Optional<Finding>> wording) {
        List<Case> all = new ArrayList<>(cases.size());
        for (T one : cases) {
            all.add(new Case(one, symptoms.apply(one)));
        }
        return new Claim(
                cause,
                all,
                left -> wording.apply(left.stream().map(one -> (T) one.what()).toList()),
                List.of());
    }

    /** Each request is a case. */
    public static Claim on(Cause cause, List<Use> uses, Function<List<Use>, Finding> wording) {
        return of(cause, uses, Symptoms::of, left -> Optional.of(wording.apply(left)));
    }

    /** Each request and each breakage is a case. */
    public static Claim on(Cause cause, Symptoms all, Function<Symptoms, Optional<Finding>> wording) {
        List<Symptoms> each = Stream.concat(
                        all.uses().stream().map(Symptoms::of),
                        all.breakages().stream().map(Symptoms::of))
                .toList();
        return of(
                cause,
                each,
                one -> one,
                left -> wording.apply(new Symptoms(
                        left.stream().flatMap(one -> one.uses().stream()).toList(),
                        left.stream().flatMap(one -> one.breakages().stream()).toList())));
    }

    /** Cases that no other cause can explain away, and that explain nothing else. */
    public static <T> Claim about(Cause cause, List<T> cases, Function<List<T>, Finding> wording) {
        return of(cause, cases, one -> Symptoms.NONE, left -> Optional.of(wording.apply(left)));
    }

    public static Claim alone(Cause cause, Finding finding) {
        return about(cause, List.of(finding), only -> finding);
    }

    public Claim blaming(Collection<LoadedObject> objects) {
        return new Claim(cause, cases, wording, objects);
    }
}
