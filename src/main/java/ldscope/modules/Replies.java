package ldscope.modules;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import ldscope.elf.Tokens;
import ldscope.modules.Modulefile.Action;
import ldscope.modules.Modulefile.Verb;
import ldscope.shell.ShellReader;
import ldscope.shell.Word;

/** Reads what the two module tools print. */
final class Replies {
    private static final Pattern HEADING = Pattern.compile("\\s*(/.*):\\s*");
    private static final Pattern LUA = Pattern.compile("(\\w+)[({](.*)");
    private static final Pattern QUOTED = Pattern.compile("\"([^\"]*)\"");
    private static final Set<String> LOADS = Set.of("load", "add", "depends-on", "always-load");

    /** What these do depends on what else is loaded, or cannot be read off their arguments. */
    private static final Pattern UNPLAIN = Pattern.compile(
            "(prereq|load-any|depends-on-any|try-|unload|always-unload|unsetenv|remove-path|unuse|swap|switch|execute|source-sh|inherit|Lmod|ERROR).*");

    /** After these, a shell's variables cannot be known without running them. */
    private static final Set<String> RUNS_MORE = Set.of("source", ".", "eval", "conda", "spack");

    private Replies() {}

    /** The shell that has evaluated a reply. Nothing of it is run: assignments are read, and aliases and functions passed over. */
    static Site.State apply(ModuleTool.Reply reply, Map<String, String> before) {
        Map<String, String> after = new HashMap<>(before);
        boolean failed = reply.status() != 0;
        int depth = 0;
        for (List<String> words : commands(reply.code())) {
            depth += Collections.frequency(words, "{") + (words.get(0).endsWith("(){") ? 1 : 0);
            if (depth > 0) {
                depth -= Collections.frequency(words, "}");
            } else if (words.get(0).matches("(?s)\\w+=.*")) {
                String[] pair = words.get(0).split("=", 2);
                after.compute(pair[0], (name, old) -> pair[1].isEmpty() ? null : pair[1]);
            } else if (words.get(0).equals("unset")) {
                words.forEach(after::remove);
            } else if (RUNS_MORE.contains(words.get(0))) {
                return new Site.Unanswered("the module has the shell run "
                        + String.join(" ", words.subList(0, Math.min(2, words.size()))));
            } else {
                failed |= words.equals(List.of("false")) || words.equals(List.of("test", "0", "=", "1"));
            }
        }
        // Release 3 of Environment Modules says so only in words.
        return failed || reply.messages().contains(":ERROR:")
                ? new Site.Refused(cause(reply.messages()))
                : new Site.Loaded(after);
    }

    private static List<List<String>> commands(String code) {
        List<List<String>> commands = new ArrayList<>(List.of(new ArrayList<>()));
        for (ShellReader.Token token : ShellReader.tokens(code)) {
            if (token instanceof Word word) {
                commands.get(commands.size() - 1).add(word.text());
            } else if (token instanceof ShellReader.Operator) {
                commands.add(new ArrayList<>());
            }
        }
        commands.removeIf(List::isEmpty);
        return commands;
    }

    /** The first paragraph of the error. What follows it is advice, and the stack of modules. */
    private static String cause(String messages) {
        String cause = messages.replaceFirst("(?s)^.*?(?:detected the following error|ERROR):\\s*", "")
                .split("\\n\\s*\\n|\\n\\s*(?:ERROR|HINT):|While processing|Please check|\\n\\s*while executing", 2)[0]
                .replaceAll("\\s+", " ")
                .strip();
        return cause.isEmpty()
                ? "the module tool fails without a word"
                : cause.substring(0, Math.min(cause.length(), 240));
    }

    /** Of a terse {@code avail}: the names in each folder, without aliases and marks. */
    static Map<String, List<String>> listing(String text) {
        Map<String, List<String>> folders = new LinkedHashMap<>();
        List<String> names = new ArrayList<>();
        for (String line : text.lines().toList()) {
            Matcher heading = HEADING.matcher(line);
            String name = line.strip().replaceFirst("\\s*[(<].*", "");
            if (heading.matches()) {
                names = folders.computeIfAbsent(heading.group(1), folder -> new ArrayList<>());
            } else if (name.matches("[^\\s-]\\S*(?<!/)") && !line.contains("(@") && !line.contains("<@")) {
                names.add(name);
            }
        }
        return folders;
    }

    /** Of a {@code show}: those of these modules that it got to. */
    static List<Modulefile> shown(String text, List<String> names, List<String> parents) {
        List<Modulefile> modules = new ArrayList<>();
        Modulefile current = null;
        for (String line : text.lines().toList()) {
            Matcher heading = HEADING.matcher(line);
            Optional<String> name = heading.matches() ? nameOf(heading.group(1), names) : Optional.empty();
            if (name.isPresent()) {
                current = new Modulefile(name.get(), parents, heading.group(1), new ArrayList<>());
                modules.add(current);
            } else if (current != null) {
                current.actions().addAll(actions(words(line)));
            }
        }
        return modules;
    }

    private static Optional<String> nameOf(String file, List<String> names) {
        return names.stream()
                .filter(name -> file.endsWith("/" + name) || file.endsWith("/" + name + ".lua"))
                .max(Comparator.comparingInt(String::length));
    }

    /** Lmod shows a call of Lua, and Environment Modules a line of Tcl. */
    private static List<String> words(String line) {
        Matcher call = LUA.matcher(line);
        if (call.matches()) {
            return Stream.concat(
                            Stream.of(call.group(1)),
                            QUOTED.matcher(call.group(2)).results().map(quoted -> quoted.group(1)))
                    .toList();
        }
        return Tokens.words(
                line.replaceFirst("^module\\s+", "")
                        .replaceAll("[{}]|\\s(-d|--delim)\\s+\\S+|\\s--?[a-z-]+(=\\S*)?(?=\\s)", ""),
                " \t");
    }

    private static List<Action> actions(List<String> words) {
        String command = words.isEmpty() ? "" : words.get(0).replace('_', '-');
        if (command.matches("(pre|ap)pend-path|setenv|pushenv") && words.size() > 2) {
            Verb verb = command.endsWith("env") ? Verb.SET : command.startsWith("pre") ? Verb.PREPEND : Verb.APPEND;
            String value = String.join(verb == Verb.SET ? " " : ":", words.subList(2, words.size()));
            return List.of(new Action(verb, words.get(1), value));
        } else if (command.equals("use")) {
            return List.of(new Action(Verb.PREPEND, "MODULEPATH", String.join(":", words.subList(1, words.size()))));
        } else if (LOADS.contains(command)) {
            return words.stream()
                    .skip(1)
                    .map(name -> new Action(Verb.LOAD, name, ""))
                    .toList();
        }
        return UNPLAIN.matcher(command).matches() ? List.of(new Action(Verb.OTHER, "", "")) : List.of();
    }
}
