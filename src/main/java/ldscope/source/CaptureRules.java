package ldscope.source;

import java.util.List;
import java.util.regex.Pattern;

/** The names that decide what a snapshot takes. The collector has the same lists, and a test keeps them equal. */
final class CaptureRules {
    /** The files whose text is kept, besides those that an include line or a param_files setting names. */
    static final Pattern CONFIG = Pattern.compile(
            ".*/(ld\\.so\\.(cache|conf|preload)|ld-musl-[^/]+\\.path|[^/]*mca-params[^/]*\\.conf|ucx\\.conf"
                    + "|(ld\\.so\\.conf\\.d|libibverbs\\.d|OpenCL/vendors)/[^/]+)");

    /** Libraries that find other files by paths compiled into them. */
    static final Pattern HOST = Pattern.compile(
            "ld(64)?[-.].*so.*|mca_pmix_.*|lib(open-pal|open-rte|mpi|oshmem|pmix|prrte|uc[cmst]|uct_\\w+|ucx_perftest|hwloc"
                    + "|fabric|ibverbs|nccl|mca_common_cuda|cudart)[-.].*");

    /** The strings of a larger file are read only if it is a host: most of it is GPU kernels. */
    static final int LARGEST_SCANNED = 128 << 20;

    /** Files that hold component structs. */
    static final Pattern COMPONENTS =
            Pattern.compile("((pmix_|prte_)?mca|hwloc)_.*|lib(open-pal|open-rte|mpi|oshmem|pmix|prrte|hwloc)[-.].*");

    /** Libraries that are opened by a computed name. */
    static final Pattern PLUGIN = Pattern.compile(
            "(((pmix_|prte_)?mca|hwloc|libuc[cmstx])_(?!signal).*|lib(.*-rdmav\\d+|.*-fi|nccl-.*|cuda|ze_intel_gpu))\\.so[.\\d]*");

    static final List<String> SYSTEM_FILES =
            words("ucx.conf /etc/ld.so.cache /etc/ld.so.conf /etc/ld.so.preload /etc/OpenCL/vendors/*");
    static final List<String> SYSTEM_FOLDERS = words("""
            /lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /usr/local/lib64 /lib/*-linux-* /usr/lib/*-linux-*
            /usr/local/nvidia/lib64 /.singularity.d/libs /usr/lib/wsl/lib /run/opengl-driver/lib /usr/lib64/nvidia
            /usr/lib/*-linux-*/nvidia/current""");
    static final List<String> TOOLKITS = words("""
            /usr/local/cuda* /usr/local/cuda*/targets/* /opt/cuda* /opt/nvidia/hpc_sdk/*/*/cuda /opt/rocm*
            /usr/local/gdrcopy* /opt/gdrcopy* /opt/nccl*""");
    static final List<String> LIBRARY_FOLDERS = words("lib lib64 compat");
    static final List<String> CPU_FOLDERS =
            words("tls x86_64 haswell xeon_phi avx512_1 i686 sse2 aarch64 atomics power9 power10");
    static final List<String> PLUGIN_FOLDERS =
            words("components openmpi openmpi3 openmpi40 pmix prte ucx ucc hwloc libfabric libibverbs");
    static final List<String> SETTINGS = words("""
            mca-params.conf openmpi-mca-params.conf openmpi-mca-params-override.conf pmix-mca-params.conf
            prte-mca-params.conf ucx.conf ucx/ucx.conf libibverbs.d/*""");
    static final List<String> LAUNCHERS = words("mpirun prterun prted");

    /** The folder that holds a file's install prefix, and its siblings. */
    static final Pattern BESIDE = Pattern.compile("(.*)/[^/]+/(lib|lib64|libexec|bin|sbin)/.*");

    static final List<String> NEVER_LISTED = words("/ /home /usr /tmp /net /mnt");
    static final int MOST_SIBLINGS = 300;

    /** A sibling with more of the wanted libraries than this is a whole second stack, which would double the size. */
    static final int MOST_COPIES = 20;

    private CaptureRules() {}

    private static List<String> words(String text) {
        return List.of(text.split("\\s+"));
    }
}
