package ldscope.diagnosis;

import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import ldscope.Internal;

/**
 * Why something is a finding. It is finer than the {@link Kind}, which says how the trouble shows. Its {@link #id} is in JSON
 * and in people's ignore files, so it never changes.
 */
@Internal
public enum Cause {
    /** No finding: a process tries a name, and goes on without it. */
    PROBE,
    /** No finding: ldscope tried a library that the process may never open. */
    ONLY_TRIED,
    /** Of a finding that no rule made. */
    UNSTATED,

    // Nothing answers to a name.
    ABSENT_LIBRARY,
    ABSENT_INTERPRETER,
    ABSENT_PRELOAD,
    /** Only a plugin, a module or a library that nothing loads wants it. */
    ABSENT_FOR_PLUGIN,
    ABSENT_GPU_LIBRARY,
    ABSENT_MODULE,
    ABSENT_PROGRAM,
    /** A library will not find what it opens itself. */
    ABSENT_PART,
    /** A variable asks for a library that is not linked. */
    UNMET_VARIABLE,
    /** An installed package lists a file that is not there. */
    DELETED_FILE,
    /** The same, where nothing examined is known to suffer for it. */
    INCOMPLETE_PACKAGE,
    OTHER_LANGUAGE_RELEASE,
    /** A library does without the fast network that the machine has. */
    ABSENT_FABRIC_LIBRARY,
    /** An install has helpers for another processor or C library. */
    OTHER_ARCHITECTURE,

    // A file answers, and will not do.
    REJECTED_FILE,
    DAMAGED_FILE,
    /** It is not the file that its package installed. */
    OVERWRITTEN_FILE,
    UNBOUND_SYMBOL,
    /** A part that a library opens itself lacks a symbol. */
    BROKEN_PART,
    /** A module takes symbols from a host that is not examined. */
    AWAITS_HOST,
    LINK_STUB,

    // The wrong copy wins.
    /** The C library is not that of the loader. */
    FOREIGN_LIBC,
    MIXED_INSTALLS,
    /** A library opens its part from another install. */
    FOREIGN_PART,
    /** A variable puts another build in place of a file's own. */
    REPLACED_COPY,
    /** A variable or a user's own folder puts another package in place of an interpreter's. */
    REPLACED_PACKAGE,
    /** A different file of the same name loses the search. */
    HIDDEN_COPY,
    TWO_BUILDS,
    /** Two builds that stay out of each other's way. */
    HARMLESS_DUPLICATE,
    RIVAL_RUNTIMES,
    /** An environment takes from the system what it has a package for. */
    FROM_SYSTEM,

    // GPUs.
    /** The driver's library is not the kernel's version, and one that is lies at hand. */
    WRONG_DRIVER_COPY,
    DRIVER_MISMATCH,
    DRIVER_TOO_OLD,
    GPU_NEEDED_TO_START,
    GPU_OPTIONAL,

    // Plugins.
    OTHER_RELEASE_PLUGIN,
    /** A search path or a parameter loses them. */
    LOST_PLUGINS,
    REFUSED_PLUGIN,
    OUTRANKED_PLUGIN,

    // Modules.
    /** The module tool refuses to load it. */
    REFUSED_MODULE,
    /** Its folders are gone. */
    EMPTY_MODULE,
    /** Modules serve the tree, and it was examined without them. */
    NEEDS_MODULES,

    // A shared install.
    WASTED_LOOKUPS,
    UNREADABLE_TO_OTHERS,
    UNSAFE_SEARCH_PATH,

    // Images.
    /** A library that is bound from the host needs a newer C or C++ library than the image has. */
    BOUND_TOO_NEW,
    /** The runtime was to bind a driver, and the host has none. */
    NOTHING_BOUND,

    // Jobs and runs.
    WRONG_LAUNCHER,
    FOREIGN_OPTION,
    OVERRULED_VARIABLE,
    WRONG_MPI_TYPE,
    RUN_DEPARTS,
    CHANGED_WHILE_RUNNING,

    // It loads, by luck or with more than it needs.
    LOAD_ORDER,
    RELATIVE_PATH,
    LINK_TO_OTHER_MAJOR,
    OVERLINKED,

    // No verdict.
    UNSEEN_PATH,
    NOT_FOLLOWED,
    NOTHING_EXAMINED,
    /** A run failed, and no fault of loading was found. */
    UNEXPLAINED_FAILURE,
    INCOMPLETE_RECORD,
    /** Files were to be verified, and their packages recorded nothing to compare them with. */
    NOT_VERIFIED,
    DAMAGED_DATABASE;

    /**
     * Which cause explains which: each explains those of the later rows, and every cause that is in no row. So a symptom that
     * several of them claim is told once, by the first row. Causes of one row take nothing from each other.
     */
    private static final List<Set<Cause>> EXPLAINING = List.of(
            EnumSet.of(PROBE, OTHER_ARCHITECTURE),
            // The process dies before any other library matters.
            EnumSet.of(FOREIGN_LIBC),
            // The package was whole once, so all that follows from its loss goes when it is installed again.
            EnumSet.of(OVERWRITTEN_FILE, DELETED_FILE),
            // It loads, and can do nothing, whatever else is right or wrong with it.
            EnumSet.of(LINK_STUB),
            // It was never meant for its host, so nothing about its loading counts.
            EnumSet.of(OTHER_RELEASE_PLUGIN),
            // No choice of copies reconciles two implementations.
            EnumSet.of(RIVAL_RUNTIMES),
            EnumSet.of(MIXED_INSTALLS, TWO_BUILDS),
            EnumSet.of(NEEDS_MODULES),
            // These see a whole set of parts or modules, where the next row sees one failure.
            EnumSet.of(ABSENT_PART, FOREIGN_PART, AWAITS_HOST),
            EnumSet.of(ABSENT_LIBRARY, REJECTED_FILE, UNBOUND_SYMBOL),
            EnumSet.of(BROKEN_PART, WRONG_DRIVER_COPY, ABSENT_GPU_LIBRARY, ABSENT_FABRIC_LIBRARY),
            EnumSet.of(ABSENT_FOR_PLUGIN, REFUSED_PLUGIN, OUTRANKED_PLUGIN, REPLACED_COPY, ONLY_TRIED),
            EnumSet.of(INCOMPLETE_PACKAGE));

    public String id() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Whether it comes before the others of its severity. After a failed run, a wrong copy is the likeliest cause, though all binds. */
    boolean leads(boolean runFailed) {
        return switch (this) {
            case FOREIGN_LIBC, OVERWRITTEN_FILE, DELETED_FILE -> true;
            case REPLACED_COPY, REPLACED_PACKAGE -> runFailed;
            default -> false;
        };
    }

    /** A lower one explains a higher one. */
    int row() {
        int row = 0;
        while (row < EXPLAINING.size() && !EXPLAINING.get(row).contains(this)) {
            row++;
        }
        return row;
    }

    /** Whether it is worth telling only of a request that nothing else is wrong with. */
    boolean explainsNothing() {
        return row() == EXPLAINING.size();
    }
}
