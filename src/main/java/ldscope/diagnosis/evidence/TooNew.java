package ldscope.diagnosis.evidence;

import java.util.Comparator;
import java.util.Optional;
import ldscope.elf.ElfFile;
import ldscope.elf.Soname;
import ldscope.elf.VersionNeed;
import ldscope.graph.Edge;
import ldscope.sysroot.Mount;
import ldscope.sysroot.RootFile;

/**
 * A library of the host that needs a later release of one of the image's.
 *
 * @param needed the highest version that it asks for in vain
 */
public record TooNew(RootFile library, RootFile provider, String needed) {
    private static final Comparator<String> BY_NUMBER =
            (one, other) -> Soname.compareVersions(number(one), number(other));

    public static Optional<TooNew> of(Edge edge) {
        return edge.from()
                .file()
                .flatMap(library -> edge.to().file().flatMap(provider -> of(library, edge.name(), provider)));
    }

    public static Optional<TooNew> of(RootFile library, String name, RootFile provider) {
        if (Mount.hostPath(library).isEmpty()
                || Mount.hostPath(provider).isPresent()
                || !(provider.reading() instanceof ElfFile offered)
                || !offered.hasVersionDefinitions()) {
            return Optional.empty();
        }
        return library.elf().stream()
                .flatMap(elf -> elf.versionNeeds().stream())
                .filter(need -> need.file().equals(name) && !need.weak() && !offered.definesVersion(need.version()))
                .map(VersionNeed::version)
                .max(BY_NUMBER)
                .map(version -> new TooNew(library, provider, version));
    }

    /** What the image has too old a release of. */
    public String part() {
        return needed.startsWith("GLIBC_") ? "glibc" : Soname.stem(provider.name());
    }

    /** Such as "GLIBC_2.34, and the image stops at 2.28". */
    public String gap() {
        String series = needed.substring(0, needed.length() - number(needed).length());
        return needed
                + provider.elf().orElseThrow().versionDefinitions().stream()
                        .filter(version -> version.equals(series + number(version))
                                && !number(needed).isEmpty())
                        .max(BY_NUMBER)
                        .map(highest -> ", and the image stops at " + number(highest))
                        .orElse("");
    }

    /** As one line, where {@code how} is such as " by --nv". */
    public String message(String how) {
        return library.elf().flatMap(ElfFile::soname).orElse(library.name()) + ", bound from the host" + how
                + ", needs a newer " + part() + " than the image has: " + gap();
    }

    private static String number(String version) {
        return version.replaceFirst("^.*?(?=[\\d.]*$)", "");
    }
}
