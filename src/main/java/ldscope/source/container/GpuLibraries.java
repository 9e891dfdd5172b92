package ldscope.source.container;

import static ldscope.source.container.HostLibraries.DRIVER;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import ldscope.elf.Soname;
import ldscope.shell.RuntimeOption.*;
import ldscope.sysroot.Mount;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Sysroot;

/** The host's libraries that {@code --nv} and {@code --rocm} bring: by Apptainer's lists, or else as NVIDIA's container toolkit does. */
final class GpuLibraries {

    private static final String COMPAT = "/usr/local/cuda/compat";

    private final Container container;
    private final Host host;

    GpuLibraries(Container container) {
        this.container = container;
        this.host = container.host().orElseThrow();
    }

    List<Mount> mounts(List<String> caveats) {
        List<Mount> mounts = new ArrayList<>();
        boolean apptainer = container.kind() == Container.Kind.APPTAINER;
        for (Gpu.Vendor vendor : Gpu.Vendor.values()) {
            if (!container.has(vendor)) {
                continue;
            } else if (vendor == Gpu.Vendor.ROCM && !apptainer) {
                caveats.add("--rocm binds nothing here: only Apptainer brings the host's ROCm libraries.");
                continue;
            }
            Map<String, String> all = HostLibraries.of(host.root());
            Predicate<String> listed = apptainer
                    ? startsWithAny(new InstalledRuntime(host).librariesFor(vendor))
                    : name -> isOfDriver(name, all);
            Predicate<String> leftOut = startsWithAny(
                    container.all(LeaveOut.class).map(LeaveOut::library).toList());
            String folder = apptainer ? Container.LIBS : systemFolder();
            all.keySet().stream()
                    .filter(listed.and(leftOut.negate()))
                    .forEach(name -> mounts.add(new Mount(
                            Mount.Reason.valueOf(vendor.name()),
                            host.root(),
                            realPath(all.getOrDefault(name, name)),
                            PosixPath.join(folder, name))));
            if (vendor == Gpu.Vendor.NV && !all.containsKey(DRIVER)) {
                caveats.add("--nv binds no driver: the loader's cache of " + host.name() + " has no " + DRIVER
                        + ". With --host, name a snapshot of a GPU node.");
            }
        }
        return mounts;
    }

    /** The image's own forward-compatible driver leads if it is of a later series than the host's. */
    List<String> cachedFirst() {
        String series = version(DRIVER, HostLibraries.of(host.root())).replaceFirst("\\..*", "");
        if (series.isEmpty()) {
            return List.of();
        }
        boolean compat = container
                .image()
                .sysroot()
                .file(PosixPath.join(COMPAT, DRIVER))
                .filter(own -> Soname.compareVersions(Soname.version(own.name()).replaceFirst("\\..*", ""), series) > 0)
                .isPresent();
        return compat ? List.of(COMPAT, systemFolder()) : List.of(systemFolder());
    }

    /** The driver's files end in its version, which tells them from the toolkit's. */
    private boolean isOfDriver(String name, Map<String, String> all) {
        return name.matches("lib(cuda|nv|\\w+_nvidia).*")
                && all.containsKey(DRIVER)
                && version(name, all).equals(version(DRIVER, all));
    }

    private String version(String name, Map<String, String> all) {
        return all.containsKey(name) ? Soname.version(PosixPath.name(realPath(all.get(name)))) : "";
    }

    private String realPath(String path) {
        return Binds.realPath(host.root().lookup(path), path);
    }

    private String systemFolder() {
        return container.image().sysroot().glob("/usr/lib/*64*-linux-gnu", Sysroot.PASSING_OVER).stream()
                .findFirst()
                .orElse("/usr/lib64");
    }

    private static Predicate<String> startsWithAny(List<String> starts) {
        return name -> starts.stream().anyMatch(name::startsWith);
    }
}
