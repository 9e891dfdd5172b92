package ldscope.share;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.analysis.Analysis;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Words;
import ldscope.diagram.Card;
import ldscope.diagram.Legend;
import ldscope.diagram.Pictures;
import ldscope.diagram.Poster;
import ldscope.diagram.Sketch;
import ldscope.drawing.Svg;
import ldscope.elf.ElfFile;
import ldscope.graph.Edge;
import ldscope.graph.Node;
import ldscope.plugin.Languages;
import ldscope.sysroot.Prose;

/** The pictures of a page, and the facts that a click on one of their boxes shows. */
final class Gallery {
    private static final int MOST_FILES = 25;

    /** Past this many boxes in a picture, each has only its hint. */
    private static final int MOST_BOXES = 400;

    /**
     * One picture.
     *
     * @param findings those that it is of
     * @param subject what its boxes stand for; none for a grid of nodes
     */
    record Scene(String name, Poster poster, List<Finding> findings, Optional<Pictures> subject) {}

    private final List<Finding> findings;
    private final StringBuilder html = new StringBuilder();
    private int facts;

    private Gallery(List<Finding> findings) {
        this.findings = findings;
    }

    /** @param findings a finding goes by its place among these */
    static String html(List<Scene> scenes, List<Finding> findings) {
        Gallery gallery = new Gallery(findings);
        scenes.forEach(gallery::add);
        return gallery.html.toString();
    }

    private void add(Scene scene) {
        Poster poster = scene.poster();
        Map<String, Map<String, String>> attributes = new HashMap<>();
        Map<String, List<Card>> boxes = poster.sketches().stream()
                .flatMap(Sketch::boxes)
                .collect(Collectors.groupingBy(Card::id, LinkedHashMap::new, Collectors.toList()));
        if (boxes.size() <= MOST_BOXES) {
            boxes.forEach((id, cards) ->
                    attributes.put(id, facts(cards, scene.subject().orElseThrow())));
        }
        html.append("<figure data-findings=\"")
                .append(numbers(scene.findings().stream()))
                .append("\"><figcaption>")
                .append(Html.escape(scene.name()))
                .append("</figcaption>\n<div class=\"graph\">")
                .append(Svg.inline(
                        poster.body().withMargin(12), figure -> attributes.getOrDefault(figure.id(), Map.of())))
                .append("</div>\n");
        if (!poster.sketches().isEmpty()) {
            html.append("<div class=\"legend\">")
                    .append(Svg.inline(
                            Legend.of(760, poster.sketches().toArray(Sketch[]::new))
                                    .withMargin(4),
                            figure -> Map.of()))
                    .append("</div>\n");
        }
        html.append("</figure>\n");
    }

    /** Writes those of one box, which a comparison has on each side, and returns the attributes that lead to them. */
    private Map<String, String> facts(List<Card> cards, Pictures subject) {
        List<Analysis> sides = Story.of(subject).sides();
        String id = "facts-" + facts++;
        List<String> members = cards.stream()
                .flatMap(card -> card.members().stream())
                .distinct()
                .toList();
        Html page = new Html(findings, "")
                .markup("<template id=\"" + id + "\">")
                .heading(4, cards.get(cards.size() - 1).label());
        List<Finding> concerning = new ArrayList<>();
        for (int side = 0; side < sides.size(); side++) {
            Analysis analysis = sides.get(side);
            Function<String, Optional<Node>> nodeOf =
                    side < sides.size() - 1 ? subject.ids()::left : analysis.graph()::node;
            List<String> own = cards.size() == sides.size() ? cards.get(side).members() : members;
            List<Node> nodes = own.stream()
                    .flatMap(member -> nodeOf.apply(member).stream())
                    .toList();
            List<Finding> its = nodes.stream()
                    .flatMap(node -> analysis.findings(node).stream())
                    .distinct()
                    .sorted(Finding.ORDER)
                    .toList();
            concerning.addAll(its);
            if (sides.size() > 1) {
                page.markup("<div class=\"side\">").heading(5, side == 0 ? "Left" : "Right");
            }
            if (nodes.isEmpty()) {
                page.paragraph(
                        sides.size() > 1
                                ? "Not on this side."
                                : String.join(" ", cards.get(0).hint()));
            }
            describe(analysis, nodes, page);
            page.list(its.stream()
                    .limit(5)
                    .map(finding -> finding.severity().id() + ": " + finding.message())
                    .toList());
            if (sides.size() > 1) {
                page.markup("</div>");
            }
        }
        html.append(page.markup("</template>"));
        return Map.of("data-facts", id, "data-findings", numbers(concerning.stream()), "tabindex", "0");
    }

    private static void describe(Analysis analysis, List<Node> nodes, Html page) {
        List<String> packages = nodes.stream()
                .flatMap(node -> node.file().stream())
                .map(analysis.owners()::of)
                .map(owner -> owner.project().label() + " (" + owner.manager().id() + ", in " + owner.prefix() + ")")
                .distinct()
                .toList();
        if (!packages.isEmpty()) {
            page.paragraph(String.join("; ", packages.subList(0, Math.min(packages.size(), MOST_FILES))));
        }
        if (nodes.size() != 1) {
            page.code(
                    "text",
                    Prose.atMost(MOST_FILES, nodes.stream().map(Node::label).toList()));
            return;
        }
        Node node = nodes.get(0);
        node.file().ifPresent(file -> page.labelled("File", file.path()));
        node.elf().flatMap(ElfFile::rpath).ifPresent(path -> page.labelled("RPATH", path));
        node.elf().flatMap(ElfFile::runpath).ifPresent(path -> page.labelled("RUNPATH", path));
        Set<Edge> requests = analysis.graph().whole().incomingEdgesOf(node);
        if (!requests.isEmpty()) {
            page.labelled(
                    "Asked for by",
                    Words.list(requests.stream()
                            .map(edge -> Languages.shortName(edge.from().label()))
                            .sorted()
                            .toList()));
            List<String> ways =
                    requests.stream().flatMap(edge -> edge.sources().stream()).toList();
            page.labelled(
                    ways.isEmpty() ? "Answer" : "Found through",
                    ways.isEmpty() ? requests.iterator().next().describeAnswer() : Words.list(ways));
        }
    }

    private String numbers(Stream<Finding> some) {
        return some.map(findings::indexOf)
                .filter(at -> at >= 0)
                .distinct()
                .map(String::valueOf)
                .collect(Collectors.joining(" "));
    }
}
