package ldscope.testing;

/** A machine to write test files for. */
public enum Target {
    X86_64(62, true, false, 6, "/lib64/ld-linux-x86-64.so.2"),
    I386(3, false, false, 6, "/lib/ld-linux.so.2"),
    AARCH64(183, true, false, 1025, "/lib/ld-linux-aarch64.so.1"),
    S390X(22, true, true, 10, "/lib/ld64.so.1"),
    PPC(20, false, true, 20, "/lib/ld.so.1");

    final int machine;
    final boolean wide;
    final boolean bigEndian;

    /** On all of these, COPY is one less, JUMP_SLOT one more and RELATIVE two more. */
    final int globDat;

    public final String interpreter;

    Target(int machine, boolean wide, boolean bigEndian, int globDat, String interpreter) {
        this.machine = machine;
        this.wide = wide;
        this.bigEndian = bigEndian;
        this.globDat = globDat;
        this.interpreter = interpreter;
    }
}
