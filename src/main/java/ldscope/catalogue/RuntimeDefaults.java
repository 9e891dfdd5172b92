package ldscope.catalogue;

import java.util.List;

/** What {@code containers.ini} says of container runtimes. It explains each key. */
public final class RuntimeDefaults {
    private static final List<Section> ALL = IniFile.builtIn("containers.ini");
    public static final List<String> FLAGS = words("Apptainer", "flags");
    public static final List<String> VALUES = words("Apptainer", "values");

    private RuntimeDefaults() {}

    public static List<String> librariesFor(String option) {
        return words(option, "libraries");
    }

    private static List<String> words(String name, String key) {
        return ALL.stream()
                .filter(section -> section.name.equals(name))
                .findFirst()
                .orElseThrow()
                .words(key);
    }
}
