package ldscope.desktop.inspector;

import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import javafx.scene.control.ScrollPane;
import ldscope.analysis.stack.Stack;
import ldscope.desktop.commands.GraphCommands;
import ldscope.desktop.controls.Command;
import ldscope.desktop.controls.Copyable;
import ldscope.desktop.controls.Page;
import ldscope.desktop.controls.TextSelection;
import ldscope.desktop.state.Navigator;
import ldscope.desktop.state.Selection;
import ldscope.desktop.state.Session;
import ldscope.diagram.Atlas;
import ldscope.diagram.Card;
import ldscope.packages.Project;

/** Tells about whatever is selected. */
public final class Inspector extends ScrollPane implements Copyable {
    private final Session session;
    private final Navigator navigator;
    private final GraphCommands commands;
    private final List<Command> questions;
    private final TextSelection selectedText = new TextSelection(this);
    private Page page = new Page();

    public Inspector(Session session, GraphCommands commands, List<Command> questions) {
        this.questions = questions;
        this.session = session;
        this.navigator = session.navigator();
        this.commands = commands;
        setFitToWidth(true);
        setHbarPolicy(ScrollBarPolicy.NEVER);
        setFocusTraversable(true);
        setAccessibleText("Inspector");
        navigator.selected().addListener((property, before, after) -> refresh());

        navigator.pictures().subscribe(pictures -> refresh());
    }

    @Override
    public String plainText() {
        return selectedText.text().orElseGet(page::plainText);
    }

    private void refresh() {
        if (isFocusWithin()) {
            requestFocus();
        }
        page = page(navigator.selection());
        page.getStyleClass().add("page");
        setContent(page);
        setVvalue(0);
    }

    private Page page(Selection selection) {
        if (selection instanceof Selection.OfFinding finding) {
            return FindingPage.of(finding.finding(), session.having(finding.finding()));
        } else if (selection instanceof Selection.OfNode node) {
            return onEitherSide(side -> ofFiles(side, questions)).orElseGet(() -> outsider(node.id()));
        } else if (selection instanceof Selection.OfPackage selected) {
            return onEitherSide(side -> side.overview()
                            .member(selected.project())
                            .map(member -> PackagePage.of(member, side, questions)))
                    .orElseGet(this::gone);
        } else if (selection instanceof Selection.OfFold fold) {
            return fold(fold.card());
        } else if (selection instanceof Selection.OfEdges) {
            return onEitherSide(side -> ofFiles(side, questions)).orElseGet(this::gone);
        }
        return session.ofLeft().map(left -> InstallPage.of(left, session)).orElseGet(() -> InstallPage.of(session));
    }

    /** What the right has to say, or else the left. */
    private Optional<Page> onEitherSide(Function<Session, Optional<Page>> about) {
        return about.apply(session)
                .or(() -> session.ofLeft()
                        .flatMap(left -> about.apply(left)
                                .map(page -> new Page()
                                        .text(
                                                "On the left, in "
                                                        + left.overview()
                                                                .install()
                                                                .name() + ".",
                                                "banner")
                                        .add(page))));
    }

    /** Of the selected file or arrow, if this side has it. */
    public static Optional<Page> ofFiles(Session of, List<Command> questions) {
        Selection own = of.side().selection();
        return own instanceof Selection.OfEdges edges
                ? EdgePage.of(edges, of)
                : of.side().analysis().graph().node(own.anchor()).map(node -> NodePage.of(node, of, questions));
    }

    /** A card that is no node is there for a finding's sake, or is left over from before a what-if. */
    private Page outsider(String path) {
        return navigator.analysis().findings().stream()
                .filter(finding -> finding.files().contains(path))
                .findFirst()
                .map(finding -> FindingPage.of(finding, session))
                .orElseGet(this::gone);
    }

    private Page gone() {
        return new Page()
                .text(
                        session.left().isPresent()
                                ? "Only the left side has this."
                                : "Under the what-if, this is no longer asked for.");
    }

    private Page fold(Card card) {
        Atlas atlas = navigator.atlas();
        List<Card> members = card.members().stream()
                .filter(atlas::has)
                .map(atlas::card)
                .sorted(Card.WORST_FIRST)
                .toList();
        Set<Project> projects = card.members().stream()
                .flatMap(member -> session.overview().ownerOf(member).stream())
                .map(Stack.Member::project)
                .collect(toSet());
        Page page = new Page()
                .text("folded together", "aside")
                .text(card.label(), "headline")
                .buttons(commands.expand.button(card.form() == Card.Form.REST ? "Open or close" : "Unfold"));
        Pages.packages(
                page,
                "Packages",
                session.overview().stack().members().stream()
                        .filter(member -> projects.contains(member.project()))
                        .toList(),
                session);
        return page.list(
                "Files",
                card.form() == Card.Form.REST ? List.<Card>of() : members,
                (list, member) -> list.link(member.label(), member.trouble(), () -> navigator.focus(member.id())));
    }
}
