package ldscope.paste;

import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;
import ldscope.catalogue.Known;
import ldscope.elf.Soname;
import ldscope.sysroot.Glob;

/** A catalogue's {@code [supplier]}: the project that a library, a symbol or a version tag comes from. */
record Supplier(Known.Supplier section) {

    String name() {
        return section.name();
    }

    boolean alwaysHas(String symbol) {
        return Glob.matchesAny(section.always(), Names.bare(symbol));
    }

    /** The first release that has this version tag, such as "GCC 11" for {@code GLIBCXX_3.4.29}. */
    Optional<String> since(String tag) {
        String series = tag.substring(0, tag.lastIndexOf('_') + 1);
        return table(section.releases())
                .filter(row -> row[0].startsWith(series)
                        && tag.matches(".+_[\\d.]+")
                        && Soname.compareVersions(row[0].substring(series.length()), tag.substring(series.length()))
                                >= 0)
                .map(row -> row[1])
                .findFirst();
    }

    /** The release that has this SONAME, such as "CUDA 11" for {@code libcudart.so.11.0}. */
    Optional<String> releaseOf(String soname) {
        return table(section.sonames())
                .filter(row -> Glob.matches(row[0], soname))
                .map(row -> row[1])
                .findFirst();
    }

    private static Stream<String[]> table(String rows) {
        return Arrays.stream(rows.split("[,\n]"))
                .map(row -> row.strip().split(" ", 2))
                .filter(row -> row.length == 2);
    }
}
