package ldscope.packages.managers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import ldscope.elf.Tokens;
import ldscope.packages.InstalledPackage;
import ldscope.packages.Listing;
import ldscope.packages.Prefixes;
import ldscope.shell.Quoting;
import ldscope.sysroot.PosixPath;

/** The database of Debian and its kin. */
public final class Dpkg implements PackageManager {
    private static final String FOLDER = "/var/lib/dpkg";
    private static final String SEPARATE = FOLDER + "/status.d";

    private static final Set<String> BASE_SYSTEM = Set.of("required", "important", "standard");

    private static final Set<String> FIELDS = Set.of(
            "Package",
            "Status",
            "Version",
            "Source",
            "Priority",
            "Architecture",
            "Multi-Arch",
            "Depends",
            "Pre-Depends",
            "Auto-Installed");

    private record Diversion(String to, String by) {}

    private final Records records;

    Dpkg(Records records) {
        this.records = records;
    }

    @Override
    public List<String> placesOver(String path) {
        return Prefixes.mayBePackaged(path) && records.sysroot.folder(FOLDER).isPresent() ? List.of("/") : List.of();
    }

    @Override
    public String reinstall(InstalledPackage owner) {
        return "sudo apt-get install --reinstall " + qualified(owner.name(), owner);
    }

    @Override
    public String install(String name, InstalledPackage beside) {
        return "sudo apt-get install " + qualified(name, beside);
    }

    /** A bare name is that of the package for the machine's own architecture. */
    private static String qualified(String name, InstalledPackage like) {
        return Quoting.quote(like.build().isEmpty() ? name : name + ":" + like.build());
    }

    @Override
    public DatabaseContents read(String place) {
        List<Map<String, String>> installed = paragraphs(FOLDER + "/status");
        installed.removeIf(fields -> !fields.getOrDefault("Status", "").endsWith(" installed"));
        // An image that was made without dpkg has a file for each package instead, and no Status in it.
        for (String name : records.names(SEPARATE)) {
            if (!name.endsWith(".md5sums")) {
                installed.addAll(paragraphs(SEPARATE + "/" + name));
            }
        }
        Map<String, Diversion> diversions = diversions();
        String own = commonestArchitecture(installed);
        List<ListedPackage> packages = installed.stream()
                .map(fields -> listed(fields, own, diversions))
                .toList();
        return new DatabaseContents(Prefixes.SYSTEM, packages, requested(installed));
    }

    private static String commonestArchitecture(List<Map<String, String>> installed) {
        Map<String, Integer> counts = new LinkedHashMap<>();
        installed.forEach(fields -> counts.merge(fields.getOrDefault("Architecture", "all"), 1, Integer::sum));
        counts.remove("all");
        return counts.isEmpty()
                ? ""
                : Collections.max(counts.entrySet(), Map.Entry.comparingByValue())
                        .getKey();
    }

    /** Three lines each: the path, where the files that packages list there go instead, and the one package that keeps the path. */
    private Map<String, Diversion> diversions() {
        List<String> lines = records.lines(FOLDER + "/diversions").orElse(List.of());
        Map<String, Diversion> diversions = new HashMap<>();
        for (int at = 0; at + 2 < lines.size(); at += 3) {
            diversions.put(lines.get(at), new Diversion(lines.get(at + 1), lines.get(at + 2)));
        }
        return diversions;
    }

    private ListedPackage listed(
            Map<String, String> fields, String ownArchitecture, Map<String, Diversion> diversions) {
        String name = fields.getOrDefault("Package", "");
        String version = fields.getOrDefault("Version", "");
        String source = fields.getOrDefault("Source", name);
        int bracket = source.indexOf(" (");
        String plain = FOLDER + "/info/" + name;
        String list =
                fields.getOrDefault("Multi-Arch", "").equals("same") ? plain + ":" + fields.get("Architecture") : plain;
        UnaryOperator<String> place = path -> {
            Diversion diversion = diversions.get(path);
            return diversion == null || diversion.by().equals(name) ? path : diversion.to();
        };
        Supplier<Map<String, ListedFile>> sums = () -> sums(
                Stream.of(list, plain, SEPARATE + "/" + name)
                        .flatMap(stem -> records.lines(stem + ".md5sums").stream())
                        .findFirst()
                        .orElse(List.of()),
                place);
        ListedPackage listed = new ListedPackage(
                name,
                version,
                bracket < 0 ? source : source.substring(0, bracket),
                upstream(bracket < 0 ? version : source.substring(bracket + 2).replace(")", "")),
                () -> (fields.containsKey("Status")
                                ? files(list).or(() -> files(plain))
                                : Optional.of(List.copyOf(sums.get().keySet())))
                        .map(paths -> ListedPackage.Contents.of(paths.stream()
                                .map(place)
                                .filter(Listing::couldBeLoaded)
                                .toList())));
        String architecture = fields.getOrDefault("Architecture", "all");
        listed.build = architecture.equals("all") || architecture.equals(ownArchitecture) ? "" : architecture;
        listed.mayList = fileName -> diversions.values().stream()
                        .anyMatch(diversion -> diversion.to().endsWith("/" + fileName))
                || records.read(list + ".list", bytes -> new String(bytes, UTF_8).contains(fileName))
                        .orElse(true);
        listed.recorded = sums;
        return listed;
    }

