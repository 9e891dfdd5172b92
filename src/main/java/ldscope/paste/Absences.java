package ldscope.paste;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import ldscope.diagnosis.Catalogue;
import ldscope.diagnosis.Change;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.elf.Soname;
import ldscope.paste.Clue.Missing;
import ldscope.paste.Clue.Rejected;
import ldscope.paste.Clue.Unopened;
import ldscope.paste.Passage.Origin;
import ldscope.sysroot.PosixPath;

/** Libraries and plugins that the text shows as missing or refused, each once. */
final class Absences {
    private Absences() {}

    static List<Finding> in(List<Passage> passages, Catalogue catalogue) {
        List<Finding> findings = new ArrayList<>();
        Map<String, List<Sighting<Clue.Resolved>>> found =
                Sighting.of(passages, Clue.Resolved.class, clue -> Soname.stem(clue.name()));
        Sighting.of(passages, Missing.class, Missing::name)
                .forEach((name, seen) -> findings.add(
                        missing(name, seen, catalogue.gpu(name), found.getOrDefault(Soname.stem(name), List.of()))));
        Sighting.of(passages, Rejected.class, Rejected::file)
                .forEach((file, seen) -> findings.add(rejected(file, seen)));
        Sighting.of(passages, Unopened.class, Unopened::reason).forEach((reason, seen) -> {
            String plugins = Words.list(Sighting.subjects(seen));
            findings.add(Sighting.cite(
                            Finding.of(
                                    Kind.PLUGIN_UNLOADABLE,
                                    Severity.WARNING,
                                    plugins,
                                    plugins + " cannot be opened: " + reason),
                            seen)
                    .build());
        });
        return findings;
    }

    private static Finding missing(
            String name,
            List<Sighting<Missing>> seen,
            Optional<Catalogue.Group> gpu,
            List<Sighting<Clue.Resolved>> sameStem) {
        Finding.Builder finding;
        String subjects = Words.list(Sighting.subjects(seen));
        if (onlyPreloads(seen)) {
            return Sighting.cite(
                            Finding.of(
                                    Kind.NOT_FOUND,
                                    Severity.WARNING,
                                    name,
                                    "The preload " + name + " is not found, and programs run without it"),
                            seen)
                    .build();
        } else if (!Sighting.onlyPlugins(seen)) {
            finding = Finding.of(
                    Kind.NOT_FOUND,
                    Severity.ERROR,
                    name,
                    name + " is not found" + (subjects.isEmpty() ? "" : " for " + subjects));
            gpu.ifPresent(
                    group -> finding.fix(
                            Fix.advice(
                                    "If this machine is not meant to have it, rebuild what needs it without GPU support, or with that support as a plugin")));
        } else if (gpu.isPresent()) {
            finding = Finding.of(
                            Kind.OPTIONAL_GPU,
                            Severity.NOTE,
                            name,
                            name + " is not found, which only costs the GPU plugins " + subjects)
                    .detail("On a node without a GPU this is normal, and harmless.");
            if (subjects.startsWith("mca_")) {
                finding.fix(Fix.of(
                        "Silence Open MPI's \"(ignored)\" messages",
                        new Change.SetVariable("OMPI_MCA_mca_base_component_show_load_errors", "0")));
            }
        } else {
            finding = Finding.of(
                    Kind.PLUGIN_UNLOADABLE,
                    Severity.WARNING,
                    name,
                    name + " is not found, so " + subjects + " cannot be opened");
        }
        gpu.ifPresent(group -> finding.detail("It is a GPU library (" + group.name() + ")"
                + (group.isDriver()
                        ? " that only a node with the driver has."
                        : ", which the install or the environment must supply.")));
        List<String> askers = seen.stream()
                .map(sighting -> sighting.clue().neededBy())
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        askers.forEach(finding::file);
        if (!askers.isEmpty()) {
            finding.detail("It is needed by " + Words.list(askers) + ".");
        } else if (!Sighting.onlyPlugins(seen)) {
            finding.detail(repeats(seen) + "The text does not say which file asks for it.");
        }
        otherCopy(name, seen.get(0).passage(), sameStem).ifPresent(finding::detail);
        if (!Sighting.onlyPlugins(seen)) {
            boolean linking =
                    seen.stream().allMatch(sighting -> sighting.passage().origin() == Origin.LINKER);
            String option =
                    linking ? (askers.isEmpty() ? "the linker's -L" : "the linker's -rpath-link") : "LD_LIBRARY_PATH";
            finding.fix(Fix.advice("If it is installed, add its folder to " + option
                    + (gpu.isPresent() ? "; never a stubs folder" : "")));
        }
        return Sighting.cite(finding, seen).build();
    }

    /** ldd prints a missing name again for each file that asks for it. */
    private static String repeats(List<Sighting<Missing>> seen) {
        Passage first = seen.get(0).passage();
        long times = seen.stream()
                .filter(sighting -> sighting.passage().equals(first))
                .count();
        return times > 1 ? "ldd lists it " + times + " times, once for each file that needs it. " : "";
    }

    private static Optional<String> otherCopy(String name, Passage passage, List<Sighting<Clue.Resolved>> sameStem) {
        return sameStem.stream()
                .filter(sighting -> sighting.passage().equals(passage))
                .map(Sighting::clue)
                .findFirst()
                .map(found -> found.name().equals(name)
                        ? "A later request finds it at " + found.path() + ", but a real run stops at the first miss."
                        : found.name() + " is there, but another major version cannot stand in for it.");
    }

    private static boolean onlyPreloads(List<? extends Sighting<?>> seen) {
        return seen.stream().allMatch(sighting -> sighting.passage().origin() == Origin.PRELOAD);
    }

    private static Finding rejected(String file, List<Sighting<Rejected>> seen) {
        boolean plugins = Sighting.onlyPlugins(seen);
        String message =
                "The loader refuses " + file + ": " + seen.get(0).clue().reason();
        Finding.Builder finding = Finding.of(
                plugins ? Kind.PLUGIN_UNLOADABLE : Kind.BAD_FILE,
                plugins || onlyPreloads(seen) ? Severity.WARNING : Severity.ERROR,
                PosixPath.name(file),
                message);
        return Sighting.cite(finding.file(file), seen).build();
    }
}
