package ldscope.packages.managers;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toMap;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import ldscope.packages.InstalledPackage;
import ldscope.packages.Listing;
import ldscope.packages.Prefixes;
import ldscope.packages.rpm.RpmFiles;
import ldscope.shell.Quoting;
import ldscope.sysroot.Refusal;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/** The database of RHEL, SUSE and their kin, with what dnf, yum or zypper noted of who asked for each package. */
final class Rpm implements PackageManager {
    private static final Pattern SOURCE = Pattern.compile("(.+)-([^-]+)-[^-]+\\.(?:no)?src\\.rpm");
    private static final Pattern YUM_FOLDER = Pattern.compile(".*/[^/-]+-([^/]+)(?:-[^/-]+){3}/reason");
    private static final String ZYPP = "/var/lib/zypp";
    private static final String BY_USER = "2";
    /** A configuration file, one that may be missing, and a ghost, which the package owns and does not bring. */
    private static final int MAY_DIFFER = 1 | 8 | 64;
    /** By the length of a digest. */
    private static final Map<Integer, String> ALGORITHMS =
            Map.of(32, "MD5", 40, "SHA-1", 64, "SHA-256", 96, "SHA-384", 128, "SHA-512");

    /** What the lines of {@link RpmFiles} tell. */
    private static final class Installed {
        final List<ListedPackage> packages = new ArrayList<>();
        final Set<String> required = new HashSet<>();
        final Map<String, Set<String>> provided = new HashMap<>();
        final Map<String, String> reasons = new HashMap<>();
        private List<String> files = new ArrayList<>();
        private Set<String> provides = new HashSet<>();
        private final Set<String> requires = new HashSet<>();

        void take(String line) {
            if (line.startsWith("file\t")) {
                files.add(line);
                return;
            }
            String[] words = line.split("\t", -1);
            switch (words[0] + words.length) {
                case "package7" -> begin(words[1], words[2], words[3], words[4], words[6]);
                case "requires2" -> requires.add(words[1]);
                case "provides2" -> provides.add(words[1]);
                case "reason3" -> reasons.put(words[2], words[1]);
                default -> {}
            }
        }

        /** A package often requires what it provides itself, and is no less a leaf for that. */
        void end() {
            requires.stream().filter(name -> !provides.contains(name)).forEach(required::add);
            requires.clear();
        }

        private void begin(String name, String epoch, String version, String release, String source) {
            end();
            List<String> own = new ArrayList<>();
            files = own;
            provides = provided.computeIfAbsent(name, unseen -> new HashSet<>());
            Matcher from = SOURCE.matcher(source);
            ListedPackage listed = new ListedPackage(
                    name,
                    (epoch.equals("0") ? "" : epoch + ":") + version + "-" + release,
                    from.matches() ? from.group(1) : name,
                    from.matches() ? from.group(2) : version,
                    () -> Optional.of(ListedPackage.Contents.of(
                            installed(own).map(words -> words[5]).toList())));
            listed.mayList = fileName -> own.stream().anyMatch(line -> line.endsWith(fileName));
            listed.recorded = () -> installed(own)
                    .filter(words -> ALGORITHMS.containsKey(words[4].length()))
                    .collect(toMap(
                            words -> words[5],
                            words -> new ListedFile(
                                    ListedFile.sizeIn(words[3]),
                                    ALGORITHMS.getOrDefault(words[4].length(), ""),
                                    words[4]),
                            (one, twice) -> one));
            if (!name.equals("gpg-pubkey")) {
                packages.add(listed);
            }
        }
    }

    private final Records records;

    Rpm(Records records) {
        this.records = records;
    }

    @Override
    public List<String> placesOver(String path) {
        return Prefixes.mayBePackaged(path) && database().isPresent() ? List.of("/") : List.of();
    }

    private Optional<RootFile> database() {
        return RpmFiles.DATABASES.stream()
                .flatMap(path -> records.sysroot.file(path).stream())
                .findFirst();
    }

    @Override
    public String reinstall(InstalledPackage owner) {
        String tool = tool();
        return "sudo " + tool + (tool.equals("zypper") ? " install --force " : " reinstall ")
                + Quoting.quote(owner.name());
    }

    @Override
    public String install(String name, InstalledPackage beside) {
        return "sudo " + tool() + " install " + Quoting.quote(name);
    }

    private String tool() {
        if (has(ZYPP)
                || database().filter(file -> file.name().equals("Packages.db")).isPresent()) {
            return "zypper";
        }
        return has("/var/lib/yum") && !has("/var/lib/dnf") ? "yum" : "dnf";
    }

    private boolean has(String folder) {
        return records.sysroot.folder(folder).isPresent();
    }

    @Override
    public DatabaseContents read(String place) {
        Installed installed = new Installed();
        Stream.of(database(), records.sysroot.file(RpmFiles.HISTORY))
                .flatMap(Optional::stream)
                .filter(RpmFiles::isAtHand)
                .forEach(file -> {
                    try {
                        RpmFiles.read(records.sysroot, file, installed::take);
                    } catch (IOException e) {
                        // The packages before the damage are as sound as any.
                        records.noteDamage(file.path(), Refusal.reason(e));
                    }
                });
        installed.end();
        return new DatabaseContents(Prefixes.SYSTEM, installed.packages, requested(installed));
    }

    /** Where no tool has noted it, those that nothing requires. */
    private Set<String> requested(Installed installed) {
        Set<String> names =
                installed.packages.stream().map(listed -> listed.name).collect(toCollection(HashSet::new));
        Set<String> needed = new HashSet<>(names);
        needed.removeIf(name ->
                installed.provided.getOrDefault(name, Set.of()).stream().noneMatch(installed.required::contains));
        Map<String, String> reasons = installed.reasons.isEmpty() ? reasonsOfYum() : installed.reasons;

        if (!reasons.isEmpty()) {
            names.removeIf(name -> !BY_USER.equals(reasons.get(name)));
        } else {
            names.removeAll(records.lines(ZYPP + "/AutoInstalled")
                    .<Set<String>>map(HashSet::new)
                    .orElse(needed));
        }
        return DatabaseContents.meant(names, () -> needed);
    }

    private Map<String, String> reasonsOfYum() {
        Map<String, String> reasons = new HashMap<>();
        for (String path : records.sysroot.glob("/var/lib/yum/yumdb/*/*/reason", Sysroot.PASSING_OVER)) {
            Matcher folder = YUM_FOLDER.matcher(path);
            if (folder.matches()) {
                reasons.put(
                        folder.group(1), records.lines(path).orElse(List.of()).contains("user") ? BY_USER : "");
            }
        }
        return reasons;
    }

    /** State, flags, size, digest and path. In any state but 0 the file is another package's, or was left out. */
    private static Stream<String[]> installed(List<String> files) {
        return files.stream()
                .map(line -> line.split("\t", -1))
                .filter(words -> words.length == 6
                        && words[1].equals("0")
                        && Listing.couldBeLoaded(words[5])
                        && (words[2].equals("0") || (ListedFile.sizeIn(words[2]) & MAY_DIFFER) == 0));
    }
}
