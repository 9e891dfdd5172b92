package ldscope.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MarkdownTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "<img/src=x>",
                "[a](b)",
                "**x**",
                "@someone",
                "#12",
                "www.example.org",
                "a|b",
                "_x_",
                "&lt;",
                "</details>",
                "\\"
            })
    void aWordThatCouldBeMarkupIsSetAsCode(String name) {
        String code = name.replaceFirst("(.*?)([);]?)$", "`$1`$2");
        assertThat(new Markdown().paragraph("It needs " + name + ", now.").text())
                .isEqualTo("It needs " + code + ", now.\n");
    }

    @Test
    void backticksAndLineBreaksCannotEndCode() {
        assertThat(new Markdown().paragraph("a``b\n#").text()).isEqualTo("``` a``b\\x0a# ```\n");
        assertThat(new Markdown().code("text", List.of("```", "\033[2J\n```")).text())
                .isEqualTo("````text\n```\n\\x1b[2J\\x0a```\n````\n");
    }

    @Test
    void whatPassesTheSizeLimitIsLeftOutWholeAndCounted() {
        Markdown page = new Markdown();
        List<String> lines = Collections.nCopies(1000, "é".repeat(100));
        IntStream.range(0, 50).forEach(i -> page.folded("More", part -> part.code("text", lines)));
        String text = page.text();
        assertThat(text.getBytes(UTF_8).length).isLessThan(26_000);
        assertThat(text).contains("and 960 more").endsWith("</details>\n\nLeft out to keep this small: 47 parts.\n");
    }
}
