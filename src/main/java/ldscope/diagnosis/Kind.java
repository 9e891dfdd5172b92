package ldscope.diagnosis;

import java.util.List;
import java.util.Locale;
import ldscope.Internal;

/** The kinds of finding, in the order in which those of one severity are shown. */
public enum Kind {
    @Internal
    CHANGED_FILE(Mark.NOT_FOUND),
    @Internal
    GONE_FILE,
    NOT_FOUND(Mark.NOT_FOUND),
    @Internal
    BROKEN_MODULE,
    BAD_FILE(Mark.NOT_FOUND),
    MIXED_FAMILY(Mark.DUPLICATED),
    MISSING_VERSION(Mark.NOT_FOUND),
    UNDEFINED_SYMBOL(Mark.NOT_FOUND),
    GPU_STUB,
    PLUGIN_PATH,
    PLUGIN_UNLOADABLE(Mark.NOT_FOUND),

    GPU_DRIVER,
    HARD_GPU,
    OPTIONAL_GPU(Mark.OPTIONAL_GPU),
    CO_LOADED(Mark.DUPLICATED),
    SHADOWED(Mark.DUPLICATED),
    @Internal
    REPLACED_FILE,
    @Internal
    RUN_DIFFERS,
    UNKNOWN(Mark.UNKNOWN),
    FRAGILE_PATH,
    @Internal
    BORROWED,
    @Internal
    DAMAGED_RECORD,
    @Internal
    SLOW_START,
    UNUSED_DEPENDENCY,
    /** A pasted message that the catalogue knows, and that is of no other kind. */
    @Internal
    KNOWN_MESSAGE;

    private final List<Mark> marks;

    Kind(Mark... marks) {
        this.marks = List.of(marks);
    }

    public String id() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** What it is called where someone reads it who does not know the {@link #id}. */
    @Internal
    public String words() {
        return switch (this) {
            case BAD_FILE -> "unusable file";
            case MIXED_FAMILY -> "mixed installs";
            case UNDEFINED_SYMBOL -> "missing symbol";
            case GPU_STUB -> "GPU stub library";
            case PLUGIN_PATH -> "plugins not used";
            case PLUGIN_UNLOADABLE -> "plugin does not load";
            case GONE_FILE -> "deleted file";
            case GPU_DRIVER -> "GPU driver";
            case HARD_GPU -> "needs a GPU library";
            case OPTIONAL_GPU -> "optional GPU library";
            case CO_LOADED -> "two copies loaded";
            case SHADOWED -> "hides another copy";
            case RUN_DIFFERS -> "the run differed";
            case UNKNOWN -> "could not be checked";
            case FRAGILE_PATH -> "loads by luck";
            case BORROWED -> "taken from the system";
            case UNUSED_DEPENDENCY -> "linked but not used";
            default -> id().replace('-', ' ');
        };
    }

    /** Whether its notes come and go with any other file, and change nothing that loads. */
    @Internal
    public boolean isIncidental() {
        return this == SHADOWED || this == UNUSED_DEPENDENCY || this == UNDEFINED_SYMBOL;
    }

    List<Mark> marks() {
        return marks;
    }
}
