package ldscope.analysis.advice;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import ldscope.diagnosis.Facts;
import ldscope.diagnosis.Finding;
import ldscope.plugin.Launch;
import ldscope.shell.Environment;
import ldscope.shell.ScriptLine;
import ldscope.sysroot.Folder;
import ldscope.sysroot.Lookup;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;

/** Tells which line of a script causes a finding. */
public final class FindingLines {
    private FindingLines() {}

    /** The line that puts a faulty file on a search path; failing that, the line that starts the program. */
    public static Finding of(Finding finding, Facts facts) {
        List<Launch> launches = facts.programs().stream()
                .filter(program -> program.launch()
                                .filter(launch -> !launch.lines().isEmpty())
                                .isPresent()
                        && finding.programs().stream().anyMatch(program::answersTo))
                .sorted(Comparator.comparing(program ->
                        finding.uses().stream().noneMatch(use -> use.program().equals(program))))
                .map(program -> program.launch().orElseThrow())
                .toList();
        if (launches.isEmpty() || finding.setup().line().isPresent()) {
            return finding;
        }
        Launch launch = launches.get(0);
        ScriptLine start = launch.lines().get(0);
        Set<String> passedOver =
                finding.rivals().stream().map(Finding.Rival::path).collect(Collectors.toSet());
        List<String> culprits = finding.edges().stream()
                .map(edge -> edge.to().id())
                .filter(path -> !passedOver.contains(path))
                .toList();
        Optional<Map.Entry<Environment.Entry, Integer>> cause = launch.environment().lines().entrySet().stream()
                .filter(entry -> entry.getKey().variable().matches("LD_LIBRARY_PATH|LD_PRELOAD|PYTHONPATH")
                        && entry.getValue() != start.line())
                .filter(entry -> entry.getKey().value().equals(finding.subject())
                        || culprits.stream().anyMatch(path -> holds(entry.getKey(), path, launch.environment())))
                .max(Map.Entry.comparingByValue());
        String sentence = cause.map(entry ->
                        "Line " + entry.getValue() + " puts " + entry.getKey().value() + " on "
                                + entry.getKey().variable() + ", and line " + start.line() + " starts the program.")
                .orElse("The program starts on " + start + ".");
        return finding.withSetup(new Finding.Setup(
                        finding.setup().modules(),
                        OptionalInt.of(cause.map(Map.Entry::getValue).orElse(start.line()))))
                .ledBy(sentence);
    }

    private static boolean holds(Environment.Entry entry, String path, Environment environment) {
        Lookup found = environment.root().lookup(environment.absolute(entry.value()));
        return found instanceof Folder folder
                ? PosixPath.parent(path).equals(folder.path())
                        || (entry.variable().equals("PYTHONPATH") && PosixPath.isWithin(path, folder.path()))
                : found instanceof RootFile file && file.path().equals(path);
    }
}
