package ldscope.shell;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** Conditions and loops. Where a test cannot be decided, both ways are followed, and what they leave different is unknown. */
final class Branches {
    /** A loop that is still going then is taken as one that may go round any number of times. */
    private static final int MOST_ROUNDS = 200;

    private final Shell shell;

    /** Ways that left a loop or a function early, until they meet the others at its end. */
    private final List<ShellState> left = new ArrayList<>();

    private int tests;
    private int loops;
    private int calls;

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
        } else if (status != ExitStatus.PRESUMED) {
            return second.run(shell);
        } else if (!and) {
            shell.transcript.perhaps(() -> shell.subshell(second));
            return status;
        }
        // The program is taken to succeed. But what runs only if it fails is examined too.
        ShellState failed = shell.state.copy();
        ExitStatus then = second.run(shell);
        if (shell.state.flow != ShellState.Flow.ON) {
            join(failed);
        }
        return then == ExitStatus.TRUE ? ExitStatus.PRESUMED : then;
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
        } else if (one.flow == other.flow && one.further.equals(other.further)) {
            other.merge(one, shell.transcript.unknown("the outcome of a test"));
        } else if (one.flow != ShellState.Flow.EXIT && other.flow != ShellState.Flow.LOST) {
            shell.state = one.flow == ShellState.Flow.ON ? one : other;
            left.add(one.flow == ShellState.Flow.ON ? other : one);
        }
    }

    /** Runs a function, or a file that is sourced. */
    ExitStatus returnable(Command command) {
        calls++;
        ExitStatus status = catching(ShellState.Flow.RETURN, command);
        calls--;
        return status;
    }

    boolean canReturn() {
        return calls > 0;
    }

    /** For {@code break} and {@code continue}, which do nothing outside a loop. */
    ExitStatus leaveLoops(ShellState.Flow last, String count) {
        if (Unknown.isIn(count)) {
            return shell.faults.loseTo(count, "which loop it leaves");
        }
        int levels = Math.min(count.matches("[1-9]\\d{0,8}") ? Integer.parseInt(count) : 1, loops);
        if (levels > 0) {
            shell.state.further = Stream.concat(
                            Collections.nCopies(levels - 1, ShellState.Flow.BREAK).stream(), Stream.of(last))
                    .toList();
            shell.state.resume();
        }
        return ExitStatus.TRUE;
    }

    private ExitStatus looping(Command rounds) {
        loops++;
        ExitStatus status = catching(ShellState.Flow.BREAK, rounds);
        loops--;
        return status;
    }

    /** Runs a command that {@code break}, {@code continue} or {@code return} ends. */
    private ExitStatus catching(ShellState.Flow flow, Command command) {
        int outer = left.size();
        ExitStatus status = command.run(shell);
        if (shell.state.flow == flow) {
            shell.state.resume();
        }
        for (int index = left.size() - 1; index >= outer; index--) {
            if (left.get(index).flow == flow) {
                ShellState early = left.remove(index);
                early.resume();
                join(early);
                status = ExitStatus.UNKNOWN;
            }
        }
        return status;
    }

    ExitStatus loop(Command test, Command body, int line) {
        return looping(unused -> {
            for (int round = 0; shell.state.flow == ShellState.Flow.ON; round++) {
                ExitStatus holds = tested(test);
                if (holds == ExitStatus.FALSE
                        || (round == 0 && holds == ExitStatus.UNKNOWN && readsOptions(test, body))) {
                    break;
                } else if (holds != ExitStatus.TRUE || round == MOST_ROUNDS) {
                    return anyNumberOfTimes(body, line);
                }
                catching(ShellState.Flow.CONTINUE, body);
            }
            return ExitStatus.TRUE;
        });
    }

    /** A script with no word of its arguments takes its defaults. So a loop over them is examined, and changes nothing. */
    private boolean readsOptions(Command test, Command body) {
        ShellState open = shell.state;
        if (!open.has(ShellState.UNKNOWN_ARGUMENTS)) {
            return false;
        }
        ShellState none = open.copy();
        none.turn(ShellState.UNKNOWN_ARGUMENTS, false);
        shell.state = none;
        boolean isSkipped = tested(test) == ExitStatus.FALSE;
        shell.state = open;
        if (isSkipped) {
            shell.transcript.notChecked.add("a start with arguments");
            shell.transcript.perhaps(() -> shell.subshell(body));
        }
        return isSkipped;
    }

    ExitStatus forEach(String name, List<String> items, Command body, int line) {
        return looping(unused -> {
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
                    .map(pattern -> new Conditions(shell, true).matches(shell.expansion.pattern(pattern), subject))
                    .reduce(ExitStatus.FALSE, ExitStatus::or);
            if (matches != ExitStatus.FALSE) {
                List<Command.Arm> rest = arms.subList(index + 1, arms.size());
                return choose(matches, arms.get(index).body(), unused -> match(subject, rest, line), line);
            }
        }
        return ExitStatus.TRUE;
    }
}
