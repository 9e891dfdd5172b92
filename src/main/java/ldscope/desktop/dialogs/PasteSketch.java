package ldscope.desktop.dialogs;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagram.Alarm;
import ldscope.diagram.Card;
import ldscope.diagram.Card.Form;
import ldscope.diagram.Delta;
import ldscope.diagram.Link;
import ldscope.diagram.Sketch;
import ldscope.diagram.Status;
import ldscope.packages.Prefixes;
import ldscope.paste.Arrow;
import ldscope.paste.Explanation;
import ldscope.sysroot.PosixPath;

/** The graph that pasted text draws. What one file needs from one install, and no finding is about, is one card. */
final class PasteSketch {
    private static final int MOST_ARROWS = 120;
    private static final int MOST_UNFOLDED = 2;
    private static final int MOST_HINTED = 20;

    private final Map<String, Finding> findings = new HashMap<>();
    private final Map<String, Card> cards = new LinkedHashMap<>();
    private final Map<String, Link> links = new LinkedHashMap<>();

    private PasteSketch(Explanation explanation) {
        for (Finding finding : explanation.findings()) {
            if (finding.severity() != Severity.NOTE || finding.kind() == Kind.OPTIONAL_GPU) {
                findings.putIfAbsent(finding.subject(), finding);
                finding.files().forEach(file -> findings.putIfAbsent(file, finding));
            }
        }
    }

    static Sketch of(Explanation explanation) {
        return new PasteSketch(explanation).draw(explanation.arrows());
    }

    private Sketch draw(List<Arrow> all) {
        Set<String> askers = all.stream().map(Arrow::from).collect(toSet());
        Map<String, List<Arrow>> arrows = all.stream()
                .collect(groupingBy(
                        arrow -> Link.id(
                                arrow.from(),
                                status(arrow) == Status.RESOLVED
                                                && !askers.contains(arrow.to())
                                                && !findings.containsKey(arrow.to())
                                        ? "in " + prefix(arrow.to())
                                        : arrow.to()),
                        LinkedHashMap::new,
                        toList()));
        List<List<Arrow>> worstFirst = arrows.values().stream()
                .sorted(comparing((List<Arrow> same) -> status(same.get(0))).reversed())
                .limit(MOST_ARROWS)
                .toList();
        for (List<Arrow> same : worstFirst) {
            List<String> targets = same.stream().map(Arrow::to).distinct().toList();
            if (targets.size() > MOST_UNFOLDED) {
                fold(same.get(0), targets);
            } else {
                same.forEach(this::add);
            }
        }
        worstFirst.forEach(same -> cards.computeIfAbsent(
                same.get(0).from(),
                file -> card(file, file.contains(".so") ? Form.LIBRARY : Form.PROGRAM, Status.RESOLVED)));
        List<String> prefixes = cards.values().stream()
                .map(Card::prefix)
                .filter(prefix -> !prefix.isEmpty() && !prefix.equals(Prefixes.SYSTEM))
                .distinct()
                .toList();
        return new Sketch(
                List.copyOf(cards.values()),
                List.copyOf(links.values()),
                prefixes,
                arrows.size() > MOST_ARROWS ? (arrows.size() - MOST_ARROWS) + " more arrows are left out." : "");
    }

    private Status status(Arrow arrow) {
        Optional<Kind> kind = Optional.ofNullable(findings.get(arrow.to())).map(Finding::kind);
        if (kind.equals(Optional.of(Kind.OPTIONAL_GPU))) {
            return Status.OPTIONAL_GPU;
        }
        if (arrow.outcome() != Arrow.Outcome.FOUND) {
            return Status.NOT_FOUND;
        }
        return kind.filter(its -> its == Kind.MIXED_FAMILY || its == Kind.CO_LOADED)
                        .isPresent()
                ? Status.DUPLICATED
                : Status.RESOLVED;
    }

    private void add(Arrow arrow) {
        Status status = status(arrow);
        cards.putIfAbsent(
                arrow.to(),
                card(arrow.to(), arrow.outcome() == Arrow.Outcome.MISSING ? Form.MISSING : Form.LIBRARY, status));
        link(arrow, arrow.to(), status);
    }

    private void fold(Arrow first, List<String> files) {
        String prefix = prefix(first.to());
        String id = "in " + prefix + " for " + first.from();
        cards.put(
                id,
                Card.plain(id, Form.LIBRARY, Words.count(files.size(), "library"))
                        .edited(card -> {
                            card.members = files;
                            card.caption = prefix;
                            card.prefix = prefix;
                            card.hint = files.stream().limit(MOST_HINTED).toList();
                        }));
        link(first, id, Status.RESOLVED);
    }

    private void link(Arrow arrow, String to, Status status) {
        links.putIfAbsent(
                Link.id(arrow.from(), to),
                new Link(
                        arrow.from(),
                        to,
                        arrow.isDirect() ? Link.Kind.NEEDED : Link.Kind.INFERRED,
                        status,
                        status != Status.RESOLVED,
                        Delta.SAME,
                        List.of(arrow.isDirect() ? "Needs it" : "Needs it, directly or through another library")));
    }

    private Card card(String file, Form form, Status status) {
        Optional<Finding> finding = Optional.ofNullable(findings.get(file));
        return Card.plain(file, form, PosixPath.name(file)).edited(card -> {
            card.caption = prefix(file);
            card.prefix = prefix(file);
            card.status = status;
            card.alarm = finding.map(Finding::severity).map(Alarm::of).orElse(Alarm.NONE);
            card.hint = Stream.concat(Stream.of(file), finding.map(Finding::message).stream())
                    .toList();
        });
    }

    private static String prefix(String file) {
        return file.startsWith("/") ? Prefixes.of(PosixPath.normalize(file)) : "";
    }
}
