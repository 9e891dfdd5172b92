package ldscope.packages.managers;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * One build, as a node of Spack's {@code spec.json} or of its index.
 *
 * @param settings how a spec spells each variant, the compiler, the target and each dependency, by its name
 */
record SpackSpec(String name, String version, String hash, Map<String, String> settings) {
    private static final int MOST_TOLD = 3;
    private static final int SHORT_HASH = 7;
    /** These are paths, flags and digests, which a snapshot leaves out too. */
    private static final Pattern UNSPOKEN = Pattern.compile("dev_path|patches|ldlibs|.*flags");

    /** As {@code spack find -l} prints it, and as every command takes it after a slash. */
    String shortHash() {
        return shorten(hash);
    }

    private static String shorten(String hash) {
        return hash.substring(0, Math.min(SHORT_HASH, hash.length()));
    }

    /** The settings in which some other build of this version differs. Its dependencies count only if nothing else does. */
    String differences(Collection<SpackSpec> builds) {
        Set<String> keys = new HashSet<>();
        for (SpackSpec other : builds) {
            if (other.name.equals(name) && other.version.equals(version) && !other.hash.equals(hash)) {
                List<String> differing = settings.keySet().stream()
                        .filter(key -> !Objects.equals(settings.get(key), other.settings.get(key)))
                        .toList();
                List<String> own =
                        differing.stream().filter(key -> !key.startsWith("^")).toList();
                // Another MPI says more than another build of zlib.
                List<String> alone = differing.stream()
                        .filter(key -> !other.settings.containsKey(key))
                        .toList();
                keys.addAll(!own.isEmpty() ? own : !alone.isEmpty() ? alone : differing);
            }
        }
        return settings.keySet().stream()
                .filter(keys::contains)
                .limit(MOST_TOLD)
                .map(settings::get)
                .collect(joining(" "));
    }

    static SpackSpec read(JsonParser json) throws IOException {
        Map<String, String> node = new HashMap<>();
        Map<String, String> variants = new LinkedHashMap<>();
        Map<String, String> rest = new LinkedHashMap<>();
        JsonFields.object(json, (key, value) -> {
            switch (key) {
                case "parameters" ->
                    JsonFields.object(value, (variant, setting) -> {
                        if (!UNSPOKEN.matcher(variant).matches()) {
                            variants.put(
                                    variant,
                                    setting.currentToken().isBoolean()
                                            ? (setting.getBooleanValue() ? "+" : "~") + variant
                                            : variant + "=" + String.join(",", JsonFields.strings(setting)));
                        }
                        return true;
                    });
                case "compiler" -> {
                    Map<String, String> compiler = JsonFields.scalars(value);
                    rest.put("%", "%" + compiler.get("name") + "@" + compiler.get("version"));
                }
                case "arch" ->
                    JsonFields.object(value, (part, target) -> {
                        if (part.equals("target")) {
                            rest.put(
                                    "target",
                                    "target="
                                            + (target.isExpectedStartObjectToken()
                                                    ? JsonFields.scalars(target).get("name")
                                                    : target.getText()));
                        }
                        return true;
                    });
                case "dependencies" -> {
                    while (value.nextToken() == JsonToken.START_OBJECT) {
                        Map<String, String> edge = JsonFields.scalars(value);
                        String hash = edge.containsKey("hash") ? "/" + shorten(edge.get("hash")) : "";
                        rest.put("^" + edge.get("name"), "^" + edge.get("name") + hash);
                    }
                }
                default -> JsonFields.scalarsInto(node).take(key, value);
            }
            return true;
        });
        variants.putAll(rest);
        return new SpackSpec(
                node.getOrDefault("name", ""),
                node.getOrDefault("version", ""),
                node.getOrDefault("hash", ""),
                variants);
    }
}
