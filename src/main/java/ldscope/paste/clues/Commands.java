package ldscope.paste.clues;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import ldscope.shell.Quoting;
import ldscope.shell.ShellReader;
import ldscope.shell.Word;
import ldscope.sysroot.Glob;
import ldscope.sysroot.LoaderVariables;
import ldscope.sysroot.PosixPath;

/** What the shell lines in a paste say: the variables that were set, the modules loaded, the programs started. */
public final class Commands {

    private static final int MOST_SETTINGS = 100;
    private static final Pattern SETTING = Pattern.compile(
            "(?<![\\w${])(?<name>LD_LIBRARY_PATH|LD_PRELOAD)(?:=|: (?=:?/))[\"']?+(?<value>[^\\s\"'`;]++)(?<ldd>[\"']?+ ldd )?"
                    + "|echo \"?\\$\\{?(?<echoed>LD_LIBRARY_PATH|LD_PRELOAD)}?\"?\\n(?<printed>:?/\\S*+)");
    private static final Pattern PREFIX_VARIABLE = Pattern.compile(
            "(?<![\\w${])(?!LD_)((\\w{1,40}?)_?(?:HOME|ROOT|DIR|PREFIX|PATH))=[\"']?+(/[\\w./+@-]{1,512}+)(?![:$])");
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{?(\\w++)}?");

    /** A command starts its line, or follows a prompt, another command or a word that runs it. */
    private static final String START = "(?m)(?:^|[$#%❯>+;] |&& )(?:(?:sudo|time|RUN|-|!) ?)?(?:/\\S{1,512}/)?";

    private static final Pattern MODULES =
            Pattern.compile(START + "(?:module (?:load|add)|ml|spack load) ([^\\n;&|]{1,512}+)");
    private static final Pattern LINK = Pattern.compile("(?m)^.*? -L ?[./$~].*+");
    private static final String LAUNCHERS = "mpirun|mpiexec|orterun|prterun|srun|torchrun";
    private static final Pattern LAUNCHER_PATH =
            Pattern.compile("(?<![^\\s=\"'`])(/[\\w./+@-]{1,512}?)/bin/(" + LAUNCHERS + ")\\b");
    private static final Pattern COMMAND = Pattern.compile("(?m)^(?:[^\\n]{0,200}?[$#%❯] |(?=\\S{0,255}?\\b(?:"
            + LAUNCHERS + ") -))((?:\\w++=\\S*+ ){0,8}+[\\w./~-]++(?: [^\\n]{0,1000})?)$");
    private static final Pattern PLAIN = Pattern.compile("[\\w@%+=:,./^-]++");
    private static final Pattern RUNNER = Pattern.compile("(?:" + LAUNCHERS + "|i?python[\\d.]*+)(?:\\.\\w++)?");

    /**
     * One assignment.
     *
     * @param entries those that the text spells out
     * @param isForLdd whether it stands before an {@code ldd} command
     */
    public record Setting(String name, List<String> entries, Span span, boolean isForLdd) {
        /** Whether it names this file, or the folder that it is in. */
        public boolean leadsTo(String path) {
            String wanted = PosixPath.normalize(name.equals(LoaderVariables.PRELOAD) ? path : PosixPath.parent(path));
            return path.startsWith("/") && entries.contains(wanted);
        }
    }

    private final List<Setting> settings;
    private final List<String> modules;
    private final Map<String, String> variables = new HashMap<>();
    /** The folders of installs, by the launcher in them or the start of the variable that names them. */
    private final Map<String, String> prefixes = new LinkedHashMap<>();

    private final List<String> links;
    private final Map<String, Boolean> found = new HashMap<>();
    private final String text;

    public Commands(PastedText pasted) {
        text = pasted.withoutProse();
        PREFIX_VARIABLE.matcher(text).results().limit(MOST_SETTINGS).forEach(m -> {
            variables.put(m.group(1), m.group(3));
            prefixes.put(m.group(2), m.group(3).replaceFirst("/(?:bin|include|lib|lib64)/?$", "/"));
        });
        LAUNCHER_PATH
                .matcher(pasted.holds("/bin/") ? text : "")
                .results()
                .forEach(m -> prefixes.put(m.group(2), m.group(1)));
        List<Setting> all = new ArrayList<>();
        for (Matcher m = SETTING.matcher(pasted.holds("ld_") ? pasted.plain() : "");
                all.size() < MOST_SETTINGS && m.find(); ) {
            if (pasted.isProse(m.start())) {
                continue;
            }
            boolean set = m.group("name") != null;
            List<String> entries = Arrays.stream(
                            m.group(set ? "value" : "printed").split(":"))
                    .map(this::expand)
                    .filter(entry -> entry.startsWith("/") && !entry.contains("$"))
                    .map(PosixPath::normalize)
                    .toList();
            all.add(new Setting(m.group(set ? "name" : "echoed"), entries, Span.of(m), m.group("ldd") != null));
        }
        settings = all;
        links = LINK.matcher(pasted.holds(" -l") ? text : "")
                .results()
                .map(line -> line.group() + " ")
                .limit(MOST_SETTINGS)
                .toList();
        modules = MODULES.matcher(text)
                .results()
                .flatMap(m -> Arrays.stream(m.group(1).split(" ")))
                .limit(MOST_SETTINGS)
                .toList();
    }

