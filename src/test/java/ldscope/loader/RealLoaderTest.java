package ldscope.loader;

import static ldscope.testing.Elf.library;
import static ldscope.testing.Elf.program;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.testing.Elf;
import ldscope.testing.Needs;
import ldscope.testing.Root;
import ldscope.testing.Run;
import ldscope.testing.Target;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds predictions against real loaders: glibc for four machines, and musl. */
class RealLoaderTest {
    private static final List<String> FOLDERS = List.of("/a", "/b", "/c/lib", "/usr/lib");

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource(RealLoader.class)
    void randomLayoutsLoadTheSameFilesInTheSameOrder(RealLoader loader) throws IOException {
        Root root = loader.install(folder);
        int started = 0;
        for (int seed = 0; seed < Integer.getInteger("layouts", 25); seed++) {
            fill(root, loader, new Random(seed), "s" + seed);
            Load predicted = root.start("/main").image().startup();
            String real = loader.trace(root, "/main", false);
            Optional<Request> failed = predicted.requests().stream()
                    .filter(request -> request.status() == Status.FAILS)
                    .findFirst();
            if (failed.isPresent()) {
                assertThat(real).as("seed " + seed).contains(predicted.message(failed.get()));
            } else {
                started++;
                List<String> paths = Pattern.compile("(/\\S*libs\\S+) \\(0x")
                        .matcher(real)
                        .results()
                        .map(match -> match.group(1))
                        .toList();
                assertThat(predicted.objects().stream().skip(1).map(LoadedObject::openedAs))
                        .as("seed " + seed + "\n" + real)
                        .containsExactlyElementsOf(paths);
            }
        }
        assertThat(started).isGreaterThan(5);
    }

    private static void fill(Root root, RealLoader loader, Random random, String tag) {
        IntFunction<String> name = index -> "lib" + tag + "-" + index + ".so";
        for (int index = 0; index < 5; index++) {
            for (String home : FOLDERS) {
                int roll = random.nextInt(20);
                String path = home + "/" + name.apply(index);
                if (roll < (home.equals("/usr/lib") ? 18 : 9)) {
                    root.put(path, linked(library(name.apply(index)), loader, random, name));
                } else if (roll == 19) {
                    root.link(path, "gone");
                } else if (roll == 18) {
                    root.put(
                            path,
                            library(name.apply(index))
                                    .target(loader.target == Target.I386 ? Target.X86_64 : Target.I386));
                }
            }
        }
        root.put(
                "/main",
                linked(program().interpreter(loader.interpreter()), loader, random, name)
                        .needs(name.apply(0)));
        root.env("LD_LIBRARY_PATH", random.nextBoolean() ? "" : FOLDERS.get(random.nextInt(3)));
    }

    private static Elf linked(Elf elf, RealLoader loader, Random random, IntFunction<String> name) {
        random.ints(random.nextInt(3), 1, 5).distinct().forEach(index -> elf.needs(name.apply(index)));
        Supplier<String> list = () -> random.ints(2, 0, 4)
                .mapToObj(i -> i == 3 ? "$ORIGIN/../b" : FOLDERS.get(i))
                .collect(Collectors.joining(":"));
        switch (random.nextInt(5)) {
            case 0, 1 -> elf.rpath(list.get());
            case 2 -> elf.runpath(list.get());
            case 3 -> elf.rpath(list.get()).runpath(list.get());
            default -> elf.sysvHash();
        }
        return elf.target(loader.target);
    }

    @ParameterizedTest
    @CsvSource({"0, 1", "4, 1", "5, 2", "6, 2", "7, 9", "8, 1", "12, 1", "16, 1", "18, 183", "20, 2", "54, 8"})
    void aWrongHeaderByteGivesTheLoadersOwnError(int offset, int value) throws IOException {
        byte[] bytes = library("libx.so").bytes();
        bytes[offset] = (byte) value;
        assertSameError(RealLoader.GLIBC.install(folder).put("/a/libx.so", bytes));
    }

    @Test
    void otherFatalCandidatesGiveTheLoadersOwnError() throws IOException {
        Root root = RealLoader.GLIBC.install(folder);
        assertSameError(root.text("/a/libx.so", "short"));
        assertSameError(root.put("/a/libx.so", program()));
        assertSameError(root.put("/a/libx.so", program().type(2)));
        assertSameError(root.delete("/a/libx.so").mkdir("/a/libx.so"));
    }

    private static void assertSameError(Root root) {
        root.put("/main", program().needs("libx.so").rpath("/a"));
        assertThat(RealLoader.GLIBC.trace(root, "/main", false).strip())
                .isEqualTo("/" + root.start("/main").image().startup().error().orElseThrow());
    }

    @ParameterizedTest
    @ValueSource(strings = {"new", "old", "compat"})
    void theCacheThatLdconfigWritesGivesTheSameFile(String format) throws IOException {
        Root root = RealLoader.GLIBC
                .install(folder)
                .text("/etc/ld.so.conf", "/b", "/a")
                .put("/main", program().needs("libx.so.9"));
        Stream.of("/a/libx.so.9", "/b/libx.so.9", "/a/libx.so.10", "/a/liby.so.1", "/a/libw.so.1")
                .forEach(root::library);
        Run.of("unshare", "-r", Needs.program("ldconfig"), "-X", "-i", "-c", format, "-r", folder.toString())
                .succeeded();
        assertThat(RealLoader.GLIBC.trace(root, "/main", false)).contains("=> /b/libx.so.9");
        assertThat(Asserting.provider(root.start("/main"), "libx.so.9")).isEqualTo("/b/libx.so.9 via cache");
    }
}
