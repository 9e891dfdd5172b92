package ldscope.desktop.compare;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.analysis.stack.PackageTree;
import ldscope.analysis.stack.Stack;
import ldscope.compare.Comparison;
import ldscope.compare.Difference;
import ldscope.compare.Exports;
import ldscope.compare.PackagePair;
import ldscope.desktop.controls.Page;
import ldscope.desktop.state.Navigator;
import ldscope.desktop.state.Selection;
import ldscope.desktop.state.Side;
import ldscope.diagnosis.Words;
import ldscope.graph.Edge;
import ldscope.graph.Node;
import ldscope.packages.Project;

/** The page of one package of a comparison: what differs in it, and what each side has of it. */
record PackageSides(Comparison comparison, PackagePair pair, Navigator navigator) {
    Page top() {
        Set<Node> files = new HashSet<>(pair.files());
        String fate =
                switch (pair.fate()) {
                    case SAME -> pair.members().count() == 2 ? ": the same on both sides" : "";
                    case ADDED, REMOVED -> ": " + pair.fate().id();
                    case OTHER_BUILD -> ": another build";
                    case OTHER_VERSION, MOVED -> "";
                };
        return new Page()
                .text((pair.title() + " " + pair.versions()).strip() + fate, "strong")
                .list(
                        "Differences",
                        comparison.differences().stream()
                                .filter(it -> it.topic() == Difference.Topic.LOADING
                                        || (it.topic() == Difference.Topic.FINDING && it.isEffect())
                                        || (pair.fate() == PackagePair.Fate.OTHER_BUILD
                                                && it.subject().equals(pair.title())))
                                .filter(it -> Stream.of(it.left(), it.right())
                                        .flatMap(end -> Stream.concat(
                                                end.nodes().stream(),
                                                end.edges().stream().map(Edge::from)))
                                        .anyMatch(files::contains))
                                .toList(),
                        (list, it) -> list.link(it.message(), "", () -> navigator.showDifference(it)));
    }

    Page side(Side side) {
        Optional<Stack.Member> own = side.isLeft() ? pair.left() : pair.right();
        if (own.isEmpty()) {
            String release = side.isLeft() ? pair.before() : pair.after();
            return new Page()
                    .text(release.isEmpty() ? "Not on this side." : release + ", as part of another package.", "aside");
        }
        Stack.Member member = own.get();
        PackageTree tree = Stack.of(side.analysis()).tree();
        Consumer<Node> show = file -> side.reveal(new Selection.OfNode(file.id()));
        Page page = new Page()
                .field(
                        "Installed as",
                        Words.list(member.packages().stream()
                                .map(entry -> entry.installed().label())
                                .toList()))
                .field(
                        "From",
                        member.packages().get(0).installed().manager().id() + ", in "
                                + member.project().prefix())
                .field("Holds", member.holdings() + "; " + Stack.size(tree.size(member.project())))
                .field(
                        "Needs",
                        tree.needs(member.project()).stream()
                                .map(Project::label)
                                .collect(Collectors.joining(", ")));
        if (pair.members().count() < 2) {
            return page.links("Files", member.files(), Node::label, file -> "plain", show);
        }
        List<Node> alone = member.files().stream()
                .filter(file -> comparison.matching().counterpart(file).isEmpty())
                .toList();
        List<String> symbols = member.files().stream()
                .filter(file -> Stack.Holding.of(file) == Stack.Holding.LIBRARY
                        && comparison.change(file).isPresent())
                .flatMap(file -> comparison.matching().counterpart(file).stream()
                        .flatMap(other -> Exports.between(file, other).lost().stream()))
                .distinct()
                .toList();
        return page.links("Files only on this side", alone, Node::label, file -> "plain", show)
                .list(
                        "Symbols only on this side",
                        symbols,
                        (list, symbol) ->
                                list.text(Exports.readable(List.of(symbol)).get(0), "mono"));
    }
}
