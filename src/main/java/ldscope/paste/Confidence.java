package ldscope.paste;

import java.util.Locale;
import ldscope.Internal;

/** How far pasted text bears a cause out, surest first. */
@Internal
public enum Confidence {
    /** The text can mean nothing else. */
    CERTAIN("Cause"),
    /** It outweighs its rivals by a margin at which it has been right nine times in ten. */
    LIKELY("Likely cause"),
    /** It fits, and nothing in the text tells it from other causes. */
    POSSIBLE("Possible cause");

    final String label;

    Confidence(String label) {
        this.label = label;
    }

    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }
}
