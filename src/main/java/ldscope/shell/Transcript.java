package ldscope.shell;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** What came of following some shell code, and of all that it started. */
public final class Transcript {
    public static final String EXHAUSTED = "it takes more commands, or calls itself more deeply, than the limit";

    /** Far above any real script, with its loops unrolled. */
    private static final int MOST_COMMANDS = 20_000;

    /** Scripts and functions inside each other. */
    private static final int MOST_NESTED = 60;

    /**
     * A command of the shell's own that fails.
     *
     * @param subject the module, file, folder or variable
     * @param message a sentence without a full stop
     * @param endsScript whether nothing runs after it
     */
    public record Failure(
            Reason reason,
            String subject,
            String message,
            boolean endsScript,
            List<ScriptLine> lines,
            Environment environment) {}

    public enum Reason {
        MODULE,
        COMMAND,
        FILE,
        FOLDER,
        VARIABLE
    }

    /** A line of a script, or of what was typed. */
    private record Step(List<ScriptLine> lines, UnaryOperator<Environment> change) implements EnvironmentStep {
        @Override
        public String title() {
            return lines.isEmpty()
                    ? "the job's line"
                    : lines.get(lines.size() - 1).toString();
        }

        @Override
        public OptionalInt line() {
            return ScriptLine.lineOf(lines);
        }

        @Override
        public Environment apply(Environment before) {
            return change.apply(before);
        }
    }

    public final List<Gap> gaps = new ArrayList<>();
    public final List<Failure> failures = new ArrayList<>();
    public final Set<String> notChecked = new LinkedHashSet<>();
    public final Set<String> files = new LinkedHashSet<>();
    public final MadeFiles made = new MadeFiles();

    /** Those that a shell has passed on with {@code export -f}. */
    final Map<String, ShellState.Function> exportedFunctions = new HashMap<>();

    /** Whether the script is ready for the present command not to be there. */
    public boolean isProbing;

    /** Outermost first. Code that stands in no file, as after {@code bash -c}, has an empty script. */
    private final List<ScriptLine> frames = new ArrayList<>(List.of(new ScriptLine("", 1)));

    private final Map<Integer, ScriptListing.Fate> fates = new HashMap<>();

    private String script = "";
    private List<String> text = List.of();

    private boolean failed;
    private int lastLine;
    private int doubts;
    private int commands;
    private int exits;

    public List<ScriptLine> lines() {
        return frames.stream().filter(frame -> !frame.script().isEmpty()).toList();
    }

    String script() {
        return frames.get(frames.size() - 1).script();
    }

    int line() {
        return frames.get(frames.size() - 1).line();
    }

    void moveTo(int line, int last) {
        frames.set(frames.size() - 1, new ScriptLine(script(), line));
        lastLine = lines().size() == 1 && !script().isEmpty() ? last : lastLine;
        mark(ScriptListing.Fate.FOLLOWED);
    }

    /** Follows something with its lines counted in this script. */
    public ExitStatus within(String path, Supplier<ExitStatus> following) {
        frames.add(new ScriptLine(path, 1));
        ExitStatus status = following.get();
        frames.remove(frames.size() - 1);
        return status;
    }

    /** The first script that is run, and not merely sourced, is the one that is listed, unless it is a container runtime's own. */
    void list(String path, String content) {
        if (script.isEmpty() && lines().isEmpty() && !path.startsWith("/.")) {
            script = path;
            text = content.lines().toList();
        }
    }

    public boolean isExhausted() {
        return ++commands > MOST_COMMANDS || frames.size() > MOST_NESTED;
    }

    /** Follows something that may never run. */
    void perhaps(Runnable following) {
        doubts++;
        following.run();
        doubts--;
    }

    public boolean isCertain() {
        return doubts == 0;
    }

    public EnvironmentStep step(UnaryOperator<Environment> change) {
        return new Step(lines(), change);
    }

