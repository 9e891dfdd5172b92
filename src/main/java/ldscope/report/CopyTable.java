package ldscope.report;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import ldscope.analysis.Analysis;
import ldscope.diagnosis.Words;
import ldscope.graph.Node;
import ldscope.packages.InstalledPackage;
import ldscope.packages.Manager;
import ldscope.packages.SitePackages;
import ldscope.report.Terminal.Style;
import ldscope.report.TextTable.Cell;
import ldscope.sysroot.Folder;
import ldscope.sysroot.Glob;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;

/** The files that a name means, with their versions, owners and users. */
final class CopyTable {
    private static final int MOST_SHOWN = 30;

    /** What auditwheel puts between a bundled library's name and its suffix. */
    private static final Pattern WHEEL_HASH = Pattern.compile("(-[0-9a-f]{8})+(?=\\.|$)");

    private final Analysis analysis;
    final List<Node> nodes;

    /** Whether the name is that of a library, and not of a package or a prefix. */
    final boolean isLibrary;

    /** @param isSymbol asked only if no library has the name. A symbol goes before a package or the start of a name. */
    CopyTable(Analysis analysis, String name, BooleanSupplier isSymbol) {
        this.analysis = analysis;
        List<Node> named = Stream.concat(
                        analysis.graph().named(name).stream(), where(node -> isBundled(node, name)).stream())
                .distinct()
                .toList();
        // A package is often called as one of its programs is.
        this.isLibrary = named.stream().anyMatch(node -> node.role() != Node.Role.PROGRAM);
        this.nodes = isLibrary || isSymbol.getAsBoolean()
                ? named
                : Stream.concat(named.stream(), wider(name).stream()).distinct().toList();
    }

    private List<Node> where(Predicate<Node> test) {
        return analysis.graph().nodes().stream()
                .filter(test)
                .sorted(Comparator.comparing(Node::id))
                .toList();
    }

    private static boolean isBundled(Node node, String name) {
        String plain = WHEEL_HASH.matcher(node.label()).replaceFirst("");
        return !plain.equals(node.label())
                && (plain.equals(name) || plain.startsWith(name + ".") || plain.startsWith("lib" + name + "."));
    }

    /** A glob, a package, a folder, or the start of a name: the first of these that means anything. */
    private List<Node> wider(String name) {
        String folder = analysis.source()
                .sysroot()
                .folder(PosixPath.absolute(name, analysis.source().machine().cwd()))
                .map(Folder::path)
                .orElse("");
        return Stream.<Predicate<Node>>of(
                        node -> name.matches(".*[*?\\[].*")
                                && (Glob.matches(name, node.label()) || Glob.matches(name, node.id())),
                        node -> owner(node)
                                .filter(owner -> Glob.matches(name, owner.name())
                                        || owner.project().title().equalsIgnoreCase(name))
                                .isPresent(),
                        node -> name.contains("/") && !folder.isEmpty() && PosixPath.isWithin(node.id(), folder),
                        node -> name.length() > 2
                                && (node.label().startsWith(name)
                                        || node.label().startsWith("lib" + name)))
                .map(this::where)
                .filter(found -> !found.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    private Optional<InstalledPackage> owner(Node node) {
        return node.file().map(analysis.owners()::of);
    }

    /** That of its package; of a library that a wheel or a program brings along, only its name tells. */
    private String version(Node node) {
        Optional<InstalledPackage> owner = owner(node);
        boolean isBundled = WHEEL_HASH.matcher(node.label()).find();
        String suffix = PosixPath.name(node.id()).replaceFirst("^.*?(\\.so\\.?|$)", "");
        return isBundled
                ? suffix
                : owner.map(known -> known.project().version())
                        .filter(known -> !known.isEmpty())
                        .orElse(suffix);
    }

    /** The programs and modules that load it. */
    private List<String> users(Node node) {
        return analysis.graph().whole().incomingEdgesOf(node).stream()
                .flatMap(edge -> edge.uses().stream())
                .map(use -> use.program().path())
                .filter(path -> !path.equals(node.id()))
                .distinct()
                .sorted()
                .toList();
    }

    /** A Python module goes by its package. */
    private static String shortName(String path) {
        return SitePackages.topPackage(path).orElse(PosixPath.name(path));
    }

    void text(boolean all, Terminal out) {
        List<Node> shown = nodes.stream()
                .filter(node -> isLibrary || !users(node).isEmpty())
                .sorted(Comparator.comparing(node -> -users(node).size()))
                .toList();
        if (shown.isEmpty()) {
            out.line("Nothing examined needs any of its " + Words.count(nodes.size(), "file") + ".");
            return;
        }
        TextTable table = new TextTable();
        table.add(Stream.of("Library", "Version", "Owner", "Used by")
                .map(title -> new Cell(Style.FAINT, title))
                .toArray(Cell[]::new));
        for (Node node : all ? shown : shown.subList(0, Math.min(shown.size(), MOST_SHOWN))) {
            List<String> users =
                    users(node).stream().map(CopyTable::shortName).distinct().toList();
            table.add(
                    new Cell(Style.STRONG, node.label()),
                    node.file().isEmpty() ? new Cell(Style.ERROR, "not found") : new Cell(Style.PLAIN, version(node)),
                    new Cell(Style.PLAIN, owner(node).map(CopyTable::label).orElse("")),
                    new Cell(
                            Style.PLAIN,
                            users.isEmpty() ? "nothing" : all ? String.join(", ", users) : Words.list(users)));
            if (node.file().isPresent()) {
                table.addLine(new Cell(Style.FAINT, "  " + node.id()));
            }
        }
        table.print("", out.line());
        if (!all && shown.size() > MOST_SHOWN) {
            out.line(Style.FAINT, "and " + (shown.size() - MOST_SHOWN) + " more (--verbose shows each)");
        }
    }

    private static String label(InstalledPackage owner) {
        String manager = owner.manager() == Manager.INFERRED
                ? ""
                : " (" + owner.manager().id() + ")";
        return owner.name() + owner.afterVersion() + manager;
    }

    void json(JsonGenerator json) throws IOException {
        Json.objects(json, "copies", nodes, (node, unused) -> {
            json.writeStringField("name", node.label());
            json.writeStringField("path", node.file().map(RootFile::path).orElse(null));
            json.writeStringField(
                    "version", node.file().isEmpty() || version(node).isEmpty() ? null : version(node));
            json.writeStringField(
                    "package", owner(node).map(InstalledPackage::name).orElse(null));
            Json.strings(json, "users", users(node));
        });
    }
}
