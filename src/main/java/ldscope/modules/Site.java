package ldscope.modules;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import ldscope.elf.Tokens;
import ldscope.sysroot.Progress;

/** The modules of one machine. Any thread may ask, and each question is put to the tool once. */
public interface Site {
    /** The variable that lists a shell's modules. */
    String LOADED = "LOADEDMODULES";

    /** What a shell has after these commands. */
    State after(History history);

    /** Every module that can be loaded, at each level of a hierarchy. */
    List<Modulefile> all(Progress progress);

    /** False of a snapshot that only names some of its modules. */
    default boolean knowsAll() {
        return true;
    }

    /** Those that are loaded after these commands, in order. */
    List<Modulefile> loaded(History history);

    /** Whether the modulefiles in this folder, or this one file, may be evaluated unasked. */
    boolean trusts(String path);

    /** Says that each of these is about to be loaded {@link #alone}, which is cheaper to find out for many at once. */
    default void expect(List<Modulefile> modules, Progress progress) {}

    /** As {@link #after}, for commands of a script, an option or a fix. A snapshot stores the answers to these. */
    default State afterTyped(History history) {
        return after(history);
    }

    sealed interface State {}

    /** All the variables of the shell. */
    record Loaded(Map<String, String> all) implements State {
        public List<String> loaded() {
            return entries(LOADED);
        }

        /** Of a variable that is a list. */
        List<String> entries(String variable) {
            return Tokens.words(all.getOrDefault(variable, ""), ":");
        }
    }

    /** The tool refuses the last command. */
    record Refused(String why) implements State {}

    /** What the last command does is not known. */
    record Unanswered(String why) implements State {}

    default Optional<Loaded> loadedAfter(History history) {
        return after(history) instanceof Loaded now ? Optional.of(now) : Optional.empty();
    }

    /** The commands that leave a shell without modules. */
    default History bare() {
        return after(History.NONE) instanceof Loaded now && !now.loaded().isEmpty()
                ? History.NONE.then(List.of("purge"))
                : History.NONE;
    }

    /** The commands that give a shell one module, and only what that needs. */
    default History alone(Modulefile module) {
        return bare().loading(module.parents()).loading(List.of(module.name()));
    }
}
