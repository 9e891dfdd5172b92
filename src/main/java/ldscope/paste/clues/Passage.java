package ldscope.paste.clues;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import ldscope.catalogue.Knowledge;
import ldscope.catalogue.Known;
import ldscope.sysroot.PosixPath;
import org.jspecify.annotations.Nullable;

/**
 * The part of a paste that is about one process: one {@code ldd} listing, or one error message. Clues of different
 * passages may come from different machines, so only those of one passage are ever held against each other.
 *
 * @param subject the program, library or plugin that the passage is about, if the text names it
 * @param spans where each clue stands
 * @param quote an error message as it was printed; empty for a listing
 * @param isAboutPlugin whether a failure here costs a plugin, and not the process
 */
public record Passage(
        Origin origin,
        @Nullable String subject,
        List<Clue> clues,
        List<Span> spans,
        String quote,
        boolean isAboutPlugin) {
    Passage(Origin origin, @Nullable String subject, List<Clue> clues, List<Span> spans, String quote) {
        this(origin, subject, clues, spans, quote, origin == Origin.PLUGIN_HOST);
    }

    public enum Origin {
        LDD,
        /** What {@code LD_DEBUG} made one process print. */
        LOG,
        /** The frames of one crash. */
        BACKTRACE,
        LOADER,
        LINKER,
        /** The loader says that it goes on without a preload. */
        PRELOAD,
        /** A host library says that it could not open a plugin, and went on without it. */
        PLUGIN_HOST
    }

    /** Told by the catalogue whether its subject is a plugin. */
    Passage knowing(Knowledge catalogue) {
        return subject != null && subject.contains(".so") && catalogue.lists(subject, Known.Plugins.class)
                ? new Passage(origin, subject, clues, spans, quote, true)
                : this;
    }

    /** Whether it tells what a process has loaded, and not of one failure. */
    public boolean isListing() {
        return origin == Origin.LDD || origin == Origin.LOG || origin == Origin.BACKTRACE;
    }

    /** The subject without its folder. */
    public Optional<String> subjectName() {
        return Optional.ofNullable(subject).map(PosixPath::name);
    }

    public <T extends Clue> List<T> all(Class<T> type) {
        return clues.stream().filter(type::isInstance).map(type::cast).toList();
    }

    public <T extends Clue> Stream<Mention<T>> mentions(Class<T> type) {
        return IntStream.range(0, clues.size())
                .filter(i -> type.isInstance(clues.get(i)))
                .mapToObj(i -> new Mention<>(type.cast(clues.get(i)), this, spans.get(i)));
    }
}
