package ldscope.diagnosis;

import java.util.List;
import ldscope.Internal;
import ldscope.catalogue.Knowledge;
import ldscope.graph.LinkGraph;
import ldscope.loader.Conditions;
import ldscope.packages.Owners;
import ldscope.plugin.Program;
import ldscope.plugin.job.Job;
import ldscope.plugin.mca.InstallDirs;
import ldscope.sysroot.Machine;
import ldscope.sysroot.Sysroot;

/**
 * All that the rules look at.
 *
 * @param verifiesAll whether every examined file is to be compared with its package's record
 * @param jobs those that start its processes
 */
public record Facts(
        Sysroot sysroot,
        Machine machine,
        Conditions conditions,
        @Internal Knowledge knowledge,
        Inventory inventory,
        List<Program> programs,
        LinkGraph graph,
        @Internal Owners owners,
        @Internal boolean verifiesAll,
        @Internal List<Job> jobs) {
    @Internal
    public Facts {}

    /** @deprecated it takes a {@link Catalogue} */
    @Deprecated
    public Facts(
            Sysroot sysroot,
            Machine machine,
            Conditions conditions,
            Catalogue catalogue,
            Inventory inventory,
            List<Program> programs,
            LinkGraph graph) {
        this(
                sysroot,
                machine,
                conditions,
                catalogue.knowledge(),
                inventory,
                programs,
                graph,
                new Owners(sysroot, List.of("/"), catalogue.knowledge(), InstallDirs::versionOf),
                false,
                List.of());
    }

    /** @deprecated as {@link Catalogue} is */
    @Deprecated
    public Catalogue catalogue() {
        return Catalogue.of(knowledge);
    }

    /** With only these of its processes. */
    @Internal
    public Facts with(List<Program> some) {
        LinkGraph theirs = new LinkGraph(some, owners::installOf);
        return new Facts(sysroot, machine, conditions, knowledge, inventory, some, theirs, owners, verifiesAll, jobs);
    }
}
