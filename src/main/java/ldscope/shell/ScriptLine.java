package ldscope.shell;

import java.util.List;
import java.util.OptionalInt;
import ldscope.sysroot.PosixPath;

/**
 * A line of a script.
 *
 * @param script its path, as it was reached
 * @param line from 1
 */
public record ScriptLine(String script, int line) {
    /** The line of the outermost script, of some that call each other. */
    public static OptionalInt lineOf(List<ScriptLine> lines) {
        return lines.stream().mapToInt(ScriptLine::line).findFirst();
    }

    @Override
    public String toString() {
        return "line " + line + " of " + PosixPath.name(script);
    }
}
