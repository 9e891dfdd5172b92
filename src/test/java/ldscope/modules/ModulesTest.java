package ldscope.modules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import ldscope.analysis.Analysis;
import ldscope.analysis.Loads;
import ldscope.analysis.Scenario;
import ldscope.analysis.site.ModuleConflicts;
import ldscope.analysis.site.SiteCheck;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Severity;
import ldscope.shell.Environment;
import ldscope.shell.Modules;
import ldscope.shell.Shell;
import ldscope.source.FolderTree;
import ldscope.source.Snapshots;
import ldscope.source.Source;
import ldscope.source.Sources;
import ldscope.source.Variables;
import ldscope.source.snapshot.Coverage;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Sysroot;
import ldscope.testing.Elf;
import ldscope.testing.Needs;
import ldscope.testing.Root;
import ldscope.testing.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The real module tools are asked, and a real shell that has loaded the same modules is the judge. */
class ModulesTest {
    private static final String LMOD = "/usr/share/lmod/lmod/libexec/lmod";

    @TempDir
    Path top;

    private Root root;
    private boolean lua;
    private Map<String, String> shell;

    static Stream<String> tools() {
        return Stream.of("Lmod", "Environment Modules");
    }

    private void site(String tool) throws IOException {
        top = top.toRealPath();
        root = new Root(top);
        lua = tool.equals("Lmod");
        String command = lua ? LMOD : Needs.program("modulecmd.tcl");
        Needs.that(
                Files.exists(Path.of(command)) && Files.exists(Path.of("/lib64/ld-linux-x86-64.so.2")),
                tool + " is not installed");
        shell = Map.of(
                lua ? "LMOD_CMD" : "MODULES_CMD",
                command,
                "MODULEPATH",
                top + "/modules/core",
                "PATH",
                "/usr/bin:/bin",
                "HOME",
                top.toString(),
                "LMOD_IGNORE_CACHE",
                "1");
        library("grid/2.0", "libgrid.so.1", "open", "pack");
        library("grid/1.0", "libgrid.so.1", "open");
        module("core/grid/2.0");
        module("core/grid/1.0");
        program("model/4.5", "model", "libgrid.so.1", "pack");
        module("core/model/4.5", "grid/2.0");
        library("plot/6.6", "libgrid.so.1", "open");
        program("plot/6.6", "plot", "libgrid.so.1", "open");
        module("core/plot/6.6");
        program("regrid/2.0", "regrid", "libgrid.so.1", "pack");
        module("core/regrid/2.0");
    }

    private void library(String prefix, String name, String... symbols) {
        root.put("/apps/" + prefix + "/lib/" + name, Elf.library(name).defines(symbols));
    }

    private void program(String prefix, String name, String library, String symbol) {
        root.put(
                "/apps/" + prefix + "/bin/" + name, Elf.program().needs(library).calls(symbol));
    }

    private Path module(String file, String... needs) {
        String prefix = top + "/apps/" + file.substring(file.indexOf('/') + 1);
        List<String> lines = new ArrayList<>(lua ? List.of() : List.of("#%Module"));
        Stream.of(needs).forEach(need -> lines.add(lua ? "depends_on('" + need + "')" : "module load " + need));
        lines.add(prepend("PATH", prefix + "/bin"));
        lines.add(prepend("LD_LIBRARY_PATH", prefix + "/lib"));
        String path = "/modules/" + file + (lua ? ".lua" : "");
        root.text(path, lines.toArray(String[]::new));
        return root.at(path);
    }

    private String prepend(String variable, String folder) {
        return lua ? "prepend_path('" + variable + "', '" + folder + "')" : "prepend-path " + variable + " " + folder;
    }

    private static void append(Path file, String line) throws IOException {
        Files.writeString(file, "\n" + line + "\n", StandardOpenOption.APPEND);
    }

    private Source open(String path) {
        Source source = Sources.open(Optional.empty(), List.of(top + path), Progress.NONE);
        source = source.withMachine(source.machine().withEnv(Variables.relevant(shell)));
        Sites.attach(source, shell);
        return source;
    }

