package ldscope.diagram.selection;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import ldscope.diagnosis.Words;
import ldscope.diagram.Alarm;
import ldscope.diagram.Card;
import ldscope.diagram.Delta;
import ldscope.diagram.Status;
import ldscope.drawing.Legible;
import ldscope.elf.Soname;
import ldscope.packages.Prefixes;
import ldscope.packages.Project;
import ldscope.sysroot.Mount;

/** Makes one card of several files. It shows the worst of them. */
final class FoldedCards {
    private static final int NAMES_IN_HINT = 12;
    private static final int LINE = 20;

    private FoldedCards() {}

    static Card of(String id, Card.Form form, List<Card> files, String label, String caption) {
        return of(id, form, files, label, caption, Optional.empty());
    }

    static Card ofAbsentGpu(String id, List<Card> names) {
        List<String> stems = names.stream()
                .map(name -> Soname.stem(name.label()))
                .sorted(Comparator.comparingInt(String::length))
                .toList();
        return of(id, Card.Form.MISSING, names, "GPU libraries", "not found, optional")
                .with(Card.Standing.PLAIN.naming(examples(stems)));
    }

    /** A whole package, or as much of one as is given. */
    static Card ofPackage(String id, Project project, List<Card> files, String caption, boolean whole) {
        boolean absent = files.stream().allMatch(file -> file.form() == Card.Form.MISSING);
        return of(
                        id,
                        absent ? Card.Form.MISSING : Card.Form.PACKAGE,
                        files,
                        project.title(),
                        caption,
                        whole && !absent ? Optional.of(project) : Optional.empty())
                .withVersion(absent ? "" : project.version());
    }

    private static Card of(
            String id, Card.Form form, List<Card> files, String label, String caption, Optional<Project> project) {
        List<String> hint = new ArrayList<>(project.map(
                        whole -> List.of(whole.label() + ", in " + whole.prefix(), holdings(files, 4)))
                .orElseGet(() ->
                        files.stream().limit(NAMES_IN_HINT).map(Card::label).toList()));
        if (project.isEmpty() && files.size() > NAMES_IN_HINT) {
            hint.add("and " + (files.size() - NAMES_IN_HINT) + " more");
        }
        // A package is not blue because one of its plugins wants a GPU: its arrow is.
        Status status = files.stream()
                .filter(file -> !file.hasQuietCopy()
                        && ((form != Card.Form.PACKAGE && form != Card.Form.REST) || file.alarm() != Alarm.NONE))
                .map(Card::status)
                .reduce(Status.RESOLVED, Status::worse);
        return Card.plain(id, form, label).edited(card -> {
            card.members = files.stream().map(Card::id).toList();
            card.caption = caption;
            card.prefix = project.map(whole -> files.get(0).prefix().equals(Mount.HOST) ? Mount.HOST : whole.prefix())
                    .orElseGet(() -> shared(files, file -> Prefixes.environment(file.prefix()), ""));
            card.status = status;
            card.alarm = worst(files, Card::alarm);
            card.delta = project.isPresent() || form == Card.Form.REST
                    ? Delta.SAME
                    : shared(files, Card::delta, Delta.CHANGED);
            card.hint = hint;
            card.project = project;
            card.standing = Card.Standing.stoppedBy(worst(files, Card::stopped));
        });
    }

    /** Such as "9 programs, 7 libraries"; with more kinds than {@code most}, "28 files". */
    static String holdings(List<Card> files, int most) {
        Map<Card.Form, Long> counts =
                files.stream().collect(Collectors.groupingBy(Card::form, TreeMap::new, Collectors.counting()));
        return counts.size() > most
                ? Words.count(files.size(), "file")
                : String.join(
                        ", ",
                        counts.entrySet().stream()
                                .map(kind -> Words.count(kind.getValue(), noun(kind.getKey())))
                                .toList());
    }

    static Card.Form formOf(List<Card> files) {
        return shared(files, Card::form, Card.Form.LIBRARY);
    }

    static Alarm worst(List<Card> files, Function<Card, Alarm> alarm) {
        return files.stream().map(alarm).reduce(Alarm.NONE, Alarm::worse);
    }

    /** The first, and those after it that fit a line of a box, such as "hwloc, tbb…". */
    static String examples(List<String> names) {
        return examples(names, LINE);
    }

    static String examples(List<String> all, int length) {
        List<String> names = all.stream().distinct().toList();
        StringBuilder line = new StringBuilder(Legible.shortened(names.get(0), length));
        int named = 1;
        while (named < names.size() && line.length() + 2 + names.get(named).length() <= length) {
            line.append(", ").append(names.get(named++));
        }
        return line + (named < names.size() ? "…" : "");
    }

    /** Such as "7 of 9 programs fail", if a fault stops any of these files. */
    static String failuresOr(List<Card> files, String otherwise) {
        List<Card> stopped =
                files.stream().filter(file -> file.stopped() != Alarm.NONE).toList();
        if (stopped.isEmpty()) {
            return otherwise;
        }
        // Programs first, as the verdict counts them.
        Card.Form form = Collections.min(
                        stopped,
                        Comparator.comparing((Card file) -> file.form() != Card.Form.PROGRAM)
                                .thenComparing(file -> file.form() != Card.Form.MODULE)
                                .thenComparing(Card::form))
                .form();
        long failing = stopped.stream().filter(file -> file.form() == form).count();
        long all = files.stream().filter(file -> file.form() == form).count();
        return (failing < all ? failing + " of " : "")
                + Words.count(all, noun(form))
                + (failing == 1 ? " fails" : " fail");
    }

    static <E, T> T shared(List<E> files, Function<E, T> property, T otherwise) {
        List<T> values = files.stream().map(property).distinct().toList();
        return values.size() == 1 ? values.get(0) : otherwise;
    }

    private static String noun(Card.Form form) {
        return switch (form) {
            case PROGRAM -> "program";
            case LIBRARY -> "library";
            case PLUGIN -> "plugin";
            case MODULE -> "module";
            case MISSING -> "missing library";
            case SETTING -> "setting";
            case PACKAGE, REST -> "package";
        };
    }
}
