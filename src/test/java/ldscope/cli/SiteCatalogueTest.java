package ldscope.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SiteCatalogueTest {
    @TempDir
    Path folder;

    @Test
    void aValueThatItsKeyDoesNotTakeIsNamedAndTheRestStillCounts() throws IOException {
        Path site = Files.writeString(
                folder.resolve("site.ini"), "[project Ours]\nrole = solver\n[package ours]\nevery-node = always\n");

        Invocation result = Invocation.of("packages", "sample-sysroots/mixed-ucx", "--catalogue", site);

        assertThat(result.status()).isZero();
        assertThat(result.err())
                .contains("site.ini: [project Ours] has role = solver", "mpi, transport", "every-node = always");
    }

    @Test
    void aNameThatNoImportCouldHaveIsRefusedInPlainWords() {
        Invocation result = Invocation.of("check", "sample-sysroots/python-import", "--import", "scikit-learn");

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err())
                .startsWith("ldscope: --import 'scikit-learn': give names as an import statement has them");
    }
}
