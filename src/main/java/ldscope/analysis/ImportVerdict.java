package ldscope.analysis;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.graph.Use;
import ldscope.loader.Load;
import ldscope.loader.Status;
import ldscope.plugin.Imports;
import ldscope.plugin.Language;
import ldscope.plugin.Languages;
import ldscope.plugin.Program;

/** What a {@link Verdict} says of the modules that interpreters import. */
final class ImportVerdict {
    private ImportVerdict() {}

    /** Such as "23 Python modules of numpy and scipy will not import". */
    static Optional<String> failure(Analysis analysis) {
        Stream<String> gone = analysis.findings().stream()
                .filter(finding -> finding.kind() == Kind.GONE_FILE)
                .flatMap(finding -> finding.files().stream())
                .flatMap(file -> Languages.importedAs(file).stream());
        Set<Load> faulted = analysis.findings().stream()
                .filter(finding -> finding.severity() == Severity.ERROR)
                .flatMap(finding -> finding.uses().stream())
                .map(Use::load)
                .collect(Collectors.toSet());
        List<String> names = Stream.concat(
                        analysis.programs().stream()
                                .flatMap(program -> program.imports().failing(faulted)),
                        gone)
                .distinct()
                .toList();
        String who = names.size() <= 2
                ? Words.list(names)
                : Words.count(names.size(), noun(analysis.programs())) + " of "
                        + Words.list(names, Imports::topPackage);
        return names.isEmpty() ? Optional.empty() : Optional.of(who + " will not import");
    }

    /** Such as "408 of 412 Python modules", where packages do without the rest; empty if none was tried. */
    static Optional<String> loadable(List<Program> programs) {
        Map<String, Boolean> loads = new HashMap<>();
        for (Program program : programs) {
            program.imports()
                    .opened()
                    .forEach(module -> loads.merge(
                            module.load().requests().get(0).name(),
                            module.load().status() == Status.OK,
                            Boolean::logicalAnd));
        }
        long good = loads.values().stream().filter(ok -> ok).count();
        return loads.isEmpty()
                ? Optional.empty()
                : Optional.of((good == loads.size() ? "" : good + " of ") + Words.count(loads.size(), noun(programs)));
    }

    /** Those whose interpreters import something here. */
    private static List<String> languages(List<Program> programs) {
        return programs.stream()
                .filter(program -> !program.imports().opened().isEmpty()
                        || !program.imports().absent().isEmpty())
                .flatMap(program -> program.language().stream())
                .map(Language::name)
                .distinct()
                .toList();
    }

    private static String noun(List<Program> programs) {
        return (Words.list(languages(programs)) + " module").strip();
    }
}
