package ldscope;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import com.tngtech.archunit.library.dependencies.SlicesRuleDefinition;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import ldscope.diagnosis.evidence.DiagnosticRule;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the table in docs/architecture.md. */
class ArchitectureTest {
    private static final JavaClasses CODE = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importUrl(Main.class.getProtectionDomain().getCodeSource().getLocation());

    /** What each package stands on directly. It may also use whatever those may. */
    private static final Map<String, List<String>> LAYERS = Map.ofEntries(
            Map.entry("elf", List.of()),
            Map.entry("sysroot", List.of("elf")),
            Map.entry("catalogue", List.of("sysroot")),
            Map.entry("trace", List.of("sysroot")),
            Map.entry("source", List.of("packages", "trace", "loader")),
            Map.entry("loader", List.of("sysroot")),
            Map.entry("plugin", List.of("loader", "packages", "trace")),
            Map.entry("shell", List.of("catalogue")),
            Map.entry("packages", List.of("shell")),
            Map.entry("graph", List.of("plugin", "packages")),
            Map.entry("diagnosis", List.of("graph")),
            Map.entry("paste", List.of("diagnosis")),
            Map.entry("modules", List.of("source")),
            Map.entry("analysis", List.of("diagnosis", "modules")),
            Map.entry("compare", List.of("analysis")),
            Map.entry("report", List.of("compare", "paste")),
            Map.entry("drawing", List.of()),
            Map.entry("diagram", List.of("compare", "drawing")),
            Map.entry("share", List.of("report", "diagram")),
            Map.entry("cli", List.of("share")),
            Map.entry("desktop", List.of("share")));

    private static Stream<String> reach(String layer) {
        return Stream.concat(Stream.of(layer), LAYERS.get(layer).stream().flatMap(ArchitectureTest::reach));
    }

    private static String[] packages(Stream<String> layers) {
        return layers.map(layer -> "ldscope." + layer + "..").toArray(String[]::new);
    }

    @Test
    void everyPackageIsInTheTable() {
        classes()
                .that()
                .resideOutsideOfPackage("ldscope")
                .should()
                .resideInAnyPackage(packages(LAYERS.keySet().stream()))
                .check(CODE);
    }

    @Test
    void aPackageKnowsOnlyThoseBelowIt() {
        for (String layer : LAYERS.keySet()) {
            String[] forbidden = packages(
                    LAYERS.keySet().stream().filter(other -> reach(layer).noneMatch(other::equals)));
            noClasses()
                    .that()
                    .resideInAPackage("ldscope." + layer + "..")
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(forbidden)
                    .allowEmptyShould(true)
                    .check(CODE);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "javafx.., ldscope.desktop..",
        "picocli.., ldscope.cli..",
        "net.fornwall.jelf.., ldscope.elf..",
        "org.eclipse.elk.., ldscope.diagram..",
        "org.apache.commons.compress.., ldscope.source.."
    })
    void aLibraryStaysInItsPackage(String library, String home) {
        noClasses()
                .that()
                .resideOutsideOfPackage(home)
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library)
                .check(CODE);
    }

    @Test
    void theAnalysisNeverTouchesTheHost() {
        noClasses()
                .that()
                .resideInAnyPackage(packages(reach("diagnosis")))
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Path.class, Files.class, java.io.File.class, ProcessBuilder.class)
                .check(CODE);
    }

    @Test
    void theWindowsStateNeedsNoToolkit() {
        noClasses()
                .that()
                .resideInAPackage("ldscope.desktop.state")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("javafx.scene..", "javafx.stage..", "javafx.application..")
                .check(CODE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"packages", "diagnosis", "analysis", "diagram", "desktop"})
    void theRoomsOfAPackageFormNoCycle(String layer) {
        SlicesRuleDefinition.slices()
                .matching("ldscope." + layer + ".(*)..")
                .should()
                .beFreeOfCycles()
                .check(CODE);
    }

    /** The top of a package has its words, which every room uses, and these doors, which use the rooms. */
    @ParameterizedTest
    @CsvSource({
        "diagnosis, Diagnosis",
        "diagram, Pictures|PairPictures|PairPoster|PictureFormat|TrackerPicture|Fitting|Diagram",
        "desktop, Desktop|MainWindow|Workbench|Menus"
    })
    void noRoomUsesTheDoorOfItsPackage(String layer, String doors) {
        noClasses()
                .that()
                .resideInAPackage("ldscope." + layer + ".*..")
                .should()
                .dependOnClassesThat()
                .haveNameMatching("ldscope\\." + layer + "\\.(" + doors + ")(\\$.*)?")
                .check(CODE);
    }

    @Test
    void onlyTheListOfLanguagesKnowsPython() {
        noClasses()
                .that()
                .resideOutsideOfPackage("ldscope.plugin.python")
                .and()
                .doNotHaveSimpleName("Languages")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("ldscope.plugin.python")
                .check(CODE);
    }

    @Test
    void whatIsKeptOnlyForThePromiseStaysOutOfTheWay() {
        String kept = "ldscope\\.(diagram\\.PairPictures|graph\\.Installs|diagnosis\\.(Catalogue|Shell))(\\$.*)?";
        noClasses()
                .that()
                .haveNameNotMatching(kept + "|.*\\.(Scenario|Facts|Explanation)")
                .should()
                .dependOnClassesThat()
                .haveNameMatching(kept)
                .check(CODE);
    }

    @Test
    void readingAPasteKnowsNoCause() {
        noClasses()
                .that()
                .resideInAPackage("ldscope.paste.clues")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("ldscope.paste")
                .check(CODE);
    }

    @Test
    void theRulesRoomHoldsOnlyRulesAndNoneKnowsAnother() {
        classes()
                .that()
                .resideInAPackage("ldscope.diagnosis.rules")
                .and()
                .areTopLevelClasses()
                .and()
                .areNotInterfaces()
                .should()
                .implement(DiagnosticRule.class)
                .check(CODE);
        SlicesRuleDefinition.slices()
                .assignedFrom(new SliceAssignment() {
                    @Override
                    public SliceIdentifier getIdentifierOf(JavaClass type) {
                        return type.getPackageName().equals("ldscope.diagnosis.rules")
                                ? SliceIdentifier.of(type.getName().split("\\$")[0])
                                : SliceIdentifier.ignore();
                    }

                    @Override
                    public String getDescription() {
                        return "rules";
                    }
                })
                .should()
                .notDependOnEachOther()
                .check(CODE);
    }
}
