package ldscope.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import ldscope.catalogue.Knowledge;
import ldscope.source.TypedFile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The site's catalogue files. */
final class CatalogueOptions {
    @Option(
            names = "--catalogue",
            order = 62,
            paramLabel = "FILE",
            description = "Add a site's own libraries, advice and messages. LDSCOPE_CATALOGUE names one to add always.")
    private List<Path> named = new ArrayList<>();

    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    private @Nullable Knowledge read;

    /** Only once, so that a warning is too. */
    Knowledge read() {
        if (read == null) {
            List<Path> files = new ArrayList<>(named);
            String site = System.getenv().getOrDefault("LDSCOPE_CATALOGUE", "");
            if (!site.isEmpty()) {
                files.add(0, Path.of(site));
            }
            Knowledge catalogue = Knowledge.BUILT_IN;
            for (Path file : files) {
                catalogue = catalogue.with(
                        file.toString(), TypedFile.text(file).lines().toList());
            }
            catalogue
                    .warnings()
                    .forEach(warning -> command.commandLine().getErr().println(Console.complaint(warning)));
            read = catalogue;
        }
        return read;
    }
}
