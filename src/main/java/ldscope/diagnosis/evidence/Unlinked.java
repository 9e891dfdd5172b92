package ldscope.diagnosis.evidence;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Harm;
import ldscope.diagnosis.Words;
import ldscope.elf.ElfFile;
import ldscope.elf.Soname;
import ldscope.loader.LoadedObject;
import ldscope.loader.Loader;
import ldscope.packages.Prefixes;
import ldscope.shell.Quoting;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/**
 * Libraries at hand that define what a file lacks, and that nothing in its process was linked with.
 *
 * @param definers the likeliest first
 */
public record Unlinked(Breakage breakage, List<RootFile> definers) {
    /** Where a library is blamed, only an add-on to it counts, as HDF5's high-level one is: any other is its rival. */
    public static Optional<Unlinked> among(Breakages breakages) {
        Breakage example = breakages.example();
        if (example.symbol().filter(symbol -> symbol.version() == null).isEmpty()) {
            return Optional.empty();
        }
        Evidence evidence = breakages.evidence();
        Set<String> loaded = example.program().objects().stream()
                .map(object -> Soname.stem(object.name()))
                .collect(Collectors.toSet());
        List<RootFile> definers = new ArrayList<>();
        for (RootFile file : atHand(evidence.sysroot, example.asker())) {
            if (file.reading() instanceof ElfFile elf
                    && elf.soname()
                            .filter(name -> !loaded.contains(Soname.stem(name)))
                            .isPresent()
                    && !Loader.isProgram(file, elf)
                    && elf.ident().sameTarget(example.asker().elf().ident())
                    && example.isMetBy(elf)
                    && !evidence.gpus.isStub(file)
                    && example.provider().map(blamed -> needs(elf, blamed)).orElse(true)) {
                definers.add(file);
            }
        }
        String environment =
                Prefixes.environment(evidence.installOf(example.asker().file()));
        definers.sort(Comparator.comparingLong((RootFile file) -> -breakages.all().stream()
                        .filter(one -> one.isMetBy(file.elf().orElseThrow()))
                        .count())
                .thenComparing(file -> !PosixPath.isWithin(file.path(), environment)));
        return definers.isEmpty() ? Optional.empty() : Optional.of(new Unlinked(example, definers));
    }

    private static boolean needs(ElfFile elf, LoadedObject library) {
        return elf.dependencies().stream().anyMatch(needed -> needed.name().equals(library.name()));
    }

    /** Beside the asker, and beside what its process has loaded. */
    private static Set<RootFile> atHand(Sysroot sysroot, LoadedObject asker) {
        Set<String> folders = new LinkedHashSet<>(List.of(PosixPath.parent(asker.path())));
        asker.load().scope().forEach(object -> folders.add(PosixPath.parent(object.path())));
        Set<RootFile> files = new LinkedHashSet<>();
        for (String folder : folders) {
            for (String name : sysroot.names(folder, Sysroot.PASSING_OVER)) {
                if (name.startsWith("lib") && name.contains(".so")) {
                    sysroot.file(PosixPath.join(folder, name)).ifPresent(files::add);
                }
            }
        }
        return files;
    }

    /** The name that the likeliest would be linked by. */
    public String name() {
        return definers.get(0).elf().flatMap(ElfFile::soname).orElseThrow();
    }

    public void describe(Evidence evidence, Finding.Builder finding) {
        RootFile best = definers.get(0);
        LoadedObject asker = breakage.asker();
        finding.file(best.path()).detail(best.path() + " defines it, but nothing in the process was linked with that.");
        if (definers.size() > 1) {
            finding.detail("Also defined in "
                    + Words.list(definers.stream().skip(1).map(RootFile::name).toList()) + ".");
        }
        if (!asker.load().process().isLinkTime()) {
            finding.fix(evidence.fixes.preload(best.path()))
                    .fix(Fix.running(
                            "Have " + asker.name() + " ask for it",
                            "patchelf --add-needed " + Quoting.quote(name()) + " " + Quoting.quote(asker.path()),
                            Harm.EDIT));
        }
        finding.fix(Fix.advice("Link " + asker.name() + ", or the program, with " + name()));
    }
}
