package ldscope.sysroot;

import java.util.Arrays;
import java.util.Set;

/**
 * The processor, as {@code /proc/cpuinfo} and the auxiliary vector describe it.
 *
 * @param vendor {@code vendor_id}, or empty
 * @param flags {@code flags} or {@code Features}; empty when the processor is not known
 * @param platform {@code AT_PLATFORM}, or empty for the architecture's usual one
 */
public record Cpu(String vendor, Set<String> flags, String platform) {
    public static final Cpu UNKNOWN = new Cpu("", Set.of(), "");

    public boolean isKnown() {
        return !flags.isEmpty();
    }

    public boolean hasAll(String spaceSeparatedFlags) {
        return flags.containsAll(Arrays.asList(spaceSeparatedFlags.split(" ")));
    }
}
