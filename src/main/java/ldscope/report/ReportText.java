package ldscope.report;

import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import ldscope.Internal;
import ldscope.diagnosis.Finding;

/**
 * What a report says, in whichever form it is written.
 *
 * @param findings those that are told in full, as far as there is room, the leading one first
 */
@Internal
public record ReportText(String title, List<Finding> findings, Consumer<ReportWriter> writing, boolean isOfRun) {
    public String signature() {
        return "Written by ldscope " + version()
                + (isOfRun
                        ? ", from the files and the record of a real run."
                        : ", which read the files and ran none of the programs.");
    }

    /** Of ldscope. */
    public static String version() {
        return Objects.requireNonNullElse(ReportText.class.getPackage().getImplementationVersion(), "(unpackaged)");
    }
}
