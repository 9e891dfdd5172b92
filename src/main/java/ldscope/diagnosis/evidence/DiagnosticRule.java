package ldscope.diagnosis.evidence;

import java.util.List;

/** One kind of trouble. To add one, implement this and list it in {@code Diagnosis}. It knows nothing of the others. */
public interface DiagnosticRule {
    List<Claim> claims(Evidence evidence);
}
