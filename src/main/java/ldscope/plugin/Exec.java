package ldscope.plugin;

import java.util.List;
import ldscope.Internal;
import ldscope.elf.Reading;
import ldscope.shell.Environment;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Script;

/** What comes of typing a command: the way along {@code PATH}, and through {@code #!} lines and {@code env}, to an ELF program. */
@Internal
public sealed interface Exec {
    /**
     * It gets as far as a program.
     *
     * @param launch its steps are the script that the program is to run, or what its arguments have an interpreter import */
    record Starts(Launch launch, List<String> arguments) implements Exec {}

    /**
     * The command does not get as far as a program.
     *
     * @param name what cannot be started, as it was asked for
     * @param script the real path of the script whose first line asks for it; empty if it was typed
     */
    record Fails(Reason reason, String name, String script) implements Exec {
        /** As a sentence, without a full stop. */
        public String message() {
            if (reason == Reason.CARRIAGE_RETURN && !name.endsWith("\r")) {
                return PosixPath.name(script) + " ends its lines in carriage returns, which " + name
                        + " takes for part of each command";
            }
            String what = script.isEmpty() ? name : PosixPath.name(script) + "'s interpreter " + name.strip();
            return what
                    + switch (reason) {
                        case NOT_FOUND -> name.contains("/") ? " is not found" : " is not on PATH";
                        case CARRIAGE_RETURN -> " is not found, because the line ends in a carriage return";
                        case BYTE_ORDER_MARK ->
                            " has a byte-order mark before its #!, so the kernel does not see that line";
                        case NO_PROGRAM -> " is neither an ELF program nor a script";
                        case NOT_EXECUTABLE -> " is not executable";
                        case UNSEEN -> " cannot be read";
                    };
        }
    }

    enum Reason {
        NOT_FOUND,
        CARRIAGE_RETURN,
        BYTE_ORDER_MARK,
        NO_PROGRAM,
        NOT_EXECUTABLE,
        UNSEEN
    }

    /** Follows a command, given with its arguments. A source with no {@code #!} goes to its language's interpreter on {@code PATH}. */
    static Exec of(List<String> words, Environment environment) {
        return new Shebangs(environment).follow(words);
    }

    /** By its first line, its name or a scheduler's directives. */
    static boolean isScript(RootFile file) {
        return file.reading() instanceof Reading.NotElf
                && (Languages.isSource(file.name())
                        || Script.of(file).flatMap(Script::head).isPresent()
                        || Shebangs.isForShell(file));
    }
}