    private String expand(String entry) {
        return VARIABLE.matcher(entry)
                .replaceAll(m -> Matcher.quoteReplacement(variables.getOrDefault(m.group(1), m.group())));
    }

    /** Whether a command begins so. Each missing library asks again, so the text is scanned once. */
    public boolean has(String regex) {
        return found.computeIfAbsent(
                regex,
                unseen -> Pattern.compile(START + "(?:" + regex + ")")
                        .matcher(text)
                        .find());
    }

    public List<Setting> settings() {
        return settings;
    }

    /** Whether a link takes this library from a folder that it names with -L, and records no path. */
    public boolean linksWithoutRpath(String stem) {
        return links.stream()
                .anyMatch(line -> line.contains(stem.replaceFirst("^lib", " -l") + " ") && !line.contains("rpath"));
    }

    /** The variable that leads the loader to this file. */
    public Optional<Setting> leadingTo(String path) {
        return settings.stream().filter(setting -> setting.leadsTo(path)).findFirst();
    }

    /** A module, such as {@code cuda/12.4}, whose name fits one of these patterns. */
    public Optional<String> module(List<String> names) {
        return modules.stream()
                .filter(module -> fits(module.split("[/@]", 2)[0], names))
                .reduce((first, last) -> last);
    }

    /** The install of a launcher, or of a variable such as {@code CUDA_HOME}, whose name fits one of these patterns. */
    public Optional<String> prefix(List<String> names) {
        return prefixes.entrySet().stream()
                .filter(named -> fits(named.getKey(), names))
                .map(named -> PosixPath.normalize(named.getValue()))
                .reduce((first, last) -> last);
    }

    private static boolean fits(String name, List<String> patterns) {
        return patterns.stream().anyMatch(pattern -> Glob.matches(pattern, name.toLowerCase(Locale.ROOT)));
    }

    /**
     * The last line that starts a launcher, a Python or one of these programs. Each word is quoted anew, and a line
     * that needs a shell to mean anything is passed over, since the text may be a stranger's.
     */
    public Optional<String> failing(Set<String> programs) {
        Optional<String> last = Optional.empty();
        for (Matcher m = COMMAND.matcher(text); m.find(); ) {
            List<String> words = words(m.group(1));
            String program = words.stream()
                    .filter(word -> !word.contains("="))
                    .findFirst()
                    .map(PosixPath::name)
                    .orElse("");
            boolean runs = RUNNER.matcher(program).matches()
                    && !PosixPath.name(words.get(words.size() - 1)).equals(program);
            boolean onlyLists = words.stream().map(PosixPath::name).anyMatch("ldd"::equals);
            if ((runs || programs.contains(program)) && !onlyLists) {
                last = Optional.of((words.get(0).contains("=") ? "env " : "")
                        + words.stream().map(Quoting::quote).collect(joining(" ")));
            }
        }
        return last;
    }

    /** Up to a redirection or a pipe; none if the line needs a shell. */
    private static List<String> words(String line) {
        List<String> words = new ArrayList<>();
        for (ShellReader.Token token : ShellReader.tokens(line)) {
            if (token instanceof Word word
                    && word.unclosed().isEmpty()
                    && word.pieces().stream()
                            .allMatch(piece -> piece instanceof Word.Text text
                                    && (text.quoted()
                                            || PLAIN.matcher(text.source()).matches()))) {
                words.add(word.text());
            } else {
                boolean isOutput = token instanceof ShellReader.Redirection redirection
                        ? redirection.operator().contains(">")
                        : token instanceof ShellReader.Operator operator
                                && operator.text().startsWith("|");
                return isOutput ? words : List.of();
            }
        }
        return words;
    }
}
