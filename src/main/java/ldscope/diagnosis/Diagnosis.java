package ldscope.diagnosis;

import java.util.ArrayList;
import java.util.List;

/** Turns facts into findings. */
public final class Diagnosis {
    /** A rule that names a deeper cause comes before those that would report its symptoms. */
    private static final List<DiagnosticRule> RULES = List.of(
            new GpuStubs(),
            new OtherReleases(),
            new MixedFamilies(),
            new MissingLibraries(),
            new BadFiles(),
            new UnboundSymbols(),
            new PluginChoices(),
            new GpuDrivers(),
            new HardGpu(),
            new OptionalGpu(),
            new CoLoaded(),
            new Shadowed(),
            new Unknowns(),
            new FragilePaths(),
            new UnusedDependencies());

    private Diagnosis() {}

    /** The findings at or above a severity, worst first. */
    public static List<Finding> of(Facts facts, Severity least) {
        Evidence evidence = new Evidence(facts);
        List<Finding> findings = new ArrayList<>();
        for (DiagnosticRule rule : RULES) {
            if (rule.worst().isAtLeast(least)) {
                findings.addAll(rule.apply(evidence));
            }
        }
        findings.removeIf(finding -> !finding.severity().isAtLeast(least));
        findings.sort(Finding.ORDER);
        return findings;
    }
}
