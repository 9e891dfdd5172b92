package ldscope.source.container;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import ldscope.catalogue.Knowledge;
import ldscope.catalogue.RuntimeDefaults;
import ldscope.elf.Soname;
import ldscope.packages.Owners;
import ldscope.shell.RuntimeOption.*;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.SearchPath;
import ldscope.sysroot.Sysroot;

/** The Apptainer or Singularity of a host, and how its site has set it up. */
final class InstalledRuntime {
    static final List<String> NAMES = List.of("apptainer", "singularity");

    private final Sysroot root;
    private final Optional<RootFile> program;

    InstalledRuntime(Host host) {
        this.root = host.root();
        this.program = NAMES.stream()
                .flatMap(name ->
                        SearchPath.find(
                                name, root, host.machine().env(), host.machine().cwd())
                                .flatMap(root::file)
                                .stream())
                .findFirst();
    }

    /** From 1.5, Apptainer lets an image's libraries come before the host's. One of no known version is taken to be older. */
    boolean searchesImageFirst() {
        return program.filter(file -> file.name().equals("apptainer"))
                .flatMap(file -> new Owners(root, List.of(file.path()), Knowledge.BUILT_IN, host -> "")
                        .of(file)
                        .version())
                .filter(version -> Soname.compareVersions(version, "1.5") >= 0)
                .isPresent();
    }

    String listFor(Gpu.Vendor vendor) {
        return file(vendor.id() + "liblist.conf");
    }

    List<String> librariesFor(Gpu.Vendor vendor) {
        List<String> listed =
                lines(listFor(vendor)).filter(line -> line.contains(".so")).toList();
        return listed.isEmpty() ? RuntimeDefaults.librariesFor(vendor.id()) : listed;
    }

    /** Each value of a key of its main file. */
    List<String> setting(String key) {
        return NAMES.stream()
                .map(name -> file(name + ".conf"))
                .filter(path -> root.file(path).isPresent())
                .limit(1)
                .flatMap(this::lines)
                .map(line -> line.split("\\s*=\\s*", 2))
                .filter(pair -> pair.length == 2 && pair[0].equals(key))
                .map(pair -> pair[1])
                .toList();
    }

    private Stream<String> lines(String path) {
        return root.lines(path, Sysroot.PASSING_OVER).stream()
                .map(String::strip)
                .filter(line -> !line.isEmpty() && !line.startsWith("#"));
    }

    /** Where it is, or else where packages put it. */
    private String file(String name) {
        return Stream.concat(
                        program.map(own -> PosixPath.parent(PosixPath.parent(own.path()))).stream(),
                        Stream.of("/", "/usr/local"))
                .flatMap(prefix -> NAMES.stream().map(runtime -> PosixPath.join(prefix, "etc/" + runtime + "/" + name)))
                .filter(path -> root.file(path).isPresent())
                .findFirst()
                .orElse("/etc/apptainer/" + name);
    }
}
