package ldscope.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Optional;
import ldscope.report.ReportText;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Writes the manual page and the shell completion from the commands themselves, for the packages. */
final class Manual {
    private final StringBuilder roff = new StringBuilder();

    public static void main(String[] manPageAndCompletion) throws IOException {
        Files.writeString(Path.of(manPageAndCompletion[0]), page(), UTF_8);
        Files.writeString(Path.of(manPageAndCompletion[1]), AutoComplete.bash("ldscope", commands()), UTF_8);
    }

    static String page() {
        CommandLine root = commands();
        Manual manual = new Manual();
        manual.line(".TH LDSCOPE 1 \"\" \"ldscope " + ReportText.version() + "\"");
        manual.line(".SH NAME\nldscope \\- show why a program loads the wrong shared library, or none");
        manual.line(".SH SYNOPSIS\n.nf");
        manual.text(root.getCommandSpec().usageMessage().customSynopsis());
        manual.line(".fi\n.SH DESCRIPTION");
        manual.describe(root.getCommandSpec());
        manual.line(".SH COMMANDS");
        root.getSubcommands().forEach((name, command) -> {
            manual.line(".SS ldscope " + name);
            manual.describe(command.getCommandSpec());
        });
        manual.line(".SH SEE ALSO\n.BR ld.so (8),\n.BR ldd (1),\n.I /usr/share/doc/ldscope");
        return manual.roff.toString();
    }

    private static CommandLine commands() {
        return Cli.complete(request -> Optional.empty());
    }

    private void describe(CommandSpec command) {
        text(command.usageMessage().description());
        command.positionalParameters().forEach(parameter -> item("\\fI" + escape(parameter.paramLabel()), parameter));
        command.options().stream()
                .filter(option -> !option.hidden())
                .sorted(Comparator.comparing(OptionSpec::order))
                .forEach(option -> item(
                        "\\fB" + escape(String.join(", ", option.names()))
                                + (option.arity().max() > 0 ? " \\fI" + escape(option.paramLabel()) : ""),
                        option));
        line(".PP\n.nf");
        for (String footer : command.usageMessage().footer()) {
            line("\\&" + escape(footer));
        }
        line(".fi");
    }

    private void item(String term, ArgSpec argument) {
        line(".TP\n" + term + "\\fR");
        text(argument.description());
    }

    private void text(String... lines) {
        for (String text : lines) {
            line("\\&" + escape(text.strip()));
        }
    }

    private void line(String line) {
        roff.append(line).append('\n');
    }

    /** Plain hyphens and quotes, so that a command copied from the page runs. */
    private static String escape(String text) {
        return text.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq");
    }
}
