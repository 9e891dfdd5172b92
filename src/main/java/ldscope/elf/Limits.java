package ldscope.elf;

/** Bounds on what a file may ask us to read, each far above any real file. Past one, the file counts as damaged. */
final class Limits {
    static final int TABLE_BYTES = 256 << 20;
    static final int STRING_BYTES = 1 << 20;
    static final int PROGRAM_HEADERS = 4096;
    static final int DYNAMIC_ENTRIES = 8192;
    static final int SEARCH_FOLDERS = 4096;
    static final int VERSIONS = 32_767;

    /** Names may share bytes, so a small table can spell far more text than it holds. */
    static final int NAME_BYTES_PER_FILE = 256 << 20;

    private Limits() {}
}
