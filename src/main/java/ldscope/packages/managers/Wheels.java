package ldscope.packages.managers;

import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import ldscope.packages.InstalledPackage;
import ldscope.packages.Listing;
import ldscope.packages.Prefixes;
import ldscope.packages.SitePackages;
import ldscope.packages.Titles;
import ldscope.shell.Quoting;
import ldscope.sysroot.Folder;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Sysroot;

/** Python's own record of what is installed in a {@code site-packages} folder. */
public final class Wheels implements PackageManager {
    private static final Pattern INFO = Pattern.compile("([^-]+)-([^-]+)\\.dist-info");
    /** The last two columns of a RECORD. The digest is in Base64, and few use another algorithm. */
    private static final Pattern DIGEST_AND_SIZE = Pattern.compile(",(?:sha256=([\\w-]{43})=?|[^,]*),(\\d*)$");

    /** These managers leave such a record too, but have their own. */
    private static final Set<String> OTHER_INSTALLERS = Set.of("conda", "debian", "dpkg", "rpm");

    private static final String UV = "uv";

    private final Records records;

    Wheels(Records records) {
        this.records = records;
    }

    /** Wheels such as MKL's and MPICH's put their files into the environment's own {@code lib} and {@code bin}. */
    @Override
    public List<String> placesOver(String path) {
        Optional<String> own = SitePackages.of(path);
        String prefix = Prefixes.of(path);
        if (own.isPresent() || prefix.equals(Prefixes.SYSTEM)) {
            return own.stream().toList();
        }
        return records.sysroot.glob(prefix + "/lib/python3*/*-packages", Sysroot.PASSING_OVER).stream()
                .flatMap(site -> records.sysroot.folder(site).stream())
                .map(Folder::path)
                .distinct()
                .toList();
    }

    @Override
    public String reinstall(InstalledPackage owner) {
        return command(owner, "reinstall", "--force-reinstall --no-deps " + PackageManager.pinned(owner, "=="));
    }

    @Override
    public String update(InstalledPackage owner) {
        return command(owner, "update", "--upgrade " + Quoting.quote(owner.name()));
    }

    /**
     * That of the tool which installed a wheel, for the wheel's own Python. None for one that came from a file or a URL, or has a local
     * version such as {@code +cu121}: by its name, the index would give another build.
     */
    private String command(InstalledPackage wheel, String pixiVerb, String arguments) {
        String environment = Prefixes.environment(wheel.prefix());
        String info = records.names(wheel.prefix()).stream()
                .filter(folder -> INFO.matcher(folder)
                        .results()
                        .anyMatch(parts -> Titles.plain(parts.group(1)).equals(wheel.name())))
                .map(folder -> wheel.prefix() + "/" + folder)
                .findFirst()
                .orElse(wheel.prefix());
        Optional<Pixi> pixi = Pixi.of(environment);
        if (pixi.isPresent()) {
            return pixi.get().command(pixiVerb, wheel.name());
        } else if (wheel.version().orElse("").contains("+")
                || records.sysroot.file(info + "/direct_url.json").isPresent()
                || environment.equals(wheel.prefix())) {
            return "";
        }
        String own = environment + "/bin/python";
        String python = Quoting.quote(
                records.sysroot.file(own).isPresent() ? own : PosixPath.name(PosixPath.parent(wheel.prefix())));
        return (installer(info).equals(UV) ? "uv pip install --python " + python : python + " -m pip install")
                + (environment.endsWith("/.local") ? " --user " : " ")
                + arguments;
    }

    private String installer(String info) {
        return String.join("", records.lines(info + "/INSTALLER").orElse(List.of()))
                .strip();
    }

    @Override
    public DatabaseContents read(String site) {
        List<ListedPackage> packages = new ArrayList<>();
        Set<String> requested = new HashSet<>();
        for (String folder : records.names(site)) {
            Matcher parts = INFO.matcher(folder);
            String info = site + "/" + folder;
            String installer = parts.matches() ? installer(info) : "";
            // A distribution's own packages may name no installer.
            if (parts.matches()
                    && !OTHER_INSTALLERS.contains(installer)
                    && !(installer.isEmpty() && site.matches("/usr/lib(64)?/.*"))) {
                String name = Titles.plain(parts.group(1));
                String version = parts.group(2);
                ListedPackage listed = new ListedPackage(
                        name,
                        version,
                        name,
                        version.split("\\+", 2)[0],
                        () -> files(site, info, line -> true).map(ListedPackage.Contents::of));
                listed.recorded = () -> recorded(site, info);
                packages.add(listed);
                // uv marks every wheel so.
                if (!installer.startsWith(UV)
                        && records.sysroot.file(info + "/REQUESTED").isPresent()) {
                    requested.add(name);
                }
            }
        }
        return new DatabaseContents(site, packages, requested);
    }

    /** The libraries and modules that the records in a {@code site-packages} list, whoever installed them. */
    public static List<String> sharedObjects(Sysroot sysroot, String site) {
        Wheels wheels = new Wheels(new Records(sysroot));
        return wheels.records.names(site).stream()
                .filter(INFO.asMatchPredicate())
                .flatMap(info -> wheels.files(site, site + "/" + info, line -> line.contains(".so")).stream())
                .flatMap(List::stream)
                .toList();
    }

    /** The first column of a CSV file. */
    private Optional<List<String>> files(String site, String info, Predicate<String> wanted) {
        return records.entries(info + "/RECORD", line -> line.contains(","))
                .map(lines -> lines.stream()
                        .filter(wanted)
                        .map(Wheels::pathIn)
                        .filter(path -> !path.isEmpty() && Listing.couldBeLoaded(path))
                        .map(path -> PosixPath.normalize(PosixPath.absolute(path, site)))
                        .toList());
    }

    private static String pathIn(String line) {
        return line.startsWith("\"") ? line.substring(1).split("\"", 2)[0] : line.split(",", 2)[0];
    }

    private Map<String, ListedFile> recorded(String site, String info) {
        Map<String, ListedFile> files = new HashMap<>();
        for (String line : records.lines(info + "/RECORD").orElse(List.of())) {
            Matcher columns = DIGEST_AND_SIZE.matcher(line);
            if (Listing.couldBeLoaded(pathIn(line)) && columns.find()) {
                String digest = columns.group(1) == null
                        ? ""
                        : HexFormat.of().formatHex(Base64.getUrlDecoder().decode(columns.group(1)));
                files.put(
                        PosixPath.normalize(PosixPath.absolute(pathIn(line), site)),
                        new ListedFile(ListedFile.sizeIn(columns.group(2)), "SHA-256", digest));
            }
        }
        return files;
    }
}
