package ldscope.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Optional;
import ldscope.analysis.stack.Stack;
import ldscope.diagram.PictureFormat;
import ldscope.drawing.Theme;
import ldscope.share.Story;
import ldscope.share.WebPage;
import ldscope.source.ReportPage;
import ldscope.sysroot.Refusal;
import picocli.CommandLine.Option;

/** The option of a command whose file may be a web page, and the writing of one. */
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

    /** Refuses a name of no known format, before the work is done. */
    static void requireFormat(Path file) {
        if (!isPage(file)) {
            PictureFormat.of(file);
        }
    }

    /** The same for a picture that DOT and Mermaid cannot hold. */
    static void requireFormat(Path file, String noGraph) {
        if (!isPage(file) && !EnumSet.of(PictureFormat.PNG, PictureFormat.SVG).contains(PictureFormat.of(file))) {
            throw new Refusal(file + ": " + noGraph + " is no graph; save it as .png or .svg");
        }
    }
}
