package ldscope.elf;

/** A table contradicts the file that holds it. Never leaves this package: it becomes a {@link Reading.Damaged}. */
final class Malformed extends RuntimeException {
    Malformed(String reason) {
        super(reason, null, false, false);
    }
}
