package ldscope.plugin.job;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import ldscope.catalogue.Starters;
import ldscope.plugin.Dlopen;
import ldscope.plugin.Exec;
import ldscope.plugin.Language;
import ldscope.plugin.Languages;
import ldscope.plugin.Launch;
import ldscope.shell.Environment;
import ldscope.shell.ExitStatus;
import ldscope.shell.Input;
import ldscope.shell.ScriptListing;
import ldscope.shell.Transcript;
import ldscope.shell.Unknown;
import ldscope.sysroot.Glob;
import ldscope.sysroot.PosixPath;

/** The end of a line's chain of wrappers: a utility, a builder, a shell, or a program to examine. */
final class LastCommand {
    /** How {@code find}, {@code awk} and {@code sed} are told to start a command. */
    private static final Pattern STARTS_ANOTHER =
            Pattern.compile("^-(exec|ok)(dir)?$|system ?\\(|\\|&? *(getline|\")|^[\\d$]*e ");

    private final Planner planner;
    private final Transcript transcript;
    private final FileEffects effects;
    private final List<Dlopen> steps;

    /** The programs also take the {@code steps} that the user says they do. */
    LastCommand(Planner planner, List<Dlopen> steps) {
        this.planner = planner;
        this.transcript = planner.transcript;
        this.effects = new FileEffects(transcript.made);
        this.steps = steps;
    }

    ExitStatus start(Call call) {
        boolean isSystems = call.words().get(0).matches("((/usr)?/bin/)?[^/]+");
        if (isSystems && Starters.COMMANDS.isUtility(call.name()) && !startsAnother(call)) {
            return utility(call);
        }
        String path = call.environment().absolute(call.words().get(0));
        Optional<String> text = transcript
                .made
                .text(path)
                .filter(code -> !code.startsWith("#!") || code.matches("(?s)#![^\\n]*\\b(ba)?sh\\b.*"));
        Optional<String> original =
                transcript.made.original(path).filter(file -> CommandSearch.isProgram(file, call.environment()));
        if (!isSystems && text.isPresent()) {
            return planner.shell(call.environment(), call.role())
                    .with(call.words())
                    .run(text.get());
        } else if (!isSystems && original.isPresent()) {
            return planner.follow(call.then(
                    Stream.concat(original.stream(), call.words().stream().skip(1))
                            .toList(),
                    call.environment()));
        }
        Optional<String> codeOption = Languages.first(language -> language.codeOption(call.words()));
        List<String> words = call.words();
        if (codeOption.isPresent() && call.input() instanceof Input.File file) {
            words = List.of(words.get(0), file.path());
        } else if (codeOption.isPresent() && call.input() instanceof Input.Text code) {
            if (Unknown.isAll(code.text())) {
                return transcript.dependsOn("what " + call.name() + " runs", code.text());
            }
            words = List.of(words.get(0), codeOption.get(), code.text());
        }
        return planner.search.resolve(call.then(words, call.environment()), starts -> {
            if (isSystems && Glob.matchesAny(Starters.COMMANDS.builders(), call.name())) {
                return builder(starts.launch(), call);
            } else if (Starters.COMMANDS.isShell(PosixPath.name(starts.launch().path()))) {
                return new ShellScripts(planner).run(starts, call);
            }
            ExitStatus status = examine(starts.launch(), call);
            effects.ofProgram(call);
            return status;
        });
    }

    private static boolean startsAnother(Call call) {
        return call.name().matches("find|g?awk|sed") && call.words().stream().anyMatch(STARTS_ANOTHER.asPredicate());
    }

    private ExitStatus utility(Call call) {
        if (!planner.launches.aside(call, Launch.UTILITY)
                && transcript.lines().isEmpty()
                && planner.launches.isEmpty()) {
            transcript.notChecked.add(call.name() + ", which is not here");
        }
        if (call.name().equals("chmod")) {
            planner.search.forgetModes();
        } else if (Glob.matchesAny(Starters.COMMANDS.writers(), call.name())) {
            effects.ofWriter(call);
        }
        return Glob.matchesAny(Starters.COMMANDS.tests(), call.name()) ? ExitStatus.UNKNOWN : ExitStatus.PRESUMED;
    }

    private ExitStatus builder(Launch launch, Call call) {
        planner.launches.add(launch.as(transcript.lines().isEmpty() ? call.role() : Launch.UTILITY, List.of()));
        effects.ofBuilder(call);
        noteRunner(call);
        return ExitStatus.PRESUMED;
    }

    /** Such as {@code make}, whose commands stand in files of its own. */
    private void noteRunner(Call call) {
        boolean onlyAsks = call.words().stream().anyMatch(word -> word.matches("--version|--help"));
        if (!onlyAsks && Glob.matchesAny(Starters.COMMANDS.runners(), call.name())) {
            transcript.gap(
                    call.name(),
                    "what " + call.name() + " starts is not known",
                    "Examine that as a job of its own",
                    false);
        }
    }

    private ExitStatus examine(Launch launch, Call call) {
        Environment environment = launch.environment();
        planner.launches.dropProbesOf(launch.path());
        for (Dlopen step : launch.steps()) {
            if (Unknown.isIn(step.name())) {
                return transcript.dependsOn("what " + call.name() + " runs", step.name());
            } else if (step.cause() == Dlopen.Cause.SCRIPT
                    && (environment.root().lacks(step.name()) || transcript.made.isWritten(step.name()))) {
                return planner.search.absent(
                        new Exec.Fails(Exec.Reason.NOT_FOUND, PosixPath.normalize(step.name()), ""), environment);
            } else if (step.cause() == Dlopen.Cause.SCRIPT
                    && Glob.matchesAny(Starters.COMMANDS.packed(), PosixPath.name(step.name()))) {
                return transcript.gap(
                        call.name(),
                        "what " + PosixPath.name(step.name()) + " imports cannot be read",
                        "Record a run of it, with ldscope run",
                        false);
            }
        }
        Optional<Language> language = environment.root().file(launch.path()).flatMap(Languages::runBy);
        Optional<String> unknown = Launches.unknownVariable(environment, language);
        Optional<String> change = effects.changeUnder(environment, language.isPresent());
        if (unknown.isPresent()) {
            return transcript.dependsOn(unknown.get(), environment.variable(unknown.get()));
        } else if (change.isPresent()) {
            return transcript.gap(
                    call.name(), "an earlier command " + change.get(), "Run that first, and leave it out", false);
        } else if (planner.launches.isFull()) {
            return transcript.gap(
                    "limit",
                    "it starts more than the limit of " + Launches.MOST_LAUNCHES + " different processes",
                    "",
                    false);
        }
        if (transcript.isProbing && launch.steps().isEmpty()) {
            planner.launches.addProbe(launch.as(call.role(), steps));
        } else {
            planner.launches.add(launch.as(call.role(), steps));
        }
        transcript.mark(ScriptListing.Fate.STARTS);
        if (language.isEmpty()) {
            launch.steps()
                    .forEach(script -> transcript.notChecked.add("what " + PosixPath.name(script.name()) + " loads"));
        }
        noteRunner(call);
        UnlistedWrappers.programOf(launch, call)
                .ifPresent(word -> transcript.gap(
                        call.name(),
                        call.name() + " may start " + word + ", which was not examined",
                        "Examine that as a job of its own",
                        false));
        return ExitStatus.PRESUMED;
    }
}
