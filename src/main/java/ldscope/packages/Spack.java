package ldscope.packages;

import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One of Spack's prefixes, which holds one package. */
final class Spack implements PackageManager {
    private static final Pattern HASH = Pattern.compile("-[a-z2-7]{7,32}$");

    @Override
    public Scope scope() {
        return Scope.PREFIX;
    }

    @Override
    public List<String> placesOver(Records records, String path) {
        return records.above(path, ".spack").stream()
                .filter(prefix -> Stream.of("json", "yaml")
                        .anyMatch(type -> records.sysroot
                                .file(prefix + "/.spack/spec." + type)
                                .isPresent()))
                .toList();
    }

    @Override
    public String reinstall(Records records, InstalledPackage owner) {
        return "spack install --overwrite " + PackageManager.pinned(owner, "@");
    }

    /** Old releases wrote YAML: then the folder's name serves. */
    @Override
    public DatabaseContents read(Records records, String prefix) {
        Map<String, String> node =
                records.read(prefix + "/.spack/spec.json", Spack::firstNode).orElse(Map.of());
        PrefixName folder = PrefixName.of(HASH.matcher(prefix).replaceFirst(""));
        String name = node.getOrDefault("name", folder.name());
        String version = node.getOrDefault("version", folder.version());
        boolean explicit = records.above(prefix, ".spack-db")
                .flatMap(store -> records.remembered(store + "/.spack-db/index.json", Explicit.class, Spack::explicit))
                .filter(asked -> asked.hashes().contains(node.getOrDefault("hash", "")))
                .isPresent();
        return DatabaseContents.ofOne(
                Manager.SPACK,
                prefix,
                new ListedPackage(name, version, name.replaceFirst("^py-", ""), version, Optional::empty),
                explicit);
    }

    /** The package itself comes first, and then all that it depends on. */
    private static Map<String, String> firstNode(byte[] bytes) throws IOException {
        Map<String, String> node = new HashMap<>();
        Records.object(bytes, (key, spec) -> {
            if (key.equals("spec")) {
                Records.object(spec, (member, nodes) -> {
                    if (!member.equals("nodes")) {
                        return true;
                    }
                    nodes.nextToken();
                    Records.object(nodes, Records.scalarsInto(node));
                    return false;
                });
            }
            return !key.equals("spec");
        });
        return node;
    }

    private record Explicit(Set<String> hashes) {}

    private static Explicit explicit(byte[] bytes) throws IOException {
        Set<String> hashes = new HashSet<>();
        Records.object(bytes, Records.within("database", Records.within("installs", (hash, install) -> {
            Records.object(install, (field, value) -> {
                if (field.equals("explicit") && value.hasToken(JsonToken.VALUE_TRUE)) {
                    hashes.add(hash);
                }
                return true;
            });
            return true;
        })));
        return new Explicit(hashes);
    }
}
