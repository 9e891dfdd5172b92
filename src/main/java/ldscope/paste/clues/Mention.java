package ldscope.paste.clues;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import ldscope.diagnosis.evidence.Impact;
import org.jspecify.annotations.Nullable;

/** A clue and the passage that it stands in. */
public record Mention<T extends Clue>(T clue, Passage passage, Span span) {
    /** The clues of one type, grouped in the order in which the text first shows each key. */
    public static <T extends Clue> Map<String, List<Mention<T>>> of(
            List<Passage> passages, Class<T> type, Function<T, String> key) {
        return passages.stream()
                .flatMap(passage -> passage.mentions(type))
                .collect(groupingBy(mention -> key.apply(mention.clue), LinkedHashMap::new, toList()));
    }

    public static boolean onlyPlugins(List<? extends Mention<?>> mentions) {
        return mentions.stream().allMatch(mention -> mention.passage().isAboutPlugin());
    }

    public static Impact impact(List<? extends Mention<?>> mentions) {
        return onlyPlugins(mentions) ? Impact.PLUGIN : Impact.PROGRAM;
    }

    public static List<String> subjects(List<? extends Mention<?>> mentions) {
        return mentions.stream()
                .flatMap(mention -> mention.passage().subjectName().stream())
                .distinct()
                .toList();
    }

    /** What the clues give for one field, each value once. */
    public static <T extends Clue> List<String> values(List<Mention<T>> mentions, Function<T, @Nullable String> field) {
        return mentions.stream()
                .map(Mention::clue)
                .map(field)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }
}
