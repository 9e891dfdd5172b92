package ldscope.plugin.job;

import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import ldscope.plugin.Exec;
import ldscope.plugin.Languages;
import ldscope.plugin.Launch;
import ldscope.shell.Environment;
import ldscope.shell.ExitStatus;
import ldscope.shell.Transcript;
import ldscope.shell.Unknown;

/** Finds the program of a command, and says what it means if there is none: a fault, or only a gap. */
final class CommandSearch {
    private final Transcript transcript;
    private final Launches launches;
    private boolean modesMayChange;

    CommandSearch(Transcript transcript, Launches launches) {
        this.transcript = transcript;
        this.launches = launches;
    }

    /** After a {@code chmod}, a file's mode as it is now says nothing. */
    void forgetModes() {
        modesMayChange = true;
    }

    /** Goes on from the program that a command gets to, or notes why it gets to none. */
    ExitStatus resolve(Call call, Function<Exec.Starts, ExitStatus> starting) {
        String name = call.words().get(0);
        Environment environment = call.environment();
        Optional<String> unknown = environment.unknownOnWayTo(name);
        if (unknown.isPresent()) {
            return transcript.dependsOn(
                    Unknown.isIn(name) ? "its program" : "which " + name + " it starts", unknown.get());
        } else if (environment.find(name).filter(transcript.made::isWritten).isPresent()) {
            return absent(new Exec.Fails(Exec.Reason.NOT_FOUND, name, ""), environment);
        } else if (lacksPermission(name, environment)) {
            return absent(new Exec.Fails(Exec.Reason.NOT_EXECUTABLE, name, ""), environment);
        }
        Exec exec = Exec.of(call.words(), environment);
        return exec instanceof Exec.Starts starts ? starting.apply(starts) : absent((Exec.Fails) exec, environment);
    }

    private boolean lacksPermission(String name, Environment environment) {
        String path = environment.absolute(name);
        return name.contains("/")
                && !modesMayChange
                && !transcript.made.mayHold(path)
                && environment
                        .root()
                        .file(path)
                        .filter(file -> file.elf().isPresent() && !file.isExecutable())
                        .isPresent();
    }

    ExitStatus absent(Exec.Fails failure, Environment environment) {
        String name = failure.name();
        boolean mayBeMade = failure.reason() == Exec.Reason.NOT_FOUND
                && failure.script().isEmpty()
                && (name.contains("/")
                        ? transcript.made.mayHold(environment.absolute(name))
                        : Stream.of(environment.variable("PATH").split(":"))
                                .anyMatch(
                                        folder -> transcript.made.mayHold(environment.absolute(folder) + "/" + name)));
        if (failure.reason() == Exec.Reason.UNSEEN) {
            return transcript.gap(
                    name,
                    failure.message()
                            + (transcript.lines().isEmpty() ? "; a snapshot must be taken with the same --job" : ""),
                    "",
                    transcript.lines().isEmpty());
        } else if (transcript.isProbing && !transcript.lines().isEmpty() && !name.startsWith(".")) {
            transcript.notChecked.add(name + ", which is not here");
            return ExitStatus.FALSE;
        } else if (mayBeMade) {
            return transcript.gap(
                    name,
                    name + " is not there until an earlier command has made it",
                    "Make it first, and leave that command out",
                    false);
        } else if (!transcript.isCertain()) {
            return transcript.gap(name, failure.message() + ", and whether the line runs is not known", "", false);
        }
        launches.fault(new Launch.CannotStart(failure), environment);
        return ExitStatus.FALSE;
    }

    static boolean isProgram(String word, Environment environment) {
        return environment
                        .find(word)
                        .flatMap(environment.root()::file)
                        .filter(file -> file.isExecutable() || Languages.isSource(word))
                        .isPresent()
                || (Languages.isSource(word) && !word.contains("="));
    }
}
