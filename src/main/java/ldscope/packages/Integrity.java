package ldscope.packages;

import java.util.OptionalLong;

/** How a file compares with its package's record of it. */
public sealed interface Integrity {
    /** It has another size than this one in the record or, if none is given, another digest. */
    record Changed(OptionalLong size) implements Integrity {}

    /** No difference was seen. */
    enum Unchanged implements Integrity {
        SAME_DIGEST,
        SAME_SIZE,
        /** No package lists the file, its record has neither size nor digest, or a snapshot kept too little. */
        NOT_COMPARED
    }
}
