package ldscope.shell;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** What the redirections of a command or a block do: they start commands, give it its input, and write files. */
record Redirections(List<ShellReader.Redirection> all) {
    ExitStatus around(Shell shell, Command command) {
        return around(shell, false, command);
    }

    /** @param copies whether the command only passes its input on, as {@code cat} does */
    ExitStatus around(Shell shell, boolean copies, Command command) {
        Input outerInput = shell.input;
        Map<String, Boolean> replaces = new HashMap<>();
        for (ShellReader.Redirection redirection : all) {
            String target = shell.expansion.text(redirection.target());
            String operator = redirection.operator();
            if (target.startsWith("(") && target.endsWith(")")) {
                String printed = shell.output(redirection.target().text(), target);
                shell.input = operator.equals("<") ? new Input.Text(printed) : shell.input;
            } else if (operator.contains("<<")) {
                shell.input = new Input.Text(operator.contains("<<<") ? target : document(redirection, shell));
            } else if (operator.matches("0?<")) {
                shell.input = target.equals("/dev/null")
                        ? new Input.Text("")
                        : new Input.File(shell.environment().absolute(target));
            } else if (operator.contains(">") && !operator.endsWith("&") && !target.startsWith("/dev/")) {
                replaces.put(shell.environment().absolute(target), operator.matches("1?>"));
            }
        }
        Optional<String> copied =
                copies && shell.input instanceof Input.Text given ? Optional.of(given.text()) : Optional.empty();
        replaces.forEach((path, whole) -> shell.transcript.made.write(path, whole ? copied : Optional.empty()));

        boolean outerProbing = shell.transcript.isProbing;
        shell.transcript.isProbing |= shell.branches.isTested() && dropsErrors();
        int printed = shell.printed.length();
        ExitStatus status = command.run(shell);
        if (all.stream().anyMatch(redirection -> redirection.operator().matches("[1&]?>.?"))) {
            shell.printed.setLength(Math.min(printed, shell.printed.length()));
        }
        shell.transcript.isProbing = outerProbing;
        shell.input = outerInput;
        // A file may not be writable.
        return status == ExitStatus.TRUE && !replaces.isEmpty() ? ExitStatus.PRESUMED : status;
    }

    private static String document(ShellReader.Redirection redirection, Shell shell) {
        return redirection.target().pieces().stream().anyMatch(Word.Piece::quoted)
                ? redirection.document()
                : shell.expansion.text(
                        Expansion.word('"' + redirection.document().replace("\"", "\\\"") + '"'));
    }

    /** A command that is tested, with its errors thrown away, is how a script asks whether there is such a command. */
    private boolean dropsErrors() {
        return all.stream()
                .map(one -> " " + one.operator() + one.target().text())
                .collect(Collectors.joining())
                .matches(".*( [2&]>>?/dev/null| 1?>/dev/null 2>&1).*");
    }
}
