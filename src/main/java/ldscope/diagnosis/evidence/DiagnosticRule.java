package ldscope.diagnosis.evidence;

import java.util.List;

/** One kind of trouble. To add one, implement this and list it in {@code Diagnosis.RULES}. It knows nothing of the others. */
public interface DiagnosticRule {
    List<Claim> claims(Evidence evidence);

    /** Checking a fix skips the rules that only make notes. */
    default boolean onlyNotes() {
        return false;
    }
}
