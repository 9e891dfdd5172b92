package ldscope.catalogue;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import ldscope.elf.Soname;
import ldscope.elf.Tokens;

/**
 * One part of a catalogue file: {@code [TYPE NAME]} and its lines. It notes which keys are read, and those are its schema: a
 * key that a file has and no record reads is an error, so neither side can misspell one unnoticed.
 */
final class Section {
    final String type;
    final String name;
    final Map<String, String> values = new LinkedHashMap<>();
    final Set<String> keysRead = new TreeSet<>();

    /** A sentence for each value that is not one of those that its key takes. */
    final List<String> oddValues = new ArrayList<>(0);

    Section(String type, String name) {
        this.type = type;
        this.name = name;
    }

    String text(String key) {
        keysRead.add(key);
        return values.getOrDefault(key, "");
    }

    /** In lower case; empty if the key is not set. */
    String oneOf(String key, List<String> choices, String otherwise) {
        String value = text(key).toLowerCase(Locale.ROOT);
        if (value.isEmpty() || choices.contains(value)) {
            return value;
        }
        oddValues.add("[" + (type + " " + name).strip() + "] has " + key + " = " + text(key) + ", which is not one of "
                + String.join(", ", choices) + "; it is taken as " + otherwise);
        return otherwise;
    }

    boolean says(String key) {
        return oneOf(key, List.of("yes", "no"), "no").equals("yes");
    }

    List<String> words(String key) {
        return Tokens.words(text(key), " \n");
    }

    /** The values of a repeated key, in a section that holds sentences. */
    List<String> lines(String key) {
        return Tokens.words(text(key), "\n");
    }

    /** Those values as one paragraph. */
    String prose(String key) {
        return text(key).replace('\n', ' ');
    }

    /** Words of the form {@code NAME:VALUE}. */
    Map<String, String> pairs(String key) {
        Map<String, String> pairs = new LinkedHashMap<>();
        for (String word : words(key)) {
            int colon = word.indexOf(':');
            pairs.putIfAbsent(word.substring(0, Math.max(colon, 0)), word.substring(colon + 1));
        }
        return pairs;
    }

    /** Every key that is not read yet, for a type whose keys are data themselves. */
    Map<String, String> rest() {
        Map<String, String> rest = new LinkedHashMap<>(values);
        rest.keySet().removeAll(keysRead);
        keysRead.addAll(rest.keySet());
        return rest;
    }

    /** The patterns of its libraries, each up to its {@code .so}. */
    List<String> libraries() {
        List<String> stems = new ArrayList<>();
        for (String pattern : words("libraries")) {
            stems.add(Soname.stem(pattern));
        }
        return stems;
    }
}
