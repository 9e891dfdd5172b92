package ldscope.diagram;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import ldscope.analysis.Analysis;
import ldscope.analysis.Verdict;
import ldscope.analysis.stack.Stack;
import ldscope.compare.NoEffect;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Change;
import ldscope.diagnosis.Finding;
import ldscope.diagram.selection.SketchBuilder;
import ldscope.drawing.Box;
import ldscope.drawing.Ink;
import ldscope.drawing.Point;
import ldscope.drawing.Shape;
import ldscope.packages.Project;
import ldscope.sysroot.Progress;
import ldscope.testing.Elf;
import ldscope.testing.Root;
import ldscope.testing.Samples;
import ldscope.testing.Target;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The map of packages, and the rule that a picture shows only ways that some process has. */
class MapTest {
    private static final Box LAPTOP = new Box(0, 0, 720, 520);

    @TempDir
    private Path folder;

    private static Card box(Sketch sketch, String label) {
        return sketch.boxes()
                .filter(card -> card.label().equals(label))
                .findFirst()
                .orElseThrow();
    }

    private static List<String> arrows(Sketch sketch) {
        return sketch.links().stream()
                .map(link -> sketch.cardOf(link.from()).orElseThrow().label() + " > "
                        + sketch.cardOf(link.to()).orElseThrow().label())
                .toList();
    }

    private static List<String> inReadingOrder(Diagram diagram) {
        return diagram.sketch()
                .boxes()
                .filter(card -> card.frame().isEmpty())
                .sorted(Comparator.comparing(
                        card -> diagram.box(card.id()).orElseThrow(),
                        Comparator.comparingDouble(Box::y).thenComparingDouble(Box::x)))
                .map(Card::label)
                .toList();
    }

    /** Open MPI on UCX through a library that nobody knows, with a dozen lesser libraries. */
    private Root stack() {
        Root root = new Root(folder);
        List<String> lesser = IntStream.range(0, 12)
                .mapToObj(i -> "liblesser" + (char) ('a' + i) + ".so.1")
                .toList();
        lesser.forEach(name -> root.library(Root.SYSTEM + "/" + name));
        root.library(Root.SYSTEM + "/libglue.so.1", "libucp.so.0")
                .library("/opt/mpi/lib/libucp.so.0", "libucs.so.0")
                .library("/opt/mpi/lib/libucs.so.0", "libhwloc.so.15")
                .library("/opt/mpi/lib/libhwloc.so.15", lesser.toArray(String[]::new));
        root.library("/opt/mpi/lib/libopen-pal.so.80", "libglue.so.1", "libhwloc.so.15")
                .library("/opt/mpi/lib/libpmix.so.2")
                .library("/opt/mpi/lib/libfabric.so.1")
                .library("/opt/mpi/lib/libucc.so.1");
        return root.put(
                "/opt/mpi/bin/mpirun", Elf.program().needs("libopen-pal.so.80").rpath("/opt/mpi/lib"));
    }

    @Test
    void aLesserPackageIsCountedWhereItIsBroughtAndAnArrowThroughItSaysSo() {
        Sketch map = SketchBuilder.sketch(
                Pictures.of(stack().analyse("/opt/mpi/bin/mpirun")).atlas(), View.OPENING, 3);

        assertThat(arrows(map)).containsExactlyInAnyOrder("Open MPI > UCX", "UCX > hwloc");
        assertThat(map.links()).extracting(Link::note).containsExactlyInAnyOrder("via libglue", "");
        assertThat(box(map, "UCX").caption()).endsWith(" kB · 2 libraries");
        assertThat(box(map, "hwloc").standing().brought()).startsWith("+12: liblesser");
        assertThat(map.cardOf(Root.SYSTEM + "/libglue.so.1")).contains(box(map, "Open MPI"));
        assertThat(map.latent())
                .extracting(Link::id)
                .containsExactly(
                        Link.id(box(map, "Open MPI").id(), box(map, "hwloc").id()));
    }

