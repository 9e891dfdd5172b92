package ldscope.diagram;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import ldscope.Internal;
import ldscope.analysis.Analysis;
import ldscope.analysis.Verdict;
import ldscope.analysis.stack.Stack;
import ldscope.compare.Comparison;
import ldscope.compare.Difference;
import ldscope.diagnosis.Change;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Severity;
import ldscope.diagram.selection.AtlasReader;
import ldscope.diagram.selection.DifferenceWays;
import ldscope.diagram.selection.Overlay;
import ldscope.diagram.selection.SharedIds;
import ldscope.diagram.selection.SketchBuilder;
import ldscope.diagram.selection.SketchPair;
import ldscope.diagram.selection.Troubles;
import ldscope.drawing.Box;
import ldscope.drawing.Legible;
import ldscope.graph.Edge;
import ldscope.graph.Node;
import ldscope.packages.Project;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Refusal;

/** The pictures of one analysis: give it a {@link View}, and get a sketch, a diagram or a poster. */
public final class Pictures {
    private static final int FINDINGS_ON_POSTER = 3;

    private final Analysis analysis;
    private final Optional<Baseline> baseline;
    private final Map<Optional<String>, Atlas> atlases = new ConcurrentHashMap<>();
    private final Map<Optional<String>, Overlay> overlays = new ConcurrentHashMap<>();

    /** What these pictures are held against. */
    private record Baseline(Pictures pictures, Comparison comparison, SharedIds ids, boolean pretended) {}

    private Pictures(Analysis analysis, Atlas own, Optional<Baseline> baseline) {
        this.analysis = analysis;
        this.baseline = baseline;
        atlases.put(Optional.empty(), own);
        atlas();
    }

    public static Pictures of(Analysis analysis) {
        return new Pictures(analysis, AtlasReader.read(analysis, Optional.empty()), Optional.empty());
    }

    /** The pictures of the right side, laid over those of the left. */
    @Internal
    public static Pictures of(Comparison comparison) {
        return of(comparison.left()).before(comparison, of(comparison.right()), false);
    }

    /** The pictures of a what-if, which badge what differs from these, or from what these are held against. */
    public Pictures changedTo(Analysis other) {
        Pictures first = baseline.map(Baseline::pictures).orElse(this);
        CompletableFuture<Pictures> alone = CompletableFuture.supplyAsync(() -> of(other));
        return first.before(
                Comparison.of(first.analysis, other),
                alone.join(),
                baseline.map(Baseline::pretended).orElse(true));
    }

    private Pictures before(Comparison comparison, Pictures right, boolean pretended) {
        return new Pictures(
                comparison.right(),
                right.atlas(),
                Optional.of(new Baseline(this, comparison, new SharedIds(comparison), pretended)));
    }

    public Analysis analysis() {
        return analysis;
    }

    @Internal
    public Optional<Comparison> comparison() {
        return baseline.map(Baseline::comparison);
    }

    /** The comparison, unless it is only that of a what-if with what was before. */
    @Internal
    public Optional<Comparison> twoSources() {
        return isWhatIf() ? Optional.empty() : comparison();
    }

    /** Only for the pictures of a comparison. */
    @Internal
    public SharedIds ids() {
        return baseline.orElseThrow().ids();
    }

    public Atlas atlas() {
        return atlas(Optional.empty());
    }

    private Atlas atlas(Optional<String> program) {
        return baseline.isPresent() ? overlay(program).union() : own(program);
    }

    private Atlas own(Optional<String> program) {
        return atlases.computeIfAbsent(program, key -> AtlasReader.read(analysis, key));
    }

    private Overlay overlay(Optional<String> program) {
        return overlays.computeIfAbsent(
                program,
                key -> new Overlay(
                        comparison().orElseThrow(),
                        ids(),
                        baseline.orElseThrow()
                                .pictures()
                                .own(key.map(id -> ids().left(id).map(Node::id).orElse(id))),
                        own(key)));
    }

    public Sketch sketch(View view) {
        return sketch(view, SketchBuilder.MOST_BOXES);
    }

    private Sketch sketch(View view, int boxes) {
        return baseline.isPresent()
                ? sketches(view, boxes).overlaid(overlay(view.filter().program()))
                : SketchBuilder.sketch(own(view.filter().program()), view, boxes);
    }

    private SketchPair sketches(View view, int boxes) {
        return SketchPair.of(overlay(view.filter().program()), ids().shared(view), boxes);
    }

    public Diagram diagram(View view) {
        return diagram(view, Fitting.PAGE);
    }

    /** Folded and laid out for this much room. */
    @Internal
    public Diagram diagram(View view, Box room) {
        Fitting.Fitted<Sketch> fitted = Fitting.of(view, room, this::sketch, List::of);
        return new Diagram(fitted.sketched(), fitted.placement());
    }

    /** The two sides of a comparison, each for this much room. */
    @Internal
    public DiagramPair pair(View view, Box room) {
        return DiagramPair.fitted(view, room, this::sketches);
    }

    public Poster poster(View view) {
        return poster(view, diagram(view));
    }

