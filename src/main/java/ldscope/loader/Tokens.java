package ldscope.loader;

import java.util.ArrayList;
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
        List<String> elements = new ArrayList<>();
        for (int start = 0, at = 0; !list.isEmpty() && at <= list.length(); at++) {
            if (at == list.length() || separators.indexOf(list.charAt(at)) >= 0) {
                elements.add(list.substring(start, at));
                start = at + 1;
            }
        }
        return elements;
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
