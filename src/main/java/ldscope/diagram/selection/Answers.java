package ldscope.diagram.selection;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import ldscope.analysis.stack.PackageTree;
import ldscope.diagram.Alarm;
import ldscope.diagram.Atlas;
import ldscope.diagram.Card;
import ldscope.diagram.Scope;
import ldscope.packages.Project;

/** The part of an atlas that answers a question about one package. */
final class Answers {
    private Answers() {}

    /** The files of the packages in the answer, and the names that those lack. */
    static Atlas to(Scope.OfPackage asked, Atlas atlas) {
        PackageGraph graph = atlas.packages();
        Set<String> boxes = new HashSet<>();
        for (String box : graph.boxes(Stream.of(asked.project()))) {
            boxes.add(box);
            boxes.addAll(graph.boxes(packages(asked, graph.tree(box))));
        }
        return atlas.part(atlas.cards().stream()
                .filter(card -> card.form() == Card.Form.MISSING
                        ? card.alarm() != Alarm.NONE
                                && atlas.users(card.id()).stream()
                                        .map(graph::boxOf)
                                        .anyMatch(boxes::contains)
                        : boxes.contains(graph.boxOf(card.id())))
                .toList());
    }

    private static Stream<Project> packages(Scope.OfPackage asked, PackageTree tree) {
        Project project = asked.project();
        return switch (asked.question()) {
            case FOCUS -> Stream.concat(tree.users(project).stream(), closure(project, tree::needs));
            case WHY ->
                Stream.concat(Stream.of(project), tree.users(project).stream().filter(tree::servesSubject))
                        .flatMap(end -> tree.wayTo(end).stream());
            case USERS -> closure(project, tree::users);
            case BRINGS -> tree.brings(project).stream();
        };
    }

    private static Stream<Project> closure(Project start, Function<Project, List<Project>> next) {
        List<Project> all = new ArrayList<>(List.of(start));
        Set<Project> seen = new HashSet<>(all);
        for (int i = 0; i < all.size(); i++) {
            next.apply(all.get(i)).stream().filter(seen::add).forEach(all::add);
        }
        return all.stream();
    }
}
