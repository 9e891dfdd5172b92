package ldscope.trace;

import java.util.Optional;

/** One name that the loader was asked for, and what the log shows of the answer. */
public final class Need {
    private final String name;
    String by;
    String path = "";
    String lastTried = "";
    String list = "";
    boolean mapped;
    boolean pastCache;

    Need(String name, String by) {
        this.name = name;
        this.by = by;
    }

    public String name() {
        return name;
    }

    /** The path of the file that asks, or the program's name; empty if the log does not say. */
    public String by() {
        return by;
    }

    /** Whether a file was mapped for it. A name that leads to a file which is loaded already maps none. */
    public boolean isMapped() {
        return mapped;
    }

    /** The file that was mapped, as the loader spelled it, if the log says. */
    public Optional<String> path() {
        return Optional.of(path).filter(known -> mapped && !known.isEmpty());
    }

    /** Where its search ended; empty if the log shows none. */
    public String lastTried() {
        return lastTried;
    }

    /** The log's name for the last list that was searched, such as "RUNPATH from file ./app". */
    public String list() {
        return list;
    }

    /** Whether its search ran to the last list, and mapped nothing. */
    boolean isExhausted() {
        return !mapped && reachedDefaults();
    }

    boolean reachedDefaults() {
        return pastCache && list.equals(SearchedFolders.SYSTEM);
    }
}
