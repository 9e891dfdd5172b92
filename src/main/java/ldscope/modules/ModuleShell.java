package ldscope.modules;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.elf.Tokens;
import ldscope.shell.Environment;
import ldscope.shell.EnvironmentStep;
import ldscope.shell.Modules;

/**
 * The {@code module} command of a shell on a site.
 *
 * @param instead the commands that are pretended to have run, once a shell has run the others
 * @param runsSetup whether modulefiles that are neither the site's nor the caller's may be evaluated
 */
public record ModuleShell(Site site, Map<History, History> instead, boolean runsSetup) implements Modules {
    /** Nothing that a process gets depends on these. */
    private static final Set<String> ONLY_TELL = Set.of(
            "list",
            "avail",
            "av",
            "spider",
            "show",
            "display",
            "help",
            "whatis",
            "keyword",
            "key",
            "savelist",
            "describe",
            "is-loaded",
            "is-avail");

    private static final Set<String> CHANGE = Set.of(
            "load",
            "add",
            "try-load",
            "try-add",
            "unload",
            "rm",
            "del",
            "remove",
            "swap",
            "switch",
            "purge",
            "reset",
            "restore",
            "reload",
            "refresh",
            "update",
            "use",
            "unuse");

    /** Any other option may name a file to read or to write. */
    private static final Set<String> OPTIONS = Set.of(
            "--force",
            "-f",
            "-q",
            "--quiet",
            "-s",
            "--silent",
            "-a",
            "--append",
            "--prepend",
            "--auto",
            "--no-auto",
            "--ignore-cache",
            "--ignore_cache",
            "--latest",
            "-t",
            "--terse",
            "--redirect");

    @Override
    public Answer run(List<String> arguments, Environment before) {
        List<String> words =
                arguments.stream().filter(word -> !word.startsWith("-")).toList();
        if (words.isEmpty() || ONLY_TELL.contains(words.get(0))) {
            return new Done(before);
        } else if (!CHANGE.contains(words.get(0))
                || !OPTIONS.containsAll(
                        arguments.stream().filter(word -> word.startsWith("-")).toList())) {
            return new Unanswered("ldscope does not ask what 'module " + String.join(" ", arguments) + "' does");
        }
        History was = History.of(before);
        History now = was;
        // A script may also extend MODULEPATH by hand.
        for (String folder : site.after(was) instanceof Site.Loaded own
                ? Tokens.words(before.variable("MODULEPATH"), ":").stream()
                        .filter(entry -> entry.startsWith("/")
                                && !Tokens.words(own.all().getOrDefault("MODULEPATH", ""), ":")
                                        .contains(entry))
                        .toList()
                : List.<String>of()) {
            now = now.then(List.of("use", folder));
        }
        boolean namesFolders = words.get(0).endsWith("use");
        return go(
                before,
                now.then(arguments.stream()
                        .map(word -> word.startsWith("./")
                                        || word.startsWith("../")
                                        || (namesFolders && words.indexOf(word) > 0)
                                ? before.absolute(word)
                                : word)
                        .toList()));
    }

    /** From the commands that a shell has run to others. */
    public Answer go(Environment before, History wanted) {
        History history = instead.getOrDefault(wanted, wanted);
        Optional<String> foreign = history.commands().stream()
                .flatMap(List::stream)
                .filter(word -> word.contains("/")
                        && (word.startsWith("/") || word.contains(".."))
                        && !runsSetup
                        && !site.trusts(word))
                .findFirst();
        if (foreign.isPresent()) {
            return new Unanswered("the modulefiles in " + foreign.get()
                    + " are programs of someone else's, and are evaluated only with --run-setup");
        }
        Site.State state = site.afterTyped(history);
        if (state instanceof Site.Loaded now && site.after(History.of(before)) instanceof Site.Loaded was) {
            return new Done(before.after(new Difference(history, was.all(), now.all())));
        }
        return state instanceof Site.Refused refused
                ? new Refused(refused.why())
                : new Unanswered(
                        state instanceof Site.Unanswered none ? none.why() : "an earlier module command has no answer");
    }

    /** What the commands did to the tool's shell, done to one that may have other variables. */
    private record Difference(History history, Map<String, String> was, Map<String, String> now)
            implements EnvironmentStep {
        @Override
        public String title() {
            return history.isEmpty() ? "the shell" : "module " + String.join(" ", history.last());
        }

        @Override
        public Environment apply(Environment before) {
            Map<String, String> variables = new HashMap<>(before.variables());
            Stream.concat(was.keySet().stream(), now.keySet().stream())
                    .distinct()
                    .forEach(name -> {
                        String old = was.getOrDefault(name, "");
                        String value = now.getOrDefault(name, "");
                        if (!old.equals(value) && !name.startsWith("_")) {
                            boolean isList = History.isList(name)
                                    && !before.variable(name).equals(old)
                                    && !name.equals("MODULEPATH");
                            variables.put(name, isList ? merge(before.variable(name), old, value) : value);
                        }
                    });
            variables.values().removeIf(String::isEmpty);
            return history.noteIn(before.with(variables));
        }

        /** What came or moved to the front goes in front, what came at the end goes there, and what went goes. */
        private static String merge(String own, String was, String now) {
            List<String> old = Tokens.words(was, ":");
            List<String> entries = Tokens.words(now, ":");
            int end = entries.size();
            while (end > 0 && !old.contains(entries.get(end - 1)) && !Collections.disjoint(old, entries)) {
                end--;
            }
            int start = end;
            while (start > 0
                    && old.contains(entries.get(start - 1))
                    && (start == end || old.indexOf(entries.get(start - 1)) < old.indexOf(entries.get(start)))) {
                start--;
            }
            List<String> kept = entries.subList(start, end);
            Stream<String> middle = Tokens.split(own, ":").stream()
                    .filter(entry -> kept.contains(entry) || !(old.contains(entry) || entries.contains(entry)));
            return Stream.of(entries.subList(0, start).stream(), middle, entries.subList(end, entries.size()).stream())
                    .flatMap(part -> part)
                    .collect(Collectors.joining(":"));
        }
    }
}