    @Test
    void aBoxOpensInPlaceAndItsNeighboursKeepTheirOrder() {
        Pictures pictures = Pictures.of(stack().analyse("/opt/mpi"));
        Diagram closed = pictures.diagram(View.OPENING, LAPTOP);
        String ucx = box(closed.sketch(), "UCX").id();
        Diagram open = pictures.diagram(View.OPENING.unfolding(ucx, true), LAPTOP);

        assertThat(open.box(ucx)
                        .orElseThrow()
                        .contains(open.box("/opt/mpi/lib/libucs.so.0").orElseThrow()))
                .isTrue();
        for (Card one : closed.sketch().cards()) {
            Diagram opened = pictures.diagram(View.OPENING.unfolding(one.id(), true), LAPTOP);
            if (one.form() == Card.Form.PACKAGE) {
                assertThat(inReadingOrder(opened)).as(one.label()).isEqualTo(inReadingOrder(closed));
            }
        }
        String above = box(closed.sketch(), "Open MPI").id();
        assertThat(open.box(above).orElseThrow().y())
                .isEqualTo(closed.box(above).orElseThrow().y());
        assertThat(arrows(open.sketch())).containsAll(arrows(closed.sketch())).contains("libucp.so.0 > libucs.so.0");
        assertThat(Sketches.overlappingLabels(open.drawing())).isEmpty();
        assertThat(Morph.at(closed, open, 0.5).box(ucx).orElseThrow().height())
                .isStrictlyBetween(
                        closed.box(ucx).orElseThrow().height(),
                        open.box(ucx).orElseThrow().height());
    }

    @Test
    void anErrorsWayIsDrawnDownToTheFiles() {
        Sketch map = Pictures.of(
                        stack().delete(Root.SYSTEM + "/liblessera.so.1").analyse("/opt/mpi"))
                .sketch(View.OPENING);
        assertThat(arrows(map))
                .contains(
                        "mpirun > libopen-pal.so.80",
                        "libopen-pal.so.80 > libhwloc.so.15",
                        "libhwloc.so.15 > liblessera.so.1");
        assertThat(box(map, "libhwloc.so.15").frame())
                .isEqualTo(box(map, "hwloc").id());
    }

    @Test
    void aPreloadIsDrawnAsTheCause() {
        Root root = stack().put(
                        "/opt/old/lib/libucs.so.0", Elf.library("libucs.so.0").reads("gone"))
                .env("LD_PRELOAD", "/opt/old/lib/libucs.so.0");
        assertThat(arrows(Pictures.of(root.analyse("/opt/mpi")).sketch(View.OPENING)))
                .contains("LD_PRELOAD > libucs.so.0");
    }

    @Test
    void aPreloadedReleaseIsTheStrangerHoweverManyLibrariesItBrings() {
        Root root = stack().library("/opt/old/lib/libucm.so.0")
                .library("/opt/old/lib/libuct.so.0")
                .put(
                        "/opt/old/lib/libucs.so.0",
                        Elf.library("libucs.so.0")
                                .needs("libucm.so.0", "libuct.so.0")
                                .rpath("/opt/old/lib"))
                .env("LD_PRELOAD", "/opt/old/lib/libucs.so.0");
        Sketch map = Pictures.of(root.analyse("/opt/mpi/bin/mpirun")).sketch(View.OPENING);

        assertThat(map.cardOf("/opt/old/lib/libucs.so.0").orElseThrow().alarm()).isEqualTo(Alarm.WARNING);
        assertThat(map.cardOf("/opt/mpi/lib/libucp.so.0").orElseThrow().alarm()).isEqualTo(Alarm.NONE);
    }

