package ldscope.plugin.job;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import ldscope.catalogue.Starters;
import ldscope.plugin.Languages;
import ldscope.shell.Option;
import ldscope.shell.Parser;
import ldscope.shell.ShellReader;
import ldscope.shell.Starter;
import ldscope.shell.Word;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Refusal;

/** The line that starts a job, or a script's text. What is asked of it here depends on no machine, and expands no variable. */
public record JobLine(String text) {
    /** Far above any real line. */
    private static final int LONGEST = 1 << 16;

    private static final Pattern NAMES_FILES =
            Pattern.compile("LD_.*|PWD|.*(?:PATH|PREFIX|_path|param_files)|(?:OPAL|PMIX|PRTE|UCX)_.*DIR");

    /** A program with its arguments, and the options of what stands before it. */
    private record Command(List<Starter> starters, List<String> words) {}

    /** Of a line that someone typed or pasted. Refuses one that no shell would take. */
    public static JobLine parse(String typed) {
        if (typed.length() > LONGEST) {
            throw new Refusal("the job's line is longer than the limit of " + LONGEST + " characters");
        }
        String text = asMeant(typed);
        for (ShellReader.Token token : ShellReader.tokens(text)) {
            if (token instanceof Word word && !word.unclosed().isEmpty()) {
                throw new Refusal("the job's line has a " + word.unclosed() + " that nothing closes");
            }
        }
        if (Parser.commands(text).isEmpty()) {
            throw new Refusal("the job's line names no program");
        }
        return new JobLine(text);
    }

    /** Undoes what copying from a script, a terminal or a web page does. */
    private static String asMeant(String typed) {
        return typed.replace("\ufeff", "")
                .replace('\u00a0', ' ')
                .replace("\r\n", "\n")
                .replaceAll("\\\\[ \t]*\n", "")
                .replaceAll("[\u2018\u2019]", "'")
                .replaceAll("[\u201c\u201d]", "\"")
                .replaceAll("(?<= )[\u2013\u2014](?=\\w)", "--")
                .replaceAll("(?<= )--(?=\\w )", "-")
                .strip()
                .replaceFirst("^\\$ ", "");
    }

    static boolean namesFiles(String variable) {
        return NAMES_FILES.matcher(variable).matches();
    }

    /** For a snapshot: the words that may name a launcher, a program or a script. */
    public List<String> programs() {
        return commands(text)
                .flatMap(command -> Stream.of(
                                command.starters().stream()
                                        .filter(Starter::launches)
                                        .map(Starter::word),
                                command.words().stream().limit(1),
                                command.words().stream()
                                        .skip(1)
                                        .filter(word -> Languages.isSource(word)
                                                || runsScripts(command.words().get(0))))
                        .flatMap(words -> words))
                .filter(word -> !word.startsWith("-"))
                .distinct()
                .toList();
    }

    private static boolean runsScripts(String command) {
        return command.matches("source|\\.|qsub") || Starters.COMMANDS.isShell(PosixPath.name(command));
    }

    /** For a snapshot: the modules that Python may be told to run, and will seek in the working directory. */
    public List<String> modules() {
        return commands(text)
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
        return commands(text)
                .flatMap(command -> Stream.concat(
                        command.starters().stream()
                                .flatMap(starter -> starter.options().stream())
                                .flatMap(JobLine::settings),
                        command.words().stream()
                                .skip(1)
                                .map(word -> command.words().get(0).equals("cd") ? "PWD=" + word : word)))
                .filter(setting -> setting.contains("=") && namesFiles(setting.split("=", 2)[0]))
                .distinct()
                .toList();
    }

    private static Stream<String> settings(Option option) {
        return switch (option.effect()) {
            case SET, SET_HERE, MCA -> Stream.of(String.join("=", option.values()));
            case EXPORT, KEEP -> Stream.of(option.value().split(","));
            case CWD -> Stream.of("PWD=" + option.value());
            case PATH -> Stream.of("PATH=" + option.value());
            case PREFIX -> Stream.of("PREFIX=" + option.value(), "PATH=" + option.value() + "/bin");
            default -> Stream.empty();
        };
    }

    private static Stream<Command> commands(String code) {
        return Parser.commands(code).stream()
                .flatMap(words -> commands(words.stream().map(Word::text).toList()));
    }

    private static Stream<Command> commands(List<String> all) {
        int colon = all.indexOf(":");
        Deque<String> words = new ArrayDeque<>(colon > 0 ? all.subList(0, colon) : all);
        List<Starter> starters = new ArrayList<>();
        try {
            for (Optional<Starter> next = take(words); next.isPresent(); next = take(words)) {
                starters.add(next.get());
            }
        } catch (Refusal notFollowed) {
            words.clear();
        }
        List<String> own = List.copyOf(words);
        Stream<Command> further = starters.stream()
                .filter(starter -> starter.launches() && colon > 0)
                .limit(1)
                .flatMap(launcher -> commands(
                        Stream.concat(Stream.of(launcher.word()), all.stream().skip(colon + 1))
                                .toList()));
        Stream<Command> inner =
                own.size() > 2 && runsScripts(own.get(0)) && own.get(1).matches("-\\w*c")
                        ? commands(own.get(2))
                        : Stream.empty();
        return Stream.of(Stream.of(new Command(starters, own)), further, inner).flatMap(some -> some);
    }

    private static Optional<Starter> take(Deque<String> words) {
        return Starter.take(words, word -> !word.matches("[\\d,.:-]*"));
    }
}
