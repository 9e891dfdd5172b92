package ldscope.loader;

import java.util.List;

/** One list of places in a search. It is shared by every request that searches the same list. */
sealed interface Stage permits FolderList, CacheStage, Stage.Omitted, Stage.Exact {
    /** What is there under this name, in order. Each usable file is {@code CHOSEN}, as if it came first. */
    List<Step> candidates(String name);

    /** The candidates, and the places that hold nothing. */
    default List<Step> trace(String name) {
        return candidates(name);
    }

    /** A step that does not apply, kept so that the trace can say why. */
    record Omitted(Rule rule, String owner, String reason) implements Stage {
        @Override
        public List<Step> candidates(String name) {
            return List.of();
        }

        @Override
        public List<Step> trace(String name) {
            return List.of(new Step(rule, owner, "", Step.Result.OMITTED, reason, null));
        }
    }

    /** A name that is opened as it is, with nothing to search. */
    record Exact(Step step) implements Stage {
        @Override
        public List<Step> candidates(String name) {
            return List.of(step);
        }
    }
}
