package ldscope.shell;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The shell's {@code module} and {@code ml}, which the site's module tool answers. */
record ModuleCommand(Shell shell) {
    ExitStatus run(List<String> words) {
        List<String> arguments = words.stream()
                .skip(1)
                .filter(word ->
                        !word.matches("-[qstfv]|--(quiet|silent|terse|redirect|no.redirect|ignore.cache|expert)"))
                .toList();
        String verb = arguments.stream()
                .filter(word -> !word.startsWith("--"))
                .findFirst()
                .orElse("list");
        if (verb.matches(
                "li(st)?|av(ail)?|show|display|spider|whatis|help|key(word)?|overview|ov|is-.*|savelist|describe")) {
            return verb.startsWith("is-") ? ExitStatus.UNKNOWN : ExitStatus.PRESUMED;
        }
        Optional<String> unknown = Stream.concat(
                        arguments.stream(),
                        Stream.of("MODULEPATH", "LOADEDMODULES").map(shell.environment()::variable))
                .filter(Unknown::isIn)
                .findFirst();
        if (unknown.isPresent()) {
            return shell.faults.loseTo(unknown.get(), "which module it takes");
        } else if (words.get(0).equals("ml")
                && !verb.matches(
                        "(try-)?(load|add)|unload|rm|del|swap|sw|switch|purge|reset|restore|r|(un)?use|update|save")) {
            List<String> gone = arguments.stream()
                    .filter(word -> word.matches("-[^-].*"))
                    .map(word -> word.substring(1))
                    .toList();
            List<String> added =
                    arguments.stream().filter(word -> !word.startsWith("-")).toList();
            ExitStatus unloaded = gone.isEmpty()
                    ? ExitStatus.TRUE
                    : run(Stream.concat(Stream.of("module", "unload"), gone.stream())
                            .toList());
            return added.isEmpty() || unloaded != ExitStatus.TRUE
                    ? unloaded
                    : run(Stream.concat(Stream.of("module", "load"), added.stream())
                            .toList());
        }
        String command = "module " + String.join(" ", arguments);
        Modules.Answer answer = shell.context
                .modules()
                .run(arguments, shell.environment().with("PATH", shell.expansion.joined("PATH")));
        if (answer instanceof Modules.Done done) {
            shell.change(before -> done.after());
            return ExitStatus.TRUE;
        }
        return answer instanceof Modules.Refused refused
                ? shell.faults.fail(
                        Transcript.Reason.MODULE,
                        arguments.get(arguments.size() - 1),
                        command + " fails: " + refused.why())
                : shell.faults.lose(
                        command, "what " + command + " does is not known: " + ((Modules.Unanswered) answer).why(), "");
    }
}
