package ldscope.elf;

/** An {@code e_machine}, with the relocation numbers that matter to binding. */
public enum Architecture {
    X86_64("x86-64", 62, 5, 8),
    I386("i386", 3, 5, 8),
    AARCH64("AArch64", 183, 1024, 1027),
    ARM("ARM", 40, 20, 23),
    PPC64("PowerPC64", 21, 19, 22),
    PPC("PowerPC", 20, 19, 22),
    S390("s390", 22, 9, 12),
    RISCV("RISC-V", 243, 4, 3),
    LOONGARCH("LoongArch", 258, 4, 3),
    SPARC64("SPARC64", 43, 19, 22),
    MIPS("MIPS", 8, 126, -1),
    OTHER("other", -1, -1, -1);

    private static final Architecture[] ALL = values();

    private final String label;
    private final int machine;
    final int copyRelocation;
    final int relativeRelocation;

    Architecture(String label, int machine, int copyRelocation, int relativeRelocation) {
        this.label = label;
        this.machine = machine;
        this.copyRelocation = copyRelocation;
        this.relativeRelocation = relativeRelocation;
    }

    static Architecture of(int machine) {
        for (Architecture architecture : ALL) {
            if (architecture.machine == machine) {
                return architecture;
            }
        }
        return OTHER;
    }

    String label() {
        return label;
    }
}
