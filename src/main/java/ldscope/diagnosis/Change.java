package ldscope.diagnosis;

import java.util.Optional;
import ldscope.sysroot.PosixPath;

/** One thing that could be different: a step of a fix, or of a what-if. */
public sealed interface Change {
    /** The command that would really make it. */
    String shell();

    /** An empty value unsets the variable. */
    record SetVariable(String name, String value) implements Change {
        @Override
        public String shell() {
            return value.isEmpty()
                    ? "unset " + Shell.quote(name)
                    : "export " + Shell.quote(name) + "=" + Shell.quote(value);
        }
    }

    /** A file or folder taken away. */
    record Hide(String path) implements Change {
        @Override
        public String shell() {
            return "mv " + Shell.quote(path) + " "
                    + Shell.quote(PosixPath.join(PosixPath.parent(path), "." + PosixPath.name(path) + ".off"));
        }
    }

    /** A RUNPATH in place of the file's own search path. */
    record SetRunpath(String file, String runpath) implements Change {
        @Override
        public String shell() {
            return "patchelf --set-rpath " + Shell.quote(runpath) + " " + Shell.quote(file);
        }
    }

    record RemoveNeeded(String file, String name) implements Change {
        @Override
        public String shell() {
            return "patchelf --remove-needed " + Shell.quote(name) + " " + Shell.quote(file);
        }
    }

    /** The cache rebuilt, with a folder listed ahead of all others if one is given. */
    record Ldconfig(Optional<String> folder) implements Change {
        @Override
        public String shell() {
            return folder.map(path ->
                                    "echo " + Shell.quote(path) + " | sudo tee -a /etc/ld.so.conf.d/00-first.conf && ")
                            .orElse("")
                    + "sudo ldconfig";
        }
    }
}