    /** The mark of a value that is not known from this line on. */
    public String unknown(String source) {
        return new Unknown(source, lines(), false).mark();
    }

    public void mark(ScriptListing.Fate fate) {
        failed |= fate == ScriptListing.Fate.FAILS;
        List<ScriptLine> lines = lines();
        if (!lines.isEmpty() && lines.get(0).script().equals(script)) {
            IntStream.rangeClosed(
                            lines.get(0).line(), Math.max(lastLine, lines.get(0).line()))
                    .forEach(line -> mark(line, fate));
        }
    }

    private void mark(int line, ScriptListing.Fate fate) {
        fates.merge(line, fate, BinaryOperator.maxBy(Comparator.naturalOrder()));
    }

    public ExitStatus gap(String subject, String why, String advice, boolean onward) {
        return add(new Gap(lines(), Unknown.shown(subject), Unknown.shown(why), advice, onward));
    }

    /** It is laid to the line on which the value arose. */
    public ExitStatus dependsOn(String what, String value) {
        Unknown unknown = Unknown.in(value).orElseThrow();
        boolean typed = unknown.from().isEmpty();
        boolean isVariable = unknown.source().matches("\\$[a-zA-Z_]\\w*");
        return add(new Gap(
                lines().containsAll(unknown.from()) ? lines() : unknown.from(),
                unknown.source(),
                Unknown.shown(what) + " depends on " + unknown.source()
                        + (typed && lines().isEmpty() ? "" : ", which is not known"),
                isVariable
                        ? "Give its value with --env " + unknown.source().substring(1) + "=VALUE"
                        : unknown.source().matches("\\$[\\d@*]")
                                ? "Give the script its arguments: --job 'bash SCRIPT ARGUMENTS'"
                                : "",
                lines().isEmpty()));
    }

    private ExitStatus add(Gap gap) {
        mark(ScriptListing.Fate.NOT_FOLLOWED);
        ScriptLine.lineOf(gap.lines()).stream()
                .filter(line -> gap.lines().get(0).script().equals(script))
                .flatMap(line -> IntStream.rangeClosed(line, gap.onward() ? text.size() : line))
                .filter(line ->
                        line <= text.size() && !text.get(line - 1).strip().matches("(#.*)?"))
                .forEach(line -> mark(line, ScriptListing.Fate.NOT_FOLLOWED));
        if (gaps.stream()
                .noneMatch(known -> known.subject().equals(gap.subject())
                        && (gap.subject().equals("limit")
                                || ScriptLine.lineOf(known.lines()).equals(ScriptLine.lineOf(gap.lines()))))) {
            gaps.add(gap);
        }
        return ExitStatus.UNKNOWN;
    }

    public Optional<ScriptListing> listing() {
        List<ScriptListing.Line> lines = IntStream.range(0, text.size())
                .mapToObj(index -> new ScriptListing.Line(
                        index + 1, text.get(index), fates.getOrDefault(index + 1, ScriptListing.Fate.IDLE)))
                .toList();
        return script.isEmpty() ? Optional.empty() : Optional.of(new ScriptListing(script, lines));
    }

    /** How often an {@code exit} has been followed, on whichever branch. */
    public int exits() {
        return exits;
    }

    void noteExit() {
        exits++;
    }

    boolean hasFailed() {
        return failed;
    }

    /** Empty, and with its gaps taken back, unless it is followed to its end and comes out {@code good}. */
    Optional<ExitStatus> trying(Supplier<ExitStatus> following, BooleanSupplier good) {
        int before = gaps.size();
        Map<Integer, ScriptListing.Fate> marks = Map.copyOf(fates);
        ExitStatus status = following.get();
        if (gaps.size() == before && good.getAsBoolean()) {
            return Optional.of(status);
        }
        gaps.subList(before, gaps.size()).clear();
        fates.clear();
        fates.putAll(marks);
        return Optional.empty();
    }
}
