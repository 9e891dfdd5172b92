package ldscope.paste;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import ldscope.catalogue.Knowledge;
import ldscope.catalogue.Known;
import ldscope.elf.Soname;
import ldscope.packages.MachineKind;
import ldscope.packages.Place;
import ldscope.paste.clues.Clue;
import ldscope.paste.clues.Clue.Resolved;
import ldscope.paste.clues.Commands;
import ldscope.paste.clues.Mention;
import ldscope.paste.clues.Passage;
import ldscope.paste.clues.Passage.Origin;
import ldscope.paste.clues.PastedText;
import ldscope.sysroot.PosixPath;

/** What the rest of a paste says about the machine and the process in which an error arose. */
final class Context {
    /** A path that the loader or strace merely tried, or that a message says is absent, is no sign of a file. */
    private static final Pattern LIBRARY =
            Pattern.compile("(?<![^\\s=>`(])(?<!file=|incompatible )/[\\w./+@-]{1,512}+(?!'?:| => not| \\[\\d)");

    private static final Pattern RELEASE_FOLDER =
            Pattern.compile("(?<![\\w./-])(/(?:[\\w.+-]++/){0,8}?[A-Za-z][\\w+]*+[-/])(\\d++(?:\\.\\d++){1,3}+)(?=/)");
    private static final Pattern LISTED = Pattern.compile("(?<![^\\s/])(lib[\\w.+-]{1,255}+)(?=\\s)(?! =>)");

    private static final Pattern PATH = Pattern.compile("(?<![\\w./~-])/[\\w./+@-]{1,512}+");
    private static final String IN_CONTAINER =
            "(singularity|apptainer|docker|podman) (exec|run|shell|build) |(Singularity|Apptainer)>|RUN ";
    private static final String ON_CLUSTER = "(module|ml) |srun |sbatch |salloc |qsub |#SBATCH |#PBS ";

    private static final int MOST_COPIES = 20;
    private static final int MOST_PATHS = 2000;

    final Knowledge catalogue;
    final SupplierIndex suppliers;
    final Commands commands;
    final MachineKind machine;
    final Optional<Traceback> traceback;

    /** An install whose library the loader has complained of giving to others. */
    final Optional<Place> intruder;

    /** What programs printed and what was typed, without what a person wrote about it. */
    private final String shown;

    private final Map<String, Boolean> found = new HashMap<>();
    private final Map<String, List<Mention<Resolved>>> resolved;
    private final Map<String, Set<String>> copies = new HashMap<>();
    private final Map<String, Set<String>> listed = new HashMap<>();
    private final Map<String, Set<String>> releases = new HashMap<>();

    Context(PastedText text, List<Passage> passages, Knowledge catalogue) {
        shown = passages.stream().map(Passage::quote).distinct().collect(joining("\n", text.withoutProse(), "\n"));
        this.catalogue = catalogue;
        suppliers = new SupplierIndex(catalogue.all(Known.Supplier.class));
        commands = new Commands(text);
        traceback = Traceback.in(text.plain(), shown);
        MachineKind byPaths = MachineKind.of(PATH.matcher(shown)
                .results()
                .map(MatchResult::group)
                .distinct()
                .limit(MOST_PATHS)
                .toList());
        machine = commands.has(IN_CONTAINER)
                ? MachineKind.CONTAINER
                : byPaths == MachineKind.OWN && commands.has(ON_CLUSTER) ? MachineKind.CLUSTER : byPaths;
        intruder = passages.stream()
                .flatMap(passage -> passage.all(Clue.Unversioned.class).stream())
                .flatMap(clue -> Place.of(clue.provider()).stream())
                .filter(place -> !place.is(Place.Installer.SYSTEM))
                .findFirst();
        resolved = Mention.of(passages, Resolved.class, copy -> Soname.stem(copy.name()));
        LIBRARY.matcher(shown)
                .results()
                .map(MatchResult::group)
                .filter(path -> PosixPath.name(path).contains(".so"))
                .map(path -> path.endsWith(".") ? path.substring(0, path.length() - 1) : path)
                .forEach(path -> keep(copies, Soname.stem(path), path));
        LISTED.matcher(shows("(?m)(?:^|[$#%❯>] )(?:find|ls|locate)\\b|^[l-]r[w-]") ? shown : "")
                .results()
                .map(MatchResult::group)
                .forEach(name -> keep(listed, Soname.stem(name.replaceFirst("\\.a$", "")), name));
        RELEASE_FOLDER.matcher(shown).results().forEach(folder -> keep(releases, folder.group(1), folder.group(2)));
    }

