package ldscope.modules;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import ldscope.elf.Tokens;
import ldscope.modules.Modulefile.Action;
import ldscope.modules.Modulefile.Verb;
import ldscope.source.Variables;
import ldscope.source.snapshot.SnapshotFormat;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Refusal;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/**
 * The answers that a module tool gave elsewhere, which a snapshot or a root keeps in one file. What was not asked there, such as two
 * modules together, is a {@link Forecast}.
 */
public final class StoredSite implements Site {
    public static final String FILE = "/.ldscope/modules.json";

    /**
     * What {@code module load} did in a shell that had only the module's parents.
     *
     * @param variables those that it changed, with their new values
     * @param refused why it does not load; else empty
     * @param unanswered why that is not known; else empty
     * @param needs if it does not load, the modules that it asks for
     */
    record Answer(
            String name,
            List<String> parents,
            String file,
            Map<String, String> variables,
            String refused,
            String unanswered,
            List<String> needs) {
        List<String> lineage() {
            return Stream.concat(parents.stream(), Stream.of(name)).toList();
        }
    }

    /**
     * What one command of a script, an option or a fix did.
     *
     * @param before the shell's variables that bear on loading
     * @param command without its options
     * @param variables all that it then had
     */
    record Step(
            Map<String, String> before,
            List<String> command,
            Map<String, String> variables,
            String refused,
            String unanswered) {}

    /** @param bare the variables of a shell without modules */
    record Contents(int modules, Map<String, String> bare, List<Answer> answers, List<Step> steps) {}

    private final Loaded shell;
    private final Map<String, String> bare;
    private final Map<List<String>, Answer> answers = new LinkedHashMap<>();
    private final Map<List<?>, State> steps = new HashMap<>();
    private final List<Modulefile> all;
    private final Forecast forecast;
    private final Map<History, State> states = new ConcurrentHashMap<>();

    private StoredSite(Contents contents, Map<String, String> variables) {
        shell = new Loaded(variables);
        bare = contents.bare();
        contents.answers().forEach(answer -> answers.put(answer.lineage(), answer));
        for (Step step : contents.steps()) {
            steps.put(
                    List.of(step.before(), step.command()),
                    failure(step.refused(), step.unanswered()).orElse(new Loaded(step.variables())));
        }
        all = answers.values().stream().map(this::modulefile).toList();
        forecast = new Forecast(all, shell);
    }

