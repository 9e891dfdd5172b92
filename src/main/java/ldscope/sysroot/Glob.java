package ldscope.sysroot;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import ldscope.Internal;

/** Shell-style patterns over target names: {@code *} is any text, {@code ?} any one character. */
public final class Glob {
    private static final Pattern SET = Pattern.compile("\\[([!^]?+)(]?+(?:\\[:\\w++:]|[^]])*+)]");
    private static final Pattern MEMBER = Pattern.compile("\\[:(\\w++):]|(.)(?:-(.))?", Pattern.DOTALL);

    private Glob() {}

    public static boolean isPattern(String text) {
        return text.indexOf('*') >= 0 || text.indexOf('?') >= 0;
    }

    public static boolean matches(String pattern, String text) {
        return matches(pattern, Map.of(), text);
    }

    /** As the C library's {@code glob}, which also takes a set in brackets, such as {@code [0-9]} or {@code [![:alpha:]]}. */
    @Internal
    public static boolean matchesWithSets(String pattern, String text) {
        Map<Integer, IntPredicate> sets = new HashMap<>();
        StringBuilder plain = new StringBuilder();
        Matcher set = SET.matcher(pattern);
        while (set.find()) {
            set.appendReplacement(plain, "?");
            List<MatchResult> members = MEMBER.matcher(set.group(2)).results().toList();
            boolean negated = !set.group(1).isEmpty();
            sets.put(plain.length() - 1, c -> members.stream().anyMatch(member -> holds(member, (char) c)) != negated);
        }
        return matches(set.appendTail(plain).toString(), sets, text);
    }

    private static boolean holds(MatchResult member, char c) {
        if (member.group(1) == null) {
            return member.group(2).charAt(0) <= c
                    && c <= member.group(member.group(3) == null ? 2 : 3).charAt(0);
        }
        return switch (member.group(1)) {
            case "digit" -> Character.isDigit(c);
            case "alpha" -> Character.isLetter(c);
            case "alnum" -> Character.isLetterOrDigit(c);
            case "lower" -> Character.isLowerCase(c);
            case "upper" -> Character.isUpperCase(c);
            default -> false;
        };
    }

    /** @param sets by index, the {@code ?} that take only some characters */
    private static boolean matches(String pattern, Map<Integer, IntPredicate> sets, String text) {
        int p = 0;
        int star = -1;
        int resume = 0;
        for (int t = 0; t < text.length(); ) {
            boolean more = p < pattern.length();
            if (more && pattern.charAt(p) == '*') {
                star = p++;
                resume = t;
            } else if (more
                    && (pattern.charAt(p) == '?'
                            ? !sets.containsKey(p) || sets.get(p).test(text.charAt(t))
                            : pattern.charAt(p) == text.charAt(t))) {
                p++;
                t++;
            } else if (star >= 0) {
                p = star + 1;
                t = ++resume;
            } else {
                return false;
            }
        }
        while (p < pattern.length() && pattern.charAt(p) == '*') {
            p++;
        }
        return p == pattern.length();
    }

    @Internal
    public static boolean matchesAny(List<String> patterns, String text) {
        for (String pattern : patterns) {
            if (matches(pattern, text)) {
                return true;
            }
        }
        return false;
    }
}
