package ldscope.diagram;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import ldscope.analysis.stack.PackageTree;
import ldscope.diagram.Atlas.Traits;
import ldscope.diagram.Atlas.Trouble;
import ldscope.diagram.selection.SketchBuilder;
import ldscope.packages.Project;
import ldscope.sysroot.PosixPath;

/** Builds an atlas from paths. What a node is shows in its path: bin/, mca_FRAMEWORK_NAME, or no slash for missing. */
final class Atlases {
    private final Map<String, Card> cards = new LinkedHashMap<>();
    private final Map<String, Link> links = new LinkedHashMap<>();
    private final Map<String, Traits> traits = new HashMap<>();
    private final List<Trouble> troubles = new ArrayList<>();

    /** Each needs the next. */
    Atlases chain(String... nodes) {
        return link(Status.RESOLVED, nodes);
    }

    /** The last step has this status. */
    Atlases link(Status last, String... nodes) {
        add(nodes[0]);
        for (int i = 1; i < nodes.length; i++) {
            Link.Kind kind = add(nodes[i]).form() == Card.Form.PLUGIN ? Link.Kind.PLUGIN : Link.Kind.NEEDED;
            Link link = new Link(
                    nodes[i - 1],
                    nodes[i],
                    kind,
                    i == nodes.length - 1 ? last : Status.RESOLVED,
                    false,
                    Delta.SAME,
                    List.of());
            links.put(link.id(), link);
        }
        if (last == Status.DUPLICATED) {
            cards.computeIfPresent(
                    nodes[nodes.length - 1],
                    (id, card) -> card.edited(copy -> {
                        copy.status = last;
                        copy.ghosts = List.of(new Card.Ghost("/copy", "copy", ""));
                    }));
        }
        return this;
    }

    /** A chain that ends in an error. */
    Atlases error(String... nodes) {
        link(Status.NOT_FOUND, nodes);
        cards.computeIfPresent(nodes[nodes.length - 1], (id, card) -> card.withAlarm(Alarm.ERROR));
        troubles.add(new Trouble(Alarm.ERROR, List.of(nodes), List.of(nodes).subList(nodes.length - 2, nodes.length)));
        return this;
    }

    Atlas build() {
        return new Atlas(cards.values(), links.values(), troubles, traits);
    }

    Sketch sketch(View view) {
        return sketch(view, SketchBuilder.MOST_BOXES);
    }

    Sketch sketch(View view, int boxes) {
        return SketchBuilder.sketch(build(), view, boxes);
    }

    private Card add(String id) {
        String name = PosixPath.name(id);
        boolean plugin = name.startsWith("mca_");
        Card.Form form = !id.contains("/")
                ? Card.Form.MISSING
                : id.contains("/bin/") ? Card.Form.PROGRAM : plugin ? Card.Form.PLUGIN : Card.Form.LIBRARY;
        String prefix = form == Card.Form.MISSING ? "" : PosixPath.parent(PosixPath.parent(id));
        Project project = new Project(
                prefix.isEmpty() ? name : PosixPath.name(prefix),
                "",
                prefix,
                prefix.isEmpty() ? Project.Role.OTHER : Project.Role.STACK,
                false);
        traits.put(
                id,
                new Traits(
                        plugin ? name.split("_")[1] : "",
                        true,
                        name.equals("libc"),
                        false,
                        false,
                        project,
                        "\0" + project,
                        "",
                        PackageTree.EMPTY));
        return cards.computeIfAbsent(id, key -> Card.plain(id, form, name).edited(card -> card.prefix = prefix));
    }
}
