package ldscope.packages;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlaceTest {
    @ParameterizedTest
    @CsvSource({
        "/usr/lib64/libz.so.1, SYSTEM, OWN",
        "/opt/mesh/lib/libmesh.so.1, OTHER, OWN",
        "/home/u/software/mesh/1.2/lib/libmesh.so.1, OTHER, OWN",
        "/home/u/miniforge3/envs/a/lib/libz.so.1, CONDA, OWN",
        "/scratch/u/envs/a/lib/libz.so.1, CONDA, CLUSTER",
        "/apps/mesh/1.2/bin/mesh, SHARED, CLUSTER",
        "/cvmfs/stack.example.org/2025/lib/python3.11/site-packages/mesh/_io.so, SHARED, CLUSTER",
        "/data/software/HDF5/1.14.3-gompi-2023b/lib/libhdf5.so.310, SHARED, CLUSTER",
        "/.singularity.d/libs/libcuda.so.1, HOST, CONTAINER"
    })
    void aPathTellsOfItsInstallAndItsMachine(String path, Place.Installer installer, MachineKind machine) {
        assertThat(Place.of(path)).map(Place::installer).contains(installer);
        assertThat(MachineKind.of(List.of(path))).isEqualTo(machine);
    }

    @Test
    void aContainerOnAClusterIsAContainer() {
        assertThat(MachineKind.of(List.of("/apps/mesh/bin/mesh", "/.singularity.d/libs/libcuda.so.1")))
                .isEqualTo(MachineKind.CONTAINER);
    }
}
