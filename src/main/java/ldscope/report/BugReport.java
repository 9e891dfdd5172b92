package ldscope.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import ldscope.Internal;
import ldscope.analysis.Analysis;
import ldscope.compare.Comparison;
import ldscope.source.WholeFile;
import ldscope.sysroot.Refusal;

/** Markdown for a tracker, and the PNG that it shows. */
public final class BugReport {
    public static final String TEXT_FILE = "report.md";
    public static final String PICTURE_FILE = "graph.png";

    private final String markdown;
    private final byte[] picture;

    private BugReport(String markdown, byte[] picture) {
        this.markdown = markdown;
        this.picture = picture.clone();
    }

    public static BugReport of(Analysis analysis, byte[] picture) {
        return of(AnalysisReport.of(analysis, Optional.empty()), picture);
    }

    public static BugReport of(Comparison comparison, byte[] picture) {
        return of(ComparisonReport.of(comparison), picture);
    }

    @Internal
    public static BugReport of(ReportText text, byte[] picture) {
        Markdown page = new Markdown();
        text.writing().accept(page);
        return new BugReport(page.text() + "\n" + text.signature() + "\n", picture);
    }

    public String markdown() {
        return markdown;
    }

    public byte[] picture() {
        return picture.clone();
    }

    /** Makes the folder if need be. */
    public void save(Path folder) {
        try {
            Files.createDirectories(folder);
        } catch (FileAlreadyExistsException e) {
            throw new Refusal(folder + ": not a folder");
        } catch (IOException e) {
            throw new Refusal("cannot make " + folder, e);
        }
        // Nested, so that neither replaces an earlier file unless both could be written.
        WholeFile.write(folder.resolve(TEXT_FILE), text -> {
            text.write(markdown.getBytes(UTF_8));
            text.flush();
            WholeFile.write(folder.resolve(PICTURE_FILE), png -> png.write(picture));
        });
    }
}
