package ldscope.loader;

/** The {@code RTLD_} flags that change what binds. */
public enum DlopenFlags {
    LAZY_LOCAL,
    LAZY_GLOBAL,
    NOW_LOCAL;

    boolean isLazy() {
        return this != NOW_LOCAL;
    }

    boolean isGlobal() {
        return this == LAZY_GLOBAL;
    }
}
