package ldscope.diagnosis;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.Internal;

/**
 * Something that would cure a finding. ldscope only ever pretends to do it.
 *
 * <p>A rule proposes fixes in any order, with {@link #of}, {@link #setting}, {@link #running} or {@link #advice}. The
 * diagnosis sorts them by harm and adds their costs, and the analysis tries those that have changes.
 *
 * @param changes how to simulate it; empty for advice such as a rebuild
 * @param run a command that cannot be simulated, such as a package manager's; else empty
 * @param costs what else it does, a sentence each
 * @param unchecked what it touches that the check could not cover; else empty
 */
public record Fix(
        String text,
        List<Change> changes,
        Check check,
        @Internal Harm harm,
        @Internal String run,
        @Internal List<String> costs,
        @Internal String unchecked) {
    /** What resolving again with the fix showed. A fix that fails the check is not offered. */
    public enum Check {
        NOT_TRIED,
        /** The finding is gone and nothing as bad appears, but another error still stops its programs. */
        PARTIAL,
        VERIFIED
    }

    @Internal
    public Fix {}

    public Fix(String text, List<Change> changes, Check check) {
        this(
                text,
                changes,
                check,
                changes.stream().map(Fix::harmOf).max(Harm::compareTo).orElse(Harm.REBUILD),
                "",
                List.of(),
                "");
    }

    private static Harm harmOf(Change change) {
        if (change instanceof Change.SetVariable
                || change instanceof Change.LinkFirst
                || change instanceof Change.RunModules) {
            return Harm.VARIABLE;
        }
        return change instanceof Change.SetSearchPath || change instanceof Change.RemoveNeeded ? Harm.EDIT : Harm.SITE;
    }

    public static Fix advice(String text) {
        return of(text);
    }

    public static Fix of(String text, Change... changes) {
        return of(text, List.of(changes));
    }

    @Internal
    public static Fix of(String text, List<? extends Change> changes) {
        return new Fix(text, List.copyOf(changes), Check.NOT_TRIED);
    }

    @Internal
    public static Fix setting(String text, Map<String, String> variables) {
        return of(
                text,
                new TreeMap<>(variables)
                        .entrySet().stream()
                                .map(set -> new Change.SetVariable(set.getKey(), set.getValue()))
                                .toList());
    }

    /** Each word of the command that comes from a sysroot must be {@linkplain Quoting#quote quoted}. */
    @Internal
    public static Fix running(String text, String command, Harm harm) {
        return new Fix(text, List.of(), Check.NOT_TRIED, harm, command, List.of(), "");
    }

    /** For a fix whose harm its changes do not show. Advice counts as a rebuild unless it says otherwise. */
    @Internal
    public Fix ranked(Harm other) {
        return new Fix(text, changes, check, other, run, costs, unchecked);
    }

    @Internal
    public Fix costing(String sentence) {
        return new Fix(
                text,
                changes,
                check,
                harm,
                run,
                Stream.concat(costs.stream(), Stream.of(sentence)).distinct().toList(),
                unchecked);
    }

    public Fix checked(Check result) {
        return checked(result, "");
    }

    @Internal
    public Fix checked(Check result, String beyondReach) {
        return new Fix(text, changes, result, harm, run, costs, beyondReach);
    }

    public boolean verified() {
        return check == Check.VERIFIED;
    }

    /** What the check showed, such as "verified"; empty if it was not tried. */
    @Internal
    public String label() {
        String limit = unchecked.isEmpty() ? "" : "; not checked: " + unchecked;
        return switch (check) {
            case VERIFIED -> limit.isEmpty() ? "verified" : "verified for what was examined" + limit;
            case PARTIAL -> "cures this; other errors remain" + limit;
            case NOT_TRIED -> "";
        };
    }

    /** Such as "Fix (verified):". */
    @Internal
    public String heading() {
        return label().isEmpty() ? "Fix:" : "Fix (" + label() + "):";
    }

    /** Shell lines, ready to copy; empty for advice. */
    public String command() {
        return changes.isEmpty() ? run : changes.stream().map(Change::shell).collect(Collectors.joining("\n"));
    }

    /** The variables that it sets; an empty value unsets one. */
    public Map<String, String> env() {
        Map<String, String> env = new TreeMap<>();
        for (Change change : changes) {
            if (change instanceof Change.SetVariable set) {
                env.put(set.name(), set.value());
            }
        }
        return env;
    }
}
