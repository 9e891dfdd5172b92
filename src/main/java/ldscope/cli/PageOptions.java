package ldscope.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import ldscope.analysis.stack.Stack;
import ldscope.drawing.Theme;
import ldscope.report.Terminal;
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

    /** Then says what it holds, for the user to know before sending it. */
    void write(Story story, Path file, Optional<Theme> theme, RedactOptions redact, Console console) {
        WebPage page = WebPage.of(story, theme, !noSnapshot, console.progress());
        page.save(file);
        List<String> lines = new ArrayList<>();
        page.shared()
                .forEach(sentence ->
                        lines.addAll(List.of(sentence.replace("; ", ";\n  ").split("\n", -1))));
        lines.add(0, "Wrote " + file + " (" + Stack.size(file.toFile().length()) + "). Read it before you send it.");
        if (redact.words().isEmpty()) {
            lines.add("--redact replaces user, host and home-folder names"
                    + (page.listing().isEmpty() ? "." : ", and --no-snapshot leaves the snapshot out."));
        }
        lines.forEach(line -> console.err().println(Terminal.escape(line)));
    }
}
