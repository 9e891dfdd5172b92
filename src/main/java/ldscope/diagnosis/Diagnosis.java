package ldscope.diagnosis;

import java.util.List;

/** Turns facts into findings. */
public final class Diagnosis {
    private Diagnosis() {}

    public static List<Finding> of(Facts facts, Severity least) {
        return List.of();
    }
}
