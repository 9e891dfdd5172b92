package ldscope.graph;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import ldscope.Internal;
import ldscope.elf.ElfFile;
import ldscope.plugin.Component;
import ldscope.plugin.Plugin;
import ldscope.plugin.Program;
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
    Role role;
    private final @Nullable RootFile file;
    private final UnaryOperator<String> installs;
    final List<Edge> outgoing = new ArrayList<>();

    final List<Plugin> plugins = new ArrayList<>(0);

    Node(String id, Role role, @Nullable RootFile file, UnaryOperator<String> installs) {
        this.installs = installs;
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
        return plugins.isEmpty() ? role : Role.PLUGIN;
    }

    public Optional<RootFile> file() {
        return Optional.ofNullable(file);
    }

    public Optional<ElfFile> elf() {
        return file().flatMap(RootFile::elf);
    }

    /** Its install prefix; empty if it is no file. */
    public String install() {
        return file == null ? "" : installs.apply(id);
    }

    /** What it is to its host, if it is a plugin. */
    @Internal
    public Optional<Component> component() {
        return plugins.stream().findFirst().map(Plugin::component);
    }

    /** One for each state that it has as a plugin, in some process. */
    @Internal
    public List<Plugin> plugins() {
        return Collections.unmodifiableList(plugins);
    }

    /** @deprecated speaks for one process only; ask {@link Program#plugins} of the one that you mean */
    @Deprecated
    public Optional<Plugin> plugin() {
        return plugins.stream()
                .min(Comparator.comparing(plugin -> !plugin.state().isTried()));
    }

    @Override
    public String toString() {
        return id;
    }
}
