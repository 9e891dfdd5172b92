package ldscope.diagnosis;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import ldscope.Internal;
import ldscope.elf.ElfFile;
import ldscope.shell.Quoting;
import ldscope.shell.RuntimeOption;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;

/** One thing that could be different: a step of a fix, or of a what-if. */
public sealed interface Change {
    /** The command that would really make it. */
    String shell();

    /** With every path and value rewritten, as for a redaction. */
    @Internal
    default Change map(UnaryOperator<String> text) {
        if (this instanceof SetVariable set) {
            return new SetVariable(set.name(), text.apply(set.value()));
        } else if (this instanceof Hide hide) {
            return new Hide(text.apply(hide.path()));
        } else if (this instanceof SetSearchPath set) {
            return new SetSearchPath(text.apply(set.file()), text.apply(set.list()), set.rpath());
        } else if (this instanceof RemoveNeeded remove) {
            return new RemoveNeeded(text.apply(remove.file()), text.apply(remove.name()));
        } else if (this instanceof LinkFirst first) {
            return new LinkFirst(text.apply(first.folder()));
        } else if (this instanceof LinkInterpreter link) {
            return new LinkInterpreter(text.apply(link.name()), text.apply(link.loader()));
        }
        return this instanceof Ldconfig ldconfig
                ? new Ldconfig(ldconfig.folder().map(text))
                : this;
    }

    /** An empty value unsets the variable. */
    record SetVariable(String name, String value) implements Change {
        @Override
        public String shell() {
            return value.isEmpty()
                    ? "unset " + Quoting.quote(name)
                    : "export " + Quoting.quote(name) + "=" + Quoting.quote(value);
        }
    }

    /** A file or folder taken away. */
    record Hide(String path) implements Change {
        @Override
        public String shell() {
            return (path.startsWith("/etc/") || path.startsWith("/usr/") ? "sudo mv " : "mv ") + Quoting.quote(path)
                    + " " + Quoting.quote(PosixPath.join(PosixPath.parent(path), "." + PosixPath.name(path) + ".off"));
        }
    }

    /** A new search path for a file: an RPATH, which its dependencies inherit, or else a RUNPATH. */
    record SetSearchPath(String file, String list, boolean rpath) implements Change {
        /** Keeps the kind of path that the file has, since others may rely on it. */
        @Internal
        public static SetSearchPath of(RootFile file, List<String> folders) {
            ElfFile elf = file.elf().orElseThrow();
            return new SetSearchPath(
                    file.path(),
                    String.join(":", new LinkedHashSet<>(folders)),
                    elf.rpath().isPresent() && elf.runpath().isEmpty());
        }

        @Override
        public String shell() {
            return "patchelf " + (rpath ? "--force-rpath " : "") + "--set-rpath " + Quoting.quote(list) + " "
                    + Quoting.quote(file);
        }
    }

    record RemoveNeeded(String file, String name) implements Change {
        @Override
        public String shell() {
            return "patchelf --remove-needed " + Quoting.quote(name) + " " + Quoting.quote(file);
        }
    }

    /** The cache rebuilt, with a folder listed ahead of all others if one is given. */
    record Ldconfig(Optional<String> folder) implements Change {
        @Override
        public String shell() {
            // A file in ld.so.conf.d would come first only if its name happened to sort first.
            return folder.map(path -> "conf=$(cat /etc/ld.so.conf); printf '%s\\n' " + Quoting.quote(path)
                                    + " \"$conf\" | sudo tee /etc/ld.so.conf && ")
                            .orElse("")
                    + "sudo ldconfig";
        }
    }

    /** A folder that the link editor searches before all others. */
    @Internal
    record LinkFirst(String folder) implements Change {
        @Override
        public String shell() {
            return "export LDFLAGS=" + Quoting.quote("-L" + folder + " -Wl,-rpath-link," + folder + " ")
                    + "\"$LDFLAGS\"";
        }
    }

    /** A symlink that gives a loader the name by which a program asks for it. */
    @Internal
    record LinkInterpreter(String name, String loader) implements Change {
        @Override
        public String shell() {
            return "sudo ln -sfn " + Quoting.quote(loader) + " " + Quoting.quote(name);
        }
    }

    /**
     * Once a shell has run some module commands, it is to have run others.
     *
     * @param was each command as the words after {@code module}
     */
    @Internal
    record RunModules(List<List<String>> was, List<List<String>> now) implements Change {
        /** Those that are new, from the first that differs. */
        @Override
        public String shell() {
            int shared = 0;
            while (shared < Math.min(was.size(), now.size()) && was.get(shared).equals(now.get(shared))) {
                shared++;
            }
            return now.stream()
                    .skip(shared)
                    .map(words -> "module " + words.stream().map(Quoting::quote).collect(Collectors.joining(" ")))
                    .collect(Collectors.joining("\n"));
        }

        @Override
        public Change map(UnaryOperator<String> text) {
            UnaryOperator<List<List<String>>> all = commands -> commands.stream()
                    .map(words -> words.stream().map(text).toList())
                    .toList();
            return new RunModules(all.apply(was), all.apply(now));
        }
    }

    /** A command that ldscope does not model, such as the edit of a modulefile, and the changes that it comes to. */
    @Internal
    record Typed(String shell, List<Change> effect) implements Change {
        @Override
        public Change map(UnaryOperator<String> text) {
            return new Typed(
                    text.apply(shell),
                    effect.stream().map(change -> change.map(text)).toList());
        }
    }

    /** A package taken away, by its name and the real paths of its files. */
    @Internal
    record RemovePackage(String name, Set<String> files) implements Change {
        @Override
        public String shell() {
            return "# without the package " + Quoting.quote(name);
        }

        @Override
        public Change map(UnaryOperator<String> text) {
            return new RemovePackage(text.apply(name), files.stream().map(text).collect(Collectors.toSet()));
        }
    }

    /** Something that a container's runtime is told, or a bind into any root. */
    @Internal
    record ToRuntime(RuntimeOption option) implements Change {
        @Override
        public String shell() {
            return "# " + option.typed();
        }

        @Override
        public Change map(UnaryOperator<String> text) {
            return new ToRuntime(option.map(text));
        }
    }
}
