package ldscope.packages;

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
import ldscope.shell.Quoting;
import ldscope.sysroot.PosixPath;

/** A conda prefix. A record's own name, {@code NAME-VERSION-BUILD.json}, says all but which files it holds. */
final class Conda implements PackageManager {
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

    @Override
    public Scope scope() {
        return Scope.ENVIRONMENT;
    }

    @Override
    public List<String> placesOver(Records records, String path) {
        return prefixOf(records, path).stream().toList();
    }

    static Optional<String> prefixOf(Records records, String path) {
        return records.above(path, "conda-meta");
    }

    @Override
    public DatabaseContents read(Records records, String prefix) {
        String folder = PosixPath.join(prefix, "conda-meta");
        Map<String, ListedPackage> packages = new TreeMap<>();
        for (String file : records.names(folder)) {
            Matcher parts = RECORD.matcher(file);
            if (parts.matches() && !file.startsWith(".")) {
                String name = parts.group(1);
                ListedPackage listed = new ListedPackage(
                        name,
                        parts.group(2),
                        SPLIT_OFF.matcher(name).replaceAll(""),
                        parts.group(2).replaceFirst("^\\d+!", ""),
                        () -> records.read(folder + "/" + file, bytes -> contents(bytes, prefix, false)));
                listed.recorded = () -> records.read(folder + "/" + file, bytes -> recorded(bytes, prefix))
                        .orElse(Map.of());
                packages.put(name, listed);
            }
        }
        Set<String> asked = history(records.lines(folder + "/history").orElse(List.of()));
        if (asked.isEmpty()) {
            asked = askedInRecords(records, folder);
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
        return new DatabaseContents(Manager.CONDA, prefix, List.copyOf(packages.values()), requested);
    }

    @Override
    public String reinstall(Records records, InstalledPackage owner) {
        return Pixi.of(owner.prefix())
                .map(pixi -> pixi.command("reinstall", owner.name()))
                .orElseGet(() ->
                        command(records, "install", owner) + " --force-reinstall " + PackageManager.pinned(owner, "="));
    }

    @Override
    public String update(Records records, InstalledPackage owner) {
        return Pixi.of(owner.prefix())
                .map(pixi -> pixi.command("update", owner.name()))
                .orElseGet(() -> command(records, "update", owner) + " " + Quoting.quote(owner.name()));
    }

    @Override
    public String install(Records records, String name, InstalledPackage beside) {
        return Pixi.of(beside.prefix())
                .map(pixi -> pixi.add(name))
                .orElseGet(() -> command(records, "install", beside) + " " + Quoting.quote(name));
    }

    /** mamba reinstalls the build that is there, whichever the spec asks for. */
    @Override
    public String exchange(Records records, InstalledPackage owner, String spec) {
        if (Pixi.of(owner.prefix()).isPresent()) {
            return reinstall(records, owner);
        }
        String first = program(records, owner.prefix()).equals("conda") ? "" : install(records, spec, owner) + " && ";
        return first + command(records, "install", owner) + " --force-reinstall " + Quoting.quote(spec);
    }

    /** pip removes and replaces conda's Python packages without telling conda. */
    @Override
    public boolean isSuperseded(Records records, List<String> files) {
        return files.stream()
                .anyMatch(path -> (path.endsWith("-info/METADATA") || path.endsWith("-info/PKG-INFO"))
                        && records.sysroot.lacks(path));
    }

    @Override
    public boolean linksFiles() {
        return true;
    }

    @Override
    public boolean namesSources() {
        return false;
    }

    private static String command(Records records, String verb, InstalledPackage owner) {
        return program(records, owner.prefix()) + " " + verb + " -p " + Quoting.quote(owner.prefix())
                + channel(records, owner)
                        .map(name -> " -c " + Quoting.quote(name))
                        .orElse("");
    }

    /** The one that a package came from, if it has a plain name. Any other address may hold a token, and is left to the user's settings. */
    private static Optional<String> channel(Records records, InstalledPackage owner) {
        String folder = PosixPath.join(owner.prefix(), "conda-meta");
        Map<String, String> fields = new HashMap<>();
        records.names(folder).stream()
                .filter(file -> RECORD.matcher(file)
                        .results()
                        .anyMatch(parts -> parts.group(1).equals(owner.name())))
                .findFirst()
                .flatMap(file -> records.read(folder + "/" + file, bytes -> new String(bytes, UTF_8)))
                .ifPresent(text -> fields.putAll(Records.scalars(text)));
        Matcher channel = CHANNEL.matcher(fields.getOrDefault("channel", ""));
        return channel.matches() ? Optional.of(channel.group(1)) : Optional.empty();
    }

    /** What manages the prefix. Where mamba or micromamba ever did, conda itself is often not installed. */
    private static String program(Records records, String prefix) {
        return records.lines(PosixPath.join(prefix, "conda-meta/history")).orElse(List.of()).stream()
                .map(MAMBA::matcher)
                .filter(Matcher::lookingAt)
                .map(line -> line.group(1))
                .reduce("conda", (earlier, later) -> later);
    }

    private static Set<String> history(List<String> lines) {
        Set<String> names = new HashSet<>();
        for (String line : lines) {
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
    private static Set<String> askedInRecords(Records records, String folder) {
        Set<String> asked = new HashSet<>();
        Set<String> others = new HashSet<>();
        for (String file : records.names(folder)) {
            Matcher parts = RECORD.matcher(file);
            if (parts.matches() && !file.startsWith(".")) {
                records.read(folder + "/" + file, bytes -> contents(bytes, "", true))
                        .ifPresent(contents -> (contents.requested() ? asked : others).add(parts.group(1)));
            }
        }
        return asked.isEmpty() ? others : asked;
    }

    private static ListedPackage.Contents contents(byte[] bytes, String prefix, boolean toTheEnd) throws IOException {
        Map<String, List<String>> fields = new HashMap<>();
        Records.object(bytes, (name, value) -> {
            if (name.equals("files") || name.equals("depends") || name.startsWith("requested_spec")) {
                fields.put(name, Records.strings(value));
            }
            return toTheEnd || !fields.containsKey("files") || !fields.containsKey("depends");
        });
        List<String> all = fields.getOrDefault("files", List.of());
        List<String> files = new ArrayList<>();
        for (String file : all) {
            if (ListedPackage.couldBeLoaded(file)) {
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

    private static Map<String, Recorded> recorded(byte[] bytes, String prefix) throws IOException {
        Map<String, Recorded> files = new HashMap<>();
        Records.object(bytes, Records.within("paths_data", (name, paths) -> {
            while (name.equals("paths") && paths.nextToken() == JsonToken.START_OBJECT) {
                Map<String, String> fields = new HashMap<>();
                Records.object(paths, Records.scalarsInto(fields));
                String path = fields.getOrDefault("_path", "");
                if (fields.getOrDefault("path_type", "").equals("hardlink") && ListedPackage.couldBeLoaded(path)) {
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
    private static Recorded recorded(Map<String, String> fields) {
        String packaged = fields.getOrDefault("sha256", "");
        boolean rewritten = fields.containsKey("file_mode")
                || !fields.getOrDefault("sha256_in_prefix", packaged).equals(packaged);
        boolean isText = rewritten && fields.getOrDefault("file_mode", "").equals("text");
        return new Recorded(
                isText ? -1 : Records.size(fields.getOrDefault("size_in_bytes", "")),
                "SHA-256",
                rewritten ? "" : packaged);
    }
}
