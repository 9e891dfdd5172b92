package ldscope.compare;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import ldscope.analysis.Analysis;
import ldscope.compare.Difference.End;
import ldscope.compare.Difference.Topic;
import ldscope.source.Source;

/** What differs outside the files: the GPU's kernel driver, and the variables. */
final class MachineChanges {
    private MachineChanges() {}

    /** A driver that is loaded on one machine only, unless its libraries already tell so. Plain files cannot say. */
    static List<Difference> kernelDriver(Analysis left, Analysis right, List<Difference> causes) {
        String before = left.source().machine().gpuDriver().orElse("");
        String after = right.source().machine().gpuDriver().orElse("");
        boolean known = Stream.of(left, right)
                .map(side -> side.source().kind())
                .allMatch(kind -> kind == Source.Kind.SNAPSHOT || kind == Source.Kind.THIS_MACHINE);
        boolean told =
                causes.stream().anyMatch(cause -> left.scenario().knowledge().isGpuDriver(cause.subject()));
        if (!known || told || before.isEmpty() == after.isEmpty()) {
            return List.of();
        }
        String message = "The " + Releases.KERNEL_DRIVER
                + (after.isEmpty() ? " is not loaded (it was " + before + ")" : " is now loaded (" + after + ")");
        return List.of(Difference.of(Topic.VERSION, Releases.KERNEL_DRIVER, message, End.of(before), End.of(after)));
    }

    static List<Difference> variables(Matching matching) {
        boolean isOneSource = matching.left()
                .analysis()
                .source()
                .equals(matching.right().analysis().source());
        List<Difference> changed = new ArrayList<>();
        for (String name : variableNames(matching)) {
            String before = matching.left().variables().getOrDefault(name, "");
            String after = matching.right().variables().getOrDefault(name, "");
            boolean relocated =
                    !isOneSource && matching.sameFolders(List.of(before.split(":")), List.of(after.split(":")));
            if (!before.equals(after) && !relocated) {
                String message = name + " is " + (after.isEmpty() ? "unset" : after) + " instead of "
                        + (before.isEmpty() ? "unset" : before);
                changed.add(Difference.of(Topic.VARIABLE, name, message, End.of(before), End.of(after)));
            }
        }
        return changed;
    }

    static Set<String> variableNames(Matching matching) {
        Set<String> names = new TreeSet<>(matching.left().variables().keySet());
        names.addAll(matching.right().variables().keySet());
        names.removeAll(Comparison.PERSONAL);
        return names;
    }
}
