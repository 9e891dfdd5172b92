package ldscope.packages.managers;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import ldscope.packages.InstalledPackage;
import ldscope.packages.Listing;
import ldscope.packages.Prefixes;
import ldscope.shell.Quoting;
import ldscope.sysroot.PosixPath;

/** Alpine's database: a paragraph for each package, of lines that begin with a letter and a colon. */
final class Apk implements PackageManager {
    /** Where {@code /usr} is merged, apk 3 has it under that. */
    private static final List<String> DATABASES = List.of("/lib/apk/db/installed", "/usr/lib/apk/db/installed");

    private static final Pattern LINE = Pattern.compile("[A-Za-z]:.*");
    /** In Base64: SHA-1 after Q1, and SHA-256 after Q2. */
    private static final Pattern DIGEST = Pattern.compile("Q1[A-Za-z\\d+/]{27}=|Q2[A-Za-z\\d+/]{43}=");

    private final Records records;

    Apk(Records records) {
        this.records = records;
    }

    @Override
    public List<String> placesOver(String path) {
        return Prefixes.mayBePackaged(path) && database().isPresent() ? List.of("/") : List.of();
    }

    private Optional<String> database() {
        return DATABASES.stream()
                .filter(path -> records.sysroot.file(path).isPresent())
                .findFirst();
    }

    @Override
    public String reinstall(InstalledPackage owner) {
        return "apk fix " + Quoting.quote(owner.name());
    }

    @Override
    public String install(String name, InstalledPackage beside) {
        return "apk add " + Quoting.quote(name);
    }

    @Override
    public DatabaseContents read(String place) {
        List<String> lines = database()
                .flatMap(path -> records.entries(path, LINE.asMatchPredicate()))
                .orElse(List.of());
        List<ListedPackage> packages = new ArrayList<>();
        for (int start = 0, end = 1; end <= lines.size(); end++) {
            if (end == lines.size() || lines.get(end).startsWith("P:")) {
                if (lines.get(start).startsWith("P:")) {
                    packages.add(listed(lines.subList(start, end)));
                }
                start = end;
            }
        }
        // A name there may go on with a version or a repository.
        Set<String> world = records.lines("/etc/apk/world").orElse(List.of()).stream()
                .map(line -> line.strip().split("[=<>~@]", 2)[0])
                .collect(toSet());
        return new DatabaseContents(Prefixes.SYSTEM, packages, world);
    }

    private static ListedPackage listed(List<String> lines) {
        Map<Character, String> fields = new HashMap<>();
        Map<String, ListedFile> files = new LinkedHashMap<>();
        for (String line : lines) {
            char key = line.charAt(0);
            String value = line.substring(2).strip();
            fields.put(key, value);
            if (key == 'R' || (key == 'Z' && DIGEST.matcher(value).matches())) {
                String path =
                        PosixPath.normalize("/" + fields.getOrDefault('F', "") + "/" + fields.getOrDefault('R', ""));
                if (Listing.couldBeLoaded(path)) {
                    files.put(path, key == 'R' ? new ListedFile(-1, "", "") : recorded(value));
                }
            }
        }
        String name = fields.getOrDefault('P', "");
        String version = fields.getOrDefault('V', "");
        ListedPackage listed = new ListedPackage(
                name,
                version,
                fields.getOrDefault('o', name),
                version.replaceFirst("-r\\d+$", ""),
                () -> Optional.of(ListedPackage.Contents.of(List.copyOf(files.keySet()))));
        listed.recorded = () -> files;
        return listed;
    }

    private static ListedFile recorded(String digest) {
        return new ListedFile(
                -1,
                digest.startsWith("Q1") ? "SHA-1" : "SHA-256",
                HexFormat.of().formatHex(Base64.getDecoder().decode(digest.substring(2))));
    }
}
