package ldscope.diagram;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SketchBuilderTest {
    private static final View SUMMARY = View.of(Scope.SUMMARY);
    private static final String APP = "/opt/a/bin/app";
    private static final String MPI = "/opt/a/lib/libmpi";
    private static final String PAL = "/opt/a/lib/libpal";
    private static final String LIBC = "/usr/lib/libc";

    private final Atlases graph =
            new Atlases().chain(APP, MPI, PAL, LIBC).chain(APP, PAL).chain(APP, LIBC);

    private static List<String> labels(Sketch sketch) {
        return sketch.cards().stream().map(Card::label).toList();
    }

    private static List<String> arrows(Sketch sketch) {
        return sketch.links().stream()
                .map(link -> label(sketch, link.from()) + " > " + label(sketch, link.to()))
                .toList();
    }

    private static String label(Sketch sketch, String id) {
        return sketch.cardOf(id).orElseThrow().label();
    }

    private static View around(String node, int depth) {
        return View.of(new Scope.Around(node, depth));
    }

    @Test
    void theOpeningViewHidesHubsAndImpliedArrowsAndSaysSo() {
        Sketch sketch = graph.sketch(SUMMARY);

        assertThat(arrows(sketch)).containsExactlyInAnyOrder("app > libmpi", "libmpi > libpal");
        assertThat(sketch.omitted()).isEqualTo("Not shown: 1 of 4 files, and 1 arrow that others imply.");
    }

    @Test
    void everythingHidesAndFoldsNothing() {
        graph.chain(PAL, "/opt/a/lib/mca_btl_a").chain(PAL, "/opt/a/lib/mca_btl_b");
        Sketch sketch = graph.sketch(View.of(Scope.EVERYTHING));

        assertThat(sketch.cards()).hasSize(6);
        assertThat(sketch.links()).hasSize(7);
        assertThat(sketch.omitted()).isEmpty();
    }

    @Test
    void aHubWithAProblemIsShown() {
        assertThat(arrows(graph.error(APP, MPI, LIBC).sketch(SUMMARY))).contains("libmpi > libc");
    }

    @Test
    void aMarkedArrowStaysThoughOthersImplyIt() {
        assertThat(arrows(graph.link(Status.DUPLICATED, APP, PAL).sketch(SUMMARY)))
                .contains("app > libpal");
    }

    @Test
    void pluginsFoldByFrameworkAndTheirArrowsBackToTheHostAreLeftOut() {
        for (String plugin : List.of("btl_a", "btl_b", "btl_c", "pml_a", "pml_b", "pml_c")) {
            graph.chain(PAL, "/opt/a/lib/mca_" + plugin, PAL);
        }
        View view = View.of(new Scope.Nodes(
                "",
                List.of(PAL),
                graph.build().needs(PAL).stream()
                        .filter(id -> id.contains("mca"))
                        .toList()));
        Sketch folded = graph.sketch(view, 4);

        assertThat(arrows(folded)).containsExactlyInAnyOrder("libpal > btl", "libpal > pml");
        Card btl = folded.cardOf("/opt/a/lib/mca_btl_a").orElseThrow();
        assertThat(btl.caption()).isEqualTo("3 plugins");
        assertThat(labels(graph.sketch(view.unfolding(btl.id(), true), 4)))
                .contains("mca_btl_a", "mca_btl_b", "pml")
                .doesNotContain("btl");
    }

    @Test
    void siblingsFoldOnlyWhereThereIsNoRoomForThem() {
        IntStream.range(0, 9).forEach(i -> graph.chain("/opt/a/bin/tool" + i, MPI));

        assertThat(graph.sketch(around(MPI, 1), 12).cards()).noneMatch(Card::folded);
        Sketch tight = graph.sketch(around(MPI, 1), 6);
        assertThat(labels(tight)).hasSize(6).contains("libmpi", "libpal", "7 more programs");
        String more = tight.cards().stream()
                .filter(Card::folded)
                .findFirst()
                .orElseThrow()
                .id();
        assertThat(arrows(graph.sketch(around(MPI, 1).unfolding(more, true), 6)))
                .hasSize(11);
    }

    @Test
    void hundredsOfProblemsStillOpenOnAScreenfulThatHidesNone() {
        IntStream.range(0, 300).forEach(i -> graph.error("/opt/a/bin/tool" + i, "/opt/a/lib/lib" + i, "libgone" + i));
        Sketch sketch = graph.sketch(SUMMARY);

        assertThat(sketch.cards()).hasSizeLessThan(50);
        assertThat(labels(sketch)).contains("tool0", "lib0", "libgone0");
        assertThat(IntStream.range(0, 300))
                .allMatch(i -> sketch.cardOf("libgone" + i).orElseThrow().alarm() == Alarm.ERROR);
    }

    @Test
    void aCardShowsTheWorstThingBelowItThatIsOutOfSight() {
        graph.error(PAL, "/opt/a/lib/libhwloc", "libcudart").chain(APP, "/opt/a/lib/libfine");
        Sketch sketch = graph.sketch(around(APP, 1));

        assertThat(sketch.cards())
                .filteredOn(card -> card.alarm() == Alarm.ERROR)
                .extracting(Card::label)
                .containsExactly("libpal");
        assertThat(sketch.omitted()).contains("1 with a problem");
    }

    @Test
    void aNodeCanBeHiddenUnlessItHasAProblem() {
        View view = SUMMARY.hiding(MPI).hiding("libcudart");

        assertThat(labels(graph.error(APP, PAL, "libcudart").sketch(view)))
                .containsExactlyInAnyOrder("app", "libpal", "libcudart");
    }

    @Test
    void focusReachesAsFarAsItsDepthAndExpandingAddsNeighbours() {
        graph.chain(PAL, "/opt/a/lib/one", "/opt/a/lib/two");

        assertThat(labels(graph.sketch(around(MPI, 1)))).containsExactlyInAnyOrder("app", "libmpi", "libpal");
        assertThat(labels(graph.sketch(around(MPI, 2)))).contains("one").doesNotContain("two");
        assertThat(labels(graph.sketch(around(MPI, 2).expanding("/opt/a/lib/one", true))))
                .contains("two");
    }

    @Test
    void oneStepAroundANodeShowsOnlyItsOwnArrows() {
        Sketch sketch = graph.sketch(around(PAL, 1));

        assertThat(arrows(sketch)).containsExactlyInAnyOrder("app > libpal", "libmpi > libpal");
        assertThat(sketch.omitted()).endsWith("1 arrow between neighbours.");
    }

    @Test
    void whoNeedsThisGoesAllTheWayUpAndNeverDown() {
        graph.chain("/opt/b/bin/other", "/opt/b/lib/x", "/opt/b/lib/y", MPI);

        assertThat(labels(graph.sketch(View.of(new Scope.UsersOf(MPI)))))
                .containsExactlyInAnyOrder("libmpi", "app", "y", "x", "other");
    }

    @Test
    void aPathIsFoundWhicheverEndIsNamedFirst() {
        graph.chain(PAL, "/opt/a/lib/leaf");

        assertThat(arrows(graph.sketch(View.of(new Scope.Between("/opt/a/lib/leaf", APP)))))
                .containsExactlyInAnyOrder("app > libpal", "libpal > leaf");
    }

    @Test
    void theOverviewOpensFromInstallsToFilesAndShowsTheWorstInEach() {
        graph.error(APP, PAL);
        View installs = View.of(Scope.INSTALLS);
        Card install = graph.sketch(installs).cardOf(PAL).orElseThrow();

        assertThat(arrows(graph.sketch(installs))).containsExactly("/opt/a > system");
        assertThat(install.alarm()).isEqualTo(Alarm.ERROR);
        assertThat(arrows(graph.sketch(installs.unfolding(install.id(), true))))
                .contains("a > libpal", "libpal > system");
    }

    @Test
    void filtersKeepOneMarkWithAWayToItOrOneInstall() {
        graph.link(Status.DUPLICATED, MPI, "/opt/b/lib/libucs").link(Status.OPTIONAL_GPU, PAL, "libcuda");

        assertThat(arrows(graph.sketch(SUMMARY.filtered(View.Filter.NONE.with(Status.DUPLICATED, true)))))
                .containsExactlyInAnyOrder("app > libmpi", "libmpi > libucs");
        assertThat(labels(graph.sketch(SUMMARY.filtered(View.Filter.NONE.with("/opt/b", true)))))
                .containsExactly("libucs");
    }

    @Test
    void mixedInstallsAreToldApartByTintAndByCaption() {
        Sketch sketch = graph.error(APP, "/opt/b/lib/libucs", "/usr/lib/libucm").sketch(View.of(Scope.PROBLEMS));

        assertThat(sketch.cards()).extracting(Card::caption).containsExactly("/opt/a", "/opt/b", "system");
        assertThat(sketch.cards())
                .extracting(card -> sketch.tint(card.prefix()))
                .doesNotHaveDuplicates();
    }

    @Test
    void manyHarmlessDuplicatesAreOnlyBadgedUntilOneIsLookedAt() {
        IntStream.range(0, 5).forEach(i -> graph.link(Status.DUPLICATED, APP, "/opt/a/lib/lib" + i));
        Sketch opening = graph.sketch(SUMMARY);

        assertThat(opening.cards()).filteredOn(Card::hasQuietCopy).hasSize(5);
        assertThat(opening.links()).extracting(Link::status).containsOnly(Status.RESOLVED);
        assertThat(graph.sketch(around("/opt/a/lib/lib0", 1)).links())
                .extracting(Link::status)
                .containsExactly(Status.DUPLICATED);
    }

    @Test
    void aWayThroughAFoldedCardImpliesNothing() {
        graph.chain(MPI, "/opt/a/lib/leaf").chain("/opt/a/bin/both", MPI);
        IntStream.range(0, 10).forEach(i -> graph.chain("/opt/a/bin/tool" + i, PAL));

        assertThat(arrows(graph.sketch(
                        View.of(new Scope.Nodes(
                                "",
                                List.of(MPI, PAL),
                                graph.build().cards().stream().map(Card::id).toList())),
                        5)))
                .contains("a > libmpi", "a > libpal");
    }
}