    private static Analysis after(Source source, String... modules) {
        return Analysis.run(source, Loads.with(Scenario.AS_IS, List.of(modules)), Progress.NONE);
    }

    private static SiteCheck check(Source source) {
        return SiteCheck.of(source, Scenario.AS_IS, SiteCheck.modules(source, List.of(), Progress.NONE), Progress.NONE);
    }

    /** The LD_LIBRARY_PATH of a real shell after some commands. */
    private String really(String commands) {
        List<String> line = new ArrayList<>(List.of("env", "-i"));
        shell.forEach((name, value) -> line.add(name + "=" + value));
        line.addAll(List.of(
                "bash",
                "-c",
                "module() { eval \"$($LMOD_CMD$MODULES_CMD sh \"$@\" 2>/dev/null)\"; }\n" + commands
                        + "\nprintf %s \"$LD_LIBRARY_PATH\""));
        return Run.of(line).succeeded();
    }

    @ParameterizedTest
    @MethodSource("tools")
    void theBrokenComeFirstEachWithItsCause(String tool) throws IOException {
        site(tool);
        module("core/gone/1.0");
        module("core/orphan/1.0", "grid/0.9");
        library("shy/1.0", "libshy.so.1", "shy");
        append(
                module("core/shy/1.0"),
                lua
                        ? "if mode() == 'load' then LmodError('withdrawn') end"
                        : "if {[module-info mode load]} { error withdrawn }");
        root.mkdir("/apps/mpi/5/lib");
        append(module("core/mpi/5"), prepend("MODULEPATH", top + "/modules/mpi5"));
        program("solver/3", "solver", "libabsent.so.1", "solve");
        module("mpi5/solver/3");

        SiteCheck check = check(open("/apps"));

        assertThat(check.rows())
                .filteredOn(row -> row.health() != SiteCheck.Health.OK)
                .map(row -> row.module().label() + ": "
                        + row.findings().get(0).cause().id())
                .containsExactly(
                        "gone/1.0: empty-module",
                        "orphan/1.0: refused-module",
                        "regrid/2.0: absent-library",
                        "shy/1.0: refused-module",
                        "solver/3 (after mpi/5): absent-library");
        assertThat(check.headline()).isEqualTo("5 of 10 modules are broken");
    }

    @ParameterizedTest
    @MethodSource("tools")
    void theLineThatAModulefileLacksCuresItWhenTyped(String tool) throws IOException {
        site(tool);
        Finding finding = check(open("/apps")).rows().get(0).findings().get(0);
        assertThat(finding.message()).startsWith("regrid/2.0 does not load grid/2.0: libgrid.so.1 is not found");
        assertThat(finding.fixes())
                .allMatch(Fix::verified)
                .noneMatch(fix -> fix.text().contains("Install"));

        assertThat(really(finding.fixes().get(0).command() + "\nmodule load regrid"))
                .contains("/grid/2.0/lib");
        assertThat(check(open("/apps")).headline()).isEqualTo("All 5 modules are sound");
    }

    @ParameterizedTest
    @MethodSource("tools")
    void aModuleThatHidesAnotherIsNamedAndTheOtherOrderCuresIt(String tool) throws IOException {
        site(tool);
        Source model = open("/apps/model/4.5/bin/model");
        Analysis analysis = after(model, "model", "plot");
        assertThat(analysis.environment()).containsEntry("LD_LIBRARY_PATH", really("module load model plot"));
        Finding finding = analysis.findings().get(0);
        assertThat(finding.message()).startsWith("plot/6.6 hides grid/2.0: ");
        assertThat(finding.setup().modules()).containsExactlyInAnyOrder("model/4.5", "plot/6.6", "grid/2.0");
        assertThat(finding.fixes())
                .allMatch(Fix::verified)
                .map(Fix::command)
                .containsExactly("module load plot model", "module unload plot/6.6");
        assertThat(really(finding.fixes().get(0).command())).containsSubsequence("/grid/2.0/lib", "/plot/6.6/lib");

        assertThat(ModuleConflicts.of(
                                model,
                                Scenario.AS_IS,
                                SiteCheck.modules(model, List.of("plot"), Progress.NONE),
                                Progress.NONE)
                        .all())
                .map(pair -> pair.first().name() + " " + pair.then().name() + " " + pair.breaks())
                .containsExactly("model/4.5 plot/6.6 [" + top + "/apps/model/4.5/bin/model]");
    }

