package ldscope.desktop.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.analysis.stack.Stack;
import ldscope.diagram.Poster;
import ldscope.drawing.Drawing;
import ldscope.report.BugReport;
import ldscope.share.Story;
import ldscope.share.WebPage;
import ldscope.source.WholeFile;
import ldscope.sysroot.Progress;

/**
 * What the export dialog shows, and exactly what it saves. Needs no toolkit.
 *
 * @param text a report's words and what else it holds, or a picture's source; empty if there is only a picture
 * @param facts its size
 */
public record Draft(Drawing picture, String text, String facts, Optional<String> markdown, Consumer<Path> saving) {
    public static Draft ofPicture(Poster poster, Export export) {
        ByteArrayOutputStream source = new ByteArrayOutputStream();
        Drawing drawing = poster.drawing();
        if (export.format().isText()) {
            try {
                export.write(poster, source);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return new Draft(
                drawing,
                source.toString(UTF_8),
                export.format().isText() ? "" : export.dimensions(drawing.bounds()),
                Optional.empty(),
                file -> WholeFile.write(file, out -> export.write(poster, out)));
    }

    public static Draft ofReport(Story story, Export export, boolean withSnapshot, Progress progress) {
        Poster poster = story.poster();
        BugReport report = story.report(poster, export.theme());
        Optional<String> markdown = Optional.of(report.markdown());
        if (export.format() == Export.Format.MARKDOWN) {
            String size = Stack.size(report.markdown().getBytes(UTF_8).length + (long) report.picture().length);
            return new Draft(poster.drawing(), report.markdown(), size, markdown, report::save);
        }
        WebPage page = WebPage.of(story, Optional.empty(), withSnapshot, progress);
        String text = Stream.of(page.shared(), List.of(report.markdown()))
                        .flatMap(List::stream)
                        .collect(Collectors.joining("\n\n"))
                + (page.listing().isEmpty()
                        ? ""
                        : "\nThe snapshot's variables and folders:\n\n" + String.join("\n", page.listing()));
        return new Draft(poster.drawing(), text, Stack.size(page.size()), markdown, page::save);
    }
}
