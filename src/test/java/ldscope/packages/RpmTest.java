package ldscope.packages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import ldscope.catalogue.Knowledge;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.sysroot.Sysroot;
import ldscope.testing.Elf;
import ldscope.testing.Fuzz;
import ldscope.testing.Needs;
import ldscope.testing.Root;
import ldscope.testing.RpmDatabases;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RpmTest {
    private static final String SQLITE = "/var/lib/rpm/rpmdb.sqlite";
    private static final String LIBRARY = "/usr/lib64/libssl.so.3";

    @TempDir
    Path folder;

    private Root root;

    @BeforeEach
    void install() {
        root = new Root(folder.resolve("root"))
                .library(LIBRARY)
                .put("/usr/bin/curl", Elf.program().needs("libssl.so.3").runpath("/usr/lib64"));
    }

    private List<byte[]> headers() {
        return List.of(
                RpmDatabases.header(
                        root, "openssl-libs", "openssl-3.0.7-1.el9.src.rpm", "libssl.so.3()(64bit)", "", LIBRARY),
                RpmDatabases.header(
                        root, "curl", "curl-3.0.7-1.el9.src.rpm", "curl", "libssl.so.3()(64bit)", "/usr/bin/curl"));
    }

    private Owners owners() {
        return new Owners(root.open("/").sysroot(), List.of("/"), Knowledge.BUILT_IN, file -> "");
    }

    private Integrity integrity(String path) {
        Sysroot sysroot = root.open("/").sysroot();
        return new Owners(sysroot, List.of("/"), Knowledge.BUILT_IN, file -> "")
                .integrity(sysroot.file(path).orElseThrow(), Long.MAX_VALUE);
    }

    @ParameterizedTest
    @CsvSource({
        "/var/lib/rpm/rpmdb.sqlite, sudo dnf reinstall openssl-libs",
        "/var/lib/rpm/Packages, sudo dnf reinstall openssl-libs",
        "/usr/lib/sysimage/rpm/Packages.db, sudo zypper install --force openssl-libs"
    })
    void eachFormatGivesOwnersDigestsAndCommands(String database, String command) {
        root.put(database, RpmDatabases.of(database, headers()));
        InstalledPackage owner = owners().of(LIBRARY).orElseThrow();
        assertThat(owner.label() + " " + owner.manager().id()).isEqualTo("openssl-libs 1:3.0.7-1.el9 rpm");
        assertThat(owner.project().label()).isEqualTo("OpenSSL 3.0.7");
        assertThat(owner.requested()).isFalse();
        assertThat(owners().of("/usr/bin/curl").orElseThrow().requested()).isTrue();
        assertThat(owners().commands().reinstall(owner)).contains(command);
        assertThat(integrity(LIBRARY)).isEqualTo(Integrity.Unchanged.SAME_DIGEST);
        root.library(LIBRARY, "libother.so.1");
        assertThat(integrity(LIBRARY)).isInstanceOf(Integrity.Changed.class);
    }

    @Test
    void yumAndZypperSayWhatWasAskedFor() {
        root.put("/var/lib/rpm/Packages", RpmDatabases.of("Packages", headers()))
                .text("/var/lib/zypp/AutoInstalled", "# by zypp", "curl");
        assertThat(owners().of(LIBRARY).orElseThrow().requested()).isTrue();
        root.delete("/var/lib/zypp/AutoInstalled")
                .delete("/var/lib/zypp")
                .text("/var/lib/yum/yumdb/o/0a1b-openssl-libs-3.0.7-1.el9-x86_64/reason", "user")
                .text("/var/lib/yum/yumdb/c/2c3d-curl-3.0.7-1.el9-x86_64/reason", "dep");
        InstalledPackage owner = owners().of(LIBRARY).orElseThrow();
        assertThat(owner.requested()).isTrue();
        assertThat(owners().of("/usr/bin/curl").orElseThrow().requested()).isFalse();
        assertThat(owners().commands().reinstall(owner)).contains("sudo yum reinstall openssl-libs");
    }

    /** Real SQLite writes it: tables of many pages, long rows, and a last change that is only in the log. */
    @Test
    void whatSqliteHasOnlyLoggedCounts() throws Exception {
        root.put("/first", headers().get(0))
                .put("/second", headers().get(1))
                .mkdir("/var/lib/rpm")
                .mkdir("/var/lib/dnf");
        String script = """
import os, sqlite3
rpm, dnf = sqlite3.connect('var/lib/rpm/rpmdb.sqlite'), sqlite3.connect('var/lib/dnf/history.sqlite')
rpm.executescript('pragma page_size=512; pragma journal_mode=wal; create table Packages(hnum integer primary key, blob)')
rpm.executemany('insert into Packages values(null, ?)', [(open('second', 'rb').read(),)] * 200)
rpm.commit()
rpm.execute('pragma wal_checkpoint')
rpm.execute('insert into Packages values(null, ?)', (open('first', 'rb').read(),))
rpm.commit()
dnf.executescript(\"""create table rpm(item_id, name); insert into rpm values(1, 'openssl-libs'), (300, 'curl');
  create table trans_item(id integer primary key, trans_id, item_id, repo_id, action, reason);
  insert into trans_item values(1, 1, 300, 1, 1, 2), (2, 1, 1, 1, 1, 1), (3, 2, 1, 1, 10, 2), (4, 2, 300, 1, 10, 1)\""")
os._exit(0)""";
        assertThat(new ProcessBuilder(Needs.program("python3"), "-c", script)
                        .directory(root.folder.toFile())
                        .inheritIO()
                        .start()
                        .waitFor())
                .isZero();
        assertThat(owners().of(LIBRARY).orElseThrow())
                .returns("openssl-libs", InstalledPackage::name)
                .returns(true, InstalledPackage::requested);
        assertThat(owners().of("/usr/bin/curl").orElseThrow().requested()).isFalse();
        root.delete(SQLITE + "-wal");
        assertThat(owners().of(LIBRARY).orElseThrow().manager()).isEqualTo(Manager.INFERRED);
    }

    @ParameterizedTest
    @ValueSource(strings = {SQLITE, "/var/lib/rpm/Packages", "/var/lib/rpm/Packages.db"})
    void aDatabaseThatIsCutShortCostsANote(String database) {
        byte[] whole = RpmDatabases.of(database, headers());
        root.put(database, Arrays.copyOf(whole, whole.length - 600));
        assertThat(root.analyse("/").findings())
                .filteredOn(finding -> finding.kind() == Kind.DAMAGED_RECORD)
                .singleElement()
                .returns(Severity.NOTE, Finding::severity);
    }

    @ParameterizedTest
    @ValueSource(strings = {SQLITE, "/var/lib/rpm/Packages", "/var/lib/rpm/Packages.db", "/lib/apk/db/installed"})
    void whateverADatabaseHoldsEveryFileHasAnOwner(String database) {
        byte[] seed = database.contains("apk") ? alpine().getBytes(UTF_8) : RpmDatabases.of(database, headers());
        Fuzz.run(List.of(seed), 250, bytes -> {
            root.put(database, bytes);
            Sysroot sysroot = root.open("/").sysroot();
            Owners owners = new Owners(sysroot, List.of("/"), Knowledge.BUILT_IN, file -> "");
            assertThat(owners.of(LIBRARY)).isPresent();
            assertThat(owners.integrity(sysroot.file(LIBRARY).orElseThrow(), Long.MAX_VALUE))
                    .isNotNull();
        });
    }

    private String alpine() {
        String digest = Base64.getEncoder().encodeToString(RpmDatabases.digest("SHA-1", root, LIBRARY));
        return "C:Q1x\nP:libssl3\nV:3.3.2-r4\no:openssl\nF:usr\nF:usr/lib64\nR:libssl.so.3\na:0:0:755\nZ:Q1" + digest
                + "\n\nC:Q1y\nP:curl\nV:8.9-r0\nF:usr/bin\nR:curl\n";
    }

    @Test
    void apkGivesOwnersDigestsAndCommands() {
        root.text("/lib/apk/db/installed", alpine()).text("/etc/apk/world", "curl>8");
        InstalledPackage owner = owners().of(LIBRARY).orElseThrow();
        assertThat(owner.label() + ", " + owner.project().label() + ", " + owner.requested())
                .isEqualTo("libssl3 3.3.2-r4, OpenSSL 3.3.2, false");
        assertThat(owners().of("/usr/bin/curl").orElseThrow().requested()).isTrue();
        assertThat(owners().commands().reinstall(owner)).contains("apk fix libssl3");
        assertThat(integrity(LIBRARY)).isEqualTo(Integrity.Unchanged.SAME_DIGEST);
        root.library(LIBRARY, "libother.so.1");
        assertThat(integrity(LIBRARY)).isInstanceOf(Integrity.Changed.class);
    }
}
