package ldscope.desktop.state;

import static java.util.Comparator.comparing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import ldscope.shell.RuntimeOption.Gpu;
import ldscope.source.Snapshots;
import ldscope.sysroot.PosixPath;

/**
 * A folder of {@code sample-sysroots}.
 *
 * @param ways what can be opened of it, by name, in the order of its story
 */
public record Sample(String title, Map<String, Target> ways) {
    private static final Pattern SCRIPT = Pattern.compile("(?<= )/\\S+\\.sbatch");

    public static List<Sample> installed() {
        List<Sample> samples = new ArrayList<>();
        try {
            for (Path sample : children(Path.of(System.getProperty("ldscope.home", "."), "sample-sysroots"))) {
                if (Files.isRegularFile(sample.resolve("README.md"))) {
                    String story = Files.readString(sample.resolve("README.md"));
                    samples.add(new Sample(
                            story.lines().findFirst().orElse("").replaceFirst("^#\\s*", ""), ways(sample, story)));
                }
            }
        } catch (IOException e) {
            return List.of();
        }
        return samples;
    }

    /** It is one root, or has a root or snapshot for each of its states, or an image and the node that it runs on. */
    private static Map<String, Target> ways(Path sample, String story) throws IOException {
        List<String> roots = Files.isDirectory(sample.resolve("usr"))
                ? List.of(sample.toString())
                : children(sample).stream()
                        .sorted(comparing(root -> story.indexOf("/" + root.getFileName())))
                        .map(Path::toString)
                        .toList();
        Map<String, Target> ways = new LinkedHashMap<>();
        if (roots.size() == 1) {
            ways.put(sample.getFileName().toString(), Target.of(roots.get(0)));
        } else if (roots.size() == 2 && roots.get(0).endsWith(".sif")) {
            ways.put(
                    sample.getFileName().toString(),
                    Target.ofImage(roots.get(0), new Target.Started(roots.get(1), List.of(), List.of(Gpu.Vendor.NV))));
        } else if (roots.size() == 2) {
            roots.forEach(root -> ways.put(PosixPath.name(root), Target.of(root)));
            ways.put("compare them", Target.of(roots.get(1)).against(Target.of(roots.get(0))));
        }
        SCRIPT.matcher(story)
                .results()
                .map(MatchResult::group)
                .forEach(script -> ways.put(PosixPath.name(script), new Target(sample.toString(), List.of(script))));
        return ways;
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
