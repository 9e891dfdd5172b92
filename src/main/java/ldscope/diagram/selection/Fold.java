package ldscope.diagram.selection;

import java.util.Set;
import ldscope.diagram.Alarm;
import ldscope.diagram.Card;
import ldscope.diagram.Delta;
import ldscope.diagram.Status;
import ldscope.packages.Project;
import ldscope.sysroot.Mount;

/** A branch of the one tree that pictures are cut from: install, package, kind of file, framework. Files are its leaves. */
sealed interface Fold {
    /** A card's id is text, and no path or library name starts with a NUL. */
    default String id() {
        return "\0" + this;
    }

    /** The names that no file has are in the install with the empty prefix. */
    record Install(String prefix) implements Fold {}

    /** A box never mixes a container's own files with the host's. */
    record OfPackage(String title, String version, String prefix, boolean ofHost) implements Fold {
        static OfPackage of(Project project, Card file) {
            return new OfPackage(
                    project.title(),
                    project.version(),
                    project.prefix(),
                    file.prefix().equals(Mount.HOST));
        }
    }

    /** The names of GPU libraries that are not found, and that all can do without. */
    record AbsentGpu() implements Fold {
        static final String ID = new AbsentGpu().id();
    }

    /** Those files of a package that fare alike. */
    record Alike(String within, String box, Status status, Alarm alarm, Delta delta) implements Fold {}

    record OfForm(String within, Card.Form form) implements Fold {}

    record Framework(String within, String name) implements Fold {}

    /** The branches that there is no room for. Each opening shows some more, and leaves the next page. */
    record More(String within, int page) implements Fold {
        static More next(String within, Set<String> unfolded) {
            int page = 0;
            while (unfolded.contains(new More(within, page).id())) {
                page++;
            }
            return new More(within, page);
        }
    }
}
