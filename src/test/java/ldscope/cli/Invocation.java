package ldscope.cli;

import java.io.StringWriter;
import java.util.Arrays;
import java.util.Optional;

/** One run of the command line, in this process and with no window. */
record Invocation(int status, String out, String err) {
    static Invocation of(Object... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Cli.run(
                Arrays.stream(args).map(String::valueOf).toArray(String[]::new),
                request -> Optional.of("there is no display"),
                new Console(out, err, false, false));
        return new Invocation(status, out.toString(), err.toString());
    }
}
