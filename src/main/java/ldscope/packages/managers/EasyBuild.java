package ldscope.packages.managers;

import java.util.List;
import java.util.Optional;
import ldscope.packages.InstalledPackage;
import ldscope.shell.Quoting;
import ldscope.sysroot.PosixPath;

/** One of EasyBuild's prefixes: {@code NAME/VERSION-TOOLCHAIN}, with a folder {@code easybuild} in it. */
final class EasyBuild implements PackageManager {
    private final Records records;

    EasyBuild(Records records) {
        this.records = records;
    }

    /** A site often keeps all its software under a folder of that name, which is no such mark. */
    @Override
    public List<String> placesOver(String path) {
        return records
                .above(path, "easybuild")
                .filter(prefix ->
                        PosixPath.name(prefix).matches("v?\\d.*") && !PosixPath.isWithin(path, prefix + "/easybuild"))
                .stream()
                .toList();
    }

    @Override
    public String reinstall(InstalledPackage owner) {
        return "eb --rebuild " + Quoting.quote(owner.name() + "-" + PosixPath.name(owner.prefix()) + ".eb");
    }

    @Override
    public DatabaseContents read(String prefix) {
        String name = PosixPath.name(PosixPath.parent(prefix));
        String version = PosixPath.name(prefix);
        return DatabaseContents.ofOne(
                prefix,
                new ListedPackage(name, version, name, version.split("-(?=[A-Za-z])", 2)[0], Optional::empty),
                false);
    }
}
