package ldscope.plugin.job;

import java.util.Collection;
import java.util.List;
import ldscope.shell.Environment;
import ldscope.shell.Input;
import ldscope.sysroot.PosixPath;

/**
 * A command on its way to its program.
 *
 * @param role that of the programs which it leads to
 */
record Call(List<String> words, Environment environment, String role, Input input) {
    Call then(Collection<String> rest, Environment next) {
        return new Call(List.copyOf(rest), next, role, input);
    }

    /** The command's own program, without its arguments. */
    Call alone() {
        return then(words.subList(0, 1), environment);
    }

    String name() {
        return PosixPath.name(words.get(0));
    }
}
