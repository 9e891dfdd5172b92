package ldscope.packages;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.testing.Elf;
import ldscope.testing.Root;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpackTest {
    private static final String SERIAL = "a".repeat(32);
    private static final String PARALLEL = "b".repeat(32);
    private static final String SOLVER = "c".repeat(32);
    private Root root;

    @BeforeEach
    void install(@TempDir Path folder) {
        root = new Root(folder);
    }

    private static String node(String name, String hash, String settings) {
        return "{'name': '%s', 'version': '1.14', %s, 'hash': '%s'}"
                .formatted(name, settings, hash)
                .replace('\'', '"');
    }

    private void build(String prefix, String... nodes) {
        root.text(prefix + "/.spack/spec.json", "{\"spec\": {\"nodes\": [" + String.join(",", nodes) + "]}}");
    }

    private List<String> labels(String one, String other) {
        Map<String, String> settings = new TreeMap<>(Map.of(SERIAL, one, PARALLEL, other));
        settings.forEach((hash, setting) -> {
            build("/s/hdf5-1.14-" + hash, node("hdf5", hash, setting));
            root.library("/s/hdf5-1.14-" + hash + "/lib/libhdf5.so.310");
        });
        Owners owners = root.analyse("/s").owners();
        return settings.keySet().stream()
                .map(hash -> owners.of("/s/hdf5-1.14-" + hash + "/lib/libhdf5.so.310")
                        .orElseThrow()
                        .label())
                .toList();
    }

    @Test
    void buildsAreToldApartByHashAndByWhatDiffers() {
        assertThat(
                        labels(
                                "'parameters': {'mpi': false, 'shared': true, 'api': ['v18'], 'cflags': ['-g']}",
                                "'parameters': {'mpi': true, 'shared': true, 'api': 'default'}, 'dependencies': [{'name': 'mpich', 'hash': 'x'}]"))
                .containsExactly("hdf5 1.14 /aaaaaaa ~mpi api=v18", "hdf5 1.14 /bbbbbbb +mpi api=default");
        assertThat(
                        labels(
                                "'compiler': {'name': 'gcc', 'version': '12'}, 'arch': {'target': 'x86_64'}",
                                "'compiler': {'name': 'aocc', 'version': '4'}, 'arch': {'target': {'name': 'zen3', 'features': ['avx2']}}"))
                .containsExactly("hdf5 1.14 /aaaaaaa %gcc@12 target=x86_64", "hdf5 1.14 /bbbbbbb %aocc@4 target=zen3");
        assertThat(labels(
                        "'dependencies': [{'name': 'zlib', 'hash': 'y'}, {'name': 'mpich', 'hash': 'x'}]",
                        "'dependencies': [{'name': 'zlib', 'hash': 'z'}, {'name': 'openmpi', 'hash': 'w'}]"))
                .containsExactly("hdf5 1.14 /aaaaaaa ^mpich/x", "hdf5 1.14 /bbbbbbb ^openmpi/w");
    }

    private List<Finding> solverWithout(String prefix, String... needs) {
        build("/s/solver", node("solver", SOLVER, "'parameters': {}"), node("hdf5", SERIAL, "'parameters': {}"));
        root.put("/s/solver/bin/solver", Elf.program().needs(needs).rpath("/s/solver/lib64:" + prefix + "/lib"));
        return root.analyse("/s/solver/bin/solver").findings().stream()
                .filter(finding -> finding.kind() != Kind.UNUSED_DEPENDENCY)
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"/s/hdf5-1.14-aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", "/s/hdf5/1.14/aaaaaaa"})
    void aLibraryOfABuildThatIsGoneIsOneFindingThatNamesItsHash(String prefix) {
        assertThat(solverWithout(prefix, "libhdf5.so.310")).singleElement().satisfies(finding -> {
            assertThat(finding.severity()).isEqualTo(Severity.ERROR);
            assertThat(finding.message() + finding.details()).contains("hdf5 1.14 /aaaaaaa");
            assertThat(finding.fixes().get(0).command()).contains("spack install /aaaaaaa");
        });
    }

    @Test
    void aBuildThatIsGoneIsNamedThoughNoLibraryIsNamedAfterIt() {
        assertThat(solverWithout("/s/hdf5/1.14/aaaaaaa", "libtools.so.1"))
                .anySatisfy(finding -> assertThat(finding.severity().id() + " " + finding.message())
                        .isEqualTo("warning hdf5 1.14 /aaaaaaa, a dependency of solver, is gone"));
        assertThat(solverWithout("/s/hdf5/1.14/aaaaaaa")).allMatch(finding -> finding.severity() == Severity.NOTE);
    }
}
