package ldscope.shell;

import java.util.List;

/** A site's module system, as a shell's {@code module} command reaches it. */
public interface Modules {
    /** Where there is none. */
    Modules NONE = (arguments, before) -> new Unanswered("no module system is known here");

    /**
     * What one command does.
     *
     * @param arguments the words after {@code module}, such as {@code load gcc openmpi}, {@code swap a b} or {@code purge}
     */
    Answer run(List<String> arguments, Environment before);

    sealed interface Answer {}

    /** Each entry that it adds to a search path has its module as its origin. */
    record Done(Environment after) implements Answer {}

    /** The command really fails, and changes nothing. */
    record Refused(String why) implements Answer {}

    /** ldscope could not find out what it does. */
    record Unanswered(String why) implements Answer {}
}
