package ldscope.plugin.job;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.catalogue.Starters;
import ldscope.catalogue.Starters.Effect;
import ldscope.plugin.Languages;
import ldscope.shell.Expansion;
import ldscope.shell.Option;
import ldscope.shell.Starter;
import ldscope.shell.Syntax;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Refusal;

/**
 * A job's command line, taken apart. Nothing here depends on the machine, and no variable is expanded yet.
 *
 * @param commands one for each program; several if colons part them
 */
public record JobLine(List<Command> commands) {

    /** A program with its arguments, and what stands before it, outermost first. */
    record Command(List<Starter> starters, List<String> words) {}

    /** Refuses a line whose program it cannot tell. */
    public static JobLine parse(String line) {
        Deque<String> words = new ArrayDeque<>(TypedLine.words(line));
        List<Command> commands = new ArrayList<>(List.of(command(new ArrayList<>(), words)));
        while (words.poll() != null) {
            commands.add(command(afterColon(commands.get(0), words), words));
        }
        return new JobLine(List.copyOf(commands));
    }

    /** Takes words up to the colon that ends a launcher's program. */
    private static Command command(List<Starter> starters, Deque<String> words) {
        for (Optional<Starter> next = Starter.take(words); next.isPresent(); next = Starter.take(words)) {
            starters.add(next.get());
        }
        boolean launched = starters.stream().anyMatch(Starter::launches);
        List<String> own = new ArrayList<>();
        while (!words.isEmpty() && !(launched && words.getFirst().equals(":"))) {
            own.add(words.pop());
        }
        if (own.isEmpty() || own.get(0).isEmpty()) {
            throw new Refusal("the job's line names no program");
        }
        return new Command(List.copyOf(starters), List.copyOf(own));
    }

    /** All up to the launcher holds for the next program too, with that program's own options after it. */
    private static List<Starter> afterColon(Command first, Deque<String> words) {
        List<Starter> starters = new ArrayList<>(first.starters().stream()
                .takeWhile(starter -> !starter.launches())
                .toList());
        Starter launcher = first.starters().get(starters.size());
        List<Option> options = new ArrayList<>(launcher.options());
        options.removeIf(option -> option.effect() == Effect.SET_HERE || option.effect() == Effect.CWD);
        options.addAll(Syntax.of(launcher.word()).orElseThrow().take(launcher.word(), words));
        starters.add(new Starter(launcher.word(), true, options));
        return starters;
    }

    /** Such as "mpirun app": no value is in it, since one may be a secret. */
    public String title() {
        Command first = commands.get(0);
        return Stream.of(
                        first.starters().stream().filter(Starter::launches).map(Starter::word),
                        commands.stream().map(command -> command.words().get(0)),
                        first.words().stream()
                                .skip(1)
                                .filter(Languages::isSource)
                                .limit(1))
                .flatMap(words -> words)
                .map(PosixPath::name)
                .collect(Collectors.joining(" "));
    }

    /** The options whose effect is not known. */
    public List<String> unplaced() {
        return options()
                .filter(option -> option.effect() == Effect.UNKNOWN || option.effect() == Effect.UNREAD)
                .map(Option::typed)
                .distinct()
                .toList();
    }

    /** For a snapshot: the words that may name a launcher, a program or a script. */
    public List<String> programs() {
        return commands.stream()
                .flatMap(command -> Stream.of(
                                command.starters().stream()
                                        .filter(Starter::launches)
                                        .map(Starter::word),
                                command.words().stream().limit(1),
                                command.words().stream().skip(1).filter(Languages::isSource))
                        .flatMap(words -> words))
                .distinct()
                .toList();
    }

    /** For a snapshot: the modules that Python may be told to run, and will seek in the working directory. */
    public List<String> modules() {
        return commands.stream()
                .flatMap(command -> command.words().stream()
                        .dropWhile(word -> !word.equals("-m"))
                        .skip(1)
                        .limit(1))
                .filter(word -> word.matches("[\\w.]+"))
                .toList();
    }

    /** For a snapshot: what any launcher may start from its own folder. */
    public List<String> helpers() {
        return Starters.LAUNCHERS.stream()
                .flatMap(launcher -> Stream.concat(launcher.helpers().stream(), launcher.behindScript().stream()))
                .toList();
    }

    /** For a snapshot: as {@code NAME=VALUE}, whatever may name a folder or a file that bears on loading. */
    public List<String> settings() {
        return options()
                .<String>flatMap(option -> switch (option.effect()) {
                    case SET, SET_HERE, MCA -> Stream.of(String.join("=", option.values()));
                    case EXPORT, KEEP -> Stream.of(option.value().split(",")).filter(item -> item.contains("="));
                    case CWD -> Stream.of("PWD=" + option.value());
                    case PATH -> Stream.of("PATH=" + option.value());
                    case PREFIX -> Stream.of("PREFIX=" + option.value(), "PATH=" + option.value() + "/bin");
                    default -> Stream.empty();
                })
                .filter(setting -> Expansion.namesFiles(setting.split("=", 2)[0]))
                .distinct()
                .toList();
    }

    private Stream<Option> options() {
        return commands.stream()
                .flatMap(command -> command.starters().stream())
                .flatMap(starter -> starter.options().stream());
    }

    /** With every word rewritten, as for a redaction. */
    public JobLine map(UnaryOperator<String> text) {
        return new JobLine(commands.stream()
                .map(command -> new Command(
                        command.starters().stream()
                                .map(starter -> starter.map(text))
                                .toList(),
                        command.words().stream().map(text).toList()))
                .toList());
    }
}