    @Test
    void aDependencyThatIsSwappedOutIsBlamedOnTheModuleThatDidIt() throws IOException {
        site("Lmod");
        root.mkdir("/apps/viewer/1.0/bin");
        append(module("core/viewer/1.0"), "if not isloaded('grid/1.0') then load('grid/1.0') end");
        Finding finding = after(open("/apps/model/4.5/bin/model"), "model", "viewer")
                .findings()
                .get(0);
        assertThat(finding.message()).startsWith("viewer/1.0 swapped grid/2.0 for grid/1.0: ");
        assertThat(finding.fixes()).isNotEmpty().allMatch(Fix::verified);
    }

    @Test
    void aModuleThatHasOnlyEmptyFoldersLeftIsBroken() throws IOException {
        site("Lmod");
        root.delete("/apps/grid/1.0/lib/libgrid.so.1");
        assertThat(check(open("/apps")).rows())
                .filteredOn(row -> row.module().name().equals("grid/1.0"))
                .flatMap(SiteCheck.Row::findings)
                .map(Finding::message)
                .singleElement()
                .asString()
                .endsWith("/apps/grid/1.0 is empty");
    }

    @Test
    void onlyTheCopyOfTheModuleThatCuresIsNamed() throws IOException {
        site("Lmod");
        library("regrid/1.0", "libgrid.so.1", "open");
        Finding finding = after(open("/apps/regrid/2.0"), "regrid").findings().get(0);
        assertThat(finding.message()).startsWith("regrid/2.0 does not load grid/2.0");
        assertThat(finding.details()).noneMatch(detail -> detail.contains("/regrid/1.0"));
    }

    @Test
    void aFaultThatIsCuredWithoutModulesIsNotLaidOnThem() throws IOException {
        site("Lmod");
        program("mine", "tool", "libgrid.so.1", "own");
        library("mine", "libgrid.so.1", "own");
        Finding finding = after(open("/apps/mine/bin/tool")).findings().get(0);
        assertThat(finding.fixes()).isNotEmpty().allMatch(Fix::verified);
        assertThat(finding.details()).noneMatch(detail -> detail.contains("does not cure"));
    }

    @Test
    void aScanUsesEachProgramsModuleOrSaysThatItNeedsThem() throws IOException {
        site("Lmod");
        assertThat(after(open("/apps")).findings())
                .filteredOn(finding -> finding.severity() != Severity.NOTE)
                .singleElement()
                .satisfies(
                        finding -> assertThat(finding.programs()).containsExactly(top + "/apps/regrid/2.0/bin/regrid"));

        shell = Map.of();
        assertThat(after(open("/apps")).findings())
                .filteredOn(finding -> finding.severity() != Severity.NOTE)
                .map(Finding::cause)
                .containsExactly(Cause.NEEDS_MODULES);
    }

    private Run collect(String... arguments) {
        root.text("/collector.py", Snapshots.collector());
        List<String> line = new ArrayList<>(List.of("env", "-i"));
        shell.forEach((name, value) -> line.add(name + "=" + value));
        line.addAll(List.of(Needs.program("/usr/bin/python3"), top + "/collector.py", "-o", top + "/python.ldsnap"));
        line.addAll(List.of(arguments));
        return Run.of(line);
    }

