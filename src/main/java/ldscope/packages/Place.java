package ldscope.packages;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import ldscope.sysroot.PosixPath;
import org.jspecify.annotations.Nullable;

/**
 * Whose install a path lies in, as far as its spelling tells.
 *
 * @param title how a sentence names it
 */
public record Place(Installer installer, String root, String title) {
    public enum Installer {
        SYSTEM,
        CONDA,
        PYTHON,
        /** What {@code pip install --user} fills. */
        USER,
        SPACK,
        /** What a container runtime binds of its host. */
        HOST,
        /** A stack that a site serves through modules, and that its users cannot change. */
        SHARED,
        OTHER
    }

    private record Layout(Installer installer, Pattern root, String title) {
        Layout(Installer installer, String root, String title) {
            this(installer, Pattern.compile(root + "(?=/)"), title);
        }
    }

    /** The first that fits has it. Each title is completed by the first group. */
    private static final List<Layout> LAYOUTS = List.of(
            new Layout(Installer.CONDA, "(.*?/envs/[^/]++)", "the conda environment "),
            new Layout(
                    Installer.CONDA,
                    "(.*?/\\.?(?:(?:ana|mini)?conda|miniforge|mambaforge|micromamba)\\d?)",
                    "the conda environment "),
            new Layout(Installer.SPACK, ".*/([^/]+)-[a-z2-7]{32}", "Spack's "),
            new Layout(Installer.HOST, "(/\\.singularity\\.d/libs)", "the host's libraries in "));

    /** The tops of the trees that sites share between their nodes. */
    private static final Pattern SHARED =
            Pattern.compile("/(?:cvmfs|sw|apps|appl|software|soft|cluster|share/apps|cm/shared|opt/(?:apps|cray|ohpc))/"
                    + "|.*?/(?:easybuild|software/[^/]++/[^/]+-(?:GCC|GCCcore|foss|gompi|gfbf|intel|iimpi)-[^/]++)/");

    private static final Pattern PYTHON_PACKAGE =
            Pattern.compile("(?:site|dist)-packages/(?:[^/]+\\.egg/)?([A-Za-z_]\\w*+)");
    private static final Pattern HWCAPS = Pattern.compile("/glibc-hwcaps/|/(?:tls|haswell|power\\d++)/[^/]++$");

    public static final String LOCAL = "/usr/local";
    public static final Place SYSTEM = new Place(Installer.SYSTEM, Prefixes.SYSTEM, "the system");

    /** Empty for a relative path, which could be in any. */
    public static Optional<Place> of(@Nullable String spelled) {
        if (spelled == null || !spelled.startsWith("/")) {
            return Optional.empty();
        }
        String path = PosixPath.normalize(spelled);
        for (Layout layout : LAYOUTS) {
            Matcher m = layout.root.matcher(path);
            if (m.lookingAt()) {
                return Optional.of(new Place(layout.installer, m.group(), layout.title + m.group(1)));
            }
        }
        String merged = path.replaceFirst("^(?=/lib(?:64)?/)", Prefixes.SYSTEM);
        String environment = Prefixes.environment(merged);
        boolean isPackage = !environment.equals(merged);
        String root = Prefixes.of(isPackage ? environment + "/lib/python" : merged);
        if (root.equals(Prefixes.SYSTEM)) {
            return Optional.of(SYSTEM);
        } else if (SHARED.matcher(path).lookingAt()) {
            return Optional.of(new Place(Installer.SHARED, root, root));
        } else if (!isPackage || root.equals(LOCAL)) {
            return Optional.of(new Place(Installer.OTHER, root, root));
        }
        return Optional.of(
                root.endsWith("/.local")
                        ? new Place(Installer.USER, root, "the user's Python packages in " + root)
                        : new Place(Installer.PYTHON, root, "the Python environment " + root));
    }

    public static boolean liesIn(@Nullable String path, Installer installer) {
        return of(path).filter(place -> place.is(installer)).isPresent();
    }

    /** The top package, if the path is among a Python's installed packages. */
    public static Optional<String> pythonPackage(@Nullable String path) {
        Matcher m = PYTHON_PACKAGE.matcher(path == null ? "" : path);
        return m.find() ? Optional.of(m.group(1)) : Optional.empty();
    }

    /** What a maintainer would remark on a path in a folder for one kind of CPU. */
    public static Optional<String> hwcaps(String path) {
        return HWCAPS.matcher(path).find()
                ? Optional.of(PosixPath.parent(path) + " is a hwcaps folder: on a CPU that suits it, its "
                        + PosixPath.name(path) + " outranks the plain copies, even those that ld.so.conf lists first.")
                : Optional.empty();
    }

    public boolean is(Installer other) {
        return installer == other;
    }
}
