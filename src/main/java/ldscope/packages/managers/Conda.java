package ldscope.packages.managers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import ldscope.packages.InstalledPackage;
import ldscope.packages.Listing;
import ldscope.shell.Quoting;
import ldscope.sysroot.PosixPath;

/** A conda prefix. A record's own name, {@code NAME-VERSION-BUILD.json}, says all but which files it holds. */
public final class Conda implements PackageManager {
    private static final Pattern RECORD = Pattern.compile("(.+)-([^-]+)-[^-]+\\.json");
    private static final Pattern ACTION =
            Pattern.compile("#\\s*(update|install|create|remove|uninstall) specs:\\s*\\[(.*)");
    /** A quoted spec at the start of the list or after a comma, perhaps behind its channel. */
    private static final Pattern SPEC = Pattern.compile("(?:^|['\"],\\s*)u?['\"](?:[^'\"\\s]*::)?([\\w.-]+)");

    /** A name, or an address with nothing else in it. A snapshot has _ for the host. */
    private static final Pattern CHANNEL =
            Pattern.compile("(?:(?:https?://[\\w.-]+|_)/)?([a-zA-Z][\\w-]*)(?:/(?:noarch|linux-\\w+))?/?");

    private static final Pattern MAMBA = Pattern.compile("# cmd: \\S*?((?:micro)?mamba)(?!\\S)");

    private static final Pattern SPLIT_OFF = Pattern.compile(
            "^lib(?=..)|(-(base|core|impl|dev|devel|static|cpu|gpu|ng|bin|tools|utils|\\d+)|_linux-\\w+)+$");
    /** A metapackage that needs more is a whole distribution, and stands only for those that are named after it. */
    private static final int MOST_STOOD_FOR = 8;

    private record MetaFile(String path, String name, String version) {}

    private final Records records;

    Conda(Records records) {
        this.records = records;
    }

    @Override
    public List<String> placesOver(String path) {
        return prefixOf(records, path).stream().toList();
    }

    public static Optional<String> prefixOf(Records records, String path) {
        return records.above(path, "conda-meta");
    }

    @Override
    public DatabaseContents read(String prefix) {
        Map<String, ListedPackage> packages = new TreeMap<>();
        for (MetaFile file : metaFiles(prefix)) {
            ListedPackage listed = new ListedPackage(
                    file.name,
                    file.version,
                    SPLIT_OFF.matcher(file.name).replaceAll(""),
                    file.version.replaceFirst("^\\d+!", ""),
                    () -> records.read(file.path, bytes -> contents(bytes, prefix, false)));
            listed.recorded = () ->
                    records.read(file.path, bytes -> recorded(bytes, prefix)).orElse(Map.of());
            packages.put(file.name, listed);
        }
        Set<String> asked = askedInHistory(prefix);
        if (asked.isEmpty()) {
            asked = askedInRecords(prefix);
        }
        Set<String> requested = new HashSet<>(DatabaseContents.meant(
                asked,
                () -> packages.values().stream()
                        .flatMap(listed -> listed.needs().stream())
                        .collect(Collectors.toSet())));
        for (String name : List.copyOf(requested)) {
            Optional.ofNullable(packages.get(name))
                    .flatMap(ListedPackage::contents)
                    .filter(ListedPackage.Contents::isEmpty)
                    .ifPresent(contents -> contents.needs().stream()
                            .filter(need -> contents.needs().size() <= MOST_STOOD_FOR || need.startsWith(name + "-"))
                            .forEach(requested::add));
        }
        return new DatabaseContents(prefix, List.copyOf(packages.values()), requested);
    }

    private List<MetaFile> metaFiles(String prefix) {
        String folder = PosixPath.join(prefix, "conda-meta");
        List<MetaFile> files = new ArrayList<>();
        for (String file : records.names(folder)) {
            Matcher parts = RECORD.matcher(file);
            if (parts.matches() && !file.startsWith(".")) {
                files.add(new MetaFile(folder + "/" + file, parts.group(1), parts.group(2)));
            }
        }
        return files;
    }

    @Override
    public String reinstall(InstalledPackage owner) {
        return Pixi.of(owner.prefix())
                .map(pixi -> pixi.command("reinstall", owner.name()))
                .orElseGet(() -> command("install", owner) + " --force-reinstall " + PackageManager.pinned(owner, "="));
    }

    @Override
    public String update(InstalledPackage owner) {
        return Pixi.of(owner.prefix())
                .map(pixi -> pixi.command("update", owner.name()))
                .orElseGet(() -> command("update", owner) + " " + Quoting.quote(owner.name()));
    }

    @Override
    public String install(String name, InstalledPackage beside) {
        return Pixi.of(beside.prefix())
                .map(pixi -> pixi.add(name))
                .orElseGet(() -> command("install", beside) + " " + Quoting.quote(name));
    }

    /** mamba reinstalls the build that is there, whichever the spec asks for. */
    @Override
    public String exchange(InstalledPackage owner, String spec) {
        if (Pixi.of(owner.prefix()).isPresent()) {
            return reinstall(owner);
        }
        String first = program(owner.prefix()).equals("conda") ? "" : install(spec, owner) + " && ";
        return first + command("install", owner) + " --force-reinstall " + Quoting.quote(spec);
    }

