package ldscope.packages;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import ldscope.catalogue.Knowledge;
import ldscope.catalogue.Known;
import ldscope.elf.Soname;
import ldscope.sysroot.Glob;

/** Looks projects up in the catalogue, by what a manager calls a package or by a file's name. */
public final class Titles {
    /** A project that the catalogue knows. The sections of one name are one project, and the first to set a key has its way. */
    public record Entry(String title, List<Known.Title> sections) {
        public Project.Role role() {
            String role = first(Known.Title::role);
            return Arrays.stream(Project.Role.values())
                    .filter(known -> known.id().equals(role))
                    .findFirst()
                    .orElse(Project.Role.OTHER);
        }

        public String offspringOf() {
            return first(Known.Title::offspringOf);
        }

        public boolean isBundle() {
            return sections.stream().anyMatch(Known.Title::bundle);
        }

        public List<String> all(Function<Known.Title, List<String>> key) {
            return sections.stream()
                    .flatMap(section -> key.apply(section).stream())
                    .toList();
        }

        private String first(Function<Known.Title, String> key) {
            return sections.stream()
                    .map(key)
                    .filter(value -> !value.isEmpty())
                    .findFirst()
                    .orElse("");
        }
    }

    /** A pattern that fits, and its place in the catalogue. */
    public record Match(String pattern, int rank, Entry project) {}

    /** Most patterns are plain names, and a system has thousands of packages. */
    private static final class Patterns {
        private final Map<Character, List<Match>> byFirst = new HashMap<>();
        private int count;

        void add(String pattern, Entry project) {
            byFirst.computeIfAbsent(
                            pattern.isEmpty() || Glob.isPattern(pattern.substring(0, 1)) ? '*' : pattern.charAt(0),
                            first -> new ArrayList<>())
                    .add(new Match(pattern, count++, project));
        }

        List<Match> all(String name) {
            List<Match> found = new ArrayList<>(0);
            for (char first : new char[] {'*', name.isEmpty() ? ' ' : name.charAt(0)}) {
                for (Match match : byFirst.getOrDefault(first, List.of())) {
                    if (Glob.matches(match.pattern(), name)) {
                        found.add(match);
                    }
                }
            }
            return found;
        }
    }

    private final Knowledge catalogue;
    private final Map<String, Entry> byTitle = new LinkedHashMap<>();
    private final Map<String, List<Entry>> ofFiles = new HashMap<>();
    private final Map<String, Optional<Match>> ofPackages = new HashMap<>();
    private final Patterns packages = new Patterns();
    private final Patterns files = new Patterns();
    private final Patterns folders = new Patterns();

    Titles(Knowledge catalogue) {
        this.catalogue = catalogue;
    }

    /** The catalogue's projects are read at the first question, which checking a healthy program never asks. */
    private void load() {
        if (byTitle.isEmpty()) {
            catalogue.titles().forEach(this::add);
        }
    }

    private void add(Known.Title section) {
        Entry project = byTitle.computeIfAbsent(section.name(), title -> new Entry(title, new ArrayList<>()));
        project.sections().add(section);
        for (String pattern : section.packages()) {
            packages.add(plain(pattern), project);
        }
        for (String pattern : section.files()) {
            files.add(pattern, project);
        }
        for (String pattern : section.folders()) {
            folders.add(pattern, project);
        }
    }

    public Optional<Match> ofPackage(String name) {
        load();
        return ofPackages.computeIfAbsent(
                name, unused -> packages.all(plain(name)).stream().findFirst());
    }

    /** Several, where rivals use one name, as every MPI does {@code libmpi}. */
    public List<Entry> ofFile(String name) {
        load();
        return ofFiles.computeIfAbsent(
                name,
                unused -> files.all(Soname.stem(Soname.withoutHash(name))).stream()
                        .map(Match::project)
                        .distinct()
                        .toList());
    }

    public Optional<Entry> ofFolder(String name) {
        load();
        return folders.all(name).stream().map(Match::project).findFirst();
    }

    public Collection<Entry> all() {
        load();
        return byTitle.values();
    }

    public Optional<Entry> named(String title) {
        load();
        return Optional.ofNullable(byTitle.get(title));
    }

    public static String plain(String name) {
        return name.toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** The first word: {@code event} of {@code libevent_core} and of {@code libevent-2.1-7}. */
    public static String clue(String name) {
        int start = name.startsWith("lib") ? 3 : 0;
        int end = start;
        while (end < name.length() && Character.isLetter(name.charAt(end))) {
            end++;
        }
        return name.substring(start, end).toLowerCase(Locale.ROOT);
    }
}
