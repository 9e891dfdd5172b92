package ldscope.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import ldscope.analysis.stack.Stack;
import ldscope.drawing.Theme;
import ldscope.share.Story;
import ldscope.share.WebPage;
import ldscope.source.ReportPage;
import picocli.CommandLine.Option;

/** The option of a command that can write a web page, and the writing. */
final class PageOptions {
    @Option(names = "--no-snapshot", order = 3, description = "Leave the snapshot out of a page named *.html.")
    private boolean noSnapshot;

    static boolean isPage(Path file) {
        return ReportPage.isNamedLikeOne(file) && !Files.isDirectory(file);
    }

    void write(Story story, Path file, Optional<Theme> theme, RedactOptions redact, Console console) {
        write(WebPage.of(story, theme, !noSnapshot, console.progress()), file, redact, console);
    }

    /** Then says what it holds, for the user to know before sending it. */
    static void write(WebPage page, Path file, RedactOptions redact, Console console) {
        page.save(file);
        console.tell("Wrote " + file + " (" + Stack.size(file.toFile().length()) + "). Read it before you send it.");
        page.shared().stream()
                .flatMap(sentence -> sentence.replace("; ", ";\n  ").lines())
                .forEach(console::tell);
        if (redact.words().isEmpty()) {
            console.tell("--redact replaces user, host and home-folder names"
                    + (page.listing().isEmpty() ? "." : ", and --no-snapshot leaves the snapshot out."));
        }
    }
}
