package ldscope.desktop.controls;

import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Severity;

/** A finding to read, where there is no open source to explore it in. */
public final class FindingCard {
    private FindingCard() {}

    public static Page of(Finding finding) {
        Page page = new Page()
                .text(heading(finding), "strong", finding.severity().id())
                .text(finding.message(), "strong");
        finding.details().forEach(page::text);
        for (Fix fix : finding.fixes()) {
            page.text(fix.heading() + " " + fix.text());
            if (!fix.command().isEmpty()) {
                page.code(fix.command());
            }
            fix.costs().forEach(page::text);
        }
        page.getStyleClass().add("fix");
        return page;
    }

    /** Such as "✕ error · not found". */
    public static String heading(Finding finding) {
        return sign(finding.severity()) + " " + finding.severity().id() + " · "
                + finding.kind().words();
    }

    public static String sign(Severity severity) {
        return switch (severity) {
            case ERROR -> "✕";
            case WARNING -> "▲";
            case NOTE -> "○";
        };
    }
}
