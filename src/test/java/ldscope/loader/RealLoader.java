package ldscope.loader;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import ldscope.testing.Needs;
import ldscope.testing.Root;
import ldscope.testing.Run;
import ldscope.testing.Target;

/** A real loader of this machine, run inside a test's root in trace mode, where it maps and binds but starts nothing. */
enum RealLoader {
    GLIBC(Target.X86_64, "/lib64/ld-linux-x86-64.so.2", ""),
    GLIBC_I386(Target.I386, "/lib/ld-linux.so.2", ""),
    GLIBC_AARCH64(Target.AARCH64, "/usr/aarch64-linux-gnu/lib/ld-linux-aarch64.so.1", "qemu-aarch64-static"),
    GLIBC_S390X(Target.S390X, "/usr/s390x-linux-gnu/lib/ld64.so.1", "qemu-s390x-static"),
    MUSL(Target.X86_64, "/lib/ld-musl-x86_64.so.1", "");

    final Target target;
    private final String file;
    private final String emulator;

    RealLoader(Target target, String file, String emulator) {
        this.target = target;
        this.file = file;
        this.emulator = emulator;
    }

    String interpreter() {
        return this == MUSL ? file : target.interpreter;
    }

    Root install(Path folder) throws IOException {
        Needs.that(
                Files.exists(Path.of(file)) && System.getProperty("os.arch").equals("amd64"),
                file + " is not installed");
        Needs.that(Run.of(Needs.program("unshare"), "-r", "true").status() == 0, "user namespaces are not allowed");
        Root root = new Root(folder).put(interpreter(), Files.readAllBytes(Path.of(file)));
        return emulator.isEmpty() ? root : root.put("/emulator", Files.readAllBytes(Path.of(Needs.program(emulator))));
    }

    /** The variables are given as options, which mean the same, so that they do not reach {@code chroot} itself. */
    String trace(Root root, String program, boolean bind) {
        List<String> command = new ArrayList<>(List.of("unshare", "-r", "env"));
        command.addAll(bind ? List.of("LD_WARN=1", "LD_BIND_NOW=1") : List.of());
        command.addAll(List.of(Needs.program("chroot"), root.folder.toString()));
        command.addAll(emulator.isEmpty() ? List.of() : List.of("/emulator"));
        command.addAll(List.of(
                interpreter(), "--library-path", root.env.getOrDefault("LD_LIBRARY_PATH", ""), "--list", program));
        return Run.of(command).output();
    }
}
