package ldscope.catalogue;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/** What a snapshot takes whatever is examined: {@code capture.ini}, with each key's words gathered from all its sections. */
public final class CaptureRules {
    public static final Map<String, List<String>> ALL = gathered();

    private CaptureRules() {}

    public static List<String> words(String key) {
        return Objects.requireNonNull(ALL.get(key), key);
    }

    public static int number(String key) {
        return Integer.parseInt(words(key).get(0));
    }

    private static Map<String, List<String>> gathered() {
        Map<String, List<String>> all = new LinkedHashMap<>();
        List<Section> sections = new ArrayList<>(IniFile.builtIn("capture.ini"));
        sections.addAll(IniFile.builtIn("capture-packages.ini"));
        for (Section section : sections) {
            for (String key : section.values.keySet()) {
                all.putIfAbsent(key, new ArrayList<>());
                all.get(key).addAll(section.words(key));
            }
        }
        return all;
    }
    /** The rules that are regular expressions. Most commands need none, and compiling them takes time. */
    public enum Named {
        TEXT("text", ".*/(%s)"),
        CUT_TEXT("cut-text", ".*/(%s)"),
        CUT_TO("cut-to", "(?im)^[ \\t]*(%s)"),
        SET_UP("set-up", ".*/(%s)"),
        WITHHELD("withheld-after", "(?im)(%s)(?![$`]|\"[$`])(?:\"[^\"\\n]*\"|'[^'\\n]*'|[^\\s\"';&|()`]+)"),
        HOST("hosts", "%s"),
        COMPONENTS("components", "%s"),
        PLUGIN("plugins", "(%s)\\.so[.\\d]*"),
        WITH_PROGRAMS("programs-of", "%s"),
        PYTHON("python-of", "%s"),
        MODULE("modules", "%s"),
        BESIDE("beside", "%s");
        public final Pattern pattern;

        Named(String key, String around) {
            this.pattern = Pattern.compile(around.replace("%s", String.join("|", words(key))));
        }

        public boolean matches(String name) {
            return pattern.matcher(name).matches();
        }
    }
}