    /** pip removes and replaces conda's Python packages without telling conda. */
    @Override
    public boolean isSuperseded(List<String> files) {
        return files.stream()
                .anyMatch(path -> (path.endsWith("-info/METADATA") || path.endsWith("-info/PKG-INFO"))
                        && records.sysroot.lacks(path));
    }

    @Override
    public boolean namesSources() {
        return false;
    }

    private String command(String verb, InstalledPackage owner) {
        return program(owner.prefix()) + " " + verb + " -p " + Quoting.quote(owner.prefix())
                + channel(owner).map(name -> " -c " + Quoting.quote(name)).orElse("");
    }

    /** The one that a package came from, if it has a plain name. Any other address may hold a token, and is left to the user's settings. */
    private Optional<String> channel(InstalledPackage owner) {
        return metaFiles(owner.prefix()).stream()
                .filter(file -> file.name.equals(owner.name()))
                .findFirst()
                .flatMap(file -> records.read(file.path, bytes -> JsonFields.scalars(new String(bytes, UTF_8))))
                .map(fields -> CHANNEL.matcher(fields.getOrDefault("channel", "")))
                .filter(Matcher::matches)
                .map(channel -> channel.group(1));
    }

    /** What manages the prefix. Where mamba or micromamba ever did, conda itself is often not installed. */
    private String program(String prefix) {
        return history(prefix).stream()
                .map(MAMBA::matcher)
                .filter(Matcher::lookingAt)
                .map(line -> line.group(1))
                .reduce("conda", (earlier, later) -> later);
    }

    private List<String> history(String prefix) {
        return records.lines(PosixPath.join(prefix, "conda-meta/history")).orElse(List.of());
    }

    private Set<String> askedInHistory(String prefix) {
        Set<String> names = new HashSet<>();
        for (String line : history(prefix)) {
            Matcher action = ACTION.matcher(line);
            if (action.matches()) {
                boolean removes = Set.of("remove", "uninstall").contains(action.group(1));
                SPEC.matcher(action.group(2))
                        .results()
                        .map(spec -> spec.group(1))
                        .forEach(removes ? names::remove : names::add);
            }
        }
        return names;
    }

    /** pixi keeps no history. Where the records do not tell either, any of them may have been asked for. */
    private Set<String> askedInRecords(String prefix) {
        Set<String> asked = new HashSet<>();
        Set<String> others = new HashSet<>();
        for (MetaFile file : metaFiles(prefix)) {
            records.read(file.path, bytes -> contents(bytes, prefix, true))
                    .ifPresent(contents -> (contents.requested() ? asked : others).add(file.name));
        }
        return asked.isEmpty() ? others : asked;
    }

    private static ListedPackage.Contents contents(byte[] bytes, String prefix, boolean toTheEnd) throws IOException {
        Map<String, List<String>> fields = new HashMap<>();
        JsonFields.object(bytes, (name, value) -> {
            if (name.equals("files") || name.equals("depends") || name.startsWith("requested_spec")) {
                fields.put(name, JsonFields.strings(value));
            }
            return toTheEnd || !fields.containsKey("files") || !fields.containsKey("depends");
        });
        List<String> all = fields.getOrDefault("files", List.of());
        List<String> files = new ArrayList<>();
        for (String file : all) {
            if (Listing.couldBeLoaded(file)) {
                files.add(PosixPath.join(prefix, file));
            }
        }
        List<String> needs = fields.getOrDefault("depends", List.of()).stream()
                .filter(spec -> !spec.startsWith("__"))
                .toList();
        List<String> specs = fields.getOrDefault("requested_specs", fields.getOrDefault("requested_spec", List.of()));
        return new ListedPackage.Contents(
                files,
                needs,
                all.isEmpty(),
                !specs.isEmpty() && !Set.of("", "None").contains(specs.get(0)));
    }

    private static Map<String, ListedFile> recorded(byte[] bytes, String prefix) throws IOException {
        Map<String, ListedFile> files = new HashMap<>();
        JsonFields.object(bytes, JsonFields.within("paths_data", (name, paths) -> {
            while (name.equals("paths") && paths.nextToken() == JsonToken.START_OBJECT) {
                Map<String, String> fields = JsonFields.scalars(paths);
                String path = fields.getOrDefault("_path", "");
                if (fields.getOrDefault("path_type", "").equals("hardlink") && Listing.couldBeLoaded(path)) {
                    files.put(PosixPath.join(prefix, path), recorded(fields));
                }
            }
            return true;
        }));
        return files;
    }

    /**
     * The prefix is written into some files as they are installed, and again if the environment is packed or cloned, so their
     * digests say nothing. A binary keeps its size, since the placeholder is padded.
     */
    private static ListedFile recorded(Map<String, String> fields) {
        String packaged = fields.getOrDefault("sha256", "");
        boolean rewritten = fields.containsKey("file_mode")
                || !fields.getOrDefault("sha256_in_prefix", packaged).equals(packaged);
        boolean isText = rewritten && fields.getOrDefault("file_mode", "").equals("text");
        return new ListedFile(
                isText ? -1 : ListedFile.sizeIn(fields.getOrDefault("size_in_bytes", "")),
                "SHA-256",
                rewritten ? "" : packaged);
    }
}
