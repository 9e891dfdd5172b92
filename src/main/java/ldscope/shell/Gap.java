package ldscope.shell;

import java.util.List;

/**
 * Something that could not be followed, and that could matter.
 *
 * @param lines the line of each script on the way there, outermost first; none in a line that was typed
 * @param subject the command or the variable at the heart of it
 * @param why a clause, without a full stop
 * @param advice what would let it be followed; may be empty
 * @param onward whether the lines after it get no verdict either
 */
public record Gap(List<ScriptLine> lines, String subject, String why, String advice, boolean onward) {}
