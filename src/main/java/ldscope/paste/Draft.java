package ldscope.paste;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.paste.clues.Mention;
import ldscope.paste.clues.Passage;
import ldscope.paste.clues.PastedText;
import ldscope.paste.clues.Span;

/** A finding in the making. Its causes come out surest first, ahead of the other details, and bring their fixes. */
final class Draft {

    private static final int MOST_FIXES = 3;

    private final Finding.Builder finding;
    private final List<Cause> causes = new ArrayList<>();
    private final List<Fix> fixes = new ArrayList<>();
    private Optional<String> test = Optional.empty();
    private final List<String> details = new ArrayList<>();
    private final List<Passage> cited = new ArrayList<>();
    private final List<Span> spans = new ArrayList<>();

    Draft(Kind kind, Severity severity, String subject, String message) {
        finding = Finding.of(kind, severity, subject, message);
    }

    Draft cause(Cause cause) {
        causes.add(cause);
        return this;
    }

    Draft causes(List<Cause> more) {
        causes.addAll(more);
        return this;
    }

    Draft weigh(Signs signs) {
        Ranking ranking = Ranking.of(signs);
        test = ranking.test();
        return causes(ranking.causes());
    }

    /** One that is right whatever the cause. */
    Draft fix(Fix fix) {
        fixes.add(fix);
        return this;
    }

    Draft detail(String sentence) {
        details.add(sentence);
        return this;
    }

    Draft file(String path) {
        finding.file(path);
        return this;
    }

    Draft quote(String message) {
        finding.quote(message);
        return this;
    }

    Draft mark(Span span) {
        spans.add(span);
        return this;
    }

    /** Names every subject, and quotes the first message. */
    Draft cite(List<? extends Mention<?>> mentions) {
        for (int i = mentions.size() - 1; i >= 0; i--) {
            Passage passage = mentions.get(i).passage();
            String subject = passage.subject();
            if (subject != null && !passage.isAboutPlugin()) {
                finding.program(subject);
            } else if (subject != null && subject.contains("/")) {
                finding.file(subject);
            }
            if (!passage.quote().isEmpty()) {
                finding.quote(passage.quote());
            }
            cited.add(passage);
            mark(mentions.get(i).span());
        }
        return this;
    }

    /** With no cause, the finding only states what the text does, which is certain. */
    Conclusion conclude(PastedText text, KnownMessages known, Context context) {
        // What the catalogue knows of a message goes first.
        cited.stream()
                .map(passage -> known.causesOf(passage, context))
                .filter(remark -> !remark.isEmpty())
                .findFirst()
                .ifPresent(remark -> causes.addAll(0, remark));
        causes.sort(Comparator.comparing(Cause::confidence));
        Confidence best = causes.isEmpty() ? Confidence.CERTAIN : causes.get(0).confidence();
        List<Cause> shown = causes.stream().limit(best.mostCauses).toList();
        // Rivals get a fix each, and a cause that stands out has them all.
        boolean areRivals = best == Confidence.POSSIBLE
                && shown.size() > 1
                && !shown.get(1).fixes().isEmpty();
        for (Cause cause : shown) {
            boolean leads = cause.equals(shown.get(0));
            finding.detail(
                    (leads ? best.label : best == Confidence.POSSIBLE ? "Or" : "Less likely") + ": " + cause.text());
            cause.fixes().stream().limit(areRivals ? 1 : leads ? MOST_FIXES : 0).forEach(fixes::add);
        }
        if (best == Confidence.POSSIBLE) {
            test.ifPresent(finding::detail);
        }
        details.forEach(finding::detail);
        return new Conclusion(
                finding.build()
                        .withFixes(fixes.stream().distinct().limit(MOST_FIXES).toList()),
                best,
                spans.stream().flatMap(text::lines).distinct().sorted().toList(),
                shown.stream().map(Cause::name).toList(),
                shown.isEmpty() ? 0 : shown.get(0).lead());
    }
}
