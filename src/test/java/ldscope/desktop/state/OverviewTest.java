package ldscope.desktop.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import ldscope.analysis.Analysis;
import ldscope.analysis.Scenario;
import ldscope.analysis.stack.Stack;
import ldscope.analysis.stack.Stack.Member;
import ldscope.desktop.state.Folders.Item;
import ldscope.diagnosis.Finding;
import ldscope.diagram.Pictures;
import ldscope.graph.Node;
import ldscope.sysroot.Progress;
import ldscope.testing.Elf;
import ldscope.testing.Root;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the side list, the folder tree and the search make of an analysis. */
class OverviewTest {
    @TempDir
    Path folder;

    private Root root;

    @BeforeEach
    void install() {
        root = new Root(folder)
                .put(
                        "/opt/mpi/lib/libmpi.so.40",
                        Elf.library("libmpi.so.40")
                                .needs("libhwloc.so.15")
                                .defines("PMPI_Init")
                                .definesWeakly("MPI_Init"))
                .library(Root.SYSTEM + "/libhwloc.so.15")
                .put(
                        "/opt/mpi/bin/opal_wrapper",
                        Elf.program().needs("libmpi.so.40").runpath("/opt/mpi/lib"))
                .link("/opt/mpi/bin/mpicc", "opal_wrapper")
                .link("/opt/mpi/bin/mpif77", "gone")
                .text("/opt/mpi/include/mpi.h", "");
    }

    private Overview overview() {
        return new Overview(root.analyse("/opt/mpi"));
    }

    private SearchIndex search() {
        Overview overview = overview();
        return new SearchIndex(Pictures.of(overview.analysis()), overview);
    }

    @Test
    void pathsInTheInstallAreShownRelativeToItAndOthersAreNot() {
        Install install = overview().install();

        assertThat(install.relative("/opt/mpi/lib")).isEqualTo("lib");
        assertThat(install.relative("/opt/mpi2/lib")).isEqualTo("/opt/mpi2/lib");
        assertThat(install.brief("line 3 of /opt/mpi/etc/mca.conf, not /x/opt/mpi/etc/a, adds /opt/mpi/lib"))
                .isEqualTo("line 3 of etc/mca.conf, not /x/opt/mpi/etc/a, adds /opt/mpi/lib");
        assertThat(Install.of(Analysis.run(root.open("/opt/mpi/bin/mpicc"), Scenario.AS_IS, Progress.NONE))
                        .root())
                .isEqualTo("/opt/mpi");
    }

    @Test
    void theInstallsExtentLeavesOutWhatItTakesFromOutside() {
        Overview overview = overview();
        Member mpi = overview.ownerOf("/opt/mpi/lib/libmpi.so.40").orElseThrow();

        assertThat(overview.isSubject(mpi)).isTrue();
        assertThat(overview.extent()).isEqualTo("1 package, " + Stack.size(overview.size(mpi)));
        assertThat(overview.health(mpi)).isEqualTo(Health.FINE);
    }

    @Test
    void anErrorNamesItsPackageAndMarksTheFoldersAboveIt() {
        root.delete(Root.SYSTEM + "/libhwloc.so.15");
        Overview overview = overview();
        Member mpi = overview.ownerOf("/opt/mpi/lib/libmpi.so.40").orElseThrow();
        Folders folders = new Folders(overview);

        assertThat(overview.ownersOf(overview.analysis().findings().get(0))).containsExactly(mpi);
        assertThat(overview.lacks(mpi)).extracting(Node::id).containsExactly("libhwloc.so.15");
        assertThat(folders.in(folders.tops().get(0)))
                .extracting(Item::name, Item::health)
                .containsExactly(
                        tuple("bin", Optional.of(Health.ERROR)),
                        tuple("include", Optional.empty()),
                        tuple("lib", Optional.of(Health.ERROR)));
    }

    @Test
    void foldersShowLinksWithTheirTargetsAndFromOutsideOnlyWhatIsLoaded() {
        Folders folders = new Folders(overview());
        Item bin = folders.in(folders.tops().get(0)).get(0);

        assertThat(folders.in(bin))
                .extracting(
                        Item::name,
                        Item::form,
                        Item::target,
                        item -> item.node().isPresent())
                .containsExactly(
                        tuple("mpicc", Folders.Form.LINK, "opal_wrapper", true),
                        tuple("mpif77", Folders.Form.DANGLING_LINK, "gone", false),
                        tuple("opal_wrapper", Folders.Form.FILE, "", true));
        assertThat(folders.in(folders.tops().get(1)))
                .extracting(Item::name)
                .contains("usr")
                .doesNotContain("opt");
    }

    @Test
    void searchFindsPackagesLinksAndWeakSymbols() {
        SearchIndex search = search();

        assertThat(search.files("hwloc")).extracting(SearchIndex.Hit::kind).containsExactly("package", "library");
        assertThat(search.files("mpicc"))
                .extracting(SearchIndex.Hit::detail)
                .containsExactly("/opt/mpi/bin/mpicc → opal_wrapper");
        assertThat(search.symbols("MPI_Init"))
                .extracting(SearchIndex.Hit::name)
                .containsExactly("MPI_Init", "PMPI_Init");
    }

    @Test
    void routineNotesShareOneRowAndAreSteppedThroughOnlyOnRequest() {
        List<Finding> notes = overview().analysis().findings();
        FindingRows rows = new FindingRows();
        assertThat(rows.of(notes)).extracting(FindingRows.Entry::group).containsExactly(FindingRows.ROUTINE);
        assertThat(rows.offered(notes)).isEmpty();

        rows.reveal(notes.get(0));

        assertThat(rows.of(notes)).contains(new FindingRows.Entry("", List.of(notes.get(0))));
        assertThat(rows.offered(notes)).isEqualTo(notes);
    }

    @Test
    void aPathIsCompletedAndFlaggedInTheRootAndNotOnThisMachine() {
        KnownPaths paths = KnownPaths.in(root.open("/opt/mpi")::sysroot, "/");

        assertThat(paths.completions("/opt/mpi/"))
                .containsExactly("/opt/mpi/bin/", "/opt/mpi/include/", "/opt/mpi/lib/");
        assertThat(paths.completions("/opt/mpi/bin/mpic")).containsExactly("/opt/mpi/bin/mpicc");
        assertThat(Stream.of("/opt/mpi/lib", "/opt/mpi/lib:/usr", "$ORIGIN/x", "libfoo.so", "/tmp", "/opt/mpi/lib64")
                        .filter(paths::isMissing))
                .containsExactly("/tmp", "/opt/mpi/lib64");
    }

    @Test
    void aLibraryThatWaitsForAHostIsNeitherGreenNorAProblem() {
        root.put("/opt/mpi/lib/module.so", Elf.library("module.so").reads("host_state"));
        Overview overview = overview();
        Folders folders = new Folders(overview);

        assertThat(overview.health("/opt/mpi/lib/module.so")).isEqualTo(Health.IDLE);
        assertThat(folders.tops().get(0).health()).contains(Health.FINE);
    }
}
