package ldscope.compare;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import ldscope.analysis.Analysis;
import ldscope.analysis.stack.Stack;
import ldscope.compare.Difference.Direction;
import ldscope.diagram.Alarm;
import ldscope.diagram.Card;
import ldscope.diagram.Delta;
import ldscope.diagram.Diagram;
import ldscope.diagram.DiagramPair;
import ldscope.diagram.Pictures;
import ldscope.diagram.Scope;
import ldscope.diagram.Sketch;
import ldscope.diagram.View;
import ldscope.drawing.Box;
import ldscope.graph.Node;
import ldscope.report.DiffJson;
import ldscope.testing.Elf;
import ldscope.testing.Managers;
import ldscope.testing.Root;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Picture, list, table and JSON tell the same, on pairs of installs that are changed at random. */
class AgreementTest {
    private static final List<String> NAMES = List.of("zork", "frob", "quux", "blat", "wibble");

    @TempDir
    Path folder;

    private static IntStream seeds() {
        return IntStream.range(0, 12);
    }

    /** A program that needs a chain of packages, of which each may be absent, newer, renamed, rebuilt, or replaced through a variable. */
    private Analysis side(String name, Random random) {
        Root root = new Root(folder.resolve(name)).env("LD_LIBRARY_PATH", "/old/lib");
        List<String> needs = new ArrayList<>();
        for (String project : NAMES) {
            String library = "lib" + project + ".so.1";
            int fate = random.nextInt(10);
            if (fate != 0 && fate != 1) {
                Elf elf = Elf.library(library)
                        .runpath("$ORIGIN")
                        .needs(needs.stream()
                                .skip(Math.max(0, needs.size() - 1))
                                .toArray(String[]::new));
                root.put(
                        "/env/lib/" + library,
                        fate == 2 ? elf.defines(project + "_run", project + "_more") : elf.defines(project + "_run"));
                Managers.conda(
                        root,
                        "/env",
                        fate == 3 ? project + "-2.0" : fate == 4 ? project + "ng-3.0" : project + "-1.0",
                        List.of(),
                        "lib/" + library);
            }
            if (fate == 5) {
                root.library("/old/lib/" + library);
            }
            if (fate != 0) {
                needs.add(library);
            }
        }
        root.put(
                "/env/bin/app",
                Elf.program()
                        .needs(needs.toArray(String[]::new))
                        .runpath("$ORIGIN/../lib")
                        .bindsNow()
                        .calls(needs.stream()
                                .map(library -> Side.stem(library).substring(3) + "_run")
                                .toArray(String[]::new)));
        Managers.conda(root, "/env", "app-1.0", List.of(), "bin/app");
        return root.analyse("/env");
    }

