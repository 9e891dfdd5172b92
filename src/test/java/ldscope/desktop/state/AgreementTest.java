package ldscope.desktop.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import ldscope.analysis.Analysis;
import ldscope.analysis.Scenario;
import ldscope.analysis.Verdict;
import ldscope.diagnosis.Change;
import ldscope.diagram.Alarm;
import ldscope.diagram.Pictures;
import ldscope.graph.Node;
import ldscope.sysroot.Progress;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The lists say of a broken install what its verdict and its map say. */
class AgreementTest {
    @ParameterizedTest
    @ValueSource(strings = {"hwloc-gpu", "overlinked-cudart/after", "romio-cuda/gpu-node"})
    void whicheverLibraryIsTakenAway(String sample) {
        Analysis whole = Analysis.run(
                Target.of("sample-sysroots/" + sample).open(Progress.NONE),
                Scenario.AS_IS.checkingFixes(false),
                Progress.NONE);
        for (Node library : whole.graph().nodes().stream()
                .filter(node -> node.role() == Node.Role.LIBRARY)
                .toList()) {
            Analysis broken = whole.rerun(whole.scenario().plus(List.of(new Change.Hide(library.id()))), Progress.NONE);
            Overview overview = new Overview(broken);

            Matcher verdict = Pattern.compile("(\\d+) of \\d+ programs will not start")
                    .matcher(Verdict.of(broken).headline());
            if (verdict.find()) {
                assertThat(broken.programs())
                        .as("crosses without %s", library.id())
                        .filteredOn(program -> !program.isStray() && overview.health(program.path()) == Health.ERROR)
                        .hasSize(Integer.parseInt(verdict.group(1)));
            }
            assertThat(Pictures.of(broken).atlas().cards())
                    .as("stopped without %s", library.id())
                    .filteredOn(card -> card.standing().stopped() == Alarm.ERROR)
                    .allMatch(
                            card -> overview.health(overview.ownerOf(card.id()).orElseThrow()) == Health.ERROR);
        }
    }
}
