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

    /** Those of one type, of a file's records. */
    static <T> List<T> only(Class<T> type, List<?> records) {
        return records.stream().filter(type::isInstance).map(type::cast).toList();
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
        Section section = null;
        for (int number = 1; number <= lines.size(); number++) {
            String line = withoutComment(lines.get(number - 1), section != null && PROSE.contains(section.type));
            if (line.startsWith("[") && line.endsWith("]")) {
                String[] title = (line.substring(1, line.length() - 1).strip() + " ").split(" ", 2);
                section = new Section(title[0].toLowerCase(Locale.ROOT), title[1].strip());
                if (!keys.isEmpty() && !keys.containsKey(section.type)) {
                    throw refusal(fileName, number, "'" + title[0] + "' is not one of " + keys.keySet());
                }
                sections.add(section);
            } else if (!line.isEmpty()) {
                int equals = line.indexOf('=');
                if (section == null || equals < 0) {
                    throw refusal(fileName, number, "expected [TYPE NAME], then lines of KEY = VALUE");
                }
                String key = line.substring(0, equals).strip().toLowerCase(Locale.ROOT);
                Set<String> allowed = keys.get(section.type);
                if (allowed != null && !allowed.contains(key)) {
                    throw refusal(fileName, number, "a " + section.type + " has no '" + key + "', only " + allowed);
                }
                add(section, key, line.substring(equals + 1).strip());
            }
        }
        return sections;
    }

    private static String withoutComment(String typed, boolean inProse) {
        String line = typed.replace('\t', ' ').replace('\u00a0', ' ').strip();
        int comment = line.indexOf(inProse && !line.startsWith("[") && !line.startsWith("#") ? " # " : "#");
        return comment < 0 ? line : line.substring(0, comment).strip();
    }

    private static void add(Section section, String key, String typed) {
        boolean isProse = PROSE.contains(section.type);
        String value = isProse
                ? typed.replaceFirst("^\"([^\"]*)\"$", "$1")
                : typed.replace("\"", "").strip();
        String plain = LISTS.contains(key) ? value.replace(',', ' ').replace("'", "") : value;
        String before = section.values.get(key);
        section.values.put(key, before == null ? plain : before + (isProse ? "\n" : " ") + plain);
    }

    private static Refusal refusal(String fileName, int line, String why) {
        return new Refusal(fileName + ", line " + line + ": " + why);
    }
}
