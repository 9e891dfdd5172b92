package ldscope.diagram;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OmissionTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "'' | 3 | 2 | Not shown: 1 arrow that others imply.",
                "1 of 4 files | 2 | 0 | Not shown: 1 of 4 files, and 2 arrows that others imply.",
                "1 of 4 files | 1 | 1 | Not shown: 1 of 4 files.",
                "'' | 1 | 1 | ''"
            })
    void anArrowThatIsDrawnAfterAllIsNotCounted(String files, int arrows, int drawn, String expected) {
        assertThat(new Omission.Counted(files, arrows, "that others imply")
                        .but(drawn)
                        .words())
                .isEqualTo(expected);
    }
}
