package ldscope.report;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.Writer;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import ldscope.analysis.Analysis;
import ldscope.diagnosis.Words;
import ldscope.elf.Reference;
import ldscope.graph.Edge;
import ldscope.graph.Node;
import ldscope.graph.Use;
import ldscope.loader.LoadedObject;
import ldscope.loader.Outcome;
import ldscope.loader.Request;
import ldscope.loader.Rule;
import ldscope.loader.Step;
import ldscope.report.Terminal.Style;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Prose;
import ldscope.sysroot.RootFile;

/** {@code why}: who brings a library or needs a symbol, and every place that was tried. */
public final class Why {
    private static final int MOST_SHOWN = 5;
    private static final int MOST_SEARCHED = 6;

    private final Analysis analysis;
    private final String name;
    private final CopyTable copies;
    private final List<Edge> edges;
    private final List<SymbolUse> symbols;
    private final List<String> definers;

    /** One file's reference and where it binds, in all the programs where it binds there. */
    private record SymbolUse(
            LoadedObject in, Reference reference, Optional<LoadedObject> definer, Set<String> programs) {}

    public Why(Analysis analysis, String name) {
        this.analysis = analysis;
        this.name = name;
        Reference symbol = Reference.to(name.split("@", -1)[0]);
        this.copies = new CopyTable(
                analysis,
                name,
                () -> !uses(analysis, symbol).isEmpty()
                        || !definers(analysis, symbol).isEmpty());
        Set<Node> nodes = new LinkedHashSet<>(copies.nodes);
        // A search explains more than a reuse, and a failure more than either.
        this.edges = nodes.stream()
                .flatMap(node -> analysis.graph().whole().incomingEdgesOf(node).stream())
                .filter(edge -> copies.isLibrary || !nodes.contains(edge.from()))
                .sorted(Comparator.comparing((Edge edge) -> edge.answer() == Edge.Answer.PROVIDED)
                        .thenComparing(edge -> rule(request(edge)).equals(Optional.of(Rule.ALREADY_LOADED)))
                        .thenComparing(edge -> edge.uses().stream().noneMatch(Use::isEssential)))
                .toList();
        this.symbols = edges.isEmpty() ? uses(analysis, symbol) : List.of();
        this.definers = edges.isEmpty() ? definers(analysis, symbol) : List.of();
    }

    /** Whether anything examined asks for the name or defines it. */
    public boolean isKnown() {
        return !edges.isEmpty() || !symbols.isEmpty() || !definers.isEmpty();
    }

    private static Request request(Edge edge) {
        return edge.example().request();
    }

    private static Optional<Rule> rule(Request request) {
        return request.outcome() instanceof Outcome.Provided provided
                ? Optional.of(provided.step().rule())
                : Optional.empty();
    }

    private static List<SymbolUse> uses(Analysis analysis, Reference symbol) {
        Map<List<String>, SymbolUse> uses = new LinkedHashMap<>();
        for (Edge edge : analysis.graph().edges()) {
            edge.from().elf().flatMap(elf -> elf.symbols().importNamed(symbol)).ifPresent(reference -> {
                for (Use use : edge.uses()) {
                    LoadedObject in = use.request().by();
                    Optional<LoadedObject> definer = in.definerOf(reference);
                    uses.computeIfAbsent(
                                    List.of(
                                            in.path(),
                                            definer.map(LoadedObject::path).orElse("")),
                                    key -> new SymbolUse(in, reference, definer, new TreeSet<>()))
                            .programs()
                            .add(use.program().path());
                }
            });
        }
        return uses.values().stream()
                .sorted(Comparator.comparing(use -> use.definer().isPresent()))
                .toList();
    }

    /** The loaded files that define it, and the copies that findings point to. */
    private static List<String> definers(Analysis analysis, Reference symbol) {
        Stream<RootFile> rivals = analysis.findings().stream()
                .flatMap(finding -> finding.rivals().stream())
                .flatMap(rival -> analysis.source().sysroot().file(rival.path()).stream());
        return Stream.concat(analysis.graph().nodes().stream().flatMap(node -> node.file().stream()), rivals)
                .filter(file ->
                        file.elf().filter(elf -> elf.symbols().exports(symbol)).isPresent())
                .map(RootFile::path)
                .distinct()
                .toList();
    }

