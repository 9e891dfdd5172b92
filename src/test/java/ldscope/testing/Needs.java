package ldscope.testing;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import org.junit.jupiter.api.Assumptions;

/** What a test needs of the machine. Without it the test is skipped, except in CI, where it fails. */
public final class Needs {
    private Needs() {}

    /** The path of a program on PATH or in an sbin folder. */
    public static String program(String name) {
        Optional<String> found = Arrays.stream((System.getenv("PATH") + ":/usr/sbin:/sbin").split(":"))
                .map(folder -> Path.of(folder).resolve(name))
                .filter(Files::isExecutable)
                .map(Path::toString)
                .findFirst();
        that(found.isPresent(), name + " is not installed");
        return found.orElseThrow();
    }

    public static void that(boolean met, String otherwise) {
        if (!met && "true".equals(System.getenv("CI"))) {
            throw new AssertionError(otherwise + ", and CI skips no test");
        }
        Assumptions.assumeTrue(met, otherwise);
    }
}
