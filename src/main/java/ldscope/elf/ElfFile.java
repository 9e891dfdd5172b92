package ldscope.elf;

import static ldscope.elf.DynamicSegment.DT_BIND_NOW;
import static ldscope.elf.DynamicSegment.DT_FLAGS;
import static ldscope.elf.DynamicSegment.DT_FLAGS_1;
import static ldscope.elf.DynamicSegment.DT_RPATH;
import static ldscope.elf.DynamicSegment.DT_RUNPATH;
import static ldscope.elf.DynamicSegment.DT_SONAME;

import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import ldscope.Internal;

/** The link facts of one ELF file. */
public final class ElfFile implements Reading {
    private static final int DF_BIND_NOW = 0x8;
    private static final int DF_STATIC_TLS = 0x10;
    private static final int DF_1_NOW = 0x1;
    private static final int DF_1_NOOPEN = 0x40;
    private static final int DF_1_NODEFLIB = 0x800;
    private static final int DF_1_PIE = 0x8000000;

    private final Ident ident;
    private final List<Segment> segments;
    private final Optional<String> interpreter;
    private final Notes notes;
    private final DynamicSegment dynamic;
    private final Optional<String> soname;
    private final Optional<String> rpath;
    private final Optional<String> runpath;
    private final List<Dependency> dependencies;
    private final Versions versions;
    private final SymbolTable symbols;
    private final long flags1;

    ElfFile(
            Ident ident,
            List<Segment> segments,
            Optional<String> interpreter,
            Notes notes,
            DynamicSegment dynamic,
            Bytes strings,
            Versions versions,
            SymbolTable symbols) {
        this.ident = ident;
        this.segments = segments;
        this.interpreter = interpreter;
        this.notes = notes;
        this.dynamic = dynamic;
        this.soname = dynamic.string(DT_SONAME, strings);
        this.rpath = dynamic.searchPath(DT_RPATH, strings);
        this.runpath = dynamic.searchPath(DT_RUNPATH, strings);
        this.dependencies = dynamic.dependencies(strings);
        this.versions = versions;
        this.symbols = symbols;
        this.flags1 = dynamic.value(DT_FLAGS_1);
    }

    public Ident ident() {
        return ident;
    }

    public List<Segment> segments() {
        return segments;
    }

    public Optional<String> interpreter() {
        return interpreter;
    }

    public Notes notes() {
        return notes;
    }

    /** False for static programs, object files and separate debug files. */
    public boolean isDynamic() {
        return dynamic != DynamicSegment.NONE;
    }

    public Optional<String> soname() {
        return soname;
    }

    public Optional<String> rpath() {
        return rpath;
    }

    public Optional<String> runpath() {
        return runpath;
    }

    public List<Dependency> dependencies() {
        return dependencies;
    }

    public List<VersionNeed> versionNeeds() {
        return Collections.unmodifiableList(versions.needed);
    }

    /** The version nodes, oldest first, without the one named after the file. */
    public List<String> versionDefinitions() {
        return List.copyOf(versions.defined);
    }

    public boolean definesVersion(String version) {
        return versions.defined.contains(version);
    }

    public boolean hasVersionDefinitions() {
        return versions.hasDefinitions;
    }

    public SymbolTable symbols() {
        return symbols;
    }

    public boolean bindsNow() {
        return dynamic.has(DT_BIND_NOW) || (dynamic.value(DT_FLAGS) & DF_BIND_NOW) != 0 || (flags1 & DF_1_NOW) != 0;
    }

    /** Whether it has variables in the block that each thread gets at start, which has little room for a {@code dlopen}. */
    @Internal
    public boolean usesStaticTls() {
        return (dynamic.value(DT_FLAGS) & DF_STATIC_TLS) != 0
                && segments.stream().anyMatch(segment -> segment.type() == Segment.PT_TLS);
    }

    public boolean isPie() {
        return (flags1 & DF_1_PIE) != 0;
    }

    /** Whether its relative relocations are in {@code DT_RELR}. */
    @Internal
    public boolean packsRelocations() {
        return dynamic.has(DynamicSegment.DT_RELR);
    }

    public boolean refusesDlopen() {
        return (flags1 & DF_1_NOOPEN) != 0;
    }

    public boolean skipsDefaultFolders() {
        return (flags1 & DF_1_NODEFLIB) != 0;
    }

    public boolean wantsExecutableStack() {
        for (Segment segment : segments()) {
            if (segment.type() == Segment.PT_GNU_STACK) {
                return segment.isExecutable();
            }
        }
        // With no marker, x86 assumes the worst.
        return ident.architecture() == Architecture.X86_64 || ident.architecture() == Architecture.I386;
    }

    /** Bytes in executable segments. */
    public long codeSize() {
        long size = 0;
        for (Segment segment : segments()) {
            size += segment.type() == Segment.PT_LOAD && segment.isExecutable() ? segment.fileSize() : 0;
        }
        return size;
    }

    /** Equal, within one run, for files with the same names, dependencies and search paths. */
    @Internal
    public int linkChecksum() {
        return Objects.hash(symbols.namesChecksum(), soname, dependencies, rpath, runpath);
    }

    DynamicSegment dynamic() {
        return dynamic;
    }
}
