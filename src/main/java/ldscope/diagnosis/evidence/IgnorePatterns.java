package ldscope.diagnosis.evidence;

import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.evidence.Claim.Case;
import ldscope.loader.LoadedObject;
import ldscope.loader.Outcome;
import ldscope.loader.Request;
import ldscope.sysroot.Glob;

/**
 * Sets aside what a user's patterns match, and no more. A finding joins all that has one cause, so a pattern that names one of its
 * libraries, or the files of one of its programs, takes only those cases out of it.
 */
public final class IgnorePatterns {
    private final List<String> patterns;
    private final List<String> ofPaths;

    public IgnorePatterns(List<String> patterns) {
        this.patterns = patterns;
        this.ofPaths =
                patterns.stream().filter(pattern -> pattern.contains("/")).toList();
    }

    /** Whether a finding that has only one case is set aside. */
    public boolean matches(Finding finding) {
        return matchesKind(finding) || matchesSubject(finding) || matchesFile(finding);
    }

    /** Adds the finding to one of the two lists, or a part of it to each. */
    public void sort(
            Finding whole,
            List<Case> cases,
            Function<List<Case>, Optional<Finding>> wording,
            List<Finding> shown,
            List<Finding> ignored) {
        Set<Case> matched = Collections.newSetFromMap(new IdentityHashMap<>());
        if (matchesKind(whole)) {
            matched.addAll(cases);
        } else if (!patterns.isEmpty()) {
            boolean hasRequests =
                    cases.stream().anyMatch(one -> !one.symptoms().uses().isEmpty());
            Collection<List<Case>> subjects = Groups.by(cases, one -> subjectOf(one.symptoms(), hasRequests))
                    .values();
            for (List<Case> subject : subjects) {
                Optional<Finding> part = subjects.size() == 1 ? Optional.of(whole) : wording.apply(subject);
                if (part.filter(this::matchesSubject).isPresent()) {
                    matched.addAll(subject);
                } else if (part.filter(this::matchesFile).isPresent()) {
                    Groups.by(subject, IgnorePatterns::filesOf).values().stream()
                            .filter(alike -> wording.apply(alike)
                                    .filter(this::matchesFile)
                                    .isPresent())
                            .forEach(matched::addAll);
                }
            }
        }
        if (matched.isEmpty() || matched.size() == cases.size()) {
            (matched.isEmpty() ? shown : ignored).add(whole);
        } else {
            wording.apply(cases.stream().filter(matched::contains).toList()).ifPresent(ignored::add);
            wording.apply(cases.stream().filter(one -> !matched.contains(one)).toList())
                    .ifPresent(shown::add);
        }
    }

    private boolean matchesKind(Finding finding) {
        return Glob.matchesAny(patterns, finding.kind().id())
                || patterns.contains(finding.cause().id());
    }

    /** A cause is matched only by its whole name, so that a pattern with wildcards means what it did before there were causes. */
    private boolean matchesSubject(Finding finding) {
        String cause = finding.cause().id() + ":";
        return Glob.matchesAny(patterns, finding.subject())
                || Glob.matchesAny(patterns, finding.key())
                || patterns.stream()
                        .anyMatch(pattern ->
                                pattern.startsWith(cause) && Glob.matches(pattern, cause + finding.subject()));
    }

    /** A copy that is not loaded, and is only offered as the cure, is no file of the fault. */
    private boolean matchesFile(Finding finding) {
        return !ofPaths.isEmpty()
                && finding.files().stream()
                        .filter(file -> finding.kind() == Kind.SHADOWED
                                || finding.rivals().stream()
                                        .noneMatch(rival -> rival.path().equals(file)))
                        .anyMatch(file -> Glob.matchesAny(ofPaths, file));
    }

    /** Each name that is not found is a subject of its own, and so is each file that lacks symbols, unless a wrong copy is to blame. */
    private static Object subjectOf(Symptoms symptoms, boolean hasRequests) {
        if (symptoms.uses().size() == 1 && symptoms.uses().get(0).request().outcome() instanceof Outcome.NotFound) {
            return symptoms.uses().get(0).request().name();
        }
        return hasRequests || symptoms.breakages().isEmpty()
                ? ""
                : symptoms.breakages().get(0).culprit().file();
    }

    /** Equal for cases whose findings would name the same files. */
    private static Object filesOf(Case one) {
        Symptoms symptoms = one.symptoms();
        if (symptoms.uses().size() + symptoms.breakages().size() != 1) {
            return new Object();
        } else if (symptoms.uses().isEmpty()) {
            return List.of(
                    symptoms.breakages().get(0).asker().file(),
                    symptoms.breakages().get(0).culprit().file());
        }
        Request request = symptoms.uses().get(0).request();
        return List.of(request.by().file(), request.provider().map(LoadedObject::file));
    }
}
