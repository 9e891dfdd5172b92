package ldscope.desktop.inspector;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.Consumer;
import ldscope.analysis.stack.PackageTree;
import ldscope.analysis.stack.Stack;
import ldscope.analysis.stack.Stack.Holding;
import ldscope.analysis.stack.Stack.Member;
import ldscope.desktop.controls.Command;
import ldscope.desktop.controls.Page;
import ldscope.desktop.state.Health;
import ldscope.desktop.state.Overview;
import ldscope.desktop.state.Selection;
import ldscope.desktop.state.Session;
import ldscope.diagnosis.Finding;
import ldscope.graph.Node;
import ldscope.packages.Project;
import ldscope.plugin.Component;
import ldscope.plugin.Languages;

/** The inspector's page on a package: where it is from, what it holds, what it needs and who needs it. */
final class PackagePage {

    private PackagePage() {}

    static Page of(Member member, Session session, List<Command> questions) {
        Overview overview = session.overview();
        Project project = member.project();
        Page page = Pages.blank(session)
                .text(member.isOutside() ? "package, from outside" : "package", "aside")
                .text(project.label(), "headline");
        Pages.questions(page, questions);
        PackageTree tree = overview.stack().tree();
        List<Project> brought = tree.brings(project);
        if (!overview.isSubject(member)) {
            page.field("Here for", why(project, tree, session));
        }
        page.field(
                "Size",
                Stack.size(tree.size(project))
                        + (brought.isEmpty()
                                ? ""
                                : "; " + Stack.size(tree.weight(project)) + " with what comes with it"));
        page.field("Prefix", project.prefix());
        if (member.isInferred()) {
            page.field("Manager", "none; inferred from its files");
        } else {
            page.field(
                            "Manager",
                            member.packages().get(0).installed().manager().id()
                                    + (project.requested() ? ", asked for" : ""))
                    .field(
                            "Installed as",
                            member.packages().stream()
                                    .map(Stack.Entry::installed)
                                    .map(each -> each.name()
                                            + each.version()
                                                    .map(version -> " " + version)
                                                    .orElse(""))
                                    .collect(joining("\n")));
        }
        List<Finding> findings = overview.findings(member);
        Pages.problems(page, findings, session);
        Pages.notes(page, findings, session);
        Pages.packages(page, "Needs", Pages.members(tree.needs(project), session), session);
        Consumer<Node> show = node -> session.side().reveal(new Selection.OfNode(node.id()));
        page.links(
                "Does not find",
                overview.lacks(member),
                Node::label,
                node -> overview.health(node.id()) == Health.FINE
                        ? "note"
                        : overview.health(node.id()).id(),
                show);
        Pages.packages(page, "Needed by", Pages.members(tree.users(project), session), session);
        Pages.packages(page, "Here only because of it", Pages.members(brought, session), session);
        for (Holding kind : Holding.values()) {
            List<Node> files = member.files().stream()
                    .filter(file -> Holding.of(file) == kind)
                    .sorted(comparing((Node file) -> overview.health(file.id()))
                            .reversed()
                            .thenComparing(PackagePage::name))
                    .toList();
            page.links(heading(kind), files, PackagePage::name, file -> Pages.style(overview.health(file.id())), show);
        }
        return page;
    }

    /** The way to it from the subject, a package a line. */
    private static Page why(Project project, PackageTree tree, Session session) {
        List<Project> way = tree.wayTo(project);
        Page page = new Page();
        if (way.size() == 1) {
            return page.text("no other package");
        }
        for (Project step : way.subList(0, way.size() - 1)) {
            String remark = step.equals(way.get(0)) && !tree.servesSubject(project) ? "which nothing needs" : "";
            page.inline(
                    (step.equals(way.get(0)) ? "" : "↳ ") + step.title(),
                    "plain",
                    remark,
                    () -> session.navigator().showPackage(step));
        }
        return page;
    }

    /** The short one: a plugin's component, or a module as it is imported. */
    static String name(Node file) {
        return file.component()
                .map(Component::label)
                .or(() -> file.file().flatMap(Languages::moduleName))
                .orElse(file.label());
    }

    private static String heading(Holding kind) {
        return switch (kind) {
            case PROGRAM -> "Programs";
            case LIBRARY -> "Libraries";
            case MODULE -> "Python modules";
            case PLUGIN -> "Plugins";
        };
    }
}
