package ldscope.diagnosis.evidence;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.loader.LoadedObject;

/**
 * A rule's bid to explain some cases by one cause. A case drops out once a cause that explains this one has taken any of its
 * symptoms. So rules need not know each other, and an ignore pattern can set aside some cases and leave the rest.
 * A claim without cases gives no finding.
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

    public static <T> Claim of(
            Cause cause, List<T> cases, Function<T, Symptoms> symptoms, Function<List<T>, Finding> wording) {
        return maybe(cause, cases, symptoms, wording.andThen(Optional::of));
    }

    /** For cases that may turn out to be worth no finding. */
    @SuppressWarnings("unchecked")
    public static <T> Claim maybe(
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

    /** Each request and each breakage is a case. */
    public static Claim on(Cause cause, Symptoms all, Function<Symptoms, Optional<Finding>> wording) {
        List<Symptoms> each = new ArrayList<>();
        all.uses().forEach(use -> each.add(Symptoms.of(use)));
        all.breakages().forEach(breakage -> each.add(Symptoms.of(breakage)));
        return maybe(cause, each, one -> one, left -> wording.apply(Symptoms.joined(left)));
    }

    /** Cases that no other cause can explain away, and that explain nothing else. */
    public static <T> Claim about(Cause cause, List<T> cases, Function<List<T>, Finding> wording) {
        return of(cause, cases, one -> Symptoms.NONE, wording);
    }

    public static Claim alone(Cause cause, Finding finding) {
        return about(cause, List.of(finding), only -> finding);
    }

    public Claim blaming(Collection<LoadedObject> objects) {
        return new Claim(cause, cases, wording, objects);
    }
}
