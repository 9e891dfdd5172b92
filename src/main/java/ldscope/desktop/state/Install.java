package ldscope.desktop.state;

import java.util.List;
import java.util.regex.Pattern;
import ldscope.analysis.Analysis;
import ldscope.packages.Prefixes;
import ldscope.source.Source;
import ldscope.sysroot.Folder;
import ldscope.sysroot.PosixPath;

/**
 * The folder that an open source is about, which paths are shown relative to.
 *
 * @param root its real path; {@code /} for a whole machine, or for paths that share no install
 * @param name a word or two for it, as for the name of a file
 */
public record Install(String root, String name) {
    public static Install of(Analysis analysis) {
        Source source = analysis.source();
        List<String> roots = source.paths().stream()
                .map(path -> source.sysroot()
                        .folder(path)
                        .map(Folder::path)
                        .or(() -> source.sysroot()
                                .file(path)
                                .map(file -> analysis.owners().installOf(file.path()))
                                .filter(prefix -> !prefix.equals(Prefixes.SYSTEM)))
                        .orElse("/"))
                .distinct()
                .toList();
        return new Install(roots.size() == 1 ? roots.get(0) : "/", nameOf(source));
    }

    public static String nameOf(Source source) {
        String name = PosixPath.name(PosixPath.normalize(
                source.kind() == Source.Kind.THIS_MACHINE && !source.paths().isEmpty()
                        ? source.paths().get(0)
                        : source.name()));
        return name.isEmpty() ? "root" : name.replaceFirst("(\\.(ldsnap|html|tar|tgz|gz|xz|zst|zip))+$", "");
    }

    /** A path outside the install stays absolute. */
    public String relative(String path) {
        return root.equals("/") || !path.startsWith(root + "/") ? path : path.substring(root.length() + 1);
    }

    /** With its paths relative, but for those such as {@code ROOT/lib}, which would turn into a mere word. */
    public String brief(String text) {
        return root.equals("/") || !text.contains(root)
                ? text
                : text.replaceAll("(?<![^\\s(\\[])" + Pattern.quote(root) + "/(?=[^\\s/]+/)", "");
    }
}
