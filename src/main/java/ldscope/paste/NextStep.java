package ldscope.paste;

import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import ldscope.Internal;
import ldscope.paste.clues.Clue.Missing;
import ldscope.paste.clues.Clue.Unbound;
import ldscope.paste.clues.Passage;
import ldscope.paste.clues.Passage.Origin;
import ldscope.paste.clues.Wording.Match;
import ldscope.shell.Quoting;
import ldscope.sysroot.PosixPath;

/**
 * The one command that would settle what the text leaves open.
 *
 * @param withoutJava the same with the collector, whose snapshot is then checked elsewhere
 * @param program the program that the text names, by its path or its bare name
 */
@Internal
public record NextStep(String command, String withoutJava, Optional<String> program) {
    private static final String SNAPSHOT = "python3 collector.py -o problem.ldsnap ";

    /** Files settle a failure to link or to start. What a process opens later, only a run does. */
    static NextStep after(List<Passage> passages, List<Match> known, Context context) {
        List<String> programs = Stream.concat(
                        passages.stream()
                                .filter(passage -> !passage.isAboutPlugin())
                                .map(Passage::subject),
                        known.stream().map(match -> match.words().get("program")))
                .filter(Objects::nonNull)
                .toList();
        Optional<String> path = programs.stream()
                .filter(name -> name.startsWith("/"))
                .findFirst()
                .or(() -> programs.stream().findFirst());
        String program = path.map(NextStep::argument).orElse("PROGRAM");
        Optional<String> shown =
                context.commands.failing(programs.stream().map(PosixPath::name).collect(toSet()));
        if (context.traceback.isPresent()) {
            Traceback python = context.traceback.get();
            return run(
                    shown.orElse(python.interpreterPath().map(Quoting::quote).orElse("python3")
                            + python.imported()
                                    .map(name -> " -c 'import " + name + "'")
                                    .orElse(" SCRIPT")),
                    python.interpreterPath());
        } else if (known.isEmpty()
                && !passages.isEmpty()
                && passages.stream().allMatch(passage -> passage.origin() == Origin.LINKER)) {
            String library = passages.stream()
                    .flatMap(passage -> passage.clues().stream())
                    .map(clue -> clue instanceof Missing missing
                            ? missing.neededBy()
                            : clue instanceof Unbound unbound ? unbound.in() : null)
                    .filter(file -> file != null && file.contains(".so"))
                    .findFirst()
                    .map(NextStep::argument)
                    .orElse("LIBRARY");
            return new NextStep("ldscope check --link-time " + library, SNAPSHOT + library, Optional.empty());
        }
        boolean atStart = !(known.isEmpty() && passages.isEmpty())
                && known.stream().allMatch(match -> match.words().containsKey("program"))
                && passages.stream().allMatch(NextStep::isAtStart);
        boolean alone = shown.isEmpty()
                || path.filter(name ->
                                PosixPath.name(shown.get().split(" ", 2)[0]).equals(PosixPath.name(name)))
                        .isPresent();
        return atStart && alone
                ? new NextStep("ldscope check " + program, SNAPSHOT + program, path)
                : run(shown.orElse(programs.isEmpty() ? "COMMAND" : program), path);
    }

    private static boolean isAtStart(Passage passage) {
        return passage.origin() == Origin.LDD
                || (passage.origin() == Origin.LOADER
                        && passage.subject() != null
                        && passage.all(Unbound.class).isEmpty());
    }

    /** A bare name was found on PATH. */
    private static String argument(String program) {
        if (program.startsWith("~/")) {
            return "~/" + Quoting.quote(program.substring(2));
        }
        return program.contains("/") || program.contains(".so")
                ? Quoting.quote(program.startsWith("-") ? "./" + program : program)
                : "\"$(command -v " + Quoting.quote(program) + ")\"";
    }

    private static NextStep run(String command, Optional<String> program) {
        return new NextStep("ldscope run -- " + command, SNAPSHOT + "--run " + command, program);
    }
}
