package ldscope.diagnosis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import ldscope.elf.Soname;
import ldscope.sysroot.Glob;
import ldscope.sysroot.Refusal;

/** What is known of libraries by name: which need a GPU, and which ship together. A site can add its own files. */
public final class Catalogue {
    private static final Map<String, Set<String>> KEYS = Map.of(
            "driver", Set.of("libraries", "places", "kernel-module"),
            "toolkit", Set.of("libraries", "places", "kernel-module"),
            "family", Set.of("libraries", "plugins"),
            "generations", Set.of("libraries"),
            "coexisting", Set.of("libraries"),
            "package", Set.of("libraries", "without-gpu", "every-node"),
            "runtime", Set.of("libraries"));

    private static final Catalogue BUILT_IN = new Catalogue(List.of()).with("the built-in catalogue", resource());

    /** One section of a catalogue file: {@code [TYPE NAME]} and its lines. */
    public record Group(String type, String name, Map<String, String> values) {
        /** Part of a GPU driver, so that only a node with a GPU has it. */
        public boolean isDriver() {
            return type.equals("driver");
        }

        String value(String key) {
            return values.getOrDefault(key, "");
        }

        List<String> words(String key) {
            return Arrays.stream(value(key).split(" "))
                    .filter(word -> !word.isEmpty())
                    .toList();
        }
    }

    private final List<Group> groups;
    private final List<List<String>> patterns;
    private final Map<String, List<Group>> byStem = new ConcurrentHashMap<>();

    private Catalogue(List<Group> groups) {
        this.groups = groups;
        this.patterns = groups.stream()
                .map(group ->
                        group.words("libraries").stream().map(Soname::stem).toList())
                .toList();
    }

    public static Catalogue builtIn() {
        return BUILT_IN;
    }

    /** This catalogue with a site's file ahead of it. Sections of one type and name are the same group. */
    public Catalogue with(String fileName, List<String> lines) {
        List<Group> added = new ArrayList<>();
        for (int number = 1; number <= lines.size(); number++) {
            String line = lines.get(number - 1)
                    .split("#", -1)[0]
                    .replace('\t', ' ')
                    .replace('\u00a0', ' ')
                    .strip();
            String where = fileName + ", line " + number + ": ";
            if (line.startsWith("[") && line.endsWith("]")) {
                String[] title = (line.substring(1, line.length() - 1).strip() + " ").split(" ", 2);
                if (!KEYS.containsKey(title[0].toLowerCase(Locale.ROOT))) {
                    throw new Refusal(where + "'" + title[0] + "' is not one of " + new TreeSet<>(KEYS.keySet()));
                }
                added.add(new Group(title[0].toLowerCase(Locale.ROOT), title[1].strip(), new HashMap<>()));
            } else if (!line.isEmpty()) {
                if (added.isEmpty() || !line.contains("=")) {
                    throw new Refusal(where + "expected [TYPE NAME], then lines of KEY = VALUE");
                }
                set(added.get(added.size() - 1), line, where);
            }
        }
        added.addAll(groups);
        return new Catalogue(added);
    }

    private static void set(Group group, String line, String where) {
        String key = line.substring(0, line.indexOf('=')).strip().toLowerCase(Locale.ROOT);
        Set<String> allowed = KEYS.getOrDefault(group.type(), Set.of());
        if (!allowed.contains(key)) {
            throw new Refusal(where + "a " + group.type() + " has no '" + key + "', only " + new TreeSet<>(allowed));
        }
        String value = line.substring(line.indexOf('=') + 1).replace("\"", "").strip();
        boolean list = key.equals("libraries") || key.equals("places");
        group.values()
                .merge(
                        key,
                        list ? value.replace(',', ' ').replace("'", "") : value,
                        (before, more) -> before + " " + more);
    }

    /** The driver or toolkit that a library name or path belongs to. */
    public Optional<Group> gpu(String library) {
        return first(library, "driver").or(() -> first(library, "toolkit"));
    }

    /** The libraries that must come from one install along with this one. */
    public Optional<Group> family(String library) {
        return first(library, "family");
    }

    /** The successive or rival versions of one library that this is among. */
    public Optional<Group> generations(String library) {
        return first(library, "generations");
    }

    /** Libraries such as libc, which nearly everything needs and which explain nothing. */
    public boolean isRuntime(String library) {
        return first(library, "runtime").isPresent();
    }

    Optional<Group> first(String library, String type) {
        for (Group group : byStem.computeIfAbsent(Soname.stem(library), this::matching)) {
            if (group.type().equals(type)) {
                return Optional.of(group);
            }
        }
        return Optional.empty();
    }

    Optional<Group> familyOfPlugins(String system) {
        return groups.stream()
                .filter(group -> group.value("plugins").equals(system))
                .findFirst();
    }

    private List<Group> matching(String stem) {
        List<Group> matching = new ArrayList<>(0);
        for (int i = 0; i < groups.size(); i++) {
            for (String pattern : patterns.get(i)) {
                if (Glob.matches(pattern, stem)) {
                    matching.add(groups.get(i));
                    break;
                }
            }
        }
        return matching;
    }

    private static List<String> resource() {
        try (InputStream in = Objects.requireNonNull(Catalogue.class.getResourceAsStream("catalogue.ini"))) {
            return new String(in.readAllBytes(), UTF_8).lines().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
