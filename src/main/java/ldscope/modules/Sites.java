package ldscope.modules;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import ldscope.source.Caller;
import ldscope.source.Source;
import ldscope.source.container.Container;
import ldscope.sysroot.Refusal;
import ldscope.sysroot.Sysroot;

/** Finds the module system of a source. */
public final class Sites {
    /** A source that is opened again has a new root, and so its tool is asked again. */
    private static final Map<Sysroot, Optional<Site>> KNOWN = new WeakHashMap<>();

    private Sites() {}

    /** This machine's own tool, or the answers that a snapshot or a root has stored. */
    public static synchronized Optional<Site> of(Source source) {
        return KNOWN.computeIfAbsent(
                source.sysroot(),
                root -> source.isLive()
                        ? here()
                        : StoredSite.in(root, source.machine().env())
                                .or(() -> source.container().flatMap(Sites::ofHost)));
    }

    /** A machine's root into which a host's folders are bound has the host's modules. */
    private static Optional<Site> ofHost(Container container) {
        if (container.kind() != Container.Kind.PLAIN || container.binds().isEmpty()) {
            return Optional.empty();
        }
        return container
                .host()
                .flatMap(host -> host.name().equals(Container.THIS_MACHINE)
                        ? here()
                        : StoredSite.in(host.root(), host.machine().env()));
    }

    /** Only the caller's shell names the tool: a file of variables may be anyone's. */
    private static Optional<Site> here() {
        return ModuleTool.find(Caller.command(List.of()).environment()).map(LiveSite::new);
    }

    /** The site of a source, or a refusal that says how to get one. */
    public static Site require(Source source) {
        return of(source).orElseThrow(() -> new Refusal(whyNone(source)));
    }

    public static String whyNone(Source source) {
        return source.kind() == Source.Kind.THIS_MACHINE
                ? "this shell has no module command: neither LMOD_CMD nor MODULES_CMD is set"
                : source.name()
                        + " holds no answers of a module tool: take a snapshot with --modules where the module command works";
    }

    /** Says that another source has the same files, and so need not ask again. */
    public static synchronized void share(Source source, Source same) {
        KNOWN.put(same.sysroot(), of(source));
    }

    /** Has a source ask the tool of another shell. */
    static synchronized void attach(Source source, Map<String, String> shell) {
        KNOWN.put(source.sysroot(), ModuleTool.find(shell).map(LiveSite::new));
    }
}