    private List<Source> snapshots(Source source, Coverage coverage, String... arguments) {
        Path java = top.resolve("java.ldsnap");
        Snapshots.save(source, coverage, java, false, Progress.NONE);
        collect(arguments).succeeded();
        return Stream.of(java.toString(), top + "/python.ldsnap")
                .map(file -> Sources.open(Optional.of(file), List.of(), Progress.NONE))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("tools")
    void aSnapshotOfTheSiteGivesWhatTheToolGives(String tool) throws IOException {
        site(tool);
        module("core/orphan/1.0", "grid/0.5");
        Source here = open("/apps");
        Function<Source, List<String>> rows = source -> check(source).rows().stream()
                .map(row -> row.module().label()
                        + row.health()
                        + row.findings().stream().map(Finding::message).toList())
                .toList();
        List<String> expected = rows.apply(here);
        for (Source stored : snapshots(here, Scenario.AS_IS.coverage().withModules(List.of("*")), "--modules")) {
            assertThat(rows.apply(stored)).isEqualTo(expected);
            assertThat(SiteCheck.isWhole(stored.withPaths(here.paths()))).isFalse();
            assertThat(SiteCheck.isWhole(
                            stored.withPaths(SiteCheck.aimedAt(SiteCheck.modules(here, List.of(), Progress.NONE), here)
                                    .paths())))
                    .isTrue();
            for (String names : List.of("plot model", "model plot", "grid", "regrid grid/1.0")) {
                assertThat(Sites.require(stored)
                                .loadedAfter(History.NONE.loading(List.of(names.split(" ", -1))))
                                .orElseThrow()
                                .all())
                        .containsEntry("LD_LIBRARY_PATH", really("module load " + names));
            }
        }
    }

    @ParameterizedTest
    @MethodSource("tools")
    void aSnapshotOfAScriptHasTheToolsOwnChoicesAndNoSecret(String tool) throws IOException {
        site(tool);
        root.text("/modules/core/grid/.version", "#%Module", "set ModulesVersion 1.0");
        append(
                root.at("/modules/core/regrid/2.0" + (lua ? ".lua" : "")),
                lua
                        ? "setenv('REGRID_HOME', '" + top + "/apps/regrid/2.0')"
                        : "setenv REGRID_HOME " + top + "/apps/regrid/2.0");
        root.text("/work/set-up.sh", "export API_TOKEN='hunter2 hunter2'", "module load grid");
        root.text(
                "/work/job.sbatch",
                "#!/bin/bash",
                "#SBATCH --mail-user=hunter2@example.org",
                "cd " + top + "/work",
                ". ./set-up.sh",
                "for name in grid regrid; do module load $name; done",
                "$REGRID_HOME/bin/regrid --password hunter2");
        Source here = open("/work/job.sbatch");
        List<String> expected = Analysis.run(here, Scenario.AS_IS, Progress.NONE).findings().stream()
                .map(Finding::message)
                .toList();
        assertThat(expected).anyMatch(message -> message.contains("regrid needs pack"));
        for (Source stored : snapshots(here, Scenario.AS_IS.coverage(), top + "/work/job.sbatch")) {
            assertThat(Analysis.run(stored, Scenario.AS_IS, Progress.NONE).findings())
                    .map(Finding::message)
                    .isEqualTo(expected);
            assertThat(Stream.of("/work/set-up.sh", "/work/job.sbatch")
                            .map(path ->
                                    Shell.text(top + path, stored.sysroot()).orElseThrow()))
                    .allMatch(text -> text.contains("${withheld}") && !text.contains("hunter2"));
            assertThat(SiteCheck.of(
                                    stored,
                                    Scenario.AS_IS,
                                    SiteCheck.modules(stored, List.of("plot"), Progress.NONE),
                                    Progress.NONE)
                            .rows()
                            .get(0)
                            .health())
                    .isEqualTo(SiteCheck.Health.UNKNOWN);
        }
    }

    @Test
    void whatAModuleSetsBesideSearchPathsIsNotShown() throws IOException {
        site("Lmod");
        append(root.at("/modules/core/plot/6.6.lua"), "setenv('PLOT_LICENCE_KEY', 'hunter2')");
        assertThat(after(open("/apps/plot"), "plot").environment())
                .containsKey("LD_LIBRARY_PATH")
                .doesNotContainValue("hunter2");
    }

    @Test
    void modulefilesOfSomeoneElsesAreNotEvaluatedUnasked() throws IOException {
        site("Lmod");
        Site site = Sites.require(open("/apps"));
        root.text("/theirs/spy/1.lua", "io.open('" + top + "/ran', 'w'):close()");

        Needs.that(
                Run.of("chown", "-h", "65534", top + "/theirs/spy/1.lua").status() == 0,
                "only root can give a file away");
        Environment before = new Environment(new Sysroot(new FolderTree(top)), "/", Map.of());

        assertThat(new ModuleShell(site, Map.of(), false)
                        .run(List.of("load", "spy/1"), before.with("MODULEPATH", top + "/theirs")))
                .isInstanceOfSatisfying(
                        Modules.Unanswered.class, none -> assertThat(none.why()).contains("--run-setup"));
        assertThat(top.resolve("ran")).doesNotExist();
        assertThat(new ModuleShell(site, Map.of(), true)
                        .run(List.of("load", "spy/1"), before.with("MODULEPATH", top + "/theirs")))
                .isInstanceOf(Modules.Done.class);
        assertThat(top.resolve("ran")).exists();
    }

    @Test
    void aModulefileThatHangsCostsOnlyItsOwnRow() {
        fakeLmod(
                "*avail*) printf '/m:\\nfine/1\\nstuck/1\\n' >&2 ;;",
                "'sh load fine/1') echo 'LOADEDMODULES=fine/1;' ;;",
                "*load*stuck*) exec sleep 600 ;;");
        assertThat(check(open("/")).rows())
                .map(row -> row.module().name() + " " + row.health().id())
                .containsExactly("stuck/1 unknown", "fine/1 ok");
    }

    @Test
    void aModulefileThatHangsDoesNotStallOneThatAsksForAnUnknownName() throws IOException {
        // As Lmod, which evaluates every modulefile to word that refusal, unless it is told to be brief.
        fakeLmod(
                "*avail*) printf '/m:\\norphan/1\\nstuck/1\\n' >&2 ;;",
                "*show*stuck* | *load*stuck*) exec sleep 600 ;;",
                "*load*) [ -n \"$LMOD_EXPERT\" ] || exec sleep 600; echo 'ERROR: gone/1 is unknown' >&2; exit 1 ;;");
        Source here = open("/tool");
        List<Source> all =
                new ArrayList<>(snapshots(here, Scenario.AS_IS.coverage().withModules(List.of("*")), "--modules"));
        all.add(here);
        for (Source source : all) {
            assertThat(Sites.require(source).after(History.NONE.loading(List.of("orphan/1"))))
                    .isEqualTo(new Site.Refused("gone/1 is unknown"));
        }
    }

    @Test
    void aSnapshotOfAllModulesIsRefusedIfOneLevelCannotBeListed() {
        fakeLmod(
                "*avail*) [ -z \"$LOADEDMODULES\" ] || exec sleep 600; printf '/m:\\nmpi/1\\n' >&2 ;;",
                "*show*) printf '/m/mpi/1.lua:\\nprepend_path(\"MODULEPATH\",\"/n\")\\n' >&2 ;;",
                "*load*) echo 'LOADEDMODULES=mpi/1;' ;;");
        Coverage all = Scenario.AS_IS.coverage().withModules(List.of("*"));
        assertThatThrownBy(() -> Snapshots.save(open("/tool"), all, top.resolve("java.ldsnap"), false, Progress.NONE))
                .hasMessageContaining("gave no answer");
        assertThat(collect("--modules").status()).isNotZero();
        assertThat(top.resolve("python.ldsnap")).doesNotExist();
    }

    private void fakeLmod(String... cases) {
        root = new Root(top).text("/tool", "#!/bin/sh", "case $* in", String.join("\n", cases), "esac");
        Run.of("chmod", "+x", top + "/tool").succeeded();
        shell = Map.of("LMOD_CMD", top + "/tool", "PATH", "/usr/bin:/bin", "LDSCOPE_MODULE_TIMEOUT", "4");
    }
}
