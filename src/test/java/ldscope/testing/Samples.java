package ldscope.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import ldscope.analysis.Analysis;
import ldscope.analysis.Scenario;
import ldscope.source.Sources;
import ldscope.sysroot.Progress;

/** The sample sysroots, opened or copied for a test to change. */
public final class Samples {
    private Samples() {}

    public static Path path(String name) {
        return Path.of("sample-sysroots", name);
    }

    public static Analysis analyse(String name) {
        return analyse(path(name));
    }

    /** The whole root, or only these paths inside it. */
    public static Analysis analyse(Path root, String... paths) {
        return Analysis.run(
                Sources.open(Optional.of(root.toString()), List.of(paths), Progress.NONE),
                Scenario.AS_IS,
                Progress.NONE);
    }

    public static Path copy(String name, Path to) throws IOException {
        return copyTree(path(name), to);
    }

    /** Links stay links. */
    public static Path copyTree(Path from, Path to) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.toList()) {
                Path target = to.resolve(from.relativize(file).toString());
                Files.createDirectories(target.getParent());
                if (!Files.isDirectory(target)) {
                    Files.copy(file, target, LinkOption.NOFOLLOW_LINKS, StandardCopyOption.COPY_ATTRIBUTES);
                }
            }
        }
        return to;
    }
}
