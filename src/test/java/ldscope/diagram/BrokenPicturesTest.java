package ldscope.diagram;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import ldscope.analysis.Analysis;
import ldscope.diagnosis.Change;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagram.matrix.Fate;
import ldscope.diagram.matrix.PluginMatrix;
import ldscope.diagram.selection.SketchBuilder;
import ldscope.graph.Edge;
import ldscope.graph.Node;
import ldscope.packages.InstalledPackage;
import ldscope.plugin.Program;
import ldscope.sysroot.Progress;
import ldscope.testing.Elf;
import ldscope.testing.Root;
import ldscope.testing.Samples;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** However an install is broken, no picture of it understates the fault. */
class BrokenPicturesTest {
    private static final int PACKAGES = 14;
    private static final Pattern PROGRAMS_FAIL = Pattern.compile("(\\d+)(?: of \\d+)? programs? fails?.*");
    private static final List<String> SAMPLES =
            List.of("overlinked-cudart/after", "mpirun-loses-cuda", "romio-cuda/gpu-node", "python-import");

    private enum Damage {
        NONE,
        DELETED,
        SYMBOL,
        VERSION
    }

    @TempDir
    private Path folder;

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("breakages", 12));
    }

    /** Packages of two libraries and a program, each needing some of those after it. */
    private Analysis install(Random random) {
        Root root = new Root(folder);
        for (int i = 0; i < 2 * PACKAGES; i++) {
            Damage damage = i == 2 * PACKAGES - 3 || random.nextInt(12) == 0
                    ? Damage.values()[1 + random.nextInt(3)]
                    : Damage.NONE;
            Elf library = Elf.library(name(i))
                    .defines(
                            damage == Damage.SYMBOL
                                    ? "other@@V1"
                                    : damage == Damage.VERSION ? "f" + i + "@@V0" : "f" + i + "@@V1");
            random.ints(
                            i == 2 * PACKAGES - 1 ? 0 : random.nextInt(3),
                            i + 1,
                            2 * PACKAGES + (i == 2 * PACKAGES - 1 ? 1 : 0))
                    .distinct()
                    .forEach(need -> use(library, need));
            if (damage != Damage.DELETED) {
                root.put(prefix(i) + "/lib/" + name(i), library);
            }
            if (i % 2 == 0) {
                root.put(prefix(i) + "/bin/tool" + i, use(use(Elf.program(), i), i + 1));
            }
        }
        return root.env(
                        "LD_LIBRARY_PATH",
                        IntStream.range(0, PACKAGES)
                                .mapToObj(i -> prefix(2 * i) + "/lib")
                                .collect(Collectors.joining(":")))
                .analyse("/opt");
    }

    private static Elf use(Elf user, int library) {
        return user.needs(name(library)).reads("f" + library + "@V1:" + name(library));
    }

    private static String name(int library) {
        return "libn" + library + ".so.1";
    }

    private static String prefix(int library) {
        return "/opt/p" + (char) ('a' + library / 2) + "-1.0";
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void ofRandomPackages(int seed) {
        Analysis analysis = install(new Random(seed));
        assertThat(analysis.reaches(Severity.ERROR)).isTrue();
        holdsForAllPictures(analysis);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void ofASampleWithoutSomeLibrary(int seed) {
        Analysis whole = Samples.analyse(SAMPLES.get(seed % SAMPLES.size()));
        List<Node> libraries = whole.graph().nodes().stream()
                .filter(node -> node.role() == Node.Role.LIBRARY)
                .toList();
        String hidden = libraries
                .get(new Random(31L * seed * seed + seed).nextInt(libraries.size()))
                .id();
        holdsForAllPictures(whole.rerun(
                whole.scenario().plus(List.of(new Change.Hide(hidden))).checkingFixes(false), Progress.NONE));
    }

    static void holdsForAllPictures(Analysis analysis) {
        Pictures pictures = Pictures.of(analysis);
        Atlas atlas = pictures.atlas();
        for (int boxes : List.of(4, 9, SketchBuilder.MOST_BOXES)) {
            Sketch map = SketchBuilder.sketch(atlas, View.OPENING, boxes);
            marksWhatIsStopped(map, analysis);
            drawsEveryBrokenArrow(map, atlas);
            Stream.concat(
                            Stream.of(Scope.MAP, Scope.SUMMARY, Scope.PROBLEMS, Scope.INSTALLS),
                            analysis.findings().stream().limit(3).map(Pictures::scopeOf))
                    .forEach(scope -> explainsEachMissingName(SketchBuilder.sketch(atlas, View.of(scope), boxes)));
        }
        saysWhatIsMissing(analysis, atlas);
        agreesWithTheMatrix(analysis, atlas);
        assertThat(Sketches.crossedLabels(pictures.diagram(View.OPENING))).isEmpty();
    }

    private static void marksWhatIsStopped(Sketch map, Analysis analysis) {
        List<String> failing = analysis.programs().stream()
                .filter(program -> !program.isStray() && program.status().compareTo(ldscope.loader.Status.UNKNOWN) > 0)
                .map(Program::path)
                .toList();
        // A module that is only scanned is as grave as its finding.
        for (String path : failing) {
            Severity severity =
                    analysis.programs().stream().anyMatch(one -> one.path().equals(path) && !one.isScannedModule())
                            ? Severity.ERROR
                            : analysis.findings().stream()
                                    .filter(finding -> finding.programs().contains(path))
                                    .map(Finding::severity)
                                    .findFirst()
                                    .orElse(Severity.NOTE);
            assertThat(map.cardOf(path).orElseThrow().concern())
                    .as(path)
                    .isGreaterThanOrEqualTo(
                            severity == Severity.ERROR
                                    ? Alarm.ERROR
                                    : severity == Severity.WARNING ? Alarm.WARNING : Alarm.NONE);
        }
        if (!analysis.reaches(Severity.WARNING)) {
            assertThat(map.boxes()).allMatch(box -> box.concern() == Alarm.NONE);
        }
        map.boxes().filter(box -> box.project().isPresent()).forEach(box -> {
            long own = failing.stream()
                    .filter(path -> analysis.graph().node(path).orElseThrow().role() == Node.Role.PROGRAM)
                    .filter(path -> analysis.owners()
                            .of(path)
                            .map(InstalledPackage::project)
                            .equals(box.project()))
                    .count();
            Matcher count = PROGRAMS_FAIL.matcher(box.caption());
            assertThat(count.matches() ? Long.parseLong(count.group(1)) : 0)
                    .as(box.label())
                    .isEqualTo(own);
        });
    }

    private static void drawsEveryBrokenArrow(Sketch map, Atlas atlas) {
        Predicate<String> hasOwnBox = file -> map.boxes()
                .anyMatch(box -> box.id().equals(file)
                        || box.id().equals(atlas.traits(file).box()));
        Set<String> drawn = map.links().stream()
                .filter(link -> link.status() == Status.NOT_FOUND)
                .flatMap(link -> link.parts().isEmpty() ? Stream.of(link) : link.parts().stream())
                .map(Link::id)
                .collect(Collectors.toSet());
        assertThat(atlas.graph().edgeSet().stream()
                        .filter(link -> link.status() == Status.NOT_FOUND
                                && hasOwnBox.test(link.from())
                                && hasOwnBox.test(link.to()))
                        .filter(link -> !atlas.traits(link.from())
                                .box()
                                .equals(atlas.traits(link.to()).box()))
                        .map(Link::id))
                .isSubsetOf(drawn.isEmpty() ? Set.of("") : drawn);
    }

    private static void explainsEachMissingName(Sketch sketch) {
        assertThat(sketch.cards())
                .filteredOn(card -> card.form() == Card.Form.MISSING)
                .allMatch(card ->
                        sketch.links().stream().anyMatch(link -> link.to().equals(card.id())));
        assertThat(sketch.boxes()).noneMatch(card -> (card.title() + card.caption()).contains("absent"));
    }

    private static void saysWhatIsMissing(Analysis analysis, Atlas atlas) {
        for (Finding finding : analysis.findings()) {
            if (finding.severity() == Severity.ERROR
                    && Set.of(Kind.MISSING_VERSION, Kind.UNDEFINED_SYMBOL).contains(finding.kind())) {
                for (Edge edge : finding.edges()) {
                    Link link =
                            atlas.graph().getEdge(edge.from().id(), edge.to().id());
                    assertThat(link.status()).isEqualTo(Status.NOT_FOUND);
                    assertThat(link.note()).matches("missing (version|symbol)");
                    assertThat(atlas.card(link.to()).caption()).matches("(lacks|needs) (version|symbol) .+");
                }
            }
        }
    }

    private static void agreesWithTheMatrix(Analysis analysis, Atlas atlas) {
        boolean noneStarts = analysis.programs().stream()
                .allMatch(program -> program.image().startup().status() == ldscope.loader.Status.FAILS);
        PluginMatrix.of(analysis)
                .chips()
                .filter(chip -> chip.plugin().file().isPresent() && atlas.has(chip.node()))
                .forEach(chip -> {
                    assertThat(chip.fate().works() && noneStarts).as(chip.id()).isFalse();
                    boolean marked = atlas.card(chip.node()).concern() != Alarm.NONE;
                    if (chip.fate() == Fate.FAILS && analysis.reaches(Severity.WARNING)) {
                        assertThat(marked).as(chip.id()).isTrue();
                    } else if (chip.fate().works() || chip.fate() == Fate.OFF) {
                        assertThat(atlas.card(chip.node()).standing().stopped())
                                .as(chip.id())
                                .isEqualTo(Alarm.NONE);
                    }
                });
    }

    @Test
    void theWayStartsInTheSubject() {
        Root root = new Root(folder)
                .text("/env/conda-meta/history", "# update specs: ['zapp']")
                .text("/env/conda-meta/zapp-1.0-0.json", "{\"files\": [\"bin/zapp\"], \"depends\": []}")
                .text(
                        "/env/conda-meta/base-1.0-0.json",
                        "{\"files\": [\"bin/demo\", \"lib/libbase.so.1\"], \"depends\": []}")
                .put("/env/bin/zapp", Elf.program().needs("libbase.so.1").rpath("/env/lib"))
                .put("/env/bin/demo", Elf.program().needs("libgone.so.1"))
                .library("/env/lib/libbase.so.1", "libgone.so.1");

        assertThat(Pictures.of(root.analyse("/env")).atlas().troubles().get(0).chain())
                .containsExactly("/env/bin/zapp", "/env/lib/libbase.so.1", "libgone.so.1");
    }
}
