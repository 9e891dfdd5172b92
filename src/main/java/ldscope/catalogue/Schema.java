package ldscope.catalogue;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The types of section that a site's catalogue may have, and the keys that each is read from. */
final class Schema {
    static final List<String> TYPES = List.of(
            "coexisting",
            "driver",
            "fabric",
            "family",
            "generations",
            "host",
            "implementation",
            "install",
            "launchers",
            "message",
            "opener",
            "optional",
            "package",
            "pervasive",
            "plugins",
            "project",
            "rebuild",
            "runtime",
            "shells",
            "supplier",
            "toolkit",
            "variable");

    private Schema() {}

    static Known read(Section s) {
        return switch (s.type) {
            case "driver", "toolkit" ->
                new Known.Gpu(
                        s.name,
                        s.type.equals("driver"),
                        s.libraries(),
                        s.words("kernel-module"),
                        s.words("places"),
                        s.text("main"),
                        s.words("call-kernel"),
                        s.text("stub-says"),
                        s.words("homes"),
                        s.words("runtime"),
                        s.pairs("oldest-drivers"));
            case "fabric" ->
                new Known.Fabric(
                        s.name, s.libraries(), s.words("kernel-module"), s.words("opened-by"), s.words("off-switches"));
            case "family" -> new Known.Family(s.name, s.libraries(), s.words("shared"), s.text("plugins"));
            case "implementation" ->
                new Known.Implementation(
                        s.name, s.libraries(), s.text("of"), s.words("exports"), s.says("fatal"), s.text("harm"));
            case "variable" ->
                new Known.Variable(
                        s.name,
                        s.libraries(),
                        s.words("values"),
                        s.words("read-by"),
                        s.words("places"),
                        s.text("says"));
            case "generations" -> new Known.Generations(s.name, s.libraries());
            case "coexisting" -> new Known.Coexisting(s.libraries());
            case "optional" -> new Known.NeverMissed(s.libraries());
            case "shells" -> new Known.Shells(s.libraries());
            case "launchers" -> new Known.Launchers(s.libraries());
            case "opener" -> new Known.Opener(s.libraries(), s.words("opens"), s.words("may-open"), s.text("imports"));
            case "package" -> new Known.Buildable(s.name, s.libraries(), s.text("without-gpu"), s.says("every-node"));
            case "rebuild" -> new Known.Rebuild(s.name, s.libraries(), s.text("flags"));
            case "host" ->
                new Known.ModuleHost(
                        s.name,
                        s.words("symbols"),
                        s.words("programs"),
                        s.words("built-in"),
                        s.words("from-c"),
                        s.words("c-apis"));
            case "plugins" -> new Known.Plugins(s.name, s.libraries(), s.text("silence"), s.says("leading"));
            case "runtime" -> new Known.RuntimeLibraries(s.libraries(), s.says("compiler"));
            case "pervasive" -> new Known.Pervasive(s.name, s.libraries(), s.says("never-export"));
            case "install" -> new Known.PackageNames(s.libraries(), s.rest());
            case "project" ->
                new Known.Title(
                        s.name,
                        s.oneOf("role", Known.Title.ROLES, "stack"),
                        s.words("packages"),
                        s.libraries(),
                        s.words("folders"),
                        s.text("offspring-of"),
                        s.says("bundle"),
                        s.words("version-in-name"),
                        s.words("pkgconfig"),
                        s.words("version-in-file"),
                        s.words("whole-prefix"));
            case "message" ->
                new Known.Message(
                        s.name,
                        s.lines("pattern"),
                        s.lines("with"),
                        s.lines("unless"),
                        s.text("kind"),
                        s.text("severity"),
                        s.text("subject"),
                        s.text("says"),
                        s.says("follows"),
                        s.lines("certain"),
                        s.lines("likely"),
                        s.lines("possible"),
                        s.lines("fix"));
            case "supplier" ->
                new Known.Supplier(
                        s.name,
                        s.libraries(),
                        s.words("symbols"),
                        s.words("tags"),
                        s.words("tools"),
                        s.words("always"),
                        s.words("modules"),
                        s.text("releases"),
                        s.text("sonames"),
                        s.says("with-loader"),
                        s.prose("conda"),
                        s.prose("linked-by"),
                        s.prose("absent"),
                        s.prose("install"),
                        s.prose("lacking"),
                        s.prose("repair"));
            default -> throw new IllegalArgumentException(s.type);
        };
    }

    /** The keys of each type: those that {@link #read} asks for, and any that the built-in sections have besides. */
    static Map<String, Set<String>> keys(List<Section> builtIn) {
        Map<String, Set<String>> keys = new TreeMap<>();
        for (String type : TYPES) {
            Section empty = new Section(type, "");
            read(empty);
            builtIn.stream()
                    .filter(section -> section.type.equals(type))
                    .forEach(section -> empty.keysRead.addAll(section.keysRead));
            keys.put(type, empty.keysRead);
        }
        return keys;
    }
}
