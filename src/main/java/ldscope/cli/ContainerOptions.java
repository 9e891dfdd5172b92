package ldscope.cli;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import ldscope.shell.RuntimeOption;
import ldscope.shell.RuntimeOption.*;
import ldscope.source.Source;
import ldscope.source.Sources;
import ldscope.source.container.Container;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Refusal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that put a host's files into the root. */
final class ContainerOptions {
    @Option(
            names = "--bind",
            order = 15,
            paramLabel = "SOURCE[:TARGET]",
            description = "Put a folder or file of the host into the root. Repeatable.")
    private List<String> binds = new ArrayList<>();

    @Option(
            names = "--nv",
            order = 16,
            description = "Put the host's NVIDIA libraries into an image, as its runtime would.")
    private boolean nv;

    @Option(names = "--rocm", order = 17, description = "The same for AMD's.")
    private boolean rocm;

    @Option(
            names = "--host",
            order = 18,
            paramLabel = "SOURCE",
            description = "The host of those three: a root or a snapshot. Default: this machine.")
    private @Nullable String host;

    private final List<Bind> folders = new ArrayList<>();

    /** Read once, for both sides of a comparison. */
    private @Nullable Host opened;

    /** As {@code --bind FOLDER}, whatever its name holds. */
    void bind(String folder) {
        folders.add(new Bind(folder, folder, ""));
    }

    private List<Bind> binds() {
        return Stream.concat(binds.stream().flatMap(list -> Bind.parse(list).stream()), folders.stream())
                .toList();
    }

    /** Whether there are binds, and each puts a folder of this machine where it is already. */
    boolean bindsInPlace() {
        return host == null
                && !binds.isEmpty()
                && binds().stream().allMatch(bind -> bind.source().equals(bind.target()));
    }

    /** A snapshot is of certain paths, and what is bound into it is asked about as well. */
    Source examiningBinds(Source source) {
        Stream<String> beyond = binds().stream()
                .map(bind -> PosixPath.normalize(new File(bind.target()).getAbsolutePath()))
                .filter(target -> source.paths().stream().noneMatch(path -> PosixPath.isWithin(target, path)));
        return source.withPaths(Stream.concat(source.paths().stream(), beyond).toList());
    }

    synchronized Source over(Source source, Progress progress) {
        List<RuntimeOption> options = new ArrayList<>(binds());
        if (nv) {
            options.add(new Gpu(Gpu.Vendor.NV, true));
        }
        if (rocm) {
            options.add(new Gpu(Gpu.Vendor.ROCM, true));
        }
        if (options.isEmpty() && host == null) {
            return source;
        } else if (source.run().isPresent()) {
            throw new Refusal("a recorded run has its own files, so it takes no --bind, --nv, --rocm or --host");
        } else if (host != null && options.isEmpty() && source.kind() == Source.Kind.THIS_MACHINE) {
            if (!source.paths().isEmpty()) {
                throw new Refusal("--host is the machine on which an image runs; to examine paths on it, use --root");
            }
            return Sources.forJob(Optional.of(host), List.of(), progress);
        }
        opened = opened == null ? Container.host(Objects.requireNonNullElse(host, "/"), progress) : opened;
        options.add(0, opened);
        return source.startedWith(options);
    }
}
