package ldscope.loader;

import java.util.List;
import java.util.Optional;
import ldscope.elf.Ident;

/**
 * The conventions of one target.
 *
 * @param interpreter glibc's usual {@code PT_INTERP}, for libraries, which name none
 * @param platform the usual {@code AT_PLATFORM}
 * @param cacheFlags the {@code ld.so.cache} entries that it accepts
 */
record Abi(String interpreter, String platform, Optional<String> triplet, List<Integer> cacheFlags) {
    private static final List<Integer> PLAIN = List.of(3, 1);

    static Abi of(Ident target) {
        boolean wide = target.is64Bit();
        return switch (target.architecture()) {
            case X86_64 ->
                wide
                        ? abi("/lib64/ld-linux-x86-64.so.2", "x86_64", "x86_64-linux-gnu", List.of(0x303))
                        : abi("/libx32/ld-linux-x32.so.2", "x86_64", "x86_64-linux-gnux32", List.of(0x803));
            case I386 -> abi("/lib/ld-linux.so.2", "i686", "i386-linux-gnu", PLAIN);
            case AARCH64 -> abi("/lib/ld-linux-aarch64.so.1", "aarch64", "aarch64-linux-gnu", List.of(0xa03));
            case ARM -> abi("/lib/ld-linux-armhf.so.3", "v7l", "arm-linux-gnueabihf", List.of(0x903, 0xb03, 3));
            case PPC64 ->
                target.isBigEndian()
                        ? abi("/lib64/ld64.so.1", "power8", "powerpc64-linux-gnu", List.of(0x503))
                        : abi("/lib64/ld64.so.2", "power8", "powerpc64le-linux-gnu", List.of(0x503));
            case PPC -> abi("/lib/ld.so.1", "ppc", "powerpc-linux-gnu", PLAIN);
            case S390 ->
                wide
                        ? abi("/lib/ld64.so.1", "z900", "s390x-linux-gnu", List.of(0x403))
                        : abi("/lib/ld.so.1", "z900", "s390-linux-gnu", PLAIN);
            case RISCV ->
                abi("/lib/ld-linux-riscv64-lp64d.so.1", "riscv64", "riscv64-linux-gnu", List.of(0x1003, 0xf03));
            case LOONGARCH ->
                abi("/lib64/ld-linux-loongarch-lp64d.so.1", "loongarch", "loongarch64-linux-gnu", List.of(0x1203));
            case SPARC64 -> abi("/lib64/ld-linux.so.2", "sparc64", "sparc64-linux-gnu", List.of(0x103));
            case MIPS ->
                wide
                        ? abi("/lib64/ld.so.1", "mips", "mips64el-linux-gnuabi64", List.of(0x703))
                        : abi("/lib/ld.so.1", "mips", "mipsel-linux-gnu", List.of(3, 1, 0x603));
            case OTHER -> new Abi("/lib/ld.so.1", "", Optional.empty(), PLAIN);
        };
    }

    private static Abi abi(String interpreter, String platform, String triplet, List<Integer> cacheFlags) {
        return new Abi(interpreter, platform, Optional.of(triplet), cacheFlags);
    }
}