    @Test
    void noArrowPassesBehindAFileOfItsOwnPackage() {
        Analysis broken = Samples.analyse("mixed-ucx");
        Analysis cured = broken.rerun(
                broken.scenario().plus(broken.findings().get(0).fixes().get(0).changes()), Progress.NONE);
        Diagram diagram = Pictures.of(broken).changedTo(cured).diagram(View.OPENING, LAPTOP);
        Box between = diagram.box("/opt/hpcx/ucx/lib/libucm.so.0.0.0").orElseThrow();
        Shape.Curve old = (Shape.Curve)
                diagram.figure(Link.id("/opt/hpcx/ucx/lib/libucs.so.0.0.0", Root.SYSTEM + "/libucm.so.0.0.0"))
                        .orElseThrow()
                        .shapes()
                        .get(0);

        assertThat(old.distanceTo(between.centre())).isGreaterThan(between.height());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"mixed-ucx", "hwloc-gpu", "mpirun-loses-cuda", "romio-cuda/cpu-node", "overlinked-cudart/before"
            })
    void aSampleFitsALaptopAtFullSizeAndExportsInProportion(String sample) {
        Pictures pictures = Pictures.of(Samples.analyse(sample));
        Box drawn = pictures.diagram(View.OPENING, LAPTOP).drawing().bounds();
        assertThat(drawn.width()).isLessThan(LAPTOP.width() + 12);
        assertThat(drawn.height()).isLessThan(LAPTOP.height() + 12);
        Box page = pictures.poster(View.OPENING).drawing().bounds();
        assertThat(page.width() / page.height()).isBetween(0.5, 2.4);
    }

    @Test
    void fromAfarAPackageKeepsItsNameAtFullSize() {
        Shape.Banner banner = new Shape.Banner("UCX", new Box(0, 0, 400, 300), Ink.PAPER);
        assertThat(banner.seenAt(1)).isEmpty();
        assertThat(((Shape.Label) banner.seenAt(0.2).get(1)).size() * 0.2).isCloseTo(11, Offset.offset(0.01));
    }

    @Test
    void focusFollowsOnlyTheProcessOfItsProgram() {
        Root root = new Root(folder)
                .library("/opt/a/lib/libx.so.1")
                .library("/opt/b/lib/libx.so.1")
                .library(Root.SYSTEM + "/libmid.so.1", "libx.so.1");
        root.put("/opt/a/bin/Pa", Elf.program().needs("libmid.so.1").rpath("/opt/a/lib"))
                .put("/opt/b/bin/Pb", Elf.program().needs("libmid.so.1").rpath("/opt/b/lib"));
        Pictures pictures = Pictures.of(root.analyse("/opt"));

        assertThat(pictures.sketch(pictures.around("Pa", 2)).cards())
                .extracting(Card::id)
                .containsExactlyInAnyOrder("/opt/a/bin/Pa", Root.SYSTEM + "/libmid.so.1", "/opt/a/lib/libx.so.1");
        assertThat(pictures.sketch(View.of(new Scope.UsersOf("/opt/b/lib/libx.so.1")))
                        .cards())
                .extracting(Card::label)
                .containsExactlyInAnyOrder("Pb", "libmid.so.1", "libx.so.1");
        assertThat(pictures.sketch(View.of(new Scope.Between("/opt/a/bin/Pa", "/opt/b/lib/libx.so.1")))
                        .links())
                .isEmpty();
        assertThat(pictures.sketch(pictures.around("libmid.so.1", 1)).links())
                .extracting(Link::note)
                .contains("for Pa", "for Pb");
    }

    @Test
    void aFixKeepsThePictureAndTurnsItHealthy() {
        Analysis broken = Samples.analyse("mixed-ucx");
        Pictures before = Pictures.of(broken);
        Sketch after = before.changedTo(broken.rerun(
                        broken.scenario()
                                .plus(broken.findings().get(0).fixes().get(0).changes()),
                        Progress.NONE))
                .sketch(View.OPENING);

        assertThat(after.cards())
                .extracting(Card::label)
                .containsAll(before.sketch(View.OPENING).cards().stream()
                        .filter(card -> !card.folded())
                        .map(Card::label)
                        .toList());
        assertThat(after.cards())
                .allMatch(card -> card.alarm() == Alarm.NONE)
                .filteredOn(card -> card.delta() != Delta.SAME)
                .hasSizeBetween(1, 3);
    }

    @Test
    void aWhatIfWithoutEffectMarksNothingAndSaysWhy() {
        Analysis analysis = stack().put("/opt/old/lib/libucs.so.0", Elf.library("libucs.so.0"))
                .analyse("/opt/mpi/bin/mpirun");
        Pictures pictures = Pictures.of(analysis)
                .changedTo(analysis.rerun(
                        analysis.scenario()
                                .plus(List.of(new Change.SetVariable("LD_LIBRARY_PATH", "/opt/old/lib:/nowhere"))),
                        Progress.NONE));

        assertThat(pictures.sketch(View.OPENING).boxes()).allMatch(card -> card.delta() == Delta.SAME);
        assertThat(NoEffect.reasons(pictures.comparison().orElseThrow()))
                .satisfiesExactly(
                        first -> assertThat(first).startsWith("RPATH wins: libucs.so.0"),
                        second -> assertThat(second).isEqualTo("/nowhere does not exist."));
    }

    @Test
    void aHarmlessCopyOfAFileAtFaultIsNotDrawnAsTheCause() {
        Sketch map = Pictures.of(Samples.analyse("python-import")).sketch(View.OPENING);

        assertThat(map.links())
                .extracting(Link::status)
                .contains(Status.NOT_FOUND)
                .doesNotContain(Status.DUPLICATED);
    }

    @Test
    void ofManyWheelsThatWereAllAskedForOnlyThoseOfAStackLead() {
        Root root = stack();
        IntStream.range(0, 20).forEach(i -> {
            String site = "/opt/mpi/lib/python3.12/site-packages/";
            root.library(site + "w" + i + "/libw" + i + ".so")
                    .text(site + "w" + i + "-1.0.dist-info/RECORD", "w" + i + "/libw" + i + ".so,,")
                    .text(site + "w" + i + "-1.0.dist-info/REQUESTED");
        });
        Sketch map = Pictures.of(root.analyse("/opt/mpi")).sketch(View.OPENING);

        assertThat(map.cards())
                .extracting(Card::label)
                .contains("Open MPI", "UCX", "hwloc")
                .hasSizeLessThan(12);
        assertThat(map.prefixes()).containsExactly("/opt/mpi");
    }

    @Test
    void whatCondaInstallsForAPackageHangsBelowItThoughNothingLinksThem() {
        Root root = new Root(folder)
                .text("/env/conda-meta/history", "# update specs: ['lang']")
                .text("/env/conda-meta/lang-1.0-0.json", "{\"files\": [\"bin/lang\"], \"depends\": [\"scripts >=1\"]}")
                .text("/env/conda-meta/scripts-1.0-0.json", "{\"files\": [\"share/x.txt\"], \"depends\": [\"linker\"]}")
                .text("/env/conda-meta/linker-2.0-0.json", "{\"files\": [\"bin/linker\"], \"depends\": []}")
                .text("/env/conda-meta/stray-2.0-0.json", "{\"files\": [\"bin/stray\"], \"depends\": []}");
        Stream.of("lang", "linker", "stray").forEach(name -> root.put("/env/bin/" + name, Elf.program()));
        Analysis analysis = root.analyse("/env");
        Sketch map = Pictures.of(analysis).sketch(View.OPENING);

        assertThat(arrows(map)).containsExactly("lang > linker");
        assertThat(map.links().get(0).kind()).isEqualTo(Link.Kind.REQUIRED);
        assertThat(Stack.of(analysis).tree().brings(box(map, "lang").project().orElseThrow()))
                .extracting(Project::title)
                .containsExactly("linker");
    }

    @Test
    void whatAPackageThatOnlyComesAlongNeedsGivesWayToWhatTheSubjectIsGiven() {
        Root root = new Root(folder)
                .text("/env/conda-meta/history", "# update specs: ['lang']")
                .text(
                        "/env/conda-meta/lang-1.0-0.json",
                        "{\"files\": [\"bin/lang\"], \"depends\": [\"tool\", \"maths\"]}")
                .text("/env/conda-meta/tool-1.0-0.json", "{\"files\": [\"bin/tool\"], \"depends\": []}")
                .text("/env/conda-meta/maths-1.0-0.json", "{\"files\": [\"lib/libmaths.so.1\"], \"depends\": []}")
                .text(
                        "/env/conda-meta/web-1.0-0.json",
                        "{\"files\": [\"lib/libweb.so.1\", \"lib/liba.so.1\", \"lib/libb.so.1\"], \"depends\": []}")
                .library("/env/lib/libmaths.so.1")
                .library("/env/lib/liba.so.1")
                .library("/env/lib/libb.so.1")
                .library("/env/lib/libweb.so.1", "liba.so.1", "libb.so.1")
                .put("/env/bin/lang", Elf.program())
                .put("/env/bin/tool", Elf.program().needs("libweb.so.1").rpath("/env/lib"));

        assertThat(arrows(SketchBuilder.sketch(Pictures.of(root.analyse("/env")).atlas(), View.OPENING, 3)))
                .containsExactlyInAnyOrder("lang > tool", "lang > maths");
    }

    @Test
    void theArrowsOfAWideFanPassEachRowAsOneLine() {
        Root root = new Root(folder);
        List<String> names = IntStream.range(0, 12)
                .mapToObj(i -> "libcodec" + (char) ('a' + i) + ".so.1")
                .toList();
        names.forEach(name -> root.library(Root.SYSTEM + "/" + name));
        root.put("/opt/player-1.0/bin/player", Elf.program().needs(names.toArray(String[]::new)));
        Diagram map = Pictures.of(root.analyse("/opt/player-1.0")).diagram(View.OPENING, LAPTOP);
        List<List<Point>> routes = List.copyOf(map.placement().routes().values());
        Point first = Collections.max(routes, Comparator.comparing(List::size)).get(0);

        assertThat(routes).hasSize(12);
        assertThat(routes.stream().filter(route -> route.get(0).equals(first))).hasSizeGreaterThan(5);
        assertThat(Sketches.crossedLabels(map)).isEmpty();
    }

    @Test
    void aProgramForAnotherMachineIsNotMarkedUnderAVerdictThatAllIsWell() {
        Analysis analysis = stack().put("/opt/mpi/libexec/helper", Elf.program().target(Target.AARCH64))
                .analyse("/opt/mpi");

        assertThat(Verdict.of(analysis).headline()).endsWith(" loadable");
        assertThat(analysis.findings()).extracting(Finding::cause).contains(Cause.OTHER_ARCHITECTURE);
        assertThat(Pictures.of(analysis).sketch(View.OPENING).boxes()).allMatch(box -> box.concern() == Alarm.NONE);
    }
}
