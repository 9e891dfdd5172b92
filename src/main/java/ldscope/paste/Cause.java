package ldscope.paste;

import java.util.List;
import ldscope.diagnosis.Fix;

/**
 * Why something in the text may have happened, and what would then cure it.
 *
 * @param name that of its section in the catalogue
 * @param lead by how much it outweighs the next cause, if they were weighed
 */
record Cause(String name, Confidence confidence, int lead, String text, List<Fix> fixes) {
    /** For what the text itself says. */
    static Cause certain(String name, String text, String advice) {
        return new Cause(name, Confidence.CERTAIN, 0, text, List.of(Fix.advice(advice)));
    }
}
