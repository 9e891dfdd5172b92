package ldscope.catalogue;

import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import ldscope.sysroot.Glob;

/** What {@code launchers.ini} says of the commands that start other programs. It explains each key. */
public final class Starters {
    private static final List<Record> ALL = IniFile.builtIn("launchers.ini", Starters::read);

    public static final List<Syntax> SYNTAXES = IniFile.only(Syntax.class, ALL);
    public static final List<Launcher> LAUNCHERS = IniFile.only(Launcher.class, ALL);
    public static final List<Ranks> RANKS = IniFile.only(Ranks.class, ALL);
    public static final Commands COMMANDS = IniFile.only(Commands.class, ALL).get(0);

    /** What an option does. Each is a key of a syntax, and takes this many words. */
    public enum Effect {
        FLAGS(0),
        VALUES(1),
        OPTIONAL(0),
        UNREAD(1),
        REFUSED(1),
        EXPORT(1),
        SET(2),
        SET_HERE(2),
        UNSET(1),
        CLEAR(0),
        KEEP(1),
        MCA(2),
        CWD(1),
        PATH(1),
        PREFIX(1),
        NO_PREFIX(0),
        OWN(1),
        CONTAINER(1),
        /** No syntax has it, but it is one word, so the rest of the line can still be read. */
        UNKNOWN(0);

        public final int words;

        Effect(int words) {
            this.words = words;
        }
    }

    /** The options of some commands, by their names without dashes. */
    public record Syntax(
            String name,
            List<String> commands,
            boolean getopt,
            boolean hasOperand,
            boolean loose,
            boolean launches,
            boolean runsPython,
            String repeats,
            List<String> verbs,
            String like,
            String beside,
            Map<Effect, List<String>> options) {
        public boolean has(Effect effect, String option) {
            return options.getOrDefault(effect, List.of()).contains(option);
        }
    }

    /** A launcher. Its {@code variables} have the same effect as the options that are their keys. */
    public record Launcher(
            String name,
            String mpi,
            boolean pmix,
            List<String> names,
            List<String> needs,
            String runtime,
            List<String> helpers,
            List<String> required,
            List<String> behindScript,
            boolean byPath,
            boolean inCwd,
            boolean exportsHere,
            Map<String, String> variables) {}

    /** The types of {@code srun --mpi} under which a project's ranks find each other. */
    public record Ranks(String project, List<String> types, List<String> unless) {}

    /** The commands that scripts use besides their programs, as patterns. */
    public record Commands(
            List<String> shells,
            List<String> cShells,
            List<String> utilities,
            List<String> tests,
            List<String> writers,
            List<String> builders,
            List<String> runners,
            List<String> installers,
            List<String> packed,
            List<String> containers,
            List<String> interpreters,
            List<String> sources,
            List<String> jobVariables) {
        public boolean areSetForJobs(String variable) {
            return Glob.matchesAny(jobVariables, variable);
        }

        /** Whether it does its own small job, and starts no program of the user's. */
        public boolean isUtility(String name) {
            return Stream.of(utilities, tests, writers).anyMatch(names -> Glob.matchesAny(names, name));
        }

        public boolean isShell(String name) {
            return Glob.matchesAny(shells, name) || cShells.contains(name);
        }
    }

    private Starters() {}

    private static Record read(Section s) {
        return switch (s.type) {
            case "syntax" ->
                new Syntax(
                        s.name,
                        s.words("commands"),
                        s.says("getopt"),
                        !s.text("operands").isEmpty(),
                        s.says("loose"),
                        s.says("launches"),
                        s.says("runs-python"),
                        s.text("repeats"),
                        s.words("verbs"),
                        s.text("like"),
                        s.text("beside"),
                        options(s));
            case "launcher" ->
                new Launcher(
                        s.name,
                        s.text("mpi"),
                        s.says("pmix"),
                        s.words("names"),
                        s.words("needs"),
                        s.text("runtime"),
                        s.words("helpers"),
                        s.words("required"),
                        s.words("behind-script"),
                        s.says("by-path"),
                        s.says("in-cwd"),
                        s.says("exports-here"),
                        s.pairs("variables"));
            case "ranks" -> new Ranks(s.name, s.words("types"), s.words("unless"));
            case "commands" ->
                new Commands(
                        s.words("shells"),
                        s.words("c-shells"),
                        s.words("utilities"),
                        s.words("tests"),
                        s.words("writers"),
                        s.words("builders"),
                        s.words("runners"),
                        s.words("installers"),
                        s.words("packed"),
                        s.words("containers"),
                        s.words("interpreters"),
                        s.words("sources"),
                        s.words("job-variables"));
            default -> throw new IllegalArgumentException(s.type);
        };
    }

    private static Map<Effect, List<String>> options(Section section) {
        Map<Effect, List<String>> options = new EnumMap<>(Effect.class);
        for (Effect effect : Effect.values()) {
            options.put(
                    effect, section.words(effect.name().toLowerCase(Locale.ROOT).replace('_', '-')));
        }
        return options;
    }
}
