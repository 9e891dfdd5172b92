package ldscope.analysis;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import ldscope.catalogue.Knowledge;
import ldscope.catalogue.Starters;
import ldscope.diagnosis.Words;
import ldscope.elf.Reference;
import ldscope.loader.LoadedObject;
import ldscope.plugin.Languages;
import ldscope.plugin.Program;
import ldscope.sysroot.Machine;
import ldscope.sysroot.PosixPath;

/** What an answer leaves out. Each limit is named only where the examined processes give it something to bear on. */
final class NotChecked {
    private static final Reference DLOPEN = Reference.to("dlopen");

    private NotChecked() {}

    static List<String> of(Analysis analysis) {
        Knowledge catalogue = analysis.scenario().knowledge();
        Machine machine = analysis.source().machine();
        List<Program> predicted = analysis.programs().stream()
                .filter(program -> program.observation().isEmpty())
                .toList();
        List<String> limits = new ArrayList<>();
        if (predicted.size() < analysis.programs().size()) {
            limits.add("what another input or another node would load");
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
        if (!late.isEmpty()) {
            limits.add("whether static TLS has room for " + Words.list(late));
        }
        List<String> openers = files(
                predicted,
                object -> !catalogue.isRuntime(object.name())
                        && !Starters.COMMANDS.isShell(object.name())
                        && Languages.runBy(object.file()).isEmpty()
                        && object.elf().symbols().importNamed(DLOPEN).isPresent());
        if (!openers.isEmpty() && !analysis.scenario().linkTime()) {
            limits.add("what else " + Words.subjects(openers, "open") + " with dlopen");
        }
        predicted.stream()
                .flatMap(program -> program.language().stream())
                .distinct()
                .forEach(language -> limits.add("what " + language.name() + " code loads itself"));
        if (!machine.cpu().isKnown()
                && analysis.scenario().hwcaps().isEmpty()
                && !files(
                                predicted,
                                object -> !analysis.source()
                                        .sysroot()
                                        .lacks(PosixPath.parent(object.path()) + "/glibc-hwcaps"))
                        .isEmpty()) {
            limits.add("glibc-hwcaps (no CPU given)");
        }
        analysis.jobs().forEach(job -> limits.addAll(job.notChecked()));
        return limits.stream().distinct().toList();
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
