package ldscope.paste;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import ldscope.catalogue.Knowledge;
import ldscope.catalogue.Known;
import ldscope.catalogue.PasteCauses;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The labelled texts decide what may be called likely. */
class CalibrationTest {
    /** The texts and the weights have one author, so a narrow lead is not trusted however it scores. */
    private static final int LEAST_LEAD = 4;

    private static final int FEWEST_TEXTS = 4;

    private record Scored(String text, String label, Conclusion answer) {
        String leader() {
            return answer.causes().get(0);
        }

        boolean isRight() {
            return leader().equals(label);
        }
    }

    private static final List<Scored> ALL = new ArrayList<>();

    @BeforeAll
    static void score() throws IOException {
        for (String part : parts("/labelled-pastes.txt")) {
            String[] labelled = part.replaceAll("(?m)^# ----.*", "").split("\n", 2);
            add(labelled[1].strip(), labelled[0]);
        }
        for (String part : parts("/pastes.txt")) {
            String[] labelled = part.split("\n", 2)[1].split("\n---\n@ ");
            if (labelled.length > 1) {
                add(labelled[0], labelled[1].lines().findFirst().orElseThrow());
            }
        }
    }

    private static List<String> parts(String resource) throws IOException {
        return Arrays.stream(IOUtils.resourceToString(resource, UTF_8).split("(?m)^=== "))
                .skip(1)
                .toList();
    }

    private static void add(String text, String label) {
        ALL.add(new Scored(
                text,
                label,
                Explanation.of(text, Knowledge.BUILT_IN).conclusions().stream()
                        .filter(conclusion -> !conclusion.causes().isEmpty())
                        .findFirst()
                        .orElseThrow(() -> new AssertionError(text))));
    }

    private static List<Scored> where(Predicate<Scored> test) {
        return ALL.stream().filter(test).toList();
    }

    private static double precision(List<Scored> texts) {
        return texts.stream().filter(Scored::isRight).count() / (double) texts.size();
    }

    /** The least lead from which it is right nine times in ten, and nearly so at that very lead; 0 if there is none. */
    private static int earnedLead(String cause) {
        return IntStream.range(LEAST_LEAD, 13)
                .filter(lead -> {
                    List<Scored> from = where(each -> each.leader().equals(cause) && each.answer.lead() >= lead);
                    return from.size() >= FEWEST_TEXTS
                            && precision(from) >= 0.9
                            && precision(from.stream()
                                            .filter(each -> each.answer.lead() == lead)
                                            .toList())
                                    >= 0.85;
                })
                .findFirst()
                .orElse(0);
    }

    @Test
    void eachCauseIsLikelyFromTheLeadThatItHasEarned() {
        assertThat(PasteCauses.CAUSES)
                .filteredOn(cause -> !cause.name().equals("site-knows"))
                .allSatisfy(cause -> assertThat(cause.likelyFrom())
                        .as("likely-from of " + cause.name())
                        .isEqualTo(earnedLead(cause.name())));
    }

    @Test
    void aMessageIsLikelyOnlyIfItsTextsBearThatOut() {
        assertThat(Knowledge.BUILT_IN.all(Known.Message.class))
                .filteredOn(message -> !message.likely().isEmpty())
                .allSatisfy(message -> {
                    assertThat(message.likely()).as(message.name()).hasSize(1);
                    assertThat(precision(where(each -> each.leader().equals(message.name()))))
                            .as(message.name())
                            .isGreaterThanOrEqualTo(0.9);
                });
    }

    @Test
    void whatIsCertainIsRightAndTheCauseIsMostlyAmongTheRivals() {
        assertThat(where(each -> each.answer.confidence() == Confidence.CERTAIN && !each.isRight()))
                .isEmpty();
        assertThat(where(each -> !each.answer.causes().contains(each.label))).hasSizeLessThan(ALL.size() / 20);
    }

    @Test
    void whatIsOnlyPossibleHasARival() {
        assertThat(where(each -> each.answer.confidence() == Confidence.POSSIBLE))
                .allSatisfy(
                        each -> assertThat(each.answer.causes()).as(each.text).hasSizeBetween(2, 3));
    }

    /** A misspelt name would quietly switch a feature off. */
    @Test
    void everyFeatureWeighsKnownCausesAndEveryFaultIsAmongTheAnswers() {
        List<String> names =
                PasteCauses.CAUSES.stream().map(PasteCauses.Named::name).toList();
        assertThat(PasteCauses.FEATURES)
                .allSatisfy(feature ->
                        assertThat(feature.weights().keySet()).isNotEmpty().isSubsetOf(names));
        assertThat(names)
                .filteredOn(name ->
                        where(each -> each.answer.causes().contains(name)).isEmpty())
                .containsOnly("probe", "site-knows");
    }

    @Test
    void sentencesThatAreBesideThePointChangeNothing() {
        List<String> sentences = List.of(
                "I did not use conda install.",
                "conda install did not help",
                "We never ran make install or sudo ldconfig on this node.",
                "It is not a container, so there is no docker run --gpus all.",
                "My colleague says module load cuda/12.4 is needed, but it is not.",
                "Tried export LD_LIBRARY_PATH=/opt/old/lib too",
                "There is no /usr/local/lib/libmesh.so.1 and no /opt/cuda-11.2/lib64/libcudart.so.11.0 here",
                "Note: I have not done `pip install -e .` in /home/u/miniconda3/envs/x/lib/python3.9/site-packages/y",
                "- it worked last week in /cvmfs/soft/lib with srun -n 2",
                "This is no Segmentation fault, and we don't use singularity exec or chmod +x",
                "Maybe ldd ./other would help? See import h5py above.",
                "Thanks for your help!");
        Random random = new Random(28);
        for (Scored each : ALL) {
            java.util.function.Supplier<String> some = () -> sentences.get(random.nextInt(sentences.size()));
            String wordy =
                    some.get() + "\n" + some.get() + "\n\n" + each.text + "\n\n" + some.get() + "\n" + some.get();
            Explanation plain = Explanation.of(each.text, Knowledge.BUILT_IN);
            assertThat(Explanation.of(wordy, Knowledge.BUILT_IN))
                    .as(wordy)
                    .returns(plain.findings(), Explanation::findings)
                    .returns(plain.next(), Explanation::next);
        }
    }
}