    private static void keep(Map<String, Set<String>> index, String key, String value) {
        Set<String> values = index.computeIfAbsent(key, unused -> new LinkedHashSet<>());
        if (values.size() < MOST_COPIES) {
            values.add(value);
        }
    }

    /** The install of the program or the Python that failed. */
    Optional<Place> home(Passage passage) {
        return Place.of(passage.isAboutPlugin() ? null : passage.subject())
                .or(() -> passage.origin() == Origin.LINKER
                        ? Optional.empty()
                        : traceback.flatMap(Traceback::environment));
    }

    /** Where the listings found a library of this name, in any version. */
    List<Mention<Resolved>> resolved(String name) {
        return resolved.getOrDefault(Soname.stem(name), List.of());
    }

    /** The files of this name, in any version, that the text shows to exist, as {@code ls} or {@code find} does. */
    List<String> copies(String name) {
        return copies.getOrDefault(Soname.stem(name), Set.of()).stream()
                .filter(path -> !catalogue.liesAmongStubs(path, name))
                .toList();
    }

    /** The names of this library, shared or static, in a list of files. */
    Set<String> listed(String name) {
        return listed.getOrDefault(Soname.stem(name), Set.of());
    }

    /** The two folders, if the text has this file in one numbered release of a product, and others in another. */
    Optional<String> twoReleases(String path) {
        Matcher m = RELEASE_FOLDER.matcher(path);
        return !m.lookingAt()
                ? Optional.empty()
                : releases.getOrDefault(m.group(1), Set.of()).stream()
                        .filter(release ->
                                !release.startsWith(m.group(2)) && !m.group(2).startsWith(release))
                        .findFirst()
                        .map(other -> m.group() + " and " + m.group(1) + other);
    }

    /** Each missing library asks again, so the text is scanned once. */
    boolean shows(String regex) {
        return found.computeIfAbsent(
                regex, unseen -> Pattern.compile(regex).matcher(shown).find());
    }

    boolean isOneFamily(String library, String other) {
        return catalogue.family(library).isPresent()
                && catalogue.family(library).equals(catalogue.family(other));
    }

    /** A folder of the product, such as /opt/cuda-12.4 for "CUDA 11", if the text has none of this release. */
    Optional<String> otherThan(String release) {
        String[] words = release.toLowerCase(Locale.ROOT).split(" ");
        List<String> folders = releases.entrySet().stream()
                .filter(product ->
                        words.length == 2 && product.getKey().matches("(?i).*/" + Pattern.quote(words[0]) + "."))
                .flatMap(product -> product.getValue().stream().map(number -> product.getKey() + number))
                .sorted()
                .toList();
        if (folders.stream().anyMatch(folder -> folder.matches(".*[-/]" + Pattern.quote(words[1]) + "(\\.[\\d.]+)?"))) {
            return Optional.empty();
        }
        return folders.stream().findFirst();
    }

    /** The variable or the rule that brought this file, if the text shows it. */
    Optional<String> bringer(String path) {
        return commands.leadingTo(path)
                .map(Commands.Setting::name)
                .or(() -> resolved(PosixPath.name(path)).stream()
                        .map(Mention::clue)
                        .filter(copy -> copy.path().equals(path))
                        .map(Resolved::rule)
                        .filter(Objects::nonNull)
                        .findFirst());
    }
}
