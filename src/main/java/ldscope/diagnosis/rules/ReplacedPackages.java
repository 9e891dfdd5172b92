package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.HashSet;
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
import ldscope.diagnosis.evidence.Groups;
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
        List<Replacement> found = new ArrayList<>();
        for (Program program : evidence.facts.programs()) {
            Set<String> seen = new HashSet<>();
            for (Imports.Opened opened : program.imports().opened()) {
                if (seen.add(Imports.topPackage(opened.name()))) {
                    replacement(evidence, program, opened).ifPresent(found::add);
                }
            }
        }
        return Groups.by(found, one -> one.folder().path()).values().stream()
                .map(all -> Claim.about(Cause.REPLACED_PACKAGE, all, left -> finding(evidence, left)))
                .toList();
    }

    /** None if the package fails to import, which is a finding of its own. */
    private static Optional<Replacement> replacement(Evidence evidence, Program program, Imports.Opened opened) {
        String name = Imports.topPackage(opened.name());
        Optional<LoadedObject> loaded = opened.load().requests().get(0).provider();
        Optional<ModuleFolder> holding = loaded.flatMap(
                object -> ModuleFolder.holding(object.path(), opened.interpreter(), program, evidence.facts));
        if (holding.isEmpty()
                || program.imports().failing().map(Imports::topPackage).anyMatch(name::equals)) {
            return Optional.empty();
        }
        RootFile module = loaded.orElseThrow().file();
        ModuleFolder folder = holding.get();
        // A site's modules serve packages this way, and mean to.
        boolean isServed = evidence.isOfModule(module, program)
                && folder.title().equals(opened.interpreter().language().pathVariable());
        if (isServed && !Evidence.isOfFailedRun(program)) {
            return Optional.empty();
        }
        String below = module.path().substring(folder.path().length());
        return folder.hidden(name, program, evidence.facts)
                .filter(hidden -> evidence.sysroot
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
            InstalledPackage owner = evidence.owners.of(one.module());
            finding.file(one.module().path())
                    .detail(PosixPath.join(folder.path(), one.name())
                            + (owner.version().isPresent() ? " (" + owner.label() + ")" : "") + " comes before "
                            + one.hidden() + ".");
        }
        all.forEach(one -> finding.program(one.program().path()));
        return finding.fix(folder.undo()).build();
    }
}
