package ldscope.sysroot;

/** Where a path leads once every symlink is followed. */
public sealed interface Lookup permits RootFile, Folder, Lookup.Special, Lookup.Absent, Lookup.Unknown {
    /** The kernel's three ways to say no, which the loader tells apart. */
    enum Absent implements Lookup {
        ENOENT,
        ENOTDIR,
        ELOOP
    }

    record Special(String path) implements Lookup {}

    record Unknown(String path, String reason) implements Lookup {}
}
