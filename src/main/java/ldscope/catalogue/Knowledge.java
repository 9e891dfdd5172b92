package ldscope.catalogue;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import ldscope.elf.ElfFile;
import ldscope.elf.Soname;
import ldscope.sysroot.Glob;
import ldscope.sysroot.PosixPath;

/** The built-in catalogue with a site's files ahead of it, to look libraries up in by name or path. */
public final class Knowledge {
    public static final Knowledge BUILT_IN = builtIn();

    private record Entry(Section section, Known known) {}

    private final List<Entry> entries;
    private final Map<String, List<Known>> byStem = new ConcurrentHashMap<>();
    private final Map<Class<?>, List<?>> byType = new ConcurrentHashMap<>();
    private final List<String> warnings;

    private Knowledge(List<Entry> entries, List<String> warnings) {
        this.entries = entries;
        this.warnings = warnings;
    }

    private static Knowledge builtIn() {
        Function<Section, Entry> reader = section -> new Entry(section, Schema.read(section));
        List<Entry> entries = IniFile.builtIn("libraries.ini", reader);
        entries.addAll(IniFile.builtIn("advice.ini", reader));
        return new Knowledge(entries, List.of());
    }

    /** With a site's file, whose sections come first. */
    public Knowledge with(String fileName, List<String> lines) {
        Map<String, Set<String>> keys =
                Schema.keys(BUILT_IN.entries.stream().map(Entry::section).toList());
        List<Entry> all = new ArrayList<>();
        List<String> odd = new ArrayList<>(warnings);
        for (Section section : IniFile.read(fileName, lines, keys)) {
            all.add(new Entry(section, Schema.read(section)));
            section.oddValues.forEach(sentence -> odd.add(fileName + ": " + sentence));
        }
        all.addAll(entries);
        return new Knowledge(all, odd);
    }

    /** What a site's files say that makes no sense, and was taken for something else. */
    public List<String> warnings() {
        return warnings;
    }

    /** The driver or toolkit that a library belongs to. */
    public Optional<Known.Gpu> gpu(String library) {
        for (Known known : matching(library)) {
            if (known instanceof Known.Gpu gpu && gpu.isDriver()) {
                return Optional.of(gpu);
            }
        }
        return first(library, Known.Gpu.class);
    }

    /** Whether only a node with a GPU has it. */
    public boolean isGpuDriver(String library) {
        return gpu(library).filter(Known.Gpu::isDriver).isPresent();
    }

    /** The libraries that must come from one install along with this one. */
    public Optional<Known.Family> family(String library) {
        return first(library, Known.Family.class);
    }

    public Optional<Known.Family> familyOfPlugins(String system) {
        return all(Known.Family.class).stream()
                .filter(family -> family.plugins().equals(system))
                .findFirst();
    }

    /** The successive or rival versions of one library that this is among. */
    public Optional<Known.Generations> generations(String library) {
        return first(library, Known.Generations.class);
    }

    /** What those versions share: mostly their stem. */
    public String generation(String library) {
        return generations(library).map(Known.Generations::name).orElse(Soname.stem(library));
    }

    /** Libraries such as libc, which nearly everything needs and which explain nothing. */
    public boolean isRuntime(String library) {
        return lists(library, Known.RuntimeLibraries.class);
    }

    /** Those of them that always are the system's, though an install may hold a copy to link against. */
    public boolean isOfCLibrary(String library) {
        return first(library, Known.RuntimeLibraries.class)
                .filter(runtime -> !runtime.ofCompiler())
                .isPresent();
    }

    public boolean isLauncher(String program) {
        return lists(program, Known.Launchers.class);
    }

    /** Whether its place alone shows it to be a GPU library that is only for linking. */
    public boolean liesAmongStubs(String path, String name) {
        return PosixPath.parent(path).endsWith("/stubs") && gpu(name).isPresent();
    }

    public boolean lists(String library, Class<? extends Known> type) {
        return first(library, type).isPresent();
    }

    public <T extends Known> Optional<T> first(String library, Class<T> type) {
        for (Known known : matching(library)) {
            if (type.isInstance(known)) {
                return Optional.of(type.cast(known));
            }
        }
        return Optional.empty();
    }

    /** Of several sections that have this name, the one that also has a library which the file needs; else the first. */
    public <T extends Known> Optional<T> best(String library, ElfFile elf, Class<T> type) {
        List<T> rivals = IniFile.only(type, matching(library));
        return rivals.stream()
                .filter(known -> rivals.size() > 1
                        && elf.dependencies().stream()
                                .anyMatch(needed -> matching(needed.name()).contains(known)))
                .findFirst()
                .or(() -> rivals.stream().findFirst());
    }

    /** The sections of one type, a site's ahead of the built-in ones. */
    @SuppressWarnings("unchecked")
    public <T extends Known> List<T> all(Class<T> type) {
        return (List<T>) byType.computeIfAbsent(type, unread -> {
            List<Known> all = new ArrayList<>(entries.stream().map(Entry::known).toList());
            if (type == Known.Title.class) {
                all.addAll(Titles.BUILT_IN);
            } else if (type == Known.Message.class || type == Known.Supplier.class) {
                all.addAll(ForPastes.BUILT_IN);
            }
            return IniFile.only(type, all);
        });
    }

    /** What people call packages. Each family, driver and toolkit is a project too. */
    public List<Known.Title> titles() {
        List<Known.Title> titles = new ArrayList<>(all(Known.Title.class));
        all(Known.Family.class)
                .forEach(family -> titles.add(Known.Title.of(family.name(), "stack", family.libraries())));
        all(Known.Gpu.class).stream()
                .sorted(Comparator.comparing(gpu -> !gpu.isDriver()))
                .forEach(gpu -> titles.add(Known.Title.of(gpu.name(), "gpu", gpu.libraries())));
        return titles;
    }

    /** The keys and values that a record was read from. */
    public Map<String, String> linesOf(Known known) {
        return entries.stream()
                .filter(entry -> entry.known().equals(known))
                .findFirst()
                .orElseThrow()
                .section()
                .values;
    }

    /** Read only once an owner is asked for, which checking a healthy program never does. */
    private static final class Titles {
        static final List<Known> BUILT_IN = IniFile.builtIn("packages.ini", Schema::read);
    }

    private static final class ForPastes {
        static final List<Known> BUILT_IN = IniFile.builtIn("messages.ini", Schema::read);
    }

    private List<Known> matching(String library) {
        return byStem.computeIfAbsent(Soname.stem(library), this::withStem);
    }

    private List<Known> withStem(String stem) {
        List<Known> matching = new ArrayList<>(0);
        for (Entry entry : entries) {
            if (Glob.matchesAny(entry.known().libraries(), stem)) {
                matching.add(entry.known());
            }
        }
        return matching;
    }
}
