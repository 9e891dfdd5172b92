package ldscope.diagram;

import java.util.List;
import ldscope.Internal;
import ldscope.packages.Project;

/** The part of the graph that a view is about. Nodes are named by id. */
public sealed interface Scope {
    @Internal
    Scope MAP = new Packages();

    Scope SUMMARY = new Summary();
    Scope PROBLEMS = new Problems();
    Scope INSTALLS = new Installs();
    Scope EVERYTHING = new Everything();

    /** The install by package, with the way to the worst problem drawn down to its files. */
    @Internal
    record Packages() implements Scope {}

    /** A screenful: the ways to problems, then to optional GPU libraries, then the most used libraries. */
    record Summary() implements Scope {}

    /** Only the ways to errors and warnings; the summary if there are none. */
    record Problems() implements Scope {}

    /** Every file, folded by install prefix and then by folder. */
    record Installs() implements Scope {}

    /** Every node and edge, with nothing hidden or folded. */
    record Everything() implements Scope {}

    /** What a node needs and what needs it, up to so many steps away. */
    record Around(String node, int depth) implements Scope {
        public static final int USUAL_DEPTH = 1;
    }

    /** All that needs a node, directly or not: libraries, programs and plugins. */
    record UsersOf(String node) implements Scope {}

    /** The shortest ways from either node to the other. */
    record Between(String one, String other) implements Scope {}

    /**
     * Just these nodes, such as those of one finding. The others may be folded, the chain never.
     *
     * @param subjects those whose duplicates are drawn in full even if they do no harm
     */
    record Nodes(String title, List<String> chain, List<String> others, List<String> subjects) implements Scope {
        public Nodes(String title, List<String> chain, List<String> others) {
            this(title, chain, others, chain);
        }
    }

    /** The map of what answers a question about one package. */
    @Internal
    record OfPackage(Project project, Question question) implements Scope {}

    @Internal
    enum Question {
        /** It, those that need it directly, and all that it stands on. */
        FOCUS,
        /** The ways to it from the subjects. */
        WHY,
        /** All that need it, directly or not. */
        USERS,
        /** All that is here only because of it. */
        BRINGS
    }
}
