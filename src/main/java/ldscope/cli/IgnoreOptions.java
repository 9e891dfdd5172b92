package ldscope.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import ldscope.source.TypedFile;
import picocli.CommandLine.Option;

/** The options that set findings aside. */
final class IgnoreOptions {
    @Option(
            names = "--ignore",
            order = 60,
            paramLabel = "GLOB",
            description =
                    "Set aside the findings whose kind, cause, subject, kind:subject or file matches. They are still counted.")
    private List<String> ignored = new ArrayList<>();

    @Option(names = "--ignore-file", order = 61, paramLabel = "FILE", description = "Read such patterns, one a line.")
    private List<Path> ignoreFiles = new ArrayList<>();

    List<String> patterns() {
        List<String> patterns = new ArrayList<>(ignored);
        ignoreFiles.forEach(file -> patterns.addAll(TypedFile.patterns(file)));
        return patterns;
    }
}