    static Optional<Site> in(Sysroot root, Map<String, String> shell) {
        Optional<RootFile> file = root.file(FILE);
        if (file.isEmpty()) {
            return Optional.empty();
        }
        try {
            Contents contents = SnapshotFormat.JSON
                    .copy()
                    .setDefaultSetterInfo(JsonSetter.Value.construct(Nulls.AS_EMPTY, Nulls.SKIP))
                    .readerFor(Contents.class)
                    .without(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                    .readValue(file.get().bytes());
            if (contents != null && contents.modules() == 1) {
                return Optional.of(new StoredSite(contents, shell));
            }
        } catch (JsonProcessingException e) {
            throw new Refusal("the modules' answers in " + FILE + " are damaged");
        } catch (IOException notCaptured) {
            return Optional.empty();
        }
        throw new Refusal("the modules' answers in " + FILE + " are of a format that this release does not know");
    }

    /** The variables of a shell that has loaded these, each the parent of the next. */
    private Map<String, String> variables(List<String> lineage) {
        Map<String, String> variables = new HashMap<>(bare);
        for (int end = 1; end <= lineage.size(); end++) {
            Optional.ofNullable(answers.get(lineage.subList(0, end)))
                    .ifPresent(answer -> variables.putAll(answer.variables()));
        }
        return variables;
    }

    /** A module's own doing is what its load changed, less what the modules that came with it change. */
    private Modulefile modulefile(Answer answer) {
        Loaded before = new Loaded(variables(answer.parents()));
        List<String> needs = new ArrayList<>(new Loaded(answer.variables()).loaded());
        needs.removeAll(before.loaded());
        needs.remove(answer.name());
        needs.addAll(answer.needs());
        List<Action> actions = new ArrayList<>();
        needs.forEach(name -> actions.add(new Action(Verb.LOAD, name, "")));
        List<Answer> brought =
                needs.stream().flatMap(name -> below(answer.parents(), name)).toList();
        answer.variables().forEach((name, value) -> {
            List<String> had = before.entries(name);
            List<String> own = new ArrayList<>(Tokens.words(value, ":"));
            Verb verb = !Modulefile.isList(name)
                    ? Verb.SET
                    : !own.isEmpty() && had.contains(own.get(0)) ? Verb.APPEND : Verb.PREPEND;
            own.removeAll(had);
            brought.forEach(other -> own.removeAll(new Loaded(other.variables()).entries(name)));
            if (!own.isEmpty() && !name.equals(LOADED)) {
                actions.add(new Action(verb, name, verb == Verb.SET ? value : String.join(":", own)));
            }
        });
        return new Modulefile(answer.name(), answer.parents(), answer.file(), actions);
    }

    /** The answers for a name at each level down to these parents. */
    private Stream<Answer> below(List<String> parents, String name) {
        return IntStream.rangeClosed(0, parents.size())
                .mapToObj(end -> Stream.concat(parents.stream().limit(end), Stream.of(name))
                        .toList())
                .flatMap(lineage -> Stream.ofNullable(answers.get(lineage)));
    }

    @Override
    public List<Modulefile> all(Progress progress) {
        return all;
    }

    @Override
    public boolean knowsAll() {
        return answers.values().stream().noneMatch(answer -> answer.unanswered().equals(SiteCapture.NOT_ASKED));
    }

    @Override
    public boolean trusts(String path) {
        return true;
    }

    @Override
    public List<Modulefile> loaded(History history) {
        return loadedAfter(history).map(now -> forecast.from(now).modules()).orElse(List.of());
    }

    @Override
    public State after(History history) {
        if (history.isEmpty()) {
            return shell.loaded().isEmpty() ? new Loaded(bare) : shell;
        }
        State state = states.get(history);
        if (state == null) {
            state = after(history.before());
            if (state instanceof Loaded before) {
                List<String> command = withoutOptions(history.last());
                state = steps.get(List.of(Variables.relevant(before.all()), command));
                state = state == null ? run(command, before) : state;
            }
            states.put(history, state);
        }
        return state;
    }

    static List<String> withoutOptions(List<String> command) {
        return command.stream().filter(word -> !word.startsWith("-")).toList();
    }

    private static Optional<State> failure(String refused, String unanswered) {
        if (!refused.isEmpty()) {
            return Optional.of(new Refused(refused));
        }
        return unanswered.isEmpty() ? Optional.empty() : Optional.of(new Unanswered(unanswered));
    }

    private State run(List<String> command, Loaded before) {
        List<String> names = command.subList(1, command.size());
        int unloads =
                switch (command.get(0)) {
                    case "load", "add" -> 0;
                    case "swap", "switch" -> names.size() - 1;
                    case "unload", "rm", "del", "remove" -> names.size();
                    default -> -1;
                };
        if (unloads < 0) {
            return command.get(0).equals("purge")
                    ? new Loaded(bare)
                    : new Unanswered("what 'module " + command.get(0) + "' does was not stored");
        }
        Forecast next = forecast.from(before);
        names.subList(0, unloads).forEach(next::unload);
        State state = next.shell();
        for (String name : names.subList(unloads, names.size())) {
            state = state instanceof Loaded now ? load(name, now) : state;
        }
        return state;
    }

    private State load(String typed, Loaded before) {
        Forecast next = forecast.from(before);
        Answer answer =
                next.find(typed).map(module -> answers.get(module.lineage())).orElse(null);
        if (answer == null) {
            return next.named(typed).isEmpty()
                    ? new Unanswered("no answer was stored for a module " + typed)
                    : new Refused(typed + " exists, but only after other modules are loaded");
        }
        return failure(answer.refused(), answer.unanswered())
                .orElseGet(() -> before.all().equals(variables(answer.parents()))
                        ? new Loaded(variables(answer.lineage()))
                        : next.load(typed).shell());
    }
}
