package ldscope.packages;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import ldscope.sysroot.PosixPath;

/**
 * What a prefix's own name says: {@code gromacs-2024.1}, {@code gromacs/2024.1-gcc12} or just {@code gromacs}.
 *
 * @param version empty if it says none
 */
public record PrefixName(String name, String version) {
    private static final String VERSION = "v?(\\d+(?:\\.\\d+)+[a-z0-9]*|\\d{4,})(?:[-_+.].*)?";
    private static final Pattern JOINED = Pattern.compile("([A-Za-z].*?)[-_]" + VERSION);
    private static final Pattern ALONE = Pattern.compile(VERSION);
    /** These say where a build was put, and not of what. */
    private static final Set<String> NAMELESS = Set.of("install", "inst", "build", "release", "prefix");

    public static PrefixName of(String prefix) {
        String last = PosixPath.name(prefix);
        if (NAMELESS.contains(last.toLowerCase(Locale.ROOT)) && prefix.lastIndexOf('/') > 0) {
            return of(PosixPath.parent(prefix));
        }
        Matcher alone = ALONE.matcher(last);
        if (alone.matches() && prefix.lastIndexOf('/') > 0) {
            return new PrefixName(PosixPath.name(PosixPath.parent(prefix)), alone.group(1));
        }
        Matcher joined = JOINED.matcher(last);
        return joined.matches() ? new PrefixName(joined.group(1), joined.group(2)) : new PrefixName(last, "");
    }
}
