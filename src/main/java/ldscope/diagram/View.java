package ldscope.diagram;

import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import ldscope.Internal;

/**
 * All that decides a picture besides the analysis: an entry in the window's history, the flags of a command, the input
 * of a test.
 *
 * @param complete whether hubs and implied links are drawn, and nothing is folded
 * @param expanded nodes whose neighbours are shown too
 * @param unfolded the ids of folded cards that were opened
 * @param hidden nodes left out, unless they have a problem
 */
public record View(
        Scope scope,
        Filter filter,
        Layout layout,
        boolean complete,
        Set<String> expanded,
        Set<String> unfolded,
        Set<String> hidden) {
    public static final View OPENING = of(Scope.MAP);

    /**
     * Narrows the graph before the scope is applied. An empty part lets everything through.
     *
     * @param program only the edges that hold in this program's process
     * @param marks only edges with these marks, and a way to each
     * @param prefixes only files of these installs
     * @param changedOnly of a comparison, only what differs, and a way to it
     */
    public record Filter(
            Optional<String> program,
            Set<Status> marks,
            Set<String> prefixes,
            @Internal boolean changedOnly) {
        @Internal
        public Filter {}

        public Filter(Optional<String> program, Set<Status> marks, Set<String> prefixes) {
            this(program, marks, prefixes, false);
        }

        public static final Filter NONE = new Filter(Optional.empty(), Set.of(), Set.of());

        public Filter seenBy(Optional<String> program) {
            return new Filter(program, marks, prefixes, changedOnly);
        }

        @Internal
        public Filter changedOnly(boolean wanted) {
            return new Filter(program, marks, prefixes, wanted);
        }

        public Filter with(Status mark, boolean wanted) {
            return new Filter(program, changed(marks, mark, wanted), prefixes, changedOnly);
        }

        public Filter with(String prefix, boolean wanted) {
            return new Filter(program, marks, changed(prefixes, prefix, wanted), changedOnly);
        }
    }

    public static View of(Scope scope) {
        return new View(scope, Filter.NONE, Layout.LAYERED, false, Set.of(), Set.of(), Set.of());
    }

    /** Another scope starts afresh, but for the filter and the layout. */
    public View showing(Scope scope) {
        return of(scope).filtered(filter).laidOut(layout);
    }

    /** The same view of a scope that goes by other ids. */
    @Internal
    public View withScope(Scope scope) {
        return new View(scope, filter, layout, complete, expanded, unfolded, hidden);
    }

    /** With nothing unfolded. */
    View closed() {
        return new View(scope, filter, layout, complete, expanded, Set.of(), hidden);
    }

    public View filtered(Filter filter) {
        return new View(scope, filter, layout, complete, expanded, unfolded, hidden);
    }

    public View laidOut(Layout layout) {
        return new View(scope, filter, layout, complete, expanded, unfolded, hidden);
    }

    public View complete(boolean complete) {
        return new View(scope, filter, layout, complete, expanded, unfolded, hidden);
    }

    @Internal
    public boolean showsAll() {
        return complete || scope instanceof Scope.Everything;
    }

    /** The nodes that it cannot be drawn without. */
    @Internal
    public List<String> anchors() {
        if (scope instanceof Scope.Around around) {
            return List.of(around.node());
        } else if (scope instanceof Scope.UsersOf users) {
            return List.of(users.node());
        }
        return scope instanceof Scope.Between between ? List.of(between.one(), between.other()) : List.of();
    }

    /** Whether its boxes are packages, which open in place. */
    @Internal
    public boolean isMap() {
        return scope instanceof Scope.Packages || scope instanceof Scope.OfPackage;
    }

    public View expanding(String node, boolean open) {
        return new View(scope, filter, layout, complete, changed(expanded, node, open), unfolded, hidden);
    }

    public View unfolding(String card, boolean open) {
        return new View(scope, filter, layout, complete, expanded, changed(unfolded, card, open), hidden);
    }

    public View hiding(String node) {
        return new View(scope, filter, layout, complete, expanded, unfolded, changed(hidden, node, true));
    }

    private static <T> Set<T> changed(Set<T> set, T element, boolean present) {
        Set<T> copy = new LinkedHashSet<>(set);
        if (present) {
            copy.add(element);
        } else {
            copy.remove(element);
        }
        return Collections.unmodifiableSet(copy);
    }
}