    /** Each line is a digest, two spaces, and a path without its first slash. */
    private static Map<String, ListedFile> sums(List<String> lines, UnaryOperator<String> place) {
        Map<String, ListedFile> sums = new HashMap<>();
        for (String line : lines) {
            String[] parts = line.split("  ", 2);
            if (parts.length == 2 && parts[0].length() == 32 && Listing.couldBeLoaded(parts[1])) {
                sums.put(place.apply(PosixPath.normalize("/" + parts[1])), new ListedFile(-1, "MD5", parts[0]));
            }
        }
        return sums;
    }

    private Optional<List<String>> files(String list) {
        return records.entries(list + ".list", line -> line.startsWith("/"));
    }

    /** {@code 1.2} of {@code 3:1.2+dfsg-4}. */
    public static String upstream(String version) {
        int revision = version.lastIndexOf('-');
        String own = version.substring(0, revision < 0 ? version.length() : revision);
        own = own.substring(own.indexOf(':') + 1);
        for (String repacked : List.of("+", ".dfsg", "~dfsg")) {
            own = own.contains(repacked) ? own.substring(0, own.indexOf(repacked)) : own;
        }
        return own;
    }

    /** apt marks what came along, but a bootstrap does not: a library that others need was hardly asked for. */
    private Set<String> requested(List<Map<String, String>> installed) {
        Set<String> automatic = new HashSet<>();
        for (Map<String, String> fields : paragraphs("/var/lib/apt/extended_states")) {
            if (fields.getOrDefault("Auto-Installed", "").equals("1")) {
                automatic.add(fields.getOrDefault("Package", ""));
            }
        }
        Set<String> needed = new HashSet<>();
        Set<String> names = new HashSet<>();
        for (Map<String, String> fields : installed) {
            for (String key : List.of("Depends", "Pre-Depends")) {
                needed.addAll(Tokens.words(fields.getOrDefault(key, ""), " ,|:"));
            }
            if (!BASE_SYSTEM.contains(fields.getOrDefault("Priority", ""))) {
                names.add(fields.getOrDefault("Package", ""));
            }
        }
        names.removeIf(name ->
                automatic.contains(name) || (needed.contains(name) && (automatic.isEmpty() || name.startsWith("lib"))));
        return DatabaseContents.meant(names, () -> needed);
    }

    /** The first line of each field that is needed. A paragraph begins at its {@code Package}. */
    private List<Map<String, String>> paragraphs(String path) {
        return records.read(path, Dpkg::paragraphs).orElseGet(ArrayList::new);
    }

    /** Most of the file is descriptions, so no line becomes a string until its key is known. */
    private static List<Map<String, String>> paragraphs(byte[] bytes) throws IOException {
        String text = new String(bytes, ISO_8859_1);
        List<Map<String, String>> paragraphs = new ArrayList<>();
        for (int start = 0; start < text.length(); ) {
            int end = text.indexOf('\n', start) < 0 ? text.length() : text.indexOf('\n', start);
            int colon = text.charAt(start) <= ' ' ? -1 : text.indexOf(':', start);
            String key = colon < 0 || colon > end ? "" : text.substring(start, colon);
            if (key.equals("Package")) {
                paragraphs.add(new HashMap<>());
            }
            if (FIELDS.contains(key) && !paragraphs.isEmpty()) {
                paragraphs
                        .get(paragraphs.size() - 1)
                        .put(key, text.substring(colon + 1, end).strip());
            }
            start = end + 1;
        }
        if (paragraphs.isEmpty() && !text.isBlank()) {
            throw new IOException(Records.NO_ENTRIES);
        }
        return paragraphs;
    }
}
