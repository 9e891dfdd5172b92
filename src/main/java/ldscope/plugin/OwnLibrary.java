package ldscope.plugin;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import ldscope.Internal;
import ldscope.catalogue.DlopenStrings;
import ldscope.catalogue.Knowledge;
import ldscope.catalogue.Known;
import ldscope.elf.Dependency;
import ldscope.elf.ElfFile;
import ldscope.elf.Soname;
import ldscope.loader.Request;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;

/**
 * A library whose name is among the strings of a file that imports {@code dlopen}.
 *
 * @param names its spellings, in the order in which they are tried
 */
@Internal
public record OwnLibrary(String stem, List<String> names, Bond bond) {
    /** What suggests that the opener cannot do its job without it, strongest first. */
    public enum Bond {
        /** It bears the opener's name, as {@code libcudnn_ops} does {@code libcudnn}'s. */
        PART,
        /** The opener, or a folder of its search path, bears its name, as {@code mpi_pmix_v3} does {@code libpmix}'s. */
        NAMESAKE,
        /** The opener names no other. */
        SOLE,
        /** Nothing does. */
        PROBE
    }

    /** Those of one file, and the folders among its strings. */
    record Held(List<OwnLibrary> libraries, List<String> folders) {
        static final Held NONE = new Held(List.of(), List.of());
    }

    static Held heldBy(RootFile opener, Knowledge catalogue) {
        return strings(opener).libraries().isEmpty()
                ? Held.NONE
                : opener.derived(catalogue, Held.class, file -> read(file, catalogue));
    }

    private static DlopenStrings strings(RootFile opener) {
        return opener.derived(
                DlopenStrings.class,
                file -> file.elf()
                        .filter(DlopenStrings::mayBeIn)
                        .flatMap(elf -> file.data(DlopenStrings::in))
                        .orElse(DlopenStrings.NONE));
    }

    /** Reads a file's strings ahead of need, as a scan can on every core. */
    public static void readAhead(RootFile file) {
        if (file.elf().filter(DlopenStrings::mayBeIn).isPresent()) {
            strings(file);
        }
    }

    /** What the opener's strings say of the name that this {@code dlopen} asks for. */
    public static Bond bondOf(Request request, Knowledge catalogue) {
        String stem = Soname.stem(request.name());
        return heldBy(request.by().file(), catalogue).libraries().stream()
                .filter(library -> library.stem().equals(stem))
                .map(OwnLibrary::bond)
                .findFirst()
                .orElse(Bond.PROBE);
    }

    /** The start of a name that its parts share: {@code libmkl} for {@code libmkl_rt.so.2}. */
    public static String project(String name) {
        return Soname.stem(name).split("[_-]", 2)[0];
    }

    private static Held read(RootFile file, Knowledge catalogue) {
        ElfFile elf = file.elf().orElseThrow();
        DlopenStrings strings = strings(file);
        String own = elf.soname().orElse(file.name());
        Map<String, List<String>> byStem = new LinkedHashMap<>();
        strings.libraries()
                .forEach(name -> byStem.computeIfAbsent(Soname.stem(name), stem -> new ArrayList<>())
                        .add(name));
        Stream.concat(Stream.of(own), elf.dependencies().stream().map(Dependency::name))
                .forEach(name -> byStem.remove(Soname.stem(Soname.withoutHash(name))));
        byStem.keySet().removeIf(catalogue::isRuntime);
        List<OwnLibrary> libraries = new ArrayList<>();
        byStem.forEach((stem, names) -> {
            Bond bond = bond(own, elf, stem, byStem.size(), catalogue);
            List<String> spelt = spellings(names, bond == Bond.PART ? Soname.version(own) : "");
            boolean pinned = bond == Bond.NAMESAKE && byStem.size() == 1 && isItsOnlyFolder(strings.folders(), stem);
            libraries.add(new OwnLibrary(
                    stem,
                    pinned
                            ? spelt.stream()
                                    .map(name -> PosixPath.absolute(
                                            name, strings.folders().get(0)))
                                    .toList()
                            : spelt,
                    bond));
        });
        return new Held(libraries, strings.folders());
    }

    /** A file that holds one library's name and one folder named after it, such as {@code /opt/pmix4/lib}, joins the two. */
    private static boolean isItsOnlyFolder(List<String> folders, String stem) {
        return folders.size() == 1 && folders.get(0).contains("/" + stem.substring("lib".length()));
    }

    /** Whether a node has a GPU, and so misses its libraries, is not for names to tell. */
    private static Bond bond(String own, ElfFile elf, String stem, int held, Knowledge known) {
        String word = stem.substring("lib".length()).toLowerCase(Locale.ROOT);
        if (known.lists(stem, Known.NeverMissed.class) || known.isGpuDriver(stem)) {
            return Bond.PROBE;
        } else if (project(stem).equals(project(own)) && !project(stem).equals(stem)) {
            return Bond.PART;
        } else if (known.gpu(stem).isPresent()) {
            return Bond.PROBE;
        } else if (word.length() > 2
                && Stream.concat(Stream.of(own), elf.runpath().or(elf::rpath).stream())
                        .flatMap(text -> Stream.of(text.toLowerCase(Locale.ROOT).split("[/:_.-]")))
                        .anyMatch(word::equals)) {
            return Bond.NAMESAKE;
        }
        return held == 1 ? Bond.SOLE : Bond.PROBE;
    }

    /** Paths first, then the fullest version. A dispatcher adds its own version to a part's name that has none. */
    private static List<String> spellings(List<String> held, String version) {
        Set<String> names = new LinkedHashSet<>(held);
        for (String name : held) {
            for (String rest = version;
                    name.endsWith(".so") && !rest.isEmpty();
                    rest = rest.substring(0, Math.max(0, rest.lastIndexOf('.')))) {
                names.add(name + "." + rest);
            }
        }
        return names.stream()
                .sorted(Comparator.comparing((String name) -> !name.startsWith("/"))
                        .thenComparing(name -> -Soname.version(name).length()))
                .toList();
    }

    /** The spelling to report when none is found: the one most likely to be a file's name. */
    String usualName() {
        return names.stream()
                .filter(name -> Soname.version(name).matches("\\d+"))
                .findFirst()
                .orElse(names.get(0));
    }
}
