package ldscope.paste;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import ldscope.catalogue.PasteCauses;
import ldscope.catalogue.PasteCauses.Feature;
import ldscope.catalogue.PasteCauses.Named;
import ldscope.diagnosis.Fix;

/**
 * The causes of one symptom, heaviest first: each has the sum of its weights in the features that the signs meet.
 *
 * @param test a command that tells them apart, with how to read its answer
 */
record Ranking(List<Cause> causes, Optional<String> test) {
    static Ranking of(Signs signs) {
        List<Feature> met = PasteCauses.FEATURES.stream()
                .filter(feature -> feature.when().stream().allMatch(signs::holds))
                .toList();
        Map<String, Integer> sums = new HashMap<>();
        met.forEach(feature -> feature.weights().forEach((cause, weight) -> sums.merge(cause, weight, Integer::sum)));
        ToIntFunction<Named> sum = cause -> sums.getOrDefault(cause.name(), 0);
        List<Named> ranked = PasteCauses.CAUSES.stream()
                .filter(cause -> sum.applyAsInt(cause) > 0)
                .sorted(Comparator.comparingInt(sum).reversed())
                .toList();
        List<Cause> causes = new ArrayList<>();
        for (Named cause : ranked) {
            int lead = !causes.isEmpty()
                    ? 0
                    : sum.applyAsInt(cause) - (ranked.size() > 1 ? sum.applyAsInt(ranked.get(1)) : 0);
            causes.add(worded(cause, lead, met, signs));
        }
        // The features that are about a particular case come after the general ones.
        return new Ranking(
                causes,
                met.stream()
                        .flatMap(feature -> signs.sentence(feature.tests()).stream())
                        .reduce((general, particular) -> particular));
    }

    /** The last feature that speaks for it gives the reason, and its fixes replace the general ones. */
    private static Cause worded(Named cause, int lead, List<Feature> met, Signs signs) {
        List<Feature> reasons = met.stream()
                .filter(feature -> feature.weights().keySet().stream().limit(1).anyMatch(cause.name()::equals))
                .sorted(Comparator.comparing(met::indexOf).reversed())
                .toList();
        Confidence confidence = lead > 0 && reasons.stream().anyMatch(Feature::proves)
                ? Confidence.CERTAIN
                : cause.likelyFrom() > 0 && lead >= cause.likelyFrom() ? Confidence.LIKELY : Confidence.POSSIBLE;
        String text = Stream.concat(
                        signs.sentence(cause.says()).stream(),
                        reasons.stream()
                                .flatMap(feature -> signs.sentence(feature.because()).stream())
                                .limit(1))
                .collect(joining(" "));
        List<Fix> fixes = reasons.stream()
                .map(feature -> signs.fixes(feature.fixes()))
                .filter(own -> !own.isEmpty())
                .findFirst()
                .orElseGet(() -> signs.fixes(cause.fixes()));
        return new Cause(cause.name(), confidence, lead, text, fixes);
    }

    boolean isLedBy(String cause) {
        return !causes.isEmpty() && causes.get(0).name().equals(cause);
    }
}
