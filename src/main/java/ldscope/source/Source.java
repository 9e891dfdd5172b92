package ldscope.source;

import java.util.List;
import ldscope.sysroot.Machine;
import ldscope.sysroot.Sysroot;

/**
 * Something to examine, opened.
 *
 * @param name what the user called it, for titles
 * @param paths what to examine, as absolute paths inside the root
 * @param caveats what this kind of source cannot show, each a sentence
 */
public record Source(
        String name, Kind kind, Sysroot sysroot, Machine machine, List<String> paths, List<String> caveats) {
    /** Which reading of the arguments was taken. */
    public enum Kind {
        THIS_MACHINE("on this machine"),
        FOLDER("as a root file system"),
        ARCHIVE("as an archived root file system"),
        IMAGE("as a container image"),
        SNAPSHOT("as a snapshot");

        private final String reading;

        Kind(String reading) {
            this.reading = reading;
        }
    }

    /** Such as "/opt/ompi on this machine" or "/usr/bin in node7.ldsnap as a snapshot". */
    public String reading() {
        boolean whole = kind == Kind.THIS_MACHINE || paths.equals(List.of("/"));
        return (whole ? name : String.join(", ", paths) + " in " + name) + " " + kind.reading;
    }

    public Source withPaths(List<String> examined) {
        return new Source(name, kind, sysroot, machine, examined, caveats);
    }
}
