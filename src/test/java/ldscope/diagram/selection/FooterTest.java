package ldscope.diagram.selection;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FooterTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "Not shown: 3 arrows that others imply. | 2 | Not shown: 1 arrow that others imply.",
                "Not shown: 1 of 4 files, and 1 arrow that others imply. | 1 | Not shown: 1 of 4 files.",
                "Not shown: 1 arrow that others imply. | 1 | ''",
                "Not shown: 1 of 4 files. | 1 | Not shown: 1 of 4 files."
            })
    void anArrowThatIsDrawnAfterAllIsNotCounted(String footer, int drawn, String expected) {
        assertThat(SketchBuilder.omittedBut(footer, drawn)).isEqualTo(expected);
    }
}
