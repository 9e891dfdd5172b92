package ldscope.diagnosis.evidence;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import ldscope.catalogue.Known;
import ldscope.diagnosis.Facts;
import ldscope.elf.ElfFile;
import ldscope.elf.Reference;
import ldscope.elf.Soname;
import ldscope.sysroot.Mount;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;

/** What the files and the machine say about GPUs. */
public final class Gpus {
    /** The stubs have about 12 kB of code, the real libraries a megabyte or more. */
    private static final long MOST_STUB_CODE = 256 << 10;

    private static final Reference IOCTL = Reference.to("ioctl");

    private final Facts facts;
    private final List<String> callKernel;

    Gpus(Facts facts) {
        this.facts = facts;
        this.callKernel = all(Known.Gpu::callKernel);
    }

    /** A driver that cannot call the kernel is a stub, whatever its strings say. A toolkit's stubs show only by their folder. */
    public boolean isStub(RootFile file) {
        if (!(file.reading() instanceof ElfFile elf) || elf.codeSize() > MOST_STUB_CODE) {
            return false;
        }
        String name = elf.soname().orElse(file.name());
        if (talksToKernel(name)) {
            return elf.symbols().importNamed(IOCTL).isEmpty();
        }
        return facts.knowledge().liesAmongStubs(file.path(), name);
    }

    public boolean talksToKernel(String name) {
        return callKernel.contains(Soname.stem(name));
    }

    /** The driver of which this is the library that programs link. */
    public Optional<Known.Gpu> drivenBy(String name) {
        return facts.knowledge().all(Known.Gpu.class).stream()
                .filter(driver -> Soname.stem(driver.main()).equals(Soname.stem(name)))
                .findFirst();
    }

    /** NVIDIA's driver libraries end their real names with the driver's version, such as 550.54.15. */
    public static Optional<String> driverVersion(RootFile file) {
        return Optional.of(Soname.version(PosixPath.name(Mount.hostPath(file).orElse(file.path()))))
                .filter(version -> version.matches("\\d{3,}(\\.\\d+)+"));
    }

    /** A forward-compatible driver, made to run on an older kernel driver. */
    public static boolean isCompat(RootFile file) {
        return PosixPath.parent(file.path()).contains("compat");
    }

    /** Whether the machine shows the kernel driver, or the driver's library, that this group's libraries are for. */
    public boolean hasDriverFor(Known.Gpu group) {
        List<String> modules = group.kernelModules();
        if (!Collections.disjoint(facts.machine().kernelModules(), modules)) {
            return true;
        }
        return facts.knowledge().all(Known.Gpu.class).stream()
                .filter(driver -> !driver.main().isEmpty() && !Collections.disjoint(driver.kernelModules(), modules))
                .anyMatch(driver -> facts.machine().gpuDriver().isPresent()
                        || installed(driver.main()).anyMatch(file -> !isStub(file) && !isCompat(file)));
    }

    private Stream<RootFile> installed(String name) {
        Stream<RootFile> loaded = facts.graph().nodes().stream()
                .filter(node -> Soname.stem(node.label()).equals(Soname.stem(name)))
                .flatMap(node -> node.file().stream());
        Stream<RootFile> system = Stream.of(
                        "/usr/lib64", "/usr/lib", "/usr/lib/x86_64-linux-gnu", "/usr/lib/aarch64-linux-gnu")
                .flatMap(folder -> facts.sysroot().file(folder + "/" + name).stream());
        return Stream.concat(loaded, system);
    }

    /** One key of every driver and toolkit. */
    public List<String> all(Function<Known.Gpu, List<String>> key) {
        return facts.knowledge().all(Known.Gpu.class).stream()
                .flatMap(gpu -> key.apply(gpu).stream())
                .toList();
    }
}
