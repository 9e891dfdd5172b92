package ldscope.diagnosis;

import java.util.List;

/** One kind of trouble. To add one, implement this and list it in {@link Diagnosis}. */
interface DiagnosticRule {
    List<Finding> apply(Evidence evidence);

    /** The worst that it can report, so that checking a fix can skip rules that only make notes. */
    default Severity worst() {
        return Severity.ERROR;
    }
}
