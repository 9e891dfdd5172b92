package ldscope.sysroot;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Locale;
import java.util.Objects;

/** The input cannot be used. The message is one line for the user, and the exit status is 2. */
public final class Refusal extends RuntimeException {
    public Refusal(String message) {
        super(message);
    }

    /** "{@code subject}: why", in the system's own words. */
    public Refusal(Object subject, IOException cause) {
        super(subject + ": " + reason(cause), cause);
    }

    public static String reason(IOException e) {
        if (e instanceof NoSuchFileException) {
            return "no such file or folder";
        } else if (e instanceof AccessDeniedException) {
            return "permission denied";
        } else if (e instanceof FileSystemException system && system.getReason() != null) {
            return system.getReason().toLowerCase(Locale.ROOT);
        }
        return Objects.requireNonNullElse(e.getMessage(), "cannot be read");
    }
}
