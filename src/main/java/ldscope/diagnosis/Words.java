package ldscope.diagnosis;

import java.util.Collection;
import java.util.HashSet;
import java.util.function.Function;
import ldscope.Internal;
import ldscope.sysroot.Prose;

/** Counts and lists as a sentence wants them. */
public final class Words {
    private Words() {}

    /** "1 library", "2 libraries". */
    public static String count(long number, String noun) {
        return number + " "
                + (number == 1 ? noun : noun.endsWith("y") ? noun.substring(0, noun.length() - 1) + "ies" : noun + "s");
    }

    /** "Both nodes", "All 3 nodes". */
    @Internal
    public static String all(long number, String noun) {
        return number == 2 ? count(number, noun).replaceFirst("2", "Both") : "All " + count(number, noun);
    }

    /** "a", "a and b", "a, b, c and 4 more": each item once. */
    public static String list(Collection<String> items) {
        return Prose.list(items);
    }

    @Internal
    public static <T> String list(Collection<T> items, Function<? super T, String> name) {
        return list(items.stream().map(name).toList());
    }

    /** "the CUDA toolkit", but "ROCm": a name that ends in a common noun takes the article. */
    @Internal
    public static String the(String name) {
        return name.contains(" ") && Character.isLowerCase(name.charAt(name.lastIndexOf(' ') + 1))
                ? "the " + name
                : name;
    }

    /** The list, then a verb that agrees with it: "a needs", "a and b need", "a is", "a and b are". */
    @Internal
    public static String subjects(Collection<String> items, String verb) {
        String singular = verb.equals("are") ? "is" : verb + "s";
        return list(items) + " " + (new HashSet<>(items).size() == 1 ? singular : verb);
    }

    @Internal
    public static <T> String subjects(Collection<T> items, Function<? super T, String> name, String verb) {
        return subjects(items.stream().map(name).toList(), verb);
    }
}
