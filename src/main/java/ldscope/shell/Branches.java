package ldscope.shell;

import java.util.ArrayList;
import java.util.List;

/** Conditions and loops. Where a test cannot be decided, both ways are followed, and what they leave different is unknown. */
final class Branches {
    /** A loop that is still going then is taken as one that may go round any number of times. */
    private static final int MOST_ROUNDS = 200;

    private final Shell shell;

    /** Ways that left a loop or a function early, until they meet the others at its end. */
    private final List<ShellState> left = new ArrayList<>();

    private int tests;

    Branches(Shell shell) {
        this.shell = shell;
    }

    /** Whether the script looks at how the present command ends, so that {@code set -e} does not. */
    boolean isTested() {
        return tests > 0;
    }

    ExitStatus tested(Command test) {
        tests++;
        ExitStatus status = test.run(shell);
        tests--;
        return status;
    }

    ExitStatus andOr(Command first, boolean and, Command second) {
        ExitStatus status = tested(first);
        if (shell.state.flow != ShellState.Flow.ON || status == ExitStatus.of(!and)) {
            return status;
        } else if (status == ExitStatus.UNKNOWN) {
            return choose(status, second, Command.NOTHING, shell.transcript.line());
        } else if (status == ExitStatus.PRESUMED && !and) {
            shell.transcript.perhaps(() -> shell.subshell(second));
            return status;
        }
        return second.run(shell);
    }

    ExitStatus choose(ExitStatus test, Command then, Command otherwise, int line) {
        if (shell.state.flow != ShellState.Flow.ON) {
            return test;
        } else if (test == ExitStatus.TRUE || test == ExitStatus.FALSE) {
            return (test == ExitStatus.TRUE ? then : otherwise).run(shell);
        }
        ShellState before = shell.state.copy();
        shell.transcript.perhaps(() -> then.run(shell));
        ShellState one = shell.state;
        shell.state = before;
        shell.transcript.perhaps(() -> otherwise.run(shell));
        shell.on(line);
        join(one);
        return ExitStatus.UNKNOWN;
    }

    private void join(ShellState one) {
        ShellState other = shell.state;
        if (one.flow == ShellState.Flow.LOST || other.flow == ShellState.Flow.EXIT) {
            shell.state = one;
        } else if (one.flow == other.flow) {
            other.merge(one, shell.transcript.unknown("the outcome of its test"));
        } else if (one.flow != ShellState.Flow.EXIT && other.flow != ShellState.Flow.LOST) {
            shell.state = one.flow == ShellState.Flow.ON ? one : other;
            left.add(one.flow == ShellState.Flow.ON ? other : one);
        }
    }

    /** Runs a command that {@code break}, {@code continue} or {@code return} ends. */
    ExitStatus catching(ShellState.Flow flow, Command command) {
        int outer = left.size();
        ExitStatus status = command.run(shell);
        if (shell.state.flow == flow) {
            shell.state.flow = ShellState.Flow.ON;
        }
        for (int index = left.size() - 1; index >= outer; index--) {
            if (left.get(index).flow == flow) {
                ShellState early = left.remove(index);
                early.flow = ShellState.Flow.ON;
                join(early);
                status = ExitStatus.UNKNOWN;
            }
        }
        return status;
    }

    ExitStatus loop(Command test, Command body, int line) {
        return catching(ShellState.Flow.BREAK, unused -> {
            for (int round = 0; shell.state.flow == ShellState.Flow.ON; round++) {
                ExitStatus holds = tested(test);
                if (holds == ExitStatus.FALSE) {
                    break;
                } else if (holds != ExitStatus.TRUE || round == MOST_ROUNDS) {
                    return anyNumberOfTimes(body, line);
                }
                catching(ShellState.Flow.CONTINUE, body);
            }
            return ExitStatus.TRUE;
        });
    }

    ExitStatus forEach(String name, List<String> items, Command body, int line) {
        return catching(ShellState.Flow.BREAK, unused -> {
            for (int round = 0; round < items.size() && shell.state.flow == ShellState.Flow.ON; round++) {
                String item = round < MOST_ROUNDS
                        ? items.get(round)
                        : shell.on(line).transcript.unknown("$" + name);
                shell.set(name, item);
                if (Unknown.isIn(item)) {
                    anyNumberOfTimes(body, line);
                } else {
                    catching(ShellState.Flow.CONTINUE, body);
                }
                round = round < MOST_ROUNDS ? round : items.size();
            }
            return ExitStatus.TRUE;
        });
    }

    /** A loop is written to go round. The second round starts with all that the first changed unknown, and so stands for every later one. */
    private ExitStatus anyNumberOfTimes(Command body, int line) {
        ShellState before = shell.state.copy();
        catching(ShellState.Flow.CONTINUE, body);
        shell.on(line);
        join(before);
        choose(ExitStatus.UNKNOWN, unused -> catching(ShellState.Flow.CONTINUE, body), Command.NOTHING, line);
        return ExitStatus.TRUE;
    }

    ExitStatus match(String subject, List<Command.Arm> arms, int line) {
        for (int index = 0; index < arms.size(); index++) {
            ExitStatus matches = arms.get(index).patterns().stream()
                    .map(pattern -> Conditions.matches(shell.expansion.text(pattern), subject))
                    .reduce(ExitStatus.FALSE, ExitStatus::or);
            if (matches != ExitStatus.FALSE) {
                List<Command.Arm> rest = arms.subList(index + 1, arms.size());
                return choose(matches, arms.get(index).body(), unused -> match(subject, rest, line), line);
            }
        }
        return ExitStatus.TRUE;
    }
}
