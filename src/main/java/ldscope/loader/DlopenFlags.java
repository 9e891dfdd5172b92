package ldscope.loader;

/** The {@code RTLD_} flags that change what binds. */
public enum DlopenFlags {
    LAZY_LOCAL,
    LAZY_GLOBAL,
    NOW_LOCAL,
    NOW_GLOBAL;

    boolean isLazy() {
        return this == LAZY_LOCAL || this == LAZY_GLOBAL;
    }

    public boolean isGlobal() {
        return this == LAZY_GLOBAL || this == NOW_GLOBAL;
    }
}
