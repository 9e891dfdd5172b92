package ldscope.shell;

import java.util.ArrayList;
import java.util.List;
import ldscope.sysroot.Folder;
import ldscope.sysroot.Glob;
import ldscope.sysroot.Lookup;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;

/**
 * What {@code test}, {@code [} and {@code [[} say.
 *
 * @param isDouble whether it is {@code [[}, where {@code =} takes a pattern
 */
record Conditions(Shell shell, boolean isDouble) {
    /** Between {@code [[} and {@code ]]}, where words are not split. */
    ExitStatus testTyped(List<Word> words) {
        List<String> expanded = new ArrayList<>();
        for (Word word : words) {
            boolean isPattern =
                    !expanded.isEmpty() && expanded.get(expanded.size() - 1).matches("==?|!=");
            expanded.add(isPattern ? shell.expansion.pattern(word) : shell.expansion.text(word));
        }
        return test(expanded);
    }

    ExitStatus test(List<String> words) {
        for (String joint : isDouble ? List.of("||", "&&") : List.of("-o", "-a")) {
            int depth = 0;
            for (int at = 0; at < words.size() - 1; at++) {
                depth += words.get(at).equals("(") ? 1 : words.get(at).equals(")") ? -1 : 0;
                if (depth == 0 && at > 0 && words.get(at).equals(joint)) {
                    ExitStatus left = test(words.subList(0, at));
                    ExitStatus right = test(words.subList(at + 1, words.size()));
                    return joint.matches("-o|\\|\\|")
                            ? left.or(right)
                            : left.not().or(right.not()).not();
                }
            }
        }
        int size = words.size();
        if (size < 2) {
            return size == 0 ? ExitStatus.FALSE : unary("-n", words.get(0));
        } else if (words.get(0).equals("!")) {
            return test(words.subList(1, size)).not();
        } else if (words.get(0).equals("(") && words.get(size - 1).equals(")")) {
            return test(words.subList(1, size - 1));
        }
        return size == 2
                ? unary(words.get(0), words.get(1))
                : size == 3 ? binary(words.get(0), words.get(1), words.get(2)) : ExitStatus.UNKNOWN;
    }

    private ExitStatus unary(String operator, String word) {
        if (operator.equals("-n") || operator.equals("-z")) {
            String text = Unknown.withoutUnset(word);
            ExitStatus some = Unknown.isSomething(text)
                    ? ExitStatus.TRUE
                    : text.isEmpty() ? ExitStatus.FALSE : ExitStatus.UNKNOWN;
            return operator.equals("-n") ? some : some.not();
        } else if (operator.equals("-v")) {
            return unary(
                    "-n",
                    String.join(
                            "",
                            shell.expansion.value(word).stream()
                                    .map(value -> value.isEmpty() ? "set" : value)
                                    .toList()));
        } else if (Unknown.withoutUnset(word).isEmpty() || operator.equals("-t")) {
            return ExitStatus.FALSE;
        }
        String path = shell.environment().absolute(word);
        Lookup found = shell.environment().root().lookup(path);
        if (Unknown.isIn(path)
                || found instanceof Lookup.Unknown
                || shell.transcript.made.mayDiffer(path, found instanceof Lookup.Absent)) {
            return ExitStatus.UNKNOWN;
        }
        return switch (operator) {
            case "-e", "-r" -> ExitStatus.of(!(found instanceof Lookup.Absent));
            case "-f" -> ExitStatus.of(found instanceof RootFile);
            case "-d" -> ExitStatus.of(found instanceof Folder);
            case "-s" -> ExitStatus.of(found instanceof RootFile file ? file.size() > 0 : found instanceof Folder);
            case "-x" -> ExitStatus.of(found instanceof RootFile file ? file.isExecutable() : found instanceof Folder);
            case "-h", "-L" ->
                ExitStatus.of(shell.environment()
                        .root()
                        .folder(PosixPath.parent(path))
                        .filter(folder -> !shell.environment()
                                .root()
                                .endOfLinks(path)
                                .equals(PosixPath.join(folder.path(), PosixPath.name(path))))
                        .isPresent());
            default -> found instanceof Lookup.Absent ? ExitStatus.FALSE : ExitStatus.UNKNOWN;
        };
    }

    private ExitStatus binary(String left, String operator, String right) {
        if (operator.matches("==?|!=")) {
            ExitStatus same = matches(isDouble ? right : Expansion.literal(right), left);
            return operator.equals("!=") ? same.not() : same;
        } else if (!left.matches("-?\\d{1,18}")
                || !right.matches("-?\\d{1,18}")
                || !operator.matches("-(eq|ne|[lg][te])")) {
            return ExitStatus.UNKNOWN;
        }
        int order = Long.compare(Long.parseLong(left), Long.parseLong(right));
        return ExitStatus.of(operator.matches(order < 0 ? "-ne|-l." : order > 0 ? "-ne|-g." : "-eq|-[lg]e"));
    }

    ExitStatus matches(String pattern, String subject) {
        String glob = Unknown.withoutUnset(pattern);
        String text = Unknown.withoutUnset(subject);
        return (Unknown.isIn(glob + text) || shell.state.has("nocasematch")) && !glob.equals("*")
                ? ExitStatus.UNKNOWN
                : ExitStatus.of(Glob.matchesWithSets(glob, text));
    }
}
