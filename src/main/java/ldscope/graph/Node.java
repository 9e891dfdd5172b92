package ldscope.graph;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import ldscope.elf.ElfFile;
import ldscope.plugin.Plugin;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import org.jspecify.annotations.Nullable;

/** A file, or a name that no file answers to. Never a name that some file does: that depends on the process. */
public final class Node {
    public enum Role {
        PROGRAM,
        LIBRARY,
        PLUGIN,
        MISSING,
        /** A name whose provider, if there is one, could not be seen. */
        UNKNOWN
    }

    private final String id;
    private final Role role;
    private final @Nullable RootFile file;
    private @Nullable String install;
    final List<Edge> outgoing = new ArrayList<>();

    @Nullable
    Plugin plugin;

    Node(String id, Role role, @Nullable RootFile file) {
        this.id = id;
        this.role = role;
        this.file = file;
    }

    /** The real path, or the name that was asked for. */
    public String id() {
        return id;
    }

    /** The name that people know it by: a library's SONAME, else the file name. */
    public String label() {
        return elf().flatMap(ElfFile::soname)
                .filter(name -> !name.isEmpty())
                .map(PosixPath::name)
                .orElse(PosixPath.name(id));
    }

    public Role role() {
        return plugin != null ? Role.PLUGIN : role;
    }

    public Optional<RootFile> file() {
        return Optional.ofNullable(file);
    }

    public Optional<ElfFile> elf() {
        return file().flatMap(RootFile::elf);
    }

    /** Its install prefix; empty if it is no file. */
    public String install() {
        if (install == null) {
            install = file == null ? "" : Installs.prefixOf(id);
        }
        return install;
    }

    /** What it is as a plugin, in the first process that would try to open it. */
    public Optional<Plugin> plugin() {
        return Optional.ofNullable(plugin);
    }

    @Override
    public String toString() {
        return id;
    }
}
