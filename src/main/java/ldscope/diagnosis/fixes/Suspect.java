package ldscope.diagnosis.fixes;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Facts;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.graph.Opening;
import ldscope.loader.LoadedObject;
import ldscope.loader.Request;
import ldscope.loader.Rule;
import ldscope.loader.Step;
import ldscope.plugin.Interpreter;
import ldscope.plugin.Program;
import ldscope.sysroot.LoaderVariables;

/**
 * An entry of a variable that brought one of a finding's files. It is the cause if the finding goes when it does.
 *
 * @param title what the finding's headline then calls the cause, such as "LD_PRELOAD"
 * @param cause the sentence that then leads the finding
 */
public record Suspect(Fix undo, String title, String cause) {
    /** The kinds in which a loaded file is wrong. For any other, a folder is suspect only if it hides another copy. */
    private static final Set<Kind> WRONG_FILE = Set.of(
            Kind.BAD_FILE,
            Kind.MIXED_FAMILY,
            Kind.MISSING_VERSION,
            Kind.UNDEFINED_SYMBOL,
            Kind.GPU_STUB,
            Kind.CO_LOADED,
            Kind.SHADOWED);

    private static final int MOST_ENTRIES = 3;

    /** The finding, once taking the entry away has been seen to cure it. People quote an error's headline alone, so that names it too. */
    public Finding blamedFor(Finding finding) {
        Finding led = finding.ledBy(cause);
        return finding.severity() != Severity.ERROR || finding.message().contains(title)
                ? led
                : led.retold(finding.message() + "; " + title + " is the cause", led.details());
    }

    public static List<Suspect> of(Finding finding, Facts facts) {
        Map<String, List<String>> preloaded = new LinkedHashMap<>();
        Map<String, List<String>> searched = new LinkedHashMap<>();
        for (LoadedObject object : involved(finding, facts)) {
            Request request = object.firstRequest().orElseThrow();
            Request root = request.chain().get(0);
            Step step = SearchFixes.winner(request).orElseThrow();
            if (root.kind() == Request.Kind.PRELOAD) {
                preloaded
                        .computeIfAbsent(root.name(), entry -> new ArrayList<>())
                        .add(object.openedAs());
            } else if (step.rule() == Rule.LD_LIBRARY_PATH
                    && (WRONG_FILE.contains(finding.kind())
                            || request.losers().stream().anyMatch(loser -> loser.rule() != Rule.LD_LIBRARY_PATH))) {
                searched.computeIfAbsent(SearchFixes.searchFolder(step), entry -> new ArrayList<>())
                        .add(object.openedAs());
            }
        }
        return Stream.of(
                        among(PathVariable.of(LoaderVariables.PRELOAD, facts), preloaded),
                        among(PathVariable.of(LoaderVariables.LIBRARY_PATH, facts), searched),
                        ofModules(finding, facts))
                .flatMap(some -> some)
                .toList();
    }

    /** The folders that a finding's modules were imported from, in place of the interpreter's own. */
    private static Stream<Suspect> ofModules(Finding finding, Facts facts) {
        if (finding.cause() == Cause.REPLACED_PACKAGE) {
            return Stream.empty();
        }
        Set<String> files = filesOf(finding);
        Map<String, Suspect> byFolder = new LinkedHashMap<>();
        for (Program program : facts.programs()) {
            if (finding.programs().contains(program.path())) {
                Set<Interpreter> interpreters = new LinkedHashSet<>();
                program.imports().opened().forEach(module -> interpreters.add(module.interpreter()));
                program.imports().absent().forEach(module -> interpreters.add(module.interpreter()));
                for (Interpreter interpreter : interpreters) {
                    for (String file : files) {
                        ModuleFolder.holding(file, interpreter, program, facts)
                                .filter(folder -> !folder.undo().changes().isEmpty())
                                .ifPresent(folder -> byFolder.computeIfAbsent(
                                        folder.path(), path -> of(folder, file, program, facts)));
                    }
                }
            }
        }
        return byFolder.values().stream();
    }

    private static Suspect of(ModuleFolder folder, String file, Program program, Facts facts) {
        String name = file.substring(folder.path().length() + 1).split("[/.]", 2)[0];
        return new Suspect(
                folder.undo(),
                folder.title(),
                folder.interpreter().language().name() + " takes " + name + " from " + folder.path()
                        + folder.hidden(name, program, facts)
                                .map(own -> ", before " + own)
                                .orElse("") + ".");
    }

    /** The libraries that the finding names, in the process that it tells of. */
    private static List<LoadedObject> involved(Finding finding, Facts facts) {
        Set<String> files = filesOf(finding);
        List<String> told = finding.chain().isEmpty()
                ? finding.programs()
                : List.of(finding.chain().get(0).from().id());
        return facts.programs().stream()
                .filter(program -> told.stream().anyMatch(program::answersTo))
                .limit(1)
                .flatMap(program -> Opening.of(program).stream())
                .flatMap(opening -> opening.load().objects().stream())
                .filter(object ->
                        files.contains(object.path()) && object.firstRequest().isPresent())
                .toList();
    }

    /** Each entry alone, and then all of them. */
    private static Stream<Suspect> among(PathVariable variable, Map<String, List<String>> brought) {
        List<String> entries = List.copyOf(brought.keySet());
        Set<List<String>> choices = new LinkedHashSet<>();
        entries.stream().limit(MOST_ENTRIES).forEach(entry -> choices.add(List.of(entry)));
        choices.add(entries);
        List<Suspect> suspects = new ArrayList<>();
        for (List<String> some : choices) {
            List<String> files = new ArrayList<>();
            some.forEach(entry -> files.addAll(brought.getOrDefault(entry, List.of())));
            String cause = variable.name() + " is the cause: it brings in " + Words.list(files) + ".";
            variable.without(some).ifPresent(undo -> suspects.add(new Suspect(undo, variable.name(), cause)));
        }
        return suspects.stream();
    }

    private static Set<String> filesOf(Finding finding) {
        Set<String> files = new TreeSet<>(finding.files());
        finding.chain().forEach(edge -> files.add(edge.to().id()));
        return files;
    }
}
