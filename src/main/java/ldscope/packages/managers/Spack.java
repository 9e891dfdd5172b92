package ldscope.packages.managers;

import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import ldscope.packages.InstalledPackage;
import ldscope.packages.PrefixName;
import ldscope.shell.Quoting;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;

/** One of Spack's prefixes, which holds one package. */
final class Spack implements PackageManager {
    private static final Pattern HASH = Pattern.compile("-([a-z2-7]{7,32})$");
    /** A folder in a prefix that has the default layout: {@code NAME-VERSION-HASH/lib}. */
    private static final Pattern BY_DEFAULT = Pattern.compile("(/.*-[a-z2-7]{32})(?:/.*)?");

    private record Index(List<SpackSpec> installed, Set<String> explicit) {}

    private final Records records;
    private final Map<String, List<SpackSpec>> nodesByPrefix = new HashMap<>();
    private final Map<String, Optional<Index>> indexByStore = new HashMap<>();
    /** The folders of RPATHs whose prefix is known to be there. */
    private final Set<String> present = new HashSet<>();

    Spack(Records records) {
        this.records = records;
    }

    @Override
    public List<String> placesOver(String path) {
        return records.above(path, ".spack").stream()
                .filter(prefix -> Stream.of("json", "yaml")
                        .anyMatch(type -> records.sysroot
                                .file(prefix + "/.spack/spec." + type)
                                .isPresent()))
                .toList();
    }

    /** The store's index keeps a build that was removed for as long as another depends on it. */
    @Override
    public String reinstall(InstalledPackage owner) {
        return "spack install " + (records.sysroot.lacks(owner.prefix()) ? "" : "--overwrite ")
                + (owner.build().isEmpty() ? PackageManager.pinned(owner, "@") : Quoting.quote("/" + owner.build()));
    }

    @Override
    public DatabaseContents read(String prefix) {
        SpackSpec spec = nodes(prefix).stream()
                .findFirst()
                .filter(node -> !node.name().isEmpty())
                .orElseGet(() -> named(prefix));
        Optional<Index> index = records.above(prefix, ".spack-db")
                .flatMap(store -> indexByStore.computeIfAbsent(
                        store, unread -> records.read(store + "/.spack-db/index.json", Spack::index)));
        return contents(
                prefix,
                spec,
                index.map(Index::installed).orElseGet(() -> beside(prefix, spec)),
                index.filter(known -> known.explicit().contains(spec.hash())).isPresent());
    }

    /**
     * The builds that a file's search path leads to, and whose prefix is gone. Spack writes each dependency's folder there, and
     * the folder has its hash.
     *
     * @return by that folder
     */
    Map<String, DatabaseContents> goneDependencies(RootFile file) {
        Map<String, DatabaseContents> gone = new LinkedHashMap<>();
        for (String folder : file.elf()
                .flatMap(elf -> elf.runpath().or(elf::rpath))
                .orElse("")
                .split(":")) {
            if (present.contains(folder)) {
                continue;
            }
            Matcher usual = BY_DEFAULT.matcher(folder);
            String prefix = usual.matches() ? usual.group(1) : folder.startsWith("/") ? PosixPath.parent(folder) : "/";
            if (!records.sysroot.lacks(prefix)) {
                present.add(folder);
            } else {
                records.above(file.path(), ".spack").stream()
                        .flatMap(own -> nodes(own).stream().skip(1))
                        .filter(node -> !node.hash().isEmpty() && prefix.contains(node.shortHash()))
                        .findFirst()
                        .or(() -> usual.matches() ? Optional.of(named(prefix)) : Optional.empty())
                        .ifPresent(spec -> gone.put(folder, contents(prefix, spec, List.of(), false)));
            }
        }
        return gone;
    }

    private static DatabaseContents contents(String prefix, SpackSpec spec, List<SpackSpec> others, boolean explicit) {
        ListedPackage listed = new ListedPackage(
                spec.name(), spec.version(), spec.name().replaceFirst("^py-", ""), spec.version(), Optional::empty);
        listed.build = spec.shortHash();
        listed.variants = spec.differences(others);
        return DatabaseContents.ofOne(prefix, listed, explicit);
    }

    /** Old releases wrote YAML: then the folder's name serves. */
    private static SpackSpec named(String prefix) {
        Matcher hash = HASH.matcher(prefix);
        PrefixName folder = PrefixName.of(hash.replaceFirst(""));
        return new SpackSpec(folder.name(), folder.version(), hash.reset().find() ? hash.group(1) : "", Map.of());
    }

    /** A store that was copied without its index still has the other builds next door, and in the folders of other compilers. */
    private List<SpackSpec> beside(String prefix, SpackSpec spec) {
        String folder = PosixPath.parent(prefix);
        String above = PosixPath.parent(folder);
        Stream<String> folders = spec.settings().containsKey("%")
                        && PosixPath.name(folder)
                                .equals(spec.settings().get("%").substring(1).replace('@', '-'))
                ? records.names(above).stream().map(name -> PosixPath.join(above, name))
                : Stream.of(folder);
        return folders.flatMap(one -> records.names(one).stream()
                        .filter(name -> name.startsWith(spec.name() + "-" + spec.version() + "-"))
                        .flatMap(name ->
                                nodes(PosixPath.join(one, name)).stream().limit(1)))
                .toList();
    }

    /** The prefix's own package first, and then all that it depends on. */
    private List<SpackSpec> nodes(String prefix) {
        return nodesByPrefix.computeIfAbsent(
                prefix,
                unread -> records.read(prefix + "/.spack/spec.json", Spack::nodesIn)
                        .orElse(List.of()));
    }

    private static List<SpackSpec> nodesIn(byte[] bytes) throws IOException {
        List<SpackSpec> all = new ArrayList<>();
        JsonFields.object(bytes, JsonFields.within("spec", (member, nodes) -> {
            while (member.equals("nodes") && nodes.nextToken() == JsonToken.START_OBJECT) {
                SpackSpec node = SpackSpec.read(nodes);
                // A store repeats each dependency in hundreds of files, and only its name is needed.
                all.add(all.isEmpty() ? node : new SpackSpec(node.name(), node.version(), node.hash(), Map.of()));
            }
            return true;
        }));
        return all;
    }

    private static Index index(byte[] bytes) throws IOException {
        Map<String, SpackSpec> installed = new HashMap<>();
        Set<String> explicit = new HashSet<>();
        JsonFields.object(bytes, JsonFields.within("database", JsonFields.within("installs", (hash, install) -> {
            JsonFields.object(install, (field, value) -> {
                if (field.equals("spec")) {
                    installed.put(hash, SpackSpec.read(value));
                } else if (field.equals("explicit") && value.hasToken(JsonToken.VALUE_TRUE)) {
                    explicit.add(hash);
                } else if (field.equals("installed") && value.hasToken(JsonToken.VALUE_FALSE)) {
                    installed.remove(hash);
                }
                return true;
            });
            return true;
        })));
        return new Index(List.copyOf(installed.values()), explicit);
    }
}
