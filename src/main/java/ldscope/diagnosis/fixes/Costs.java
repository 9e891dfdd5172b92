package ldscope.diagnosis.fixes;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import ldscope.catalogue.Known;
import ldscope.diagnosis.Change;
import ldscope.diagnosis.Facts;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Harm;
import ldscope.diagnosis.Words;
import ldscope.packages.InstalledPackage;
import ldscope.packages.Manager;
import ldscope.packages.Prefixes;
import ldscope.sysroot.Glob;
import ldscope.sysroot.LoaderVariables;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/** What a fix does besides curing. It is asked of every fix, whichever rule proposed it. */
public final class Costs {
    private final Facts facts;

    public Costs(Facts facts) {
        this.facts = facts;
    }

    /** The finding's fixes with their costs, least harmful first, and without those that change nothing or must not be offered. */
    public Finding weigh(Finding finding) {
        List<String> sought = Stream.concat(
                        Stream.of(finding.subject()), finding.rivals().stream().map(Finding.Rival::path))
                .toList();
        return finding.withFixes(finding.fixes().stream()
                .filter(fix ->
                        fix.changes().isEmpty() || !fix.changes().stream().allMatch(this::isSoAlready))
                .filter(fix -> fix.changes().stream().noneMatch(this::exportsTheCLibrary))
                .map(fix -> weigh(fix, sought))
                .sorted(Comparator.comparing(Fix::harm))
                .toList());
    }

    private Fix weigh(Fix fix, List<String> sought) {
        boolean undoes = !fix.changes().isEmpty()
                && fix.changes().stream()
                        .allMatch(change -> change instanceof Change.SetVariable set && onlyRemoves(set));
        Fix weighed = undoes ? fix.ranked(Harm.UNDO) : fix;
        for (String cost : fix.changes().stream()
                .flatMap(change -> of(change, sought))
                .distinct()
                .limit(3)
                .toList()) {
            weighed = weighed.costing(cost);
        }
        return weighed;
    }

    private boolean isSoAlready(Change change) {
        return change instanceof Change.SetVariable set
                && set.value().equals(facts.conditions().variable(set.name()));
    }

    private boolean onlyRemoves(Change.SetVariable set) {
        return PathVariable.of(set.name(), facts).promotedBy(set.value()).isEmpty();
    }

    /** A C library that is not the loader's own stops every program in the shell, down to {@code ls}. */
    private boolean exportsTheCLibrary(Change change) {
        return Stream.concat(
                        added(change, LoaderVariables.LIBRARY_PATH).flatMap(folder -> pervasiveIn(folder).stream()),
                        added(change, LoaderVariables.PRELOAD))
                .anyMatch(name ->
                        pervasive(name).filter(group -> group.neverExport()).isPresent());
    }

    private Stream<String> added(Change change, String variable) {
        return change instanceof Change.SetVariable set && set.name().equals(variable)
                ? PathVariable.of(variable, facts).promotedBy(set.value()).stream()
                : Stream.empty();
    }

    private Stream<String> of(Change change, List<String> sought) {
        if (change instanceof Change.SetSearchPath set) {
            return ofEditing(set.file());
        } else if (change instanceof Change.RemoveNeeded remove) {
            return ofEditing(remove.file());
        } else if (change instanceof Change.Hide hide) {
            return facts.sysroot().file(hide.path()).filter(file -> file.elf().isPresent()).stream()
                    .flatMap(this::ofOwner);
        } else if (change instanceof Change.Ldconfig ldconfig) {
            return ldconfig.folder().stream().flatMap(folder -> ofFolder(folder, sought, "on the machine"));
        }
        String ofPreload = "Every program started from that shell then loads it, so better set it for the one command.";
        return Stream.concat(
                added(change, LoaderVariables.LIBRARY_PATH).flatMap(folder -> ofExporting(folder, sought)),
                added(change, LoaderVariables.PRELOAD).map(file -> ofPreload));
    }

    private Stream<String> ofExporting(String folder, List<String> sought) {
        String ofSystem =
                "Any program started from that shell then gets the system's libraries before those of its RUNPATH.";
        return facts.owners().installAt(folder).equals(Prefixes.SYSTEM)
                ? Stream.of(ofSystem)
                : ofFolder(folder, sought, "started from that shell");
    }

    private Stream<String> ofFolder(String folder, List<String> sought, String whose) {
        List<String> others = alsoIn(folder, sought);
        return others.isEmpty()
                ? Stream.empty()
                : Stream.of("That folder also has its own " + Words.list(others) + ", which any program " + whose
                        + " may then get.");
    }

    private Stream<String> ofEditing(String path) {
        return facts.sysroot().file(path).stream().flatMap(file -> Stream.concat(ofOwner(file), ofHardLinks(file)));
    }

    private Stream<String> ofHardLinks(RootFile file) {
        int others = facts.sysroot().tree().hardLinks(file.path()) - 1;
        Manager manager = facts.owners().of(file).manager();
        if (others > 0) {
            return Stream.of(
                    file.name() + " has " + Words.count(others, "other hard link") + ", which patchelf changes too.");
        } else if (manager.linksFiles()) {
            return Stream.of(manager.id()
                    + " may share it by hard links with its cache and other environments, which patchelf changes too.");
        }
        return Stream.empty();
    }

    private Stream<String> ofOwner(RootFile file) {
        InstalledPackage owner = facts.owners().of(file);
        return owner.manager() == Manager.INFERRED
                ? Stream.empty()
                : Stream.of(file.name() + " belongs to the " + owner.manager().id() + " package " + owner.name()
                        + ", whose next update undoes this.");
    }

    /** The libraries in a folder that no program should get by accident, other than those sought there. */
    List<String> alsoIn(String folder, List<String> sought) {
        List<String> meant = sought.stream()
                .flatMap(name -> Stream.concat(
                        pervasive(name).map(Known.Pervasive::name).stream(),
                        facts.knowledge().family(name).map(Known.Family::name).stream()))
                .toList();
        return pervasiveIn(folder).stream()
                .filter(name -> facts.knowledge()
                        .family(name)
                        .filter(family -> meant.contains(family.name()))
                        .isEmpty())
                .flatMap(name -> pervasive(name).stream())
                .map(Known.Pervasive::name)
                .filter(name -> !meant.contains(name))
                .distinct()
                .toList();
    }

    private List<String> pervasiveIn(String folder) {
        List<String> patterns = facts.knowledge().all(Known.Pervasive.class).stream()
                .flatMap(group -> group.libraries().stream())
                .map(stem -> stem + ".so.*")
                .toList();
        return facts
                .sysroot()
                .names(PosixPath.absolute(folder, facts.conditions().cwd()), Sysroot.PASSING_OVER)
                .stream()
                .filter(name -> patterns.stream().anyMatch(pattern -> Glob.matches(pattern, name)))
                .toList();
    }

    private Optional<Known.Pervasive> pervasive(String name) {
        return facts.knowledge().first(name, Known.Pervasive.class);
    }
}
