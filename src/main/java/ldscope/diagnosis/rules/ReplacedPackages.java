package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.diagnosis.fixes.ModuleFolder;
import ldscope.loader.LoadedObject;
import ldscope.packages.InstalledPackage;
import ldscope.plugin.Imports;
import ldscope.plugin.Program;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;

/** A variable, or the user's own folder, gives an interpreter another build of a package than the one that it was installed with. */
public final class ReplacedPackages implements DiagnosticRule {
    /** One process that takes the package from there. */
    private record Replacement(ModuleFolder folder, String name, String hidden, RootFile module, Program program) {}

    @Override
    public List<Claim> claims(Evidence evidence) {
        Map<String, List<Replacement>> byFolder = new LinkedHashMap<>();
        for (Program program : evidence.facts.programs()) {
            Set<String> seen = new HashSet<>();
            for (Imports.Opened opened : program.imports().opened()) {
                if (seen.add(Imports.topPackage(opened.name()))) {
                    replacement(evidence, program, opened)
                            .ifPresent(found -> byFolder.computeIfAbsent(
                                            found.folder().path(), path -> new ArrayList<>())
                                    .add(found));
                }
            }
        }
        return byFolder.values().stream()
                .map(all -> Claim.about(Cause.REPLACED_PACKAGE, all, left -> finding(evidence, left)))
                .toList();
    }

    /** If it fails to import, that is the finding. A site's modules serve packages this way, and mean to. */
    private static Optional<Replacement> replacement(Evidence evidence, Program program, Imports.Opened opened) {
        String name = Imports.topPackage(opened.name());
        RootFile module = opened.load()
                .requests()
                .get(0)
                .provider()
                .map(LoadedObject::file)
                .orElse(null);
        ModuleFolder folder = module == null
                ? null
                : ModuleFolder.holding(module.path(), opened.interpreter(), program, evidence.facts)
                        .orElse(null);
        if (module == null
                || folder == null
                || program.imports()
                        .failing()
                        .anyMatch(failed -> Imports.topPackage(failed).equals(name))
                || (evidence.isOfModule(module, program)
                        && folder.title().equals(opened.interpreter().language().pathVariable())
                        && !Evidence.isOfFailedRun(program))) {
            return Optional.empty();
        }
        String below = module.path().substring(folder.path().length());
        return folder.hidden(name, program, evidence.facts)
                .filter(hidden -> evidence.facts
                        .sysroot()
                        .file(PosixPath.parent(hidden) + below)
                        .filter(module::sameContent)
                        .isEmpty())
                .map(hidden -> new Replacement(folder, name, hidden, module, program));
    }

    private static Finding finding(Evidence evidence, List<Replacement> all) {
        ModuleFolder folder = all.get(0).folder();
        Map<String, Replacement> byName = new TreeMap<>();
        all.forEach(one -> byName.putIfAbsent(one.name(), one));
        Finding.Builder finding = Finding.of(
                Kind.SHADOWED,
                Severity.WARNING,
                all.get(0).name(),
                Words.list(byName.keySet()) + " from " + folder.title()
                        + (byName.size() == 1 ? " replaces the one" : " replace those") + " that "
                        + folder.interpreter().path() + " was installed with");
        for (Replacement one : byName.values()) {
            InstalledPackage owner = evidence.facts.owners().of(one.module());
            finding.file(one.module().path())
                    .detail(PosixPath.join(folder.path(), one.name())
                            + (owner.version().isPresent() ? " (" + owner.label() + ")" : "") + " comes before "
                            + one.hidden() + ".");
        }
        all.forEach(one -> finding.program(one.program().path()));
        return finding.fix(folder.undo()).build();
    }
}
