package ldscope.paste;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import ldscope.catalogue.Known;
import ldscope.diagnosis.Change;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.Impact;
import ldscope.paste.clues.Clue.Missing;
import ldscope.paste.clues.Clue.Rejected;
import ldscope.paste.clues.Clue.Unopened;
import ldscope.paste.clues.Mention;
import ldscope.paste.clues.Passage;
import ldscope.paste.clues.Passage.Origin;
import ldscope.sysroot.PosixPath;

/** Libraries and plugins that the text shows as missing or refused, each once. */
final class Absences {
    private Absences() {}

    static List<Draft> in(List<Passage> passages, Context context) {
        List<Draft> findings = new ArrayList<>();
        Mention.of(passages, Missing.class, Missing::name)
                .forEach((name, seen) ->
                        findings.add(missing(name, seen, context).cite(seen)));
        Mention.of(passages, Rejected.class, Rejected::file)
                .forEach((file, seen) -> findings.add(rejected(file, seen)));
        Mention.of(passages, Unopened.class, Unopened::reason).forEach((reason, seen) -> {
            String plugins = Words.list(Mention.subjects(seen));
            findings.add(new Draft(
                            Kind.PLUGIN_UNLOADABLE, Severity.WARNING, plugins, plugins + " cannot be opened: " + reason)
                    .cite(seen));
        });
        return findings;
    }

    private static Draft missing(String name, List<Mention<Missing>> seen, Context context) {
        Optional<Known.Gpu> gpu = context.catalogue.gpu(name);
        Impact impact = Mention.impact(seen);
        String subjects = Words.list(Mention.subjects(seen));
        if (onlyPreloads(seen)) {
            return new Draft(
                    Kind.NOT_FOUND,
                    impact.severityOf(true),
                    name,
                    "The preload " + name + " is not found, and programs run without it");
        } else if (Mention.onlyPlugins(seen) && gpu.isPresent()) {
            return optionalGpu(name, seen, context);
        }
        String loss = Mention.onlyPlugins(seen)
                ? ", so " + subjects + " cannot be opened"
                : subjects.isEmpty() ? "" : " for " + subjects;
        Draft finding = new Draft(
                        impact.kindOf(Kind.NOT_FOUND), impact.severityOf(false), name, name + " is not found" + loss)
                .weigh(AbsenceSigns.of(seen.get(0), context));
        gpu.ifPresent(group -> finding.detail(describe(group)));
        List<String> askers = Mention.values(seen, Missing::neededBy);
        askers.forEach(finding::file);
        if (!askers.isEmpty()) {
            finding.detail("It is needed by " + Words.list(askers) + ".");
        } else if (!Mention.onlyPlugins(seen) && seen.get(0).passage().origin() != Origin.LINKER) {
            finding.detail(repeats(seen) + "The text does not say which file asks for it.");
        }
        context.resolved(name).stream()
                .filter(found -> found.passage().equals(seen.get(0).passage())
                        && found.clue().name().equals(name))
                .findFirst()
                .ifPresent(found -> finding.detail("A later request finds it at "
                        + found.clue().path() + ", but a real run stops at the first miss."));
        return finding;
    }

    private static Draft optionalGpu(String name, List<Mention<Missing>> seen, Context context) {
        List<String> plugins = Mention.subjects(seen);
        Draft finding = new Draft(
                        Kind.OPTIONAL_GPU,
                        Severity.NOTE,
                        name,
                        name + " is not found, which only costs the GPU plugins " + Words.list(plugins))
                .weigh(AbsenceSigns.of(seen.get(0), context))
                .detail("On a node without a GPU this is normal, and harmless.");
        context.catalogue
                .first(plugins.stream().findFirst().orElse(""), Known.Plugins.class)
                .flatMap(Absences::silencing)
                .ifPresent(finding::fix);
        return finding;
    }

    private static String describe(Known.Gpu group) {
        return "It is a GPU library (" + group.name() + ")"
                + (group.isDriver()
                        ? " that only a node with the driver has."
                        : ", which the install or the environment must supply.");
    }

    /** ldd prints a missing name again for each file that asks for it. */
    private static String repeats(List<Mention<Missing>> seen) {
        Passage first = seen.get(0).passage();
        long times =
                seen.stream().filter(mention -> mention.passage().equals(first)).count();
        return times > 1 ? "ldd lists it " + times + " times, once for each file that needs it. " : "";
    }

    private static boolean onlyPreloads(List<? extends Mention<?>> seen) {
        return seen.stream().allMatch(mention -> mention.passage().origin() == Origin.PRELOAD);
    }

    private static Draft rejected(String file, List<Mention<Rejected>> seen) {
        Impact impact = Mention.impact(seen);
        String message =
                "The loader refuses " + file + ": " + seen.get(0).clue().reason();
        return new Draft(
                        impact.kindOf(Kind.BAD_FILE),
                        impact.severityOf(onlyPreloads(seen)),
                        PosixPath.name(file),
                        message)
                .file(file)
                .cite(seen);
    }

    private static Optional<Fix> silencing(Known.Plugins plugins) {
        String[] setting = plugins.silence().split("=", 2);
        return setting.length < 2
                ? Optional.empty()
                : Optional.of(Fix.of(
                        "Silence " + plugins.name() + "'s \"(ignored)\" messages",
                        new Change.SetVariable(setting[0], setting[1])));
    }
}
