package ldscope.loader;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import ldscope.sysroot.PosixPath;

/** {@code $ORIGIN}, {@code $LIB} and {@code $PLATFORM}, and the lists that they appear in. */
final class Tokens {
    private Tokens() {}

    /** An unknown token stays as it is written. */
    static String expand(String text, Map<String, String> values) {
        if (text.indexOf('$') < 0) {
            return text;
        }
        StringBuilder out = new StringBuilder();
        for (int at = 0; at < text.length(); ) {
            int length = 0;
            for (Map.Entry<String, String> token : values.entrySet()) {
                length = lengthAt(text, at, token.getKey());
                if (length > 0) {
                    out.append(token.getValue());
                    break;
                }
            }
            if (length == 0) {
                out.append(text.charAt(at));
            }
            at += Math.max(length, 1);
        }
        return out.toString();
    }

    /** The length of {@code $NAME} or {@code ${NAME}} at this position, or 0. */
    static int lengthAt(String text, int at, String name) {
        if (!text.startsWith("$", at)) {
            return 0;
        } else if (text.startsWith("{" + name + "}", at + 1)) {
            return name.length() + 3;
        }
        int end = at + 1 + name.length();
        boolean runsOn = end < text.length()
                && (text.charAt(end) == '_' || (text.charAt(end) < 128 && Character.isLetterOrDigit(text.charAt(end))));
        return text.startsWith(name, at + 1) && !runsOn ? name.length() + 1 : 0;
    }

    /** Splits at any of these characters, and keeps empty elements. An empty list has none. */
    static List<String> split(String list, String separators) {
        String uniform = list;
        for (int i = 1; i < separators.length(); i++) {
            uniform = uniform.replace(separators.charAt(i), separators.charAt(0));
        }
        return new ArrayList<>(
                list.isEmpty() ? List.of() : Arrays.asList(uniform.split(separators.substring(0, 1), -1)));
    }

    /** Splits and drops empty elements. */
    static List<String> words(String list, String separators) {
        List<String> words = split(list, separators);
        words.removeAll(List.of(""));
        return words;
    }

    static String withoutTrailingSlashes(String folder) {
        int end = folder.length();
        while (end > 1 && folder.charAt(end - 1) == '/') {
            end--;
        }
        return folder.substring(0, end);
    }

    /** The folder of the path as it was opened: a symlink to the file is not followed. */
    static String origin(LoadedObject object, String cwd) {
        return PosixPath.parent(PosixPath.absolute(object.openedAs(), cwd));
    }
}
