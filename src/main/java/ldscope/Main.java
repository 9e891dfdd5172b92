package ldscope;

import java.util.Optional;
import ldscope.cli.Cli;

/** Joins the command line to the window, which do not know each other. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        System.exit(Cli.run(args, request -> Optional.of("this build has no window")));
    }
}
