package ldscope.desktop;

import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;

/** A finding to read, where there is no open source to explore it in. */
final class FindingCard {
    private FindingCard() {}

    static Facts of(Finding finding) {
        Facts facts = new Facts()
                .text(
                        FindingFacts.heading(finding),
                        "strong",
                        finding.severity().id())
                .text(finding.message(), "strong");
        finding.details().forEach(facts::text);
        for (Fix fix : finding.fixes()) {
            facts.text((fix.verified() ? "Fix (verified): " : "Fix: ") + fix.text());
            if (!fix.changes().isEmpty()) {
                facts.code(fix.command());
            }
        }
        facts.getStyleClass().add("fix");
        return facts;
    }
}
