package ldscope.trace;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** A start-up, a {@code dlopen} or an unloading, as the log shows it. */
public final class TracedLoad {
    public enum Kind {
        STARTUP,
        DLOPEN,
        /** Of a library that may have been loaded already. The log does not say by whom. */
        REOPEN,
        CLOSE
    }

    public enum Result {
        /** Nothing was mapped, or the log ends before the outcome. */
        UNKNOWN,
        LOADED,
        /** It was mapped, and undone. */
        FAILED
    }

    private final Kind kind;
    final List<Need> needs = new ArrayList<>();
    Result result = Result.UNKNOWN;
    boolean relocated;
    boolean lazy;
    boolean global;
    boolean returned;
    String error = "";

    TracedLoad(Kind kind) {
        this.kind = kind;
    }

    TracedLoad(Kind kind, Need root) {
        this(kind);
        needs.add(root);
    }

    public Kind kind() {
        return kind;
    }

    /** In order. After start-up the first is the {@link #root}. */
    public List<Need> needs() {
        return Collections.unmodifiableList(needs);
    }

    /** What is opened or closed. */
    public Need root() {
        return needs.get(0);
    }

    public Result result() {
        return result;
    }

    /** Where relocation is not logged, only a failure to bind shows {@code RTLD_NOW}. */
    public boolean isLazy() {
        return relocated ? lazy : error.isEmpty();
    }

    public boolean isGlobal() {
        return global;
    }

    /** The loader's words for a symbol or a version that did not bind. */
    public Optional<String> error() {
        return Optional.of(error).filter(text -> !text.isEmpty());
    }

    /** The name at which the loader gave up, if it did. */
    public Optional<Need> missing() {
        if (needs.isEmpty() || result == Result.LOADED || !error.isEmpty() || relocated) {
            return Optional.empty();
        }
        Need last = needs.get(needs.size() - 1);
        return last.isExhausted() || (result == Result.FAILED && !last.mapped) ? Optional.of(last) : Optional.empty();
    }

    /** Whether the loader is still finding its files. */
    boolean isSearching() {
        return result == Result.UNKNOWN && !relocated && (kind == Kind.STARTUP || root().mapped);
    }
}