    public void text(boolean all, Terminal out) {
        CheckText.reading(analysis, out);
        if (!copies.nodes.isEmpty()) {
            copies.text(all, out);
        } else if (!isKnown()) {
            out.line("Nothing examined needs a library, a package or a symbol named " + name + ".");
        }
        int most = all ? Integer.MAX_VALUE : MOST_SHOWN;
        // One search stands for all that end at the same file by the same rule, or at none.
        Set<List<Object>> searches = new HashSet<>();
        List<Edge> shown = edges.stream()
                .filter(edge -> all || searches.add(List.of(edge.name(), edge.to(), rule(request(edge)))))
                .limit(most)
                .toList();
        shown.forEach(edge -> library(edge, out.line()));
        symbols.stream().limit(most).forEach(use -> symbol(use, all, out.line()));
        List<String> rest = Stream.concat(
                        edges.stream()
                                .filter(edge -> !all && !shown.contains(edge))
                                .map(edge -> edge.from().label()),
                        symbols.stream().skip(most).map(use -> use.in().name()))
                .distinct()
                .toList();
        if (!rest.isEmpty()) {
            out.line().text("Also needed by " + Words.list(rest)).line(Style.FAINT, " (--verbose shows each)");
        }
        if (!definers.isEmpty() || !symbols.isEmpty()) {
            out.line().line(definers.isEmpty() ? "No examined file defines " + name + "." : "Defined in:");
            definers.forEach(path ->
                    out.line("  " + path + (symbols.isEmpty() || isInScope(path) ? "" : " (not loaded there)")));
        }
        CheckText.ifWithheld(analysis, out);
    }

    private boolean isInScope(String path) {
        return symbols.stream()
                .flatMap(use -> use.in().load().scope().stream())
                .anyMatch(object -> object.path().equals(path));
    }

    private static void library(Edge edge, Terminal out) {
        Request request = request(edge);
        out.text(Style.STRONG, edge.from().id()).text(request.kind() == Request.Kind.DLOPEN ? " opens " : " needs ");
        Tree.resolution(request, out);
        out.line().line("  " + String.join(" → ", chain(request)) + programs(edge.programs()));
        List<Step> trace = request.trace();
        for (int i = 0; i < trace.size(); i++) {
            Step step = trace.get(i);
            Style style =
                    switch (step.result()) {
                        case CHOSEN -> Style.GOOD;
                        case REJECTED -> Style.ERROR;
                        case ABSENT, OMITTED -> Style.FAINT;
                        default -> Style.WARNING;
                    };
            out.text((i < 9 ? "   " : "  ") + (i + 1) + ". ").line(style, step.describe());
        }
    }

    private static void symbol(SymbolUse use, boolean all, Terminal out) {
        out.text(Style.STRONG, use.in().path()).text(" needs " + use.reference().readable() + " => ");
        if (use.definer().isPresent()) {
            out.line(use.definer().get().path());
        } else if (use.reference().isWeak()) {
            out.line(Style.FAINT, "undefined, but weak");
        } else {
            out.line(Style.ERROR, "undefined");
        }
        List<String> chain =
                use.in().firstRequest().map(Why::chain).orElse(List.of(use.in().name()));
        out.line("  " + String.join(" → ", chain) + programs(use.programs()));
        List<String> names = searched(use).stream().map(LoadedObject::name).toList();
        out.line(Style.FAINT, "  looked in " + String.join(", ", all ? names : Prose.atMost(MOST_SEARCHED, names)));
    }

    private static List<LoadedObject> searched(SymbolUse use) {
        List<LoadedObject> scope = use.in().load().scope();
        return use.definer()
                .map(definer -> scope.subList(0, scope.indexOf(definer) + 1))
                .orElse(scope);
    }

    private static List<String> chain(Request request) {
        List<Request> chain = request.chain();
        return Stream.concat(
                        Stream.of(chain.get(0).by().name()), chain.stream().map(link -> PosixPath.name(link.name())))
                .toList();
    }

    private static String programs(Collection<String> programs) {
        return programs.size() > 1 ? "  (and in " + Words.count(programs.size() - 1L, "other program") + ")" : "";
    }

    public void json(Writer out) {
        Json.document(out, json -> {
            json.writeStringField("name", name);
            copies.json(json);
            Json.objects(json, "requests", edges, (edge, unused) -> {
                Tree.resolution(request(edge), json);
                Json.strings(json, "chain", chain(request(edge)));
                Json.strings(json, "programs", edge.programs());
                Json.objects(json, "trace", request(edge).trace(), Why::step);
            });
            Json.objects(json, "references", symbols, (use, unused) -> {
                json.writeStringField("in", use.in().path());
                json.writeStringField("version", use.reference().version());
                json.writeStringField(
                        "boundTo", use.definer().map(LoadedObject::path).orElse(null));
                Json.strings(json, "programs", use.programs());
                Json.strings(
                        json,
                        "searched",
                        searched(use).stream().map(LoadedObject::path).toList());
            });
            Json.strings(json, "definedIn", definers);
        });
    }

    private static void step(Step step, JsonGenerator json) throws IOException {
        json.writeStringField("rule", step.rule().id());
        Json.stringOrNull(json, "owner", step.owner());
        Json.stringOrNull(json, "path", step.path());
        json.writeStringField("result", step.result().name().toLowerCase(Locale.ROOT));
        Json.stringOrNull(json, "reason", step.reason());
    }
}
