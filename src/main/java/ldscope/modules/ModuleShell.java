package ldscope.modules;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import ldscope.elf.Tokens;
import ldscope.shell.Environment;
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
        History history = withFoldersAddedByHand(before);
        boolean namesFolders = words.get(0).endsWith("use");
        List<String> command = new ArrayList<>();
        for (String word : arguments) {
            boolean isPath =
                    word.startsWith("./") || word.startsWith("../") || (namesFolders && words.indexOf(word) > 0);
            command.add(isPath ? before.absolute(word) : word);
        }
        return go(before, history.then(command));
    }

    /** What a script has put on {@code MODULEPATH} itself counts as {@code module use}. */
    private History withFoldersAddedByHand(Environment shell) {
        History history = History.of(shell);
        if (site.after(history) instanceof Site.Loaded own) {
            for (String folder : Tokens.words(shell.variable("MODULEPATH"), ":")) {
                if (folder.startsWith("/") && !own.entries("MODULEPATH").contains(folder)) {
                    history = history.then(List.of("use", folder));
                }
            }
        }
        return history;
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
            return new Done(before.after(new ModuleStep(history, was.all(), now.all())));
        }
        return state instanceof Site.Refused refused
                ? new Refused(refused.why())
                : new Unanswered(
                        state instanceof Site.Unanswered none ? none.why() : "an earlier module command has no answer");
    }
}
