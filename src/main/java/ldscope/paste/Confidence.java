package ldscope.paste;

import java.util.Locale;
import ldscope.Internal;

/** How far pasted text bears a cause out, surest first. */
@Internal
public enum Confidence {
    /** The text can mean nothing else. */
    CERTAIN("Cause", 1),
    /** It outweighs its rivals by a margin at which it has been right nine times in ten. */
    LIKELY("Likely cause", 2),
    /** It fits, and nothing in the text tells it from other causes. */
    POSSIBLE("Possible cause", 3);

    final String label;

    /** How many causes are given if the first is this sure. */
    final int mostCauses;

    Confidence(String label, int mostCauses) {
        this.label = label;
        this.mostCauses = mostCauses;
    }

    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }
}
