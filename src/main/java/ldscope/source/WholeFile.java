package ldscope.source;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import java.util.UUID;
import ldscope.Internal;
import ldscope.sysroot.Refusal;

/** Writes a file whole or not at all: a full disk, an error or Ctrl+C leaves any earlier file as it was. */
public final class WholeFile {
    public interface Body {
        void writeTo(OutputStream out) throws IOException;
    }

    private WholeFile() {}

    public static void write(Path target, Body body) {
        try {
            if (Files.isDirectory(target)) {
                throw new Refusal(target + ": is a folder");
            } else if (!Files.exists(target)) {
                replace(target.toAbsolutePath(), body);
            } else if (!Files.isWritable(target)) {
                throw new AccessDeniedException(target.toString());
            } else if (Files.isRegularFile(target)) {
                replace(target.toRealPath(), body);
            } else {
                // A pipe or a device is written to, never replaced.
                writeTo(target, body, StandardOpenOption.WRITE);
            }
        } catch (IOException e) {
            throw new Refusal("cannot write " + target, e);
        } catch (UncheckedIOException e) {
            throw new Refusal("cannot write " + target, Objects.requireNonNull(e.getCause()));
        }
    }

    /** Refuses now what {@link #write} would refuse after a long wait. */
    @Internal
    public static void requireWritable(Path target) {
        Path place = Files.exists(target) ? target : target.toAbsolutePath().resolveSibling(".");
        if (Files.isDirectory(target) || !Files.isWritable(place)) {
            throw new Refusal("cannot write " + target + ": "
                    + (Files.isDirectory(target)
                            ? "it is a folder"
                            : Files.exists(place) ? "permission denied" : "no such folder"));
        }
    }

    private static void replace(Path target, Body body) throws IOException {
        Path draft = target.resolveSibling(".ldscope-" + UUID.randomUUID() + ".part");
        draft.toFile().deleteOnExit();
        try {
            if (Files.exists(target)) {
                // For its mode, owner and group.
                Files.copy(target, draft, StandardCopyOption.COPY_ATTRIBUTES);
            } else {
                Files.createFile(draft);
            }
            writeTo(draft, body, StandardOpenOption.TRUNCATE_EXISTING);
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private static void writeTo(Path file, Body body, StandardOpenOption how) throws IOException {
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file, how))) {
            body.writeTo(out);
        }
    }
}
