package ldscope.loader;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/** {@code ld.so.conf} with its includes. The loader never reads it; {@code ldconfig} and the link editor do. */
public final class LdSoConf {
    public static final String USUAL_PATH = "/etc/ld.so.conf";

    /** A folder, and the file that names it. */
    public record Line(String folder, String file) {}

    private LdSoConf() {}

    public static List<Line> read(Sysroot sysroot, String path) {
        List<Line> lines = new ArrayList<>();
        read(sysroot, path, new HashSet<>(), lines, 0);
        return lines;
    }

    private static void read(Sysroot sysroot, String path, Set<RootFile> seen, List<Line> into, int depth) {
        if (depth > 32 || !sysroot.file(path).map(seen::add).orElse(false)) {
            return;
        }
        for (String raw : sysroot.lines(path)) {
            String line = raw.split("#", -1)[0].strip();
            String[] words = line.split("[ \t]+");
            if (words[0].equals("include")) {
                for (int i = 1; i < words.length; i++) {
                    for (String included : sysroot.glob(PosixPath.absolute(words[i], PosixPath.parent(path)))) {
                        read(sysroot, included, seen, into, depth + 1);
                    }
                }
            } else if (line.startsWith("/")) {
                into.add(new Line(Tokens.withoutTrailingSlashes(line), path));
            }
        }
    }
}
