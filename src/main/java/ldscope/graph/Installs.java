package ldscope.graph;

import ldscope.packages.Prefixes;

/**
 * Which install a file belongs to, judged by its real path.
 *
 * @deprecated a path does not always tell; {@link Node#install} asks the file's owner. This keeps working.
 */
@Deprecated
public final class Installs {
    /** The distribution's own files, whether or not {@code /usr} is merged. */
    public static final String SYSTEM = Prefixes.SYSTEM;

    private Installs() {}

    /** {@code /opt/ucx} for {@code /opt/ucx/lib/ucx/libuct_ib.so}; a Python package is an install of its own. */
    public static String prefixOf(String path) {
        return Prefixes.of(path);
    }
}
