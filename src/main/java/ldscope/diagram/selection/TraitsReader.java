package ldscope.diagram.selection;

import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import ldscope.analysis.Analysis;
import ldscope.analysis.stack.PackageTree;
import ldscope.analysis.stack.Stack;
import ldscope.catalogue.Knowledge;
import ldscope.catalogue.Known;
import ldscope.diagram.Alarm;
import ldscope.diagram.Atlas.Traits;
import ldscope.diagram.Card;
import ldscope.diagram.Status;
import ldscope.graph.Node;
import ldscope.packages.Project;
import ldscope.plugin.Program;
import ldscope.sysroot.Folder;
import ldscope.sysroot.PosixPath;

/** What the catalogue and the owners say of each card. */
final class TraitsReader {
    private final Analysis analysis;
    private final Knowledge catalogue;
    private final Predicate<String> examined;
    private final PackageTree tree;

    /** With a program, that alone counts as examined. */
    TraitsReader(Analysis analysis, Optional<String> program) {
        this.analysis = analysis;
        this.tree = program.map(id -> PackageTree.of(analysis, id))
                .orElseGet(() -> Stack.of(analysis).tree());
        this.catalogue = analysis.scenario().knowledge();
        this.examined = program.<Predicate<String>>map(path -> path::equals).orElseGet(() -> examinedIn(analysis));
    }

    /** Names of GPU libraries that are only optional share one box, and any other name that no file has gets its own. */
    Traits of(Node node, Card card) {
        boolean optional = node.file().isEmpty() && card.alarm() == Alarm.NONE && card.status() == Status.OPTIONAL_GPU;
        Project project = node.file()
                .map(file -> analysis.owners().of(file).project())
                .orElseGet(() ->
                        optional ? absent(node.label()) : new Project(node.id(), "", "", Project.Role.OTHER, false));
        String framework = node.component()
                .map(part -> part.system().equalsIgnoreCase(part.framework())
                        ? part.system()
                        : part.system() + " " + part.framework())
                .orElse("");
        boolean notable = node.component().isPresent()
                ? catalogue
                        .first(node.label(), Known.Plugins.class)
                        .filter(Known.Plugins::leading)
                        .isPresent()
                : catalogue.family(node.label()).isPresent();
        return new Traits(
                framework,
                examined.test(node.id()),
                catalogue.isRuntime(node.label()),
                notable,
                catalogue.isLauncher(node.label()),
                project,
                (optional ? new Fold.AbsentGpu() : Fold.OfPackage.of(project, card)).id(),
                node.file().map(file -> analysis.owners().of(file).variants()).orElse(""),
                tree);
    }

    /** Of a card that is no node. */
    Traits ofOutsider(Card card) {
        Project project = analysis.sysroot()
                .file(card.id())
                .filter(file -> card.form() != Card.Form.SETTING)
                .map(file -> analysis.owners().of(file).project())
                .orElse(new Project(card.label(), "", card.prefix(), Project.Role.OTHER, false));
        return new Traits(
                "",
                true,
                false,
                false,
                false,
                project,
                Fold.OfPackage.of(project, card).id(),
                "",
                tree);
    }

    private Project absent(String name) {
        return catalogue
                .gpu(name)
                .map(gpu -> new Project(
                        analysis.owners().titleOf(name).orElse(gpu.name()), "", "", Project.Role.GPU, false))
                .orElse(new Project(name, "", "", Project.Role.OTHER, false));
    }

    private static Predicate<String> examinedIn(Analysis analysis) {
        Set<String> programs = analysis.programs().stream().map(Program::path).collect(toSet());
        List<String> folders = analysis.source().paths().stream()
                .flatMap(path -> analysis.sysroot().folder(path).map(Folder::path).stream())
                .toList();
        return node -> programs.contains(node) || folders.stream().anyMatch(folder -> PosixPath.isWithin(node, folder));
    }
}
