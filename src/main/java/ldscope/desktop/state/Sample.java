package ldscope.desktop.state;

import static java.util.Comparator.comparing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import ldscope.source.Snapshots;

/**
 * A folder of {@code sample-sysroots}.
 *
 * @param roots the folder itself, or one root or snapshot for each of its states, in the order in which its story opens them
 * @param scripts the batch scripts that its story names, as paths in its first root
 */
public record Sample(String name, String title, List<Path> roots, List<String> scripts) {
    public static List<Sample> installed() {
        try {
            return in(Path.of(System.getProperty("ldscope.home", "."), "sample-sysroots"));
        } catch (IOException e) {
            return List.of();
        }
    }

    private static List<Sample> in(Path folder) throws IOException {
        List<Sample> samples = new ArrayList<>();
        for (Path sample : children(folder)) {
            Path story = sample.resolve("README.md");
            if (Files.isRegularFile(story)) {
                String text = Files.readString(story);
                String title = text.lines().findFirst().orElse("").replaceFirst("^#\\s*", "");
                List<Path> roots = Files.isDirectory(sample.resolve("usr"))
                        ? List.of(sample)
                        : children(sample).stream()
                                .sorted(comparing(root -> text.indexOf("/" + root.getFileName())))
                                .toList();
                samples.add(new Sample(
                        sample.getFileName().toString(),
                        title,
                        roots,
                        Pattern.compile("(?<= )/\\S+\\.sbatch")
                                .matcher(text)
                                .results()
                                .map(MatchResult::group)
                                .distinct()
                                .toList()));
            }
        }
        return samples;
    }

    private static List<Path> children(Path folder) throws IOException {
        try (Stream<Path> children = Files.list(folder)) {
            return children.filter(child -> Files.isDirectory(child)
                            || child.toString().endsWith(Snapshots.SUFFIX)
                            || child.toString().endsWith(".sif"))
                    .sorted()
                    .toList();
        }
    }
}
