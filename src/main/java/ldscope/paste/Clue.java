package ldscope.paste;

import org.jspecify.annotations.Nullable;

/** One statement that pasted text makes about a process. A null field is something the text does not say. */
sealed interface Clue {
    /** {@code ldd} found this name at this path. */
    record Resolved(String name, String path) implements Clue {}

    record Missing(String name, @Nullable String neededBy) implements Clue {}

    /** The loader opened this file and refused it. */
    record Rejected(String file, String reason) implements Clue {}

    record Unbound(String symbol, @Nullable String in) implements Clue {}

    record MissingVersion(String version, String provider, String requiredBy) implements Clue {}

    /** A plugin failed, and the text gives no reason that is one of the other clues. */
    record Unopened(String reason) implements Clue {}
}
