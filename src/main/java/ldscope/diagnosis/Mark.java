package ldscope.diagnosis;

import java.util.Locale;

/** How an edge is marked in a picture. */
public enum Mark {
    NOT_FOUND,
    DUPLICATED,
    OPTIONAL_GPU,
    UNKNOWN;

    /** Its class in SVG. */
    public String id() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
