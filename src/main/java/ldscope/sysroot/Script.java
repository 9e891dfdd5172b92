package ldscope.sysroot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import ldscope.Internal;
import ldscope.elf.Content;

/**
 * The lines of a script that bear on loading. A snapshot keeps these and no others.
 *
 * @param head its {@code #!} line, and the next if that is how pip and conda name a Python; empty if it has none
 * @param imports what changes {@code sys.path}, and Python's imports: those in no block, and those directly in an outermost
 *     {@code if} or {@code try}, after the word that opens it
 */
@Internal
public record Script(Optional<Line> head, List<Line> imports) {
    /** Past this much, a file is data. */
    private static final int MOST_READ = 1 << 20;

    private static final Pattern HEAD = Pattern.compile("(?:\u00ef\u00bb\u00bf)?#![^\n\0]*+(\n'''exec' [^\n\0]*+)?");

    /** The start of each line of code, with its indentation. A long string is matched so as to pass over it. */
    private static final Pattern STATEMENT = Pattern.compile(
            "\"\"\".*?\"\"\"|'{3}.*?'{3}|\n([ \t]*+)(?=[^\\s#)])("
                    + "(?:import|from) (?:[\\w.,* \t]++|\\\\\r?\n|; ?(?=import |from )|; ?sys\\.path[^;\n]*+){1,200}+(?:\\([^)]*+\\))?"
                    + "|(?:sys\\.(?:path|meta_path)(?:\\.(?:insert|append|extend)\\(|[\\[\\d:\\]]* ?\\+?=)|site\\.addsitedir\\()[^\n]*+"
                    + "|try:|except\\b|raise\\b|else:|elif\\b|if __name__|if\\b(?! [\\w.]*TYPE_CHECKING)|)",
            Pattern.DOTALL);

    private static final Pattern OPENER = Pattern.compile("try:|except|else:|elif|if.*");

    /** With one character for each byte, from {@code offset} on. */
    public record Line(int offset, String bytes) {
        public String text() {
            return new String(bytes.getBytes(ISO_8859_1), UTF_8);
        }
    }

    /** Empty if the file cannot be read. */
    public static Optional<Script> of(RootFile file) {
        return file.remembered("script", unused -> {
            try (Content content = file.open()) {
                return Optional.of(of(content));
            } catch (IOException e) {
                return Optional.empty();
            }
        });
    }

    public static Script of(Content content) throws IOException {
        return of(new String(content.read(0, (int) Math.min(content.size(), MOST_READ)), ISO_8859_1));
    }

    /** From the start of a stream. */
    public static Script of(InputStream in) throws IOException {
        return of(new String(in.readNBytes(MOST_READ), ISO_8859_1));
    }

    /** By its name, or by its first two bytes. */
    public static boolean isOne(String name, byte[] start) {
        return name.endsWith(".py") || new String(start, ISO_8859_1).matches("#!|\u00ef\u00bb");
    }

    /** What a snapshot left out reads as zeros, and counts as blank lines; so does a byte order mark. */
    public static Script of(String bytes) {
        Matcher head = HEAD.matcher(bytes);
        String lines = "\n" + bytes.replace('\0', '\n').replace("\u00ef\u00bb\u00bf", "\n\n\n");
        return new Script(
                head.lookingAt() ? Optional.of(new Line(0, head.group())) : Optional.empty(), statements(lines));
    }

    private static List<Line> statements(String source) {
        List<Line> kept = new ArrayList<>();
        boolean inBlock = false;
        String inner = "";
        for (Matcher match = STATEMENT.matcher(source); match.find(); ) {
            String word = match.group(2);
            if (word == null) {
                continue;
            }
            String indent = match.group(1);
            boolean opens = OPENER.matcher(word).matches();
            inBlock = indent.isEmpty() ? opens : inBlock;
            inner = indent.isEmpty() || inner.isEmpty() ? indent : inner;
            if (!word.isEmpty()
                    && (indent.isEmpty() || word.startsWith("s") || (inBlock && !opens && indent.equals(inner)))) {
                kept.add(new Line(match.start(1) - 1, indent + word));
            }
        }
        return kept;
    }

    /**
     * Whether a snapshot keeps the imports of a Python source. Reading every source would take longer than all the rest, so it
     * keeps a package's {@code __init__}, what lies beside a shared object, and what lies at most one package deep.
     */
    public static boolean isFollowed(String source, Sysroot sysroot) {
        String folder = PosixPath.parent(source);
        return source.endsWith(".py")
                && !source.contains("/tests/")
                && !source.contains("/test/")
                && (source.endsWith("/__init__.py")
                        || sysroot.file(PosixPath.join(PosixPath.parent(folder), "__init__.py"))
                                .isEmpty()
                        || sysroot.folder(folder).flatMap(Folder::names).orElse(List.of()).stream()
                                .anyMatch(name -> name.endsWith(".so")));
    }
}
