package ldscope.source;

import static ldscope.source.Fixtures.MIXED_UCX;
import static ldscope.source.Fixtures.succeed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Refusal;
import ldscope.sysroot.RootFile;
import ldscope.testing.Needs;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RemoteTest {
    private static final String PROGRAM = "/opt/hpcx/ucx/bin/ucx_info";

    @TempDir
    Path folder;

    @BeforeEach
    void needsPython() {
        Needs.program("python3");
    }

    private static Remote via(String command) {
        return new Remote(new Remote.Via(command), Optional.empty(), Duration.ofMinutes(1), false);
    }

    private static Source sample(Remote remote) {
        return remote.open(Optional.of(MIXED_UCX.toString()), List.of(PROGRAM), Progress.NONE);
    }

    private static void assertHoldsTheSample(Source source) {
        assertThat(source.paths()).containsExactly(PROGRAM);
        assertThat(source.sysroot().file("/opt/hpcx/ucx/lib/libucs.so.0").flatMap(RootFile::elf))
                .isPresent();
    }

    @Test
    void aRealMpirunCarriesIt() {
        String mpirun = Needs.program("mpirun");

        assertHoldsTheSample(sample(via(mpirun + " --allow-run-as-root --mca oob_tcp_if_include lo -n 1")));
    }

    @Test
    void itsReadingSaysHowItWasReached() {
        assertThat(sample(via("env")).reading()).isEqualTo(PROGRAM + " through 'env'");
    }

    @Test
    void bannersAndCarriageReturnsDoNoHarm() {
        assertHoldsTheSample(sample(via("f() { printf Welcome; \"$@\" | sed 's/$/\\r/'; echo bye; }; f")));
    }

    @Test
    void aPathIsNeverShellCodeNorAnOption() throws Exception {
        Path root = Fixtures.copyOf(MIXED_UCX, folder.resolve("it's a root"));
        String name = "-o $(touch canary) `touch canary`; '\"\\ \nx";
        Files.createDirectory(root.resolve(name));
        Remote remote =
                new Remote(new Remote.Via("cd " + folder + " &&"), Optional.of("true"), Duration.ofMinutes(1), false);

        Source source = remote.open(Optional.of(root.toString()), List.of(name), Progress.NONE);

        assertThat(source.paths()).containsExactly("/" + name);
        assertThat(folder.toFile().list()).containsExactly("it's a root");
    }

    @Test
    void aMachineWithoutPythonSaysSo() {
        assertThatThrownBy(() -> sample(via("sed 's/^for python in .*/for python in none; do/' |")))
                .hasMessageContaining("no Python 3.6 or later was found there");
    }

    @Test
    void aFailedSetupSaysWhy() {
        Remote remote = new Remote(
                new Remote.Via("env"), Optional.of("echo no such module; false"), Duration.ofMinutes(1), false);

        assertThatThrownBy(() -> sample(remote)).hasMessage("env: the setup command failed: no such module");
    }

    @Test
    void aFailedSetupQuotesItsErrorAndNotWhatFollows() {
        String setup =
                "printf 'Welcome\\n\\033[31mLmod has detected the following error: \\033[0mThese are unknown:\\nfoo\\n\\nCheck the spelling.\\nOr try spider.\\n\\033[0m\\n'; false";
        Remote remote = new Remote(new Remote.Via("env"), Optional.of(setup), Duration.ofMinutes(1), false);

        assertThatThrownBy(() -> sample(remote))
                .hasMessage(
                        "env: the setup command failed: Lmod has detected the following error: These are unknown: foo Check the spelling.");
    }

    @Test
    void aPathThatIsNotThereIsNamed() {
        assertThatThrownBy(() -> via("env").open(Optional.empty(), List.of("/no/such"), Progress.NONE))
                .hasMessageStartingWith("env: '/no/such': no such file or folder");
    }

    @Test
    void aDroppedConnectionGivesNoSnapshot() {
        assertThatThrownBy(() -> sample(via("f() { \"$@\" | head -c 500; }; f")))
                .hasMessageContaining("ended before the snapshot was complete");
    }

    @Test
    void aCommandThatDropsItsInputOrRunsTwiceIsExplained() {
        assertThatThrownBy(() -> sample(via("</dev/null"))).hasMessageContaining("does it pass standard input on");
        assertThatThrownBy(() -> sample(via("f() { \"$@\" | sed p; }; f"))).hasMessageContaining("more than one task");
        assertThatThrownBy(() -> sample(via("no-such-launcher"))).hasMessageContainingAll("status 127", "not found");
    }

    @Test
    void silenceTimesOut() {
        Remote remote = new Remote(
                new Remote.Via("echo queued >&2; sleep 60;"), Optional.empty(), Duration.ofSeconds(1), false);

        assertThatThrownBy(() -> sample(remote)).hasMessageEndingWith("no answer for 1 s: queued");
    }

    @Test
    void cancellingEndsTheCommand() throws Exception {
        Path pid = folder.resolve("pid");
        Progress cancelOnceStarted = (stage, done, total) -> {
            if (pid.toFile().length() > 0) {
                throw new CancellationException();
            }
        };

        assertThatThrownBy(() ->
                        via("echo $$ >" + pid + "; sleep 600;").open(Optional.empty(), List.of(), cancelOnceStarted))
                .isInstanceOf(CancellationException.class);

        Optional<ProcessHandle> shell =
                ProcessHandle.of(Long.parseLong(Files.readString(pid).strip()));
        if (shell.isPresent()) {
            assertThat(shell.get().onExit()).succeedsWithin(1, TimeUnit.MINUTES);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"-V", "a b", "a;b", "$(a)", "`a`", "a'b"})
    void aHostNameIsNeverShellCodeNorAnOption(String host) {
        Remote remote =
                new Remote(new Remote.Ssh(host, Optional.empty()), Optional.empty(), Duration.ofSeconds(1), false);

        assertThatThrownBy(() -> sample(remote)).isInstanceOf(Refusal.class).hasMessageContaining("is not a host name");
    }

    /** A real server on a loopback port, with keys of its own. */
    @Nested
    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    class OverSsh {
        private Process sshd;
        private Path config;

        @BeforeAll
        void startServer(@TempDir Path keys) throws Exception {
            String server = Needs.program("sshd");
            boolean root = System.getProperty("user.name").equals("root");
            Needs.that(!root || Files.isDirectory(Path.of("/run/sshd")), "sshd run by root needs /run/sshd");
            for (String key : List.of("host", "user", "stranger")) {
                succeed(Needs.program("ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", keys.resolve(key));
            }
            int port = freePort();
            Files.writeString(keys.resolve("banner"), "Authorised use only\n");
            Path serverConfig =
                    Files.writeString(keys.resolve("sshd_config"), """
                    ListenAddress 127.0.0.1:PORT
                    HostKey KEYS/host
                    AuthorizedKeysFile KEYS/user.pub
                    Banner KEYS/banner
                    PidFile none
                    StrictModes no
                    AllowUsers USER
                    PermitRootLogin prohibit-password
                    SetEnv UCX_MODULES=^cuda
                    """.replace("USER", System.getProperty("user.name"))
                            .replace("PORT", "" + port)
                            .replace("KEYS", keys.toString()));
            Files.writeString(keys.resolve("known"), "test " + Files.readString(keys.resolve("host.pub")));
            config = Files.writeString(
                    keys.resolve("config"), """
                    Host behind-a-jump
                      ProxyJump node
                    Host stranger
                      IdentityFile KEYS/stranger
                    Host * !stranger
                      IdentityFile KEYS/user
                    Host *
                      HostName 127.0.0.1
                      Port PORT
                      HostKeyAlias test
                      UserKnownHostsFile KEYS/known
                      IdentitiesOnly yes
                      IdentityAgent none
                      ConnectionAttempts 20
                    """.replace("PORT", "" + port).replace("KEYS", keys.toString()));
            sshd = new ProcessBuilder(server, "-D", "-e", "-f", serverConfig.toString())
                    .redirectError(keys.resolve("log").toFile())
                    .start();
        }

        private static int freePort() throws IOException {
            try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                return socket.getLocalPort();
            }
        }

        @AfterAll
        void stopServer() {
            if (sshd != null) {
                sshd.destroy();
            }
        }

        private Remote ssh(String host, Optional<String> setup) {
            return new Remote(new Remote.Ssh(host, Optional.of(config)), setup, Duration.ofMinutes(1), false);
        }

        @Test
        void theUsersConfigAndJumpHostApply() {
            assertHoldsTheSample(sample(ssh("behind-a-jump", Optional.empty())));
        }

        @Test
        void theEnvironmentIsThatOfTheFarSideAfterTheSetup() {
            Source source = ssh("node", Optional.of("echo Loading; export LD_LIBRARY_PATH='/opt/a b' MY_TOKEN=hush"))
                    .open(Optional.empty(), List.of("/bin/sh"), Progress.NONE);

            assertThat(source.name()).isEqualTo("node");
            assertThat(source.machine().env())
                    .containsEntry("UCX_MODULES", "^cuda")
                    .containsEntry("LD_LIBRARY_PATH", "/opt/a b")
                    .doesNotContainKey("MY_TOKEN");
        }

        @Test
        void aRefusedLoginSaysSoAndNeverWaitsForAPassword() {
            assertThatThrownBy(() -> sample(ssh("stranger", Optional.empty())))
                    .hasMessageStartingWith("stranger: the login was refused: ")
                    .hasMessageContaining("Permission denied");
        }
    }

    @Test
    void aCommandThatLingersAfterAWholeSnapshotIsNotWaitedFor() {
        assertHoldsTheSample(sample(via("f() { \"$@\"; sleep 600; }; f")));
    }

    @Test
    void aBatchScriptIsTakenInALoginShellAndAProgramIsNot() throws IOException {
        Files.writeString(folder.resolve(".bash_profile"), "export MODULEPATH=/site/modules");
        Path script = Files.writeString(folder.resolve("job.sbatch"), "#!/bin/sh\nmodule load app\n");
        Remote remote = new Remote(
                new Remote.Via("env -i PATH=/usr/bin:/bin HOME=" + folder),
                Optional.empty(),
                Remote.DEFAULT_TIMEOUT,
                false);

        assertThat(remote.open(Optional.empty(), List.of(script.toString()), Progress.NONE)
                        .machine()
                        .env())
                .containsEntry("MODULEPATH", "/site/modules");
        assertThat(remote.open(Optional.empty(), List.of("/bin/true"), Progress.NONE)
                        .machine()
                        .env())
                .doesNotContainKey("MODULEPATH");
    }
}
