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

/** All that the rules look at. */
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

    @Internal
    public Facts(
            Sysroot sysroot,
            Machine machine,
            Conditions conditions,
            Knowledge knowledge,
            Inventory inventory,
            List<Program> programs,
            LinkGraph graph,
            Owners owners) {
        this(sysroot, machine, conditions, knowledge, inventory, programs, graph, owners, false, List.of());
    }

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
                new Owners(sysroot, List.of("/"), catalogue.knowledge(), InstallDirs::versionOf));
    }

    /** @deprecated as {@link Catalogue} is */
    @Deprecated
    public Catalogue catalogue() {
        return Catalogue.of(knowledge);
    }

    /** With only these of its processes. */
    @Internal
    public Facts with(List<Program> some) {
        return new Facts(
                sysroot,
                machine,
                conditions,
                knowledge,
                inventory,
                some,
                new LinkGraph(some, owners::installOf),
                owners,
                verifiesAll,
                jobs);
    }

    /** Whether every examined file is to be compared with its package's record. */
    @Internal
    public Facts verifying(boolean all) {
        return new Facts(sysroot, machine, conditions, knowledge, inventory, programs, graph, owners, all, jobs);
    }

    /** With the jobs that start its processes. */
    @Internal
    public Facts following(List<Job> followed) {
        return new Facts(
                sysroot, machine, conditions, knowledge, inventory, programs, graph, owners, verifiesAll, followed);
    }
}
