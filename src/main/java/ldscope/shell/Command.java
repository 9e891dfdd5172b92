package ldscope.shell;

import java.util.List;

/** A piece of shell code, ready to be followed. */
interface Command {
    Command NOTHING = shell -> ExitStatus.TRUE;

    ExitStatus run(Shell shell);

    /** Words and redirections, which stand on the lines from {@code line} to {@code lastLine}. */
    record Simple(String text, List<Word> words, List<ShellReader.Redirection> redirections, int line, int lastLine)
            implements Command {
        @Override
        public ExitStatus run(Shell shell) {
            return shell.simple(this);
        }
    }

    /** One choice of a {@code case}. */
    record Arm(List<Word> patterns, Command body) {}
}
