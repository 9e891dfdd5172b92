package ldscope.source.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import ldscope.catalogue.CaptureRules;
import ldscope.packages.rpm.RpmFiles;
import ldscope.sysroot.Entry;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/**
 * What is kept of a package manager's file: the fields and lines that {@code capture.ini} names, in the file's own format, so
 * that one reader serves the file and what is left of it. The collector does the same.
 */
public final class PackageRecords {
    /** Stands for a file in which nothing has the expected form, so that its reader sees the damage too. */
    private static final String DAMAGED = "?";

    private static final Pattern FIELDS = any("record-fields");
    private static final Pattern VARIANTS = any("record-variants");
    private static final Pattern RPM_DROPPED = any("rpm-dropped");
    private static final Pattern LINES = any("record-lines");
    private static final Pattern LISTS = any("record-lists");
    private static final Pattern PRIVATE = any("record-secrets");
    private static final Pattern SOUGHT = any("record-paths");
    private static final List<String> PLACES = CaptureRules.words("records");
    private static final Pattern PATH = Pattern.compile(PLACES.stream()
            .map(place -> Pattern.quote(place.replaceFirst(".*-packages/", "")).replace("*", "\\E[^/]*\\Q"))
            .collect(Collectors.joining("|", ".*/(", ")")));

    private PackageRecords() {}

    private static Pattern any(String key) {
        return Pattern.compile(String.join("|", CaptureRules.words(key)));
    }

    /** The patterns of the records that may lie under a folder above a program or library. */
    static List<String> places(boolean withDigests) {
        return PLACES.stream()
                .filter(place -> withDigests || !holdsDigests(place))
                .toList();
    }

    /** Such a record is of use only to verify files. */
    public static boolean holdsDigests(String path) {
        return path.endsWith(".md5sums");
    }

    public static boolean isRecord(String path) {
        return PATH.matcher(path).matches();
    }

    static boolean isSought(String path) {
        return SOUGHT.matcher(path).find();
    }

    /** One of rpm's or dnf's binary files, as the lines that {@code capture.ini} asks rpm for. */
    static Stored queried(Stored stored, Sysroot root, RootFile file, Predicate<String> matters) {
        StringBuilder text = new StringBuilder();
        try {
            RpmFiles.read(root, file, line -> {
                if (line.startsWith("file\t")
                        ? matters.test(line.substring(line.lastIndexOf('\t') + 1))
                        : !RPM_DROPPED.matcher(line).lookingAt()) {
                    text.append(line).append('\n');
                }
            });
        } catch (IOException e) {
            text.append(DAMAGED).append('\n');
        }
        return holding(stored, text.toString());
    }

    /** Of a list of files, the first stays, which shows that there are any, and those that pass the test. */
    public static Stored reduced(Stored file, String path, byte[] bytes, Predicate<String> matters) {
        String folder = PosixPath.parent(PosixPath.parent(path));
        Predicate<String> kept = listed -> matters.test(PosixPath.normalize(PosixPath.absolute(listed, folder)));
        String text = path.endsWith(".json")
                ? fields(bytes, kept)
                : lines(
                        new String(bytes, UTF_8),
                        LISTS.matcher(PosixPath.name(path)).matches() ? kept : listed -> true);
        return holding(file, text);
    }

    private static Stored holding(Stored file, String text) {
        byte[] left = text.getBytes(UTF_8);
        Entry.File entry = (Entry.File) file.entry();
        return Stored.of(new Entry.File(left.length, entry.identity(), entry.mode()))
                .withContent(Excerpt.whole(left));
    }

    private static String lines(String text, Predicate<String> kept) {
        StringBuilder left = new StringBuilder();
        text.lines()
                .map(LINES::matcher)
                .filter(Matcher::lookingAt)
                .map(Matcher::group)
                .forEach(line -> {
                    if (left.isEmpty() || kept.test(line.replaceAll("^\"|\"?,(sha256=.*)?$", ""))) {
                        left.append(scrubbed(line)).append('\n');
                    }
                });
        return left.isEmpty() && !text.isBlank() ? DAMAGED : left.toString();
    }

    private static String fields(byte[] bytes, Predicate<String> kept) {
        try {
            return fields(SnapshotFormat.JSON.readTree(bytes), "", kept).toString();
        } catch (IOException e) {
            return DAMAGED;
        }
    }

    private static JsonNode fields(JsonNode node, String key, Predicate<String> files) {
        if (node instanceof ObjectNode object) {
            object.properties()
                    .removeIf(field -> !(key.equals("parameters") ? VARIANTS : FIELDS)
                            .matcher(field.getKey())
                            .matches());
            object.properties().forEach(field -> field.setValue(fields(field.getValue(), field.getKey(), files)));
        } else if (node instanceof ArrayNode array) {
            ArrayNode left = array.arrayNode();
            array.forEach(item -> {
                if (left.isEmpty()
                        || !LISTS.matcher(key).matches()
                        || files.test(item.isObject() ? item.path("_path").asText() : item.asText())) {
                    left.add(fields(item, "", files));
                }
            });
            return left;
        }
        return node.isTextual() ? new TextNode(scrubbed(node.asText())) : node;
    }

    private static String scrubbed(String text) {
        return text.indexOf(':') < 0 ? text : PRIVATE.matcher(text).replaceAll("_");
    }
}
