package ldscope.desktop.state;

import static java.util.Comparator.comparing;
import static java.util.Comparator.reverseOrder;

import java.util.List;
import java.util.Optional;
import ldscope.analysis.Analysis;
import ldscope.analysis.site.SiteCheck;
import ldscope.diagnosis.Change;
import ldscope.elf.Tokens;
import ldscope.modules.History;
import ldscope.modules.Site;
import ldscope.plugin.Launch;
import ldscope.plugin.Program;
import ldscope.shell.Environment;

/** The modules of the shell that starts the examined programs, and the commands that would give it others. */
public record ShellModules(Environment shell) {
    /** Of a script, the shell at the line that starts its worst-off program. Empty if the source knows no modules. */
    public static Optional<ShellModules> of(Analysis analysis) {
        if (!SiteCheck.isSite(analysis.source())) {
            return Optional.empty();
        }
        return Optional.of(new ShellModules(analysis.programs().stream()
                .sorted(comparing(Program::status, reverseOrder()))
                .flatMap(program -> program.launch().stream())
                .map(Launch::environment)
                .filter(environment -> !History.of(environment).isEmpty())
                .findFirst()
                .orElseGet(() -> Analysis.shell(analysis.source(), analysis.scenario()))));
    }

    /** In order, with those that others load. */
    public List<String> names() {
        return Tokens.words(shell.variable(Site.LOADED), ":");
    }

    /** It unloads and loads where that is enough, and for another order starts afresh. */
    public Change changedTo(List<String> wanted) {
        History was = History.of(shell);
        List<String> kept = names().stream().filter(wanted::contains).toList();
        History now = was;
        if (!wanted.subList(0, kept.size()).equals(kept)) {
            now = was.then(List.of("purge")).loadingEach(wanted);
        } else {
            for (String name : names()) {
                now = wanted.contains(name) ? now : now.then(List.of("unload", name));
            }
            now = now.loadingEach(wanted.subList(kept.size(), wanted.size()));
        }
        return new Change.RunModules(was.commands(), now.commands());
    }
}
