package ldscope.diagnosis.fixes;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import ldscope.catalogue.Implementations;
import ldscope.catalogue.Known;
import ldscope.diagnosis.Facts;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Harm;
import ldscope.diagnosis.Words;
import ldscope.elf.Soname;
import ldscope.loader.LoadedObject;
import ldscope.packages.InstalledPackage;
import ldscope.packages.MachineKind;
import ldscope.packages.Manager;
import ldscope.packages.PackageCommands;
import ldscope.sysroot.Glob;
import ldscope.sysroot.RootFile;

/** What a package's manager, or a rebuild, can do. None of it can be tried. */
public final class PackageFixes {
    private final Facts facts;
    private final PackageCommands commands;

    public PackageFixes(Facts facts) {
        this.facts = facts;
        this.commands = facts.owners().commands();
    }

    public Optional<Fix> reinstall(InstalledPackage owner) {
        return running("Reinstall " + owner.name(), commands.reinstall(owner));
    }

    /** Brings a package's files back, in words if its manager has no command that is sure to. */
    public Fix restore(InstalledPackage owner) {
        String text = owner.manager() == Manager.INFERRED
                ? "Install it again"
                : "Reinstall " + owner.label() + " from where it came: an index may have another build by that name";
        return reinstall(owner).orElse(Fix.advice(text).ranked(Harm.PACKAGE));
    }

    /** For a file that was changed. Written over in place, it has changed under all of its names. */
    public Fix restore(RootFile file) {
        InstalledPackage owner = facts.owners().of(file);
        boolean isShared =
                owner.manager().linksFiles() && facts.sysroot().tree().hardLinks(file.path()) > 1;
        String cost =
                " has other hard links, so the copy in the package cache may be changed too: clean the cache first.";
        return isShared ? restore(owner).costing(file.name() + cost) : restore(owner);
    }

    public Optional<Fix> update(RootFile file) {
        InstalledPackage owner = facts.owners().of(file);
        return running("Update " + owner.name(), commands.update(owner));
    }

    /** Where one manager installed both, they were made to fit, so the provider is not what it installed. */
    public Optional<Fix> toFit(RootFile provider, RootFile asker) {
        InstalledPackage one = facts.owners().of(provider);
        InstalledPackage other = facts.owners().of(asker);
        boolean together = one.manager() == other.manager()
                && one.prefix().equals(other.prefix())
                && (one.manager().buildsTogether() || one.equals(other));
        if (!together) {
            return update(provider);
        }
        // The build that is installed may itself be the wrong one, as a serial HDF5 is under a parallel h5py.
        return facts.owners()
                .specFor(one, asker)
                .flatMap(spec -> running(
                        "Reinstall " + one.name() + ", in a build that " + other.name() + " asks for",
                        commands.exchange(one, spec)))
                .or(() -> reinstall(one));
    }

    /** With the command of the asker's own manager, if the catalogue has the package's name there. */
    public Fix install(String name, RootFile asker, String otherwise) {
        Optional<Known.Gpu> gpu = facts.knowledge().gpu(name);
        String what = gpu.map(group -> "the package that has " + name + ", from " + Words.the(group.name()))
                .or(() -> new Implementations(facts.knowledge())
                        .familyWanted(name, asker.elf().orElseThrow())
                        .map(family -> family.name() + ", which has " + name))
                .orElse("the package that has " + name);
        InstalledPackage beside = facts.owners().of(asker);
        boolean is64Bit = asker.elf().orElseThrow().ident().is64Bit();
        String command = facts.knowledge().all(Known.PackageNames.class).stream()
                .filter(names -> !name.contains("/") && Glob.matchesAny(names.libraries(), Soname.stem(name)))
                .flatMap(names ->
                        Stream.ofNullable(names.byManager().get(beside.manager().id())))
                .findFirst()
                .map(known -> known.replace("MAJOR", Soname.version(name).replaceFirst("\\..*", ""))
                        .replace("BITS", is64Bit ? "()(64bit)" : "")
                        .replace("SONAME", name))
                .flatMap(known -> commands.install(known, beside))
                .orElse("");
        MachineKind machine = MachineKind.of(List.of(asker.path()));
        if (!machine.installsPackages()
                && (command.isEmpty() || beside.manager().isOfSystem())) {
            return Fix.advice(machine.howToGet(name) + otherwise).ranked(Harm.PACKAGE);
        }
        // A driver is no cure on a node without the device.
        return Fix.running(
                "Install " + what + otherwise,
                command,
                gpu.filter(Known.Gpu::isDriver).isPresent() ? Harm.REBUILD : Harm.PACKAGE);
    }

    /** For a file that needs a newer C library than the machine has. No package of that library can be put beside it. */
    public List<Fix> forOlderLibc(RootFile asker, String highest) {
        InstalledPackage owner = facts.owners().of(asker);
        String what = owner.manager() == Manager.INFERRED ? asker.name() : owner.name();
        return List.of(
                Fix.advice(what + " was built on a newer distribution. Get a build for " + highest
                                + " or older, which an older release of it may have")
                        .ranked(Harm.PACKAGE),
                Fix.advice(
                                "Or run it in a container of a newer distribution. Never put another glibc on LD_LIBRARY_PATH")
                        .ranked(Harm.SITE),
                Fix.advice("Or build it here"));
    }

    /** How to build the package of an object so that it starts without this GPU library. */
    public Optional<Fix> rebuild(LoadedObject object, String gpuLibrary) {
        Known.Buildable group = packageOf(object).orElse(null);
        if (group == null) {
            return Optional.empty();
        }
        Stream<String> forThisGpu = facts.knowledge().all(Known.Rebuild.class).stream()
                .filter(way ->
                        way.name().equals(group.name()) && Glob.matchesAny(way.libraries(), Soname.stem(gpuLibrary)))
                .map(Known.Rebuild::flags);
        return Stream.concat(Stream.of(group.withoutGpu()), forThisGpu)
                .filter(flags -> !flags.isEmpty())
                .findFirst()
                .map(flags -> Fix.advice("Rebuild " + group.name() + " with " + flags));
    }

    public Optional<Known.Buildable> packageOf(LoadedObject object) {
        return facts.knowledge().best(object.name(), object.elf(), Known.Buildable.class);
    }

    private static Optional<Fix> running(String text, Optional<String> command) {
        return command.map(line -> Fix.running(text, line, Harm.PACKAGE));
    }
}
