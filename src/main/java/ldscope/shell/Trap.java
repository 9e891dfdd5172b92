package ldscope.shell;

import java.util.List;
import java.util.Locale;

/**
 * Code that a shell runs as it ends, or on a signal.
 *
 * @param isCertain whether it is sure to run
 */
record Trap(String signal, String code, String script, int line, boolean isCertain) {
    /** The command {@code trap}, without its options. */
    static ExitStatus set(List<String> operands, Shell shell) {
        boolean resets = operands.size() < 2 || operands.get(0).matches("-?|\\d+");
        for (String typed : operands.subList(resets ? 0 : 1, operands.size())) {
            String signal =
                    typed.toUpperCase(Locale.ROOT).replaceFirst("^SIG", "").replaceFirst("^0$", "EXIT");
            if (shell.state.traps.removeIf(trap -> trap.signal.equals(signal)) && !signal.equals("EXIT")) {
                shell.transcript.notChecked.add("what an earlier trap runs on " + signal);
            }
            if (!resets) {
                shell.state.traps.add(new Trap(
                        signal,
                        operands.get(0),
                        shell.transcript.script(),
                        shell.transcript.line(),
                        signal.equals("EXIT") && shell.transcript.isCertain()));
            }
        }
        return ExitStatus.TRUE;
    }

    /** A signal may come at any time. Its trap is followed once, in the state in which the shell ends. */
    static void followAll(Shell shell) {
        for (Trap trap : shell.state.flow == ShellState.Flow.LOST ? List.<Trap>of() : List.copyOf(shell.state.traps)) {
            Runnable following = () -> shell.subshell(same -> {
                shell.state.flow = ShellState.Flow.ON;
                return shell.transcript.within(
                        trap.script, () -> shell.on(trap.line).evaluate(trap.code));
            });
            if (trap.isCertain) {
                following.run();
            } else {
                shell.transcript.perhaps(following);
            }
        }
        shell.state.traps.clear();
    }
}