    /** Headed with the verdict, and with the worst of the problems that the diagram shows. */
    public Poster poster(View view, Diagram diagram) {
        if (twoSources().isPresent()) {
            return PairPoster.overlaid(twoSources().get(), diagram);
        }
        Verdict verdict = Verdict.of(analysis);
        List<String> summary = new ArrayList<>();
        analysis.findings().stream()
                .filter(finding -> finding.severity() != Severity.NOTE)
                .filter(finding -> culprits(finding).stream()
                        .anyMatch(node -> diagram.sketch().cardOf(node).isPresent()))
                .limit(FINDINGS_ON_POSTER)
                .forEach(finding -> summary.add(finding.severity().id() + ": " + finding.message()));
        String subject =
                view.scope() instanceof Scope.Packages ? Stack.of(analysis).subject() : "";
        summary.add(title(view) + " of " + (subject.isEmpty() ? "" : subject + ", in ") + Poster.origin(analysis) + "; "
                + verdict.tally() + ".");
        List<String> pretended = new ArrayList<>(
                analysis.scenario().changes().stream().map(Change::shell).toList());
        if (analysis.scenario().withoutGpu()) {
            pretended.add(0, "no GPU");
        }
        if (!pretended.isEmpty()) {
            summary.add("What if: " + Legible.shortened(String.join("; ", pretended), 300));
        }
        return Poster.of(verdict.headline(), summary, diagram);
    }

    @Internal
    public Poster poster(DiagramPair pair) {
        return PairPoster.apart(comparison().orElseThrow(), pair, false);
    }

    /** The picture of a comparison for a file: side by side if its labels can then be read; else overlaid, unless that would hide the left's error. */
    @Internal
    public Poster pairPoster(View view) {
        Comparison comparison = comparison().orElseThrow();
        DiagramPair pair = pair(view, Fitting.HALF_A_PAGE);
        if (pair.right().drawing().bounds().width() <= 1.3 * Fitting.HALF_A_PAGE.width()) {
            return PairPoster.apart(comparison, pair, false);
        }
        return comparison.left().reaches(Severity.ERROR)
                ? PairPoster.apart(comparison, pair, true)
                : PairPoster.overlaid(comparison, diagram(view));
    }

    /** Whether it is held against itself, as it was before something was pretended. */
    @Internal
    public boolean isWhatIf() {
        return baseline.filter(Baseline::pretended).isPresent();
    }

    /** Only for the pictures of a comparison. */
    @Internal
    public Scope.Nodes shownOf(List<Difference> differences) {
        return DifferenceWays.of(differences, comparison().orElseThrow(), ids(), atlas());
    }

    /** The map with this package open. */
    @Internal
    public View opening(View map, Project project) {
        Atlas atlas = atlas();
        return atlas.cards().stream()
                .map(card -> atlas.traits(card.id()))
                .filter(traits -> traits.project().equals(project))
                .findFirst()
                .map(traits -> map.unfolding(traits.box(), true))
                .orElse(map);
    }

    /** What the view is, in a few words. */
    public String title(View view) {
        return title(view.scope())
                + view.filter()
                        .program()
                        .map(program -> " for " + label(program))
                        .orElse("");
    }

    private String title(Scope scope) {
        if (scope instanceof Scope.Around around) {
            return "Around " + label(around.node());
        } else if (scope instanceof Scope.UsersOf users) {
            return "Who needs " + label(users.node());
        } else if (scope instanceof Scope.Between between) {
            return "From " + label(between.one()) + " to " + label(between.other());
        } else if (scope instanceof Scope.Nodes nodes) {
            return nodes.title();
        } else if (scope instanceof Scope.OfPackage asked) {
            String name = asked.project().title();
            return switch (asked.question()) {
                case FOCUS -> "Around " + name;
                case WHY -> "Why " + name + " is here";
                case USERS -> "Who needs " + name;
                case BRINGS -> "What comes with " + name;
            };
        } else if (scope instanceof Scope.Installs) {
            return "Overview by install";
        } else if (scope instanceof Scope.Everything) {
            return "Everything";
        }
        return scope instanceof Scope.Packages ? "Map" : "Summary";
    }

    private String label(String node) {
        return atlas().has(node) ? atlas().card(node).label() : PosixPath.name(node);
    }

    /** Around the node that a user means by this name. Other files of that name are shown with their neighbours. */
    public View around(String name, int depth) {
        List<Node> named = analysis.graph().named(name);
        if (named.isEmpty()) {
            named = analysis
                    .source()
                    .sysroot()
                    .file(PosixPath.absolute(name, analysis.source().machine().cwd()))
                    .flatMap(file -> analysis.graph().node(file.path()))
                    .stream()
                    .toList();
        }
        if (named.isEmpty()) {
            throw new Refusal("--focus " + name + ": nothing examined has or needs that name");
        }
        View view = View.of(new Scope.Around(named.get(0).id(), depth));
        for (Node namesake : named.subList(1, named.size())) {
            view = view.expanding(namesake.id(), true);
        }
        return view;
    }

    public static Scope scopeOf(Finding finding) {
        Atlas.Trouble trouble = Troubles.of(finding);
        return new Scope.Nodes(
                finding.kind().words() + ": " + PosixPath.name(finding.subject()),
                trouble.chain(),
                trouble.others(),
                culprits(finding));
    }

    /** The ids of the nodes that a finding points at. */
    public static List<String> culprits(Finding finding) {
        return Troubles.culprits(finding);
    }

    /** The file and the rules that found it, or why there is none. */
    public static String answer(Edge edge) {
        return edge.describeAnswer();
    }

    /** Whether the filter lets this node through. */
    public boolean passes(String node, View.Filter filter) {
        return atlas(filter.program()).narrowed(filter).has(node)
                && (baseline.isEmpty()
                        || overlay(filter.program()).sides(filter).stream().anyMatch(side -> side.has(node)));
    }
}
