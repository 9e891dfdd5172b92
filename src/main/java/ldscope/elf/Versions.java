package ldscope.elf;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code DT_VERDEF} and {@code DT_VERNEED}, and what each {@code DT_VERSYM} index stands for. */
final class Versions {
    private static final int VER_FLG_BASE = 1;
    private static final int VER_FLG_WEAK = 2;

    final Set<String> defined = new LinkedHashSet<>();
    final List<VersionNeed> needed = new ArrayList<>();
    boolean hasDefinitions;

    private @Nullable String[] names = new String[8];
    private int entries;
    private long spelled;

    static Versions read(Mapping mapping, DynamicSegment dynamic, Bytes strings) throws IOException {
        Versions versions = new Versions();
        if (dynamic.has(DynamicSegment.DT_VERDEF)) {
            versions.readDefinitions(mapping, dynamic.value(DynamicSegment.DT_VERDEF), strings);
        }
        if (dynamic.has(DynamicSegment.DT_VERNEED)) {
            versions.readNeeds(mapping, dynamic.value(DynamicSegment.DT_VERNEED), strings);
        }
        return versions;
    }

    /** Null for the local and global indexes, which carry no version. */
    @Nullable
    String name(int index) {
        return index < names.length ? names[index] : null;
    }

    boolean isEmpty() {
        return entries == 0;
    }

    private void readDefinitions(Mapping mapping, long address, Bytes strings) throws IOException {
        hasDefinitions = true;
        for (long next = -1; next != 0; address += next) {
            Bytes verdef = entry(mapping, address, 20);
            if ((verdef.u16(2) & VER_FLG_BASE) == 0) {
                defined.add(register(
                        verdef.u16(4),
                        strings.string(
                                entry(mapping, address + verdef.u32(12), 8).u32(0))));
            }
            next = verdef.u32(16);
        }
    }

    private void readNeeds(Mapping mapping, long address, Bytes strings) throws IOException {
        for (long next = -1; next != 0; address += next) {
            Bytes verneed = entry(mapping, address, 16);
            String file = counted(strings.string(verneed.u32(4)));
            for (long aux = address + verneed.u32(8), step = -1; step != 0; aux += step) {
                Bytes vernaux = entry(mapping, aux, 16);
                String version = register(vernaux.u16(6), strings.string(vernaux.u32(8)));
                needed.add(new VersionNeed(file, version, (vernaux.u16(4) & VER_FLG_WEAK) != 0));
                step = vernaux.u32(12);
            }
            next = verneed.u32(12);
        }
    }

    private Bytes entry(Mapping mapping, long address, int size) throws IOException {
        if (++entries > Limits.VERSIONS) {
            throw new Malformed("more version entries than the limit of " + Limits.VERSIONS);
        }
        return mapping.read(address, size, "a version table");
    }

    private String register(int hiddenAndIndex, String name) {
        int index = hiddenAndIndex & 0x7fff;
        if (index >= names.length) {
            names = Arrays.copyOf(names, index * 2);
        }
        names[index] = counted(name);
        return name;
    }

    private String counted(String name) {
        spelled += name.length();
        if (spelled > Limits.STRING_BYTES) {
            throw new Malformed("the version names are longer than the limit of " + Limits.STRING_BYTES + " bytes");
        }
        return name;
    }
}
