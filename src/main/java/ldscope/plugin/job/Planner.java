package ldscope.plugin.job;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import ldscope.catalogue.Starters;
import ldscope.catalogue.Starters.Effect;
import ldscope.plugin.Dlopen;
import ldscope.plugin.Launch;
import ldscope.shell.Containers;
import ldscope.shell.Environment;
import ldscope.shell.ExitStatus;
import ldscope.shell.Input;
import ldscope.shell.Option;
import ldscope.shell.Shell;
import ldscope.shell.ShellContext;
import ldscope.shell.Starter;
import ldscope.shell.Syntax;
import ldscope.shell.Transcript;
import ldscope.shell.Unknown;
import ldscope.sysroot.Refusal;

/** Follows a job from the shell to its programs, through scripts, wrappers, launchers and containers. */
public final class Planner {

    final Transcript transcript = new Transcript();
    final ShellContext context;

    final Launches launches = new Launches(transcript);
    final CommandSearch search = new CommandSearch(transcript, launches);
    private final LastCommand last;

    /** The programs also take the {@code steps} that the user says they do. */
    public Planner(ShellContext context, List<Dlopen> steps) {
        this.context = context;
        this.last = new LastCommand(this, steps);
    }

    public Job follow(JobLine line, Environment shell) {
        shell(shell, "").run(line.text());
        return launches.job();
    }

    /** A script that is named, with no word of its arguments. A batch script is taken as submitted. */
    public Job followScript(String path, Environment shell) {
        new ShellScripts(this).named(new Call(List.of(path), shell, "", Input.NONE));
        return launches.job();
    }

    Shell shell(Environment environment, String role) {
        return new Shell(
                environment, transcript, context, (words, given, input) -> follow(new Call(words, given, role, input)));
    }

    ExitStatus follow(Call call) {
        if (call.words().isEmpty() || call.words().get(0).isEmpty()) {
            return transcript.gap(
                    "command", "it names no program", "", transcript.lines().isEmpty());
        }
        try {
            return transcript.within(
                    "",
                    () -> transcript.isExhausted()
                            ? transcript.gap("limit", Transcript.EXHAUSTED, "", false)
                            : dispatch(call));
        } catch (Refusal refusal) {
            String why = Objects.requireNonNull(refusal.getMessage());
            return call.words().stream()
                    .filter(word -> Unknown.in(word)
                            .filter(value -> why.endsWith(" depends on " + value.source()))
                            .isPresent())
                    .findFirst()
                    .map(word -> transcript.dependsOn(why.substring(0, why.indexOf(" depends on ")), word))
                    .orElseGet(() -> transcript.gap(
                            call.name(), why, "", transcript.lines().isEmpty()));
        }
    }

    private ExitStatus dispatch(Call call) {
        Optional<Containers.Entered> entered = context.containers()
                .enter(call.words(), call.environment())
                .or(() -> call.words().contains("run") || call.words().contains("exec")
                        ? shell(call.environment(), "").enter(call.words())
                        : Optional.empty());
        if (entered.isPresent()) {
            entered.get().gaps().forEach(why -> transcript.gap(call.name(), why, "", false));
            transcript.notChecked.addAll(entered.get().notChecked());
            return entered.get().command().isEmpty()
                    ? ExitStatus.UNKNOWN
                    : follow(call.then(entered.get().command(), entered.get().inside()));
        } else if (Starters.COMMANDS.containers().contains(call.name())
                && call.words().stream().anyMatch(word -> word.matches("exec|run|shell|start|--image.*"))) {
            throw new Refusal(call.name() + " starts its program in a container, which is not followed");
        } else if (call.name().matches("sbatch|qsub") && call.words().size() > 1) {
            return new ShellScripts(this).submit(call);
        }
        Deque<String> words = new ArrayDeque<>(call.words());
        Optional<Syntax> syntax = Syntax.at(words);
        if (call.words().size() == 2 && call.words().get(1).matches("--?(version|help|info|V|h)|--mpi=list")) {
            return last.start(call);
        } else if (syntax.filter(Syntax::launches).isPresent()) {
            return new Ranks(this, call, syntax.get()).launch();
        }
        Optional<Starter> wrapper = Starter.take(words, word -> CommandSearch.isProgram(word, call.environment()));
        if (wrapper.isEmpty()
                || (words.isEmpty()
                        && syntax.filter(known -> !known.first().repeats().equals("code"))
                                .isPresent())) {
            return last.start(call);
        }
        Environment inside = after(wrapper.get(), call.environment());
        if (syntax.isPresent() && syntax.get().first().runsPython()) {
            return search.resolve(call.alone(), own -> workers(own.launch(), wrapper.get(), call.then(words, inside)));
        } else if (syntax.isPresent()) {
            launches.aside(call.alone(), Launch.UTILITY);
            if (!syntax.get().first().repeats().isEmpty()) {
                return repeated(
                        call.name(),
                        wrapper.get(),
                        call.then(words, inside),
                        syntax.get().first().repeats().equals("code"));
            }
        }
        return follow(call.then(words, inside));
    }

    Environment after(Starter starter, Environment before) {
        starter.options().stream()
                .filter(option -> option.effect() == Effect.UNKNOWN || option.effect() == Effect.UNREAD)
                .forEach(option -> transcript.notChecked.add("what " + option.typed() + " does"));
        return before.after(starter.step(transcript.lines()));
    }

    /** Such as {@code torchrun}, a script that has its own Python run another. */
    private ExitStatus workers(Launch launcher, Starter starter, Call worker) {
        launches.add(launcher.as("launcher", List.of()));
        List<String> given = starter.options().stream().map(Option::typed).toList();
        List<String> words = new ArrayList<>(worker.words());
        if (given.stream().noneMatch(option -> option.matches("--no.python"))) {
            words.addAll(
                    0,
                    given.contains("-m") || given.contains("--module")
                            ? List.of(launcher.path(), "-m")
                            : List.of(launcher.path()));
        }
        return follow(new Call(words, worker.environment(), "rank", worker.input()));
    }

    /** Such as {@code xargs}, which puts each of its inputs in place of a marker in the command, or else after it. */
    private ExitStatus repeated(String name, Starter starter, Call call, boolean isCode) {
        String input = transcript.unknown("each input of " + name);
        String marker = starter.options().stream()
                .filter(option -> option.typed().equals("-I"))
                .map(option -> Pattern.quote(option.value()))
                .findFirst()
                .orElse("\\{[\\d./#%]*}");
        List<String> typed =
                call.words().stream().takeWhile(word -> !word.startsWith(":::")).toList();
        List<String> words = new ArrayList<>(
                typed.stream().map(word -> word.replaceAll(marker, input)).toList());
        if (words.equals(typed)) {
            words.add(input);
        }
        return isCode
                ? shell(call.environment(), call.role()).run(String.join(" ", words))
                : follow(call.then(words, call.environment()));
    }
}
