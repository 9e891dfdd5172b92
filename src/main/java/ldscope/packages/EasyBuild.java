package ldscope.packages;

import java.util.List;
import java.util.Optional;
import ldscope.shell.Quoting;
import ldscope.sysroot.PosixPath;

/** One of EasyBuild's prefixes: {@code NAME/VERSION-TOOLCHAIN}, with a folder {@code easybuild} in it. */
final class EasyBuild implements PackageManager {
    @Override
    public Scope scope() {
        return Scope.PREFIX;
    }

    /** A site often keeps all its software under a folder of that name, which is no such mark. */
    @Override
    public List<String> placesOver(Records records, String path) {
        return records
                .above(path, "easybuild")
                .filter(prefix ->
                        PosixPath.name(prefix).matches("v?\\d.*") && !PosixPath.isWithin(path, prefix + "/easybuild"))
                .stream()
                .toList();
    }

    @Override
    public String reinstall(Records records, InstalledPackage owner) {
        return "eb --rebuild " + Quoting.quote(owner.name() + "-" + PosixPath.name(owner.prefix()) + ".eb");
    }

    @Override
    public DatabaseContents read(Records records, String prefix) {
        String name = PosixPath.name(PosixPath.parent(prefix));
        String version = PosixPath.name(prefix);
        return DatabaseContents.ofOne(
                Manager.EASYBUILD,
                prefix,
                new ListedPackage(name, version, name, version.split("-(?=[A-Za-z])", 2)[0], Optional::empty),
                false);
    }
}
