package ldscope.shell;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;

/** What {@code set} and {@code shopt} switch. Each option is kept under its long name, after a dash. */
record ShellOptions(ShellState state) {
    private static final Map<Character, String> LETTERS =
            Map.of('e', "errexit", 'u', "nounset", 'a', "allexport", 'f', "noglob");

    ExitStatus set(List<String> arguments) {
        Deque<String> words = new ArrayDeque<>(arguments);
        while (!words.isEmpty() && words.getFirst().matches("[-+][a-zA-Z]+")) {
            String word = words.pop();
            for (int at = 1; at < word.length(); at++) {
                char letter = word.charAt(at);
                String name = letter == 'o' ? words.poll() : LETTERS.get(letter);
                if (name != null) {
                    state.turn(name, word.startsWith("-"));
                }
            }
        }
        if (!words.isEmpty()) {
            state.locals.put(
                    "@",
                    words.stream().skip(words.getFirst().equals("--") ? 1 : 0).toList());
            state.turn(ShellState.UNKNOWN_ARGUMENTS, false);
        }
        return ExitStatus.TRUE;
    }

    /** With neither {@code -s} nor {@code -u} it is a question. */
    ExitStatus shopt(List<String> arguments) {
        boolean sets = arguments.stream().anyMatch(word -> word.matches("-\\w*s\\w*"));
        if (!sets && arguments.stream().noneMatch(word -> word.matches("-\\w*u\\w*"))) {
            return ExitStatus.UNKNOWN;
        }
        arguments.stream().filter(word -> !word.startsWith("-")).forEach(name -> state.turn(name, sets));
        return ExitStatus.TRUE;
    }
}
