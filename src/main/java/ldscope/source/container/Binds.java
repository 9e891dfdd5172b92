package ldscope.source.container;

import java.util.Comparator;
import java.util.List;
import ldscope.shell.RuntimeOption.*;
import ldscope.sysroot.Entry;
import ldscope.sysroot.Folder;
import ldscope.sysroot.Lookup;
import ldscope.sysroot.Mount;
import ldscope.sysroot.Refusal;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/** Turns binds into mounts, and refuses those that would stop the runtime. */
final class Binds {
    private Binds() {}

    /** Outer ones first, so that none covers another. */
    static Sysroot mount(List<Bind> binds, Host host, Sysroot image) {
        Sysroot root = image;
        for (Bind bind :
                binds.stream().sorted(Comparator.comparing(Bind::target)).toList()) {
            Lookup source = host.root().lookup(bind.source());
            boolean asked = bind.automatic().isEmpty();
            if (asked) {
                require(bind, host, source, root.lookup(bind.target()));
            }
            if (!(source instanceof Lookup.Absent)
                    && !bind.target().equals("/")
                    && !(bind.automatic().equals("cwd")
                            && root.mountOf(bind.target()).isPresent())) {
                root = root.mounting(List.of(new Mount(
                        asked ? Mount.Reason.BIND : Mount.Reason.AUTOMATIC,
                        host.root(),
                        realPath(source, bind.source()),
                        bind.target())));
            }
        }
        return root;
    }

    static String realPath(Lookup found, String asTyped) {
        return found instanceof RootFile file ? file.path() : found instanceof Folder folder ? folder.path() : asTyped;
    }

    private static void require(Bind bind, Host host, Lookup source, Lookup target) {
        String fault = "";
        if (source instanceof Lookup.Absent) {
            fault = host.name() + " has no " + bind.source();
        } else if (source instanceof Lookup.Unknown unknown) {
            fault = unknown.reason().equals(Entry.Unknown.NOT_CAPTURED)
                    ? host.name() + " does not hold " + bind.source() + "; name that path when you take the snapshot"
                    : unknown.reason();
        } else if (bind.target().equals("/")) {
            fault = "nothing can be bound over the whole root";
        } else if (source instanceof Folder && target instanceof RootFile) {
            fault = "a folder cannot be bound over the file " + bind.target();
        } else if (source instanceof RootFile && target instanceof Folder) {
            fault = "a file cannot be bound over the folder " + bind.target();
        }
        if (!fault.isEmpty()) {
            throw new Refusal(bind.typed() + ": " + fault);
        }
    }
}
