package ldscope.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import ldscope.Internal;
import ldscope.source.snapshot.Coverage;
import ldscope.source.snapshot.Excerpt;
import ldscope.source.snapshot.PackageRecords;
import ldscope.source.snapshot.Stored;
import ldscope.source.snapshot.StoredTree;
import ldscope.sysroot.Entry;
import ldscope.sysroot.Machine;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Sysroot;

/**
 * A source with aliases in place of personal names: in paths, links, variables, search paths inside ELF files and
 * caches alike, so that it resolves as before.
 *
 * @param aliases for text that does not come from the source, such as the options of a what-if
 */
public record Redaction(Source source, Aliases aliases) {
    /** What follows the mark of a comment in a parameter, ini or loader file. A script's first line is none, nor is a scheduler's directive or a shell's {@code ;;}. */
    private static final Pattern COMMENT = Pattern.compile("(?md)(?<=(?:^|[ \\t])#|^[ \\t]{0,16}(?:;|// ))"
            + "(?!(?<=\\A#)!|(?<=^#)(?:SBATCH|PBS|BSUB|\\$) |(?<=;)[;&]*+[ \\t\\r]*+(?:$|#|(?:esac|then|do)\\b))[^\\r\\n]++"
            + "|(?<=^[ \\t]{0,16}/\\*)[^*]++(?=\\*)");

    private record Span(int start, int end) {}

    public static Redaction of(Source source, Progress progress) {
        return of(source, Coverage.USUAL, List.of(), progress);
    }

    /** With the user's own words replaced as well. */
    @Internal
    public static Redaction of(Source source, Coverage coverage, List<String> words, Progress progress) {
        StoredTree tree = Snapshots.treeOf(source, coverage, progress);
        Machine machine = source.machine();
        PersonalNames names = new PersonalNames(machine, texts(source, tree));
        names.addCaller();
        source.remote().ifPresent(remote -> remote.destinations().forEach(names::addDestination));
        words.forEach(names::addWord);
        Aliases aliases = new Aliases(names);
        NavigableMap<String, Stored> entries = new TreeMap<>();
        tree.entries().forEach((path, stored) -> entries.put(aliases.apply(path), redact(path, stored, aliases)));
        Map<String, String> env = new TreeMap<>(machine.env());
        env.replaceAll((name, value) -> aliases.apply(value));
        return new Redaction(
                new Source(
                                aliases.apply(title(source)),
                                source.kind(),
                                new Sysroot(new StoredTree(entries)),
                                new Machine(
                                        aliases.apply(machine.host()),
                                        env,
                                        aliases.apply(machine.cwd()),
                                        machine.cpu(),
                                        machine.gpuDriver(),
                                        machine.kernelModules()),
                                source.paths().stream().map(aliases).toList(),
                                source.caveats().stream().map(aliases).toList())
                        .with(source.run().map(run -> run.recording().map(aliases))),
                aliases);
    }

    private static List<String> texts(Source source, StoredTree tree) {
        List<String> texts = new ArrayList<>(tree.entries().keySet());
        texts.addAll(source.paths());
        source.run().ifPresent(run -> texts.addAll(run.recording().texts()));
        texts.addAll(source.machine().env().values());
        texts.addAll(List.of(source.name(), source.machine().cwd()));
        for (Stored stored : tree.entries().values()) {
            Excerpt content = stored.content();
            if (stored.entry() instanceof Entry.Link link) {
                texts.add(link.target());
            } else if (content != null) {
                for (byte[] part : content.parts().values()) {
                    textIn(part, content)
                            .forEach(span -> texts.add(new String(part, span.start, span.end - span.start, UTF_8)));
                }
            }
        }
        return texts;
    }

    /** Any word of a command may be a name, so what was reached through one goes by its host. */
    private static String title(Source source) {
        if (source.remote().filter(far -> far.route() instanceof Remote.Via).isEmpty()) {
            return source.name();
        }
        return source.machine().host().isEmpty()
                ? "another machine"
                : source.machine().host();
    }

    private static Stored redact(String path, Stored stored, Aliases aliases) {
        Excerpt content = stored.content();
        if (stored.entry() instanceof Entry.Link link) {
            return Stored.of(new Entry.Link(aliases.apply(link.target())));
        } else if (content == null) {
            return stored;
        }
        NavigableMap<Long, byte[]> parts = new TreeMap<>(content.parts());
        parts.replaceAll((offset, part) -> {
            byte[] copy = isWholeText(part, content) && !PackageRecords.isRecord(path) && !path.startsWith("/.ldscope/")
                    ? withoutComments(part)
                    : part.clone();
            for (Span span : textIn(part, content)) {
                byte[] redacted = aliases.apply(Arrays.copyOfRange(copy, span.start, span.end));
                System.arraycopy(redacted, 0, copy, span.start, redacted.length);
            }
            return copy;
        });
        return stored.withContent(new Excerpt(content.size(), parts));
    }

    private static boolean isWholeText(byte[] part, Excerpt file) {
        return part.length == file.size() && new String(part, ISO_8859_1).indexOf(0) < 0;
    }

    /** People sign their comments. Blanks keep every line where it was. */
    private static byte[] withoutComments(byte[] bytes) {
        byte[] blanked = bytes.clone();
        String text = new String(bytes, ISO_8859_1);
        COMMENT.matcher(text).results().forEach(comment -> {
            String before = text.substring(text.lastIndexOf('\n', comment.start() - 1) + 1, comment.start());
            String open = before.replaceAll("\"[^\"]*\"|'[^']*'|[^\"']", "");
            // In a script's string it is no comment, and the string must still end.
            int end = open.isEmpty() ? -1 : text.indexOf(open.charAt(0), comment.start());
            for (int at = comment.start(); at < (end < 0 ? comment.end() : Math.min(end, comment.end())); at++) {
                blanked[at] = bytes[at] == '\n' ? bytes[at] : (byte) ' ';
            }
        });
        return blanked;
    }

    /** All of a text file. Of a binary one, only strings that hold a path: symbols and hashes must stay as they are. */
    private static List<Span> textIn(byte[] part, Excerpt file) {
        if (isWholeText(part, file)) {
            return List.of(new Span(0, part.length));
        }
        String bytes = new String(part, ISO_8859_1);
        List<Span> spans = new ArrayList<>();
        for (int slash = bytes.indexOf('/'); slash >= 0; ) {
            int start = slash;
            int end = slash;
            while (start > 0 && isText(bytes.charAt(start - 1))) {
                start--;
            }
            while (end < part.length && isText(bytes.charAt(end))) {
                end++;
            }
            if (end == part.length || part[end] == 0) {
                spans.add(new Span(start, end));
            }
            slash = bytes.indexOf('/', end);
        }
        // Random bytes are seldom UTF-8, and seldom start as a path does.
        spans.removeIf(span -> part[span.start] != '/'
                && part[span.start] != '$'
                && new String(part, span.start, span.end - span.start, UTF_8).indexOf('\uFFFD') >= 0);
        return spans;
    }

    private static boolean isText(char c) {
        return c >= ' ' || c == '\n' || c == '\t';
    }
}
