package ldscope.catalogue;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import ldscope.sysroot.Refusal;

/** Reads the sections of a catalogue file. */
final class IniFile {
    /** People separate these with commas, and quote them. */
    private static final Set<String> LISTS = Set.of("libraries", "packages", "places");

    /** Sections of these types hold sentences: a {@code #} or a quotation mark in one is text, and lines stay apart. */
    private static final Set<String> PROSE = Set.of("message", "supplier", "cause", "feature");

    private IniFile() {}
    /** One of the files beside this class, each section as a record that must read all of its keys. */
    static <T> List<T> builtIn(String name, Function<Section, T> reader) {
        List<T> records = new ArrayList<>();
        for (Section section : builtIn(name)) {
            records.add(reader.apply(section));
            if (!section.keysRead.containsAll(section.values.keySet()) || !section.oddValues.isEmpty()) {
                throw new IllegalStateException(
                        name + ": [" + section.type + " " + section.name + "] does not fit its schema");
            }
        }
        return records;
    }

    static List<Section> builtIn(String name) {
        try (InputStream in = Objects.requireNonNull(IniFile.class.getResourceAsStream(name))) {
            return read(name, new String(in.readAllBytes(), UTF_8).lines().toList(), Map.of());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
    /** @param keys those that each type of section may have; if it is empty, any will do */
    static List<Section> read(String fileName, List<String> lines, Map<String, Set<String>> keys) {
        List<Section> sections = new ArrayList<>();
        for (int number = 1; number <= lines.size(); number++) {
            String whole = lines.get(number - 1)
                    .replace('\t', ' ')
                    .replace('\u00a0', ' ')
                    .strip();
            boolean prose = !sections.isEmpty()
                    && PROSE.contains(sections.get(sections.size() - 1).type)
                    && !whole.startsWith("[")
                    && !whole.startsWith("#");
            String line = whole.split(prose ? " # " : "#", -1)[0].strip();
            if (line.startsWith("[") && line.endsWith("]")) {
                String[] title = (line.substring(1, line.length() - 1).strip() + " ").split(" ", 2);
                String type = title[0].toLowerCase(Locale.ROOT);
                if (!keys.isEmpty() && !keys.containsKey(type)) {
                    throw refusal(fileName, number, "'" + title[0] + "' is not one of " + keys.keySet());
                }
                sections.add(new Section(type, title[1].strip()));
            } else if (!line.isEmpty()) {
                if (sections.isEmpty() || !line.contains("=")) {
                    throw refusal(fileName, number, "expected [TYPE NAME], then lines of KEY = VALUE");
                }
                Section section = sections.get(sections.size() - 1);
                String key = line.substring(0, line.indexOf('=')).strip().toLowerCase(Locale.ROOT);
                Set<String> allowed = keys.get(section.type);
                if (allowed != null && !allowed.contains(key)) {
                    throw refusal(fileName, number, "a " + section.type + " has no '" + key + "', only " + allowed);
                }
                String value = line.substring(line.indexOf('=') + 1).strip();
                add(
                        section,
                        key,
                        prose
                                ? value.replaceFirst("^\"([^\"]*)\"$", "$1")
                                : value.replace("\"", "").strip());
            }
        }
        return sections;
    }

    private static void add(Section section, String key, String value) {
        String plain = LISTS.contains(key) ? value.replace(',', ' ').replace("'", "") : value;
        String before = section.values.get(key);
        section.values.put(key, before == null ? plain : before + (PROSE.contains(section.type) ? "\n" : " ") + plain);
    }

    private static Refusal refusal(String fileName, int line, String why) {
        return new Refusal(fileName + ", line " + line + ": " + why);
    }
}
