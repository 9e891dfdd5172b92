package ldscope.analysis;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import ldscope.Internal;
import ldscope.catalogue.Knowledge;
import ldscope.catalogue.Starters;
import ldscope.diagnosis.Words;
import ldscope.elf.Reference;
import ldscope.loader.LoadedObject;
import ldscope.plugin.Languages;
import ldscope.plugin.Launch;
import ldscope.plugin.Program;
import ldscope.sysroot.Machine;
import ldscope.sysroot.PosixPath;
import ldscope.trace.Run;

/**
 * What an answer leaves out. Each limit is named only where the examined processes give it something to bear on.
 *
 * @param limits those that name no library
 * @param lateTls the libraries that ask for static TLS after start-up
 * @param openers the files that call dlopen
 */
@Internal
public record NotChecked(List<String> limits, List<String> lateTls, List<String> openers) {
    public static final NotChecked NOTHING = new NotChecked(List.of(), List.of(), List.of());
    private static final Reference DLOPEN = Reference.to("dlopen");

    public static NotChecked of(Analysis analysis) {
        Knowledge catalogue = analysis.scenario().knowledge();
        Machine machine = analysis.source().machine();
        List<Program> predicted = analysis.programs().stream()
                .filter(program -> program.observation().isEmpty())
                .toList();
        List<String> limits = new ArrayList<>();
        if (predicted.size() < analysis.programs().size()) {
            limits.add("what another input or another node would load");
        }
        List<String> gone = analysis.source().run().map(Run::nameless).orElse(List.of());
        if (!gone.isEmpty()) {
            limits.add("what the run started and cannot be found now: " + Words.list(gone));
        }
        List<String> links = analysis.survey().linkedInstalls();
        if (!links.isEmpty()) {
            limits.add("what " + Words.subjects(links, "lead") + " to: a scan follows no link to a folder");
        }
        if (analysis.container().isPresent()
                && analysis.source().container().isEmpty()
                && analysis.survey().subjects().stream()
                        .anyMatch(subject -> !subject.named() && !subject.isProgram())) {
            limits.add("the scanned libraries that no program loads");
        }
        List<String> opened = analysis.scenario().dlopens();
        if (analysis.scenario().linkTime() && !opened.isEmpty()) {
            limits.add(Words.list(opened) + ": nothing is opened at link time");
        }
        if (machine.gpuDriver().isEmpty()
                && !files(analysis.programs(), object -> catalogue.isGpuDriver(object.name()))
                        .isEmpty()) {
            limits.add("the GPU's kernel driver");
        }
        List<String> late = files(
                predicted,
                object -> object.elf().usesStaticTls()
                        && object.load() != object.load().process().startup());

        List<String> openers = files(
                predicted.stream()
                        .filter(program -> program.launch()
                                .filter(launch -> launch.role().equals(Launch.UTILITY))
                                .isEmpty())
                        .toList(),
                object -> !catalogue.isRuntime(object.name())
                        && !Starters.COMMANDS.isShell(object.name())
                        && Languages.runBy(object.file()).isEmpty()
                        && object.elf().symbols().importNamed(DLOPEN).isPresent());

        predicted.stream()
                .flatMap(program -> program.language().stream())
                .distinct()
                .forEach(language -> limits.add("what " + language.name() + " code loads or starts itself"));
        if (!machine.cpu().isKnown()
                && analysis.scenario().hwcaps().isEmpty()
                && !files(
                                predicted,
                                object -> analysis.source()
                                        .sysroot()
                                        .folder(PosixPath.parent(object.path()) + "/glibc-hwcaps")
                                        .isPresent())
                        .isEmpty()) {
            limits.add("glibc-hwcaps (no CPU given)");
        }
        analysis.jobs().forEach(job -> limits.addAll(job.notChecked()));
        return new NotChecked(limits, late, analysis.scenario().linkTime() ? List.of() : openers);
    }

    /** Of an answer that rests on both. */
    public NotChecked plus(NotChecked other) {
        return new NotChecked(
                union(limits, other.limits), union(lateTls, other.lateTls), union(openers, other.openers));
    }

    private static List<String> union(List<String> some, List<String> more) {
        return Stream.concat(some.stream(), more.stream()).distinct().toList();
    }

    /** Each completes "Not checked: ". */
    public List<String> clauses() {
        Set<String> clauses = new LinkedHashSet<>(limits);
        if (!lateTls.isEmpty()) {
            clauses.add("whether static TLS has room for " + Words.list(lateTls));
        }
        if (!openers.isEmpty()) {
            clauses.add("what else " + Words.subjects(openers, "open") + " with dlopen");
        }
        return List.copyOf(clauses);
    }

    /** The names of the loaded files that pass a test, which each takes once. */
    private static List<String> files(List<Program> programs, Predicate<LoadedObject> test) {
        Set<List<Object>> met = new HashSet<>();
        return programs.stream()
                .flatMap(program -> program.objects().stream())
                .filter(object -> met.add(List.of(
                                object.file(),
                                object.load() == object.load().process().startup()))
                        && test.test(object))
                .map(object -> Languages.shortName(object.name()))
                .distinct()
                .toList();
    }
}