    private Comparison compare(int seed) {
        Random random = new Random(seed * 7919L);
        return Comparison.of(side("left", random), side("right", random));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void allFourAgreeOnEveryPackage(int seed) throws IOException {
        Comparison comparison = compare(seed);
        StringWriter text = new StringWriter();
        DiffJson.print(comparison, text);
        List<String> json = new ArrayList<>();
        new ObjectMapper()
                .readTree(text.toString())
                .get("packages")
                .forEach(it -> json.add(it.get("project").asText() + " "
                        + it.get("projectChange").asText()));
        List<PackagePair> changed =
                comparison.packages().stream().filter(PackagePair::isChanged).toList();
        List<String> decided = changed.stream()
                .map(pair -> pair.title() + " " + pair.change().orElseThrow().id())
                .toList();

        assertThat(json).hasSameElementsAs(decided);
        assertThat(comparison.rows())
                .filteredOn(
                        row -> row.kind() == Row.Kind.PACKAGE && row.change().isPresent())
                .extracting(row -> row.name() + " " + row.change().orElseThrow().id())
                .hasSameElementsAs(decided);
        Set<Node> listed = comparison.differences().stream()
                .flatMap(difference ->
                        Stream.concat(difference.left().nodes().stream(), difference.right().nodes().stream()))
                .collect(Collectors.toSet());
        assertThat(changed).allMatch(pair -> pair.files().stream().anyMatch(listed::contains));

        DiagramPair pair = Pictures.of(comparison).pair(View.OPENING, new Box(0, 0, 900, 900));
        for (boolean left : List.of(true, false)) {
            (left ? pair.left() : pair.right())
                    .sketch()
                    .boxes()
                    .filter(box -> box.project().isPresent())
                    .forEach(box -> assertThat(comparison.packages())
                            .filteredOn(it -> (left ? it.left() : it.right())
                                    .map(Stack.Member::project)
                                    .equals(box.project()))
                            .singleElement()
                            .matches(it -> Delta.of(it.change()) == box.delta()));
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void swappingTheSidesOnlyMirrorsThem(int seed) {
        Comparison there = compare(seed);
        Comparison back = Comparison.of(there.right(), there.left());
        UnaryOperator<Direction> mirror =
                way -> way == Direction.ADDED ? Direction.REMOVED : way == Direction.REMOVED ? Direction.ADDED : way;

        assertThat(back.packages())
                .extracting(
                        pair -> List.of(pair.right(), pair.left(), pair.change().map(mirror)))
                .containsExactlyInAnyOrderElementsOf(there.packages().stream()
                        .map(pair -> List.of(pair.left(), pair.right(), pair.change()))
                        .toList());
        assertThat(Stream.of(there.left(), there.right()).flatMap(side -> side.graph().nodes().stream()))
                .allMatch(node -> back.change(node).map(mirror).equals(there.change(node))
                        && back.matching()
                                .counterpart(node)
                                .equals(there.matching().counterpart(node)));
        assertThat(back.differences())
                .extracting(difference -> difference.topic() + " " + mirror.apply(difference.direction()))
                .containsExactlyInAnyOrderElementsOf(there.differences().stream()
                        .map(difference -> difference.topic() + " " + difference.direction())
                        .toList());
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void eachSideKeepsItsFaultsInItsOwnPackagesAndNoBoxCoversAnother(int seed) {
        Comparison comparison = compare(seed);
        Pictures pictures = Pictures.of(comparison);
        for (View view : List.of(
                View.OPENING, View.of(Scope.SUMMARY), View.OPENING.filtered(View.Filter.NONE.changedOnly(true)))) {
            DiagramPair pair = pictures.pair(view, new Box(0, 0, 900, 900));
            Stream.of(pair.left(), pair.right(), pictures.diagram(view)).forEach(AgreementTest::assertNothingIsCovered);
            assertThat(pair.left().drawing().bounds())
                    .isEqualTo(pair.right().drawing().bounds());
        }
        DiagramPair pair = pictures.pair(View.OPENING, new Box(0, 0, 900, 900));
        assertThat(faults(pair.left().sketch()))
                .isEqualTo(faults(Pictures.of(comparison.left()).sketch(View.OPENING)));
        assertThat(faults(pair.right().sketch()))
                .isEqualTo(faults(Pictures.of(comparison.right()).sketch(View.OPENING)));
    }

    /** Each file at fault, with its install and the package that it is drawn in. */
    private static Set<String> faults(Sketch sketch) {
        return sketch.cards().stream()
                .filter(card -> !card.folded() && card.alarm() == Alarm.ERROR)
                .map(card -> card.label() + " " + card.prefix() + " "
                        + sketch.cardOf(card.frame()).map(Card::label).orElse(""))
                .collect(Collectors.toSet());
    }

    private static void assertNothingIsCovered(Diagram diagram) {
        List<Card> boxes = diagram.sketch().boxes().toList();
        for (Card one : boxes) {
            assertThat(boxes)
                    .filteredOn(other -> !other.equals(one)
                            && !one.frame().equals(other.id())
                            && !other.frame().equals(one.id()))
                    .noneMatch(other -> diagram.box(one.id())
                            .orElseThrow()
                            .overlaps(diagram.box(other.id()).orElseThrow()));
        }
    }
}
