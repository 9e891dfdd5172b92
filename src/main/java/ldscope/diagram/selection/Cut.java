package ldscope.diagram.selection;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import ldscope.analysis.stack.PackageTree;
import ldscope.analysis.stack.Stack;
import ldscope.diagnosis.Words;
import ldscope.diagram.Alarm;
import ldscope.diagram.Atlas;
import ldscope.diagram.Card;
import ldscope.diagram.Delta;
import ldscope.diagram.Link;
import ldscope.diagram.Status;
import ldscope.packages.Prefixes;
import ldscope.packages.Project;
import ldscope.sysroot.PosixPath;

/** Cards for some files: their branches of the tree, opened as far as there is room, and then as far as the user asked. */
final class Cut {
    /** Where in the tree a cut starts. */
    enum Level {
        INSTALL,
        PACKAGE,
        FORM,
        FRAMEWORK,
        FILE;

        Level next() {
            return values()[ordinal() + 1];
        }
    }

    /** How many more cards one opening shows. */
    static final int PAGE = 12;

    /** A single file has no fold. */
    private record Branch(Optional<Fold> fold, Level level, List<Card> files) {}

    private final Atlas atlas;
    private final Set<String> unfolded;

    Cut(Atlas atlas, Set<String> unfolded) {
        this.atlas = atlas;
        this.unfolded = unfolded;
    }

    /** Groups are never folded together, and share the room: what a small one leaves goes to the larger. */
    List<Card> of(Map<String, List<Card>> groups, Level level, int room) {
        List<Card> cards = new ArrayList<>();
        int left = groups.size();
        for (Map.Entry<String, List<Card>> group : groups.entrySet().stream()
                .sorted(Comparator.comparingInt(entry -> entry.getValue().size()))
                .toList()) {
            int share = Math.max(2, room / left--);
            cards.addAll(cut(group.getKey(), group.getValue(), level, share, level != Level.INSTALL));
            room -= Math.min(share, group.getValue().size());
        }
        return cards;
    }

    private List<Card> cut(String within, List<Card> files, Level level, int room, boolean fill) {
        List<Branch> branches = branches(within, files, level);
        Fold.More more = Fold.More.next(within, unfolded);
        int most = room + PAGE * more.page();
        List<Branch> others = List.of();
        if (branches.size() > most) {
            branches.sort(Comparator.comparing(Branch::files, telling()));
            others = branches.subList(most - 1, branches.size());
            branches = branches.subList(0, most - 1);
        } else if (fill) {
            openToFill(branches, room);
        }
        List<Card> cards = new ArrayList<>();
        for (Branch branch : branches) {
            Optional<String> open = branch.fold().map(Fold::id).filter(unfolded::contains);
            cards.addAll(
                    open.isPresent()
                            ? cut(
                                    open.get(),
                                    branch.files(),
                                    branch.level().next(),
                                    PAGE,
                                    branch.level() != Level.INSTALL)
                            : List.of(card(branch)));
        }
        if (!others.isEmpty()) {
            cards.add(more(more, others));
        }
        return cards;
    }

    /** The branch with the fewest twigs first, so that it is the crowds that stay folded. */
    private void openToFill(List<Branch> branches, int room) {
        IdentityHashMap<Branch, List<Branch>> twigs = new IdentityHashMap<>();
        Function<Branch, List<Branch>> twigsOf = branch -> twigs.computeIfAbsent(
                branch,
                unused -> branches(
                        branch.fold().orElseThrow().id(),
                        branch.files(),
                        branch.level().next()));
        while (true) {
            Optional<Branch> next = branches.stream()
                    .filter(branch -> branch.fold().isPresent()
                            && branches.size() - 1 + twigsOf.apply(branch).size() <= room)
                    .min(Comparator.comparingInt(branch -> twigsOf.apply(branch).size()));
            if (next.isEmpty()) {
                return;
            }
            branches.remove(next.get());
            branches.addAll(twigsOf.apply(next.get()));
        }
    }

    /** A level that would not divide the files is passed over, since it would only be one more click on the way. */
    private List<Branch> branches(String within, List<Card> files, Level level) {
        Map<Fold, List<Card>> folds = new LinkedHashMap<>();
        List<Branch> branches = new ArrayList<>();
        for (Card file : files) {
            fold(within, file, level)
                    .ifPresentOrElse(
                            fold -> folds.computeIfAbsent(fold, unused -> new ArrayList<>())
                                    .add(file),
                            () -> branches.add(new Branch(Optional.empty(), Level.FILE, List.of(file))));
        }
        if (folds.size() == 1 && branches.isEmpty()) {
            return branches(within, files, level.next());
        }
        folds.forEach((fold, its) -> branches.add(new Branch(
                its.size() == 1 && level != Level.INSTALL ? Optional.empty() : Optional.of(fold), level, its)));
        return branches;
    }

    private Optional<Fold> fold(String within, Card file, Level level) {
        Atlas.Traits traits = atlas.traits(file.id());
        String framework =
                file.form() == Card.Form.MODULE ? PosixPath.name(PosixPath.parent(file.id())) : traits.framework();
        return Optional.ofNullable(
                switch (level) {
                    case INSTALL ->
                        isOptional(file) ? new Fold.AbsentGpu() : new Fold.Install(Prefixes.environment(file.prefix()));
                    case PACKAGE ->
                        new Fold.Alike(
                                within,
                                traits.box(),
                                file.alarm() == Alarm.NONE ? Status.RESOLVED : file.status(),
                                file.alarm(),
                                file.delta());
                    case FORM -> new Fold.OfForm(within, file.form());
                    case FRAMEWORK -> framework.isEmpty() ? null : new Fold.Framework(within, framework);
                    case FILE -> null;
                });
    }

    /** What is wrong or has changed, then the heaviest package, and in that the file that people know it by. */
    private Comparator<List<Card>> telling() {
        record Rank(Alarm alarm, boolean changed, Alarm stopped, long weight, boolean known, int links, int brevity) {}
        IdentityHashMap<List<Card>, Rank> ranks = new IdentityHashMap<>();
        return Comparator.comparing(
                (List<Card> its) -> ranks.computeIfAbsent(its, files -> {
                    List<Atlas.Traits> traits =
                            files.stream().map(file -> atlas.traits(file.id())).toList();
                    return new Rank(
                            FoldedCards.worst(files, Card::alarm),
                            files.stream().anyMatch(file -> file.delta() != Delta.SAME),
                            FoldedCards.worst(files, Card::concern),
                            traits.stream()
                                    .distinct()
                                    .mapToLong(one -> one.tree().weight(one.project()))
                                    .max()
                                    .orElse(0),
                            traits.stream().anyMatch(one -> one.launcher() || one.notable()),
                            files.stream()
                                    .mapToInt(file -> atlas.graph().degreeOf(file.id()))
                                    .sum(),
                            -files.get(0).label().length());
                }),
                Comparator.comparing(Rank::alarm)
                        .thenComparing(Rank::changed)
                        .thenComparing(Rank::stopped)
                        .thenComparingLong(Rank::weight)
                        .thenComparing(Rank::known)
                        .thenComparingInt(Rank::links)
                        .thenComparingInt(Rank::brevity)
                        .reversed());
    }

    private Card card(Branch branch) {
        List<Card> files = branch.files();
        if (branch.fold().isEmpty()) {
            return files.get(0);
        }
        Fold fold = branch.fold().get();
        Card.Form form = FoldedCards.formOf(files);
        String count = FoldedCards.holdings(files, 1);
        if (fold instanceof Fold.Install install && form != Card.Form.MISSING) {
            return install(install, files);
        } else if (files.stream().allMatch(this::isOptional)) {
            return FoldedCards.ofAbsentGpu(fold.id(), files);
        } else if (fold instanceof Fold.Framework framework) {
            return FoldedCards.of(
                    fold.id(),
                    form,
                    files,
                    framework.name().substring(framework.name().lastIndexOf(' ') + 1),
                    count);
        } else if (form != Card.Form.MISSING) {
            return FoldedCards.ofPackage(
                    fold.id(),
                    atlas.traits(files.get(0).id()).project(),
                    files,
                    FoldedCards.failuresOr(files, FoldedCards.holdings(files, 2)),
                    false);
        }
        return FoldedCards.of(
                fold.id(),
                form,
                files,
                count,
                FoldedCards.examples(files.stream().map(Card::label).toList()));
    }

    private boolean isOptional(Card file) {
        return atlas.traits(file.id()).box().equals(Fold.AbsentGpu.ID);
    }

    private Card install(Fold.Install install, List<Card> files) {
        PackageTree tree = atlas.traits(files.get(0).id()).tree();
        List<Project> projects = files.stream()
                .map(file -> atlas.traits(file.id()).project())
                .distinct()
                .sorted(Comparator.comparingLong(project -> -tree.weight(project)))
                .toList();
        Card card = FoldedCards.of(
                install.id(),
                Card.Form.PACKAGE,
                files,
                atlas.place(install.prefix()),
                FoldedCards.failuresOr(
                        files,
                        Stack.size(projects.stream().mapToLong(tree::size).sum()) + " · "
                                + Words.count(projects.size(), "package")));
        return card.with(card.standing()
                .naming(FoldedCards.examples(
                        projects.stream().map(Project::title).toList())));
    }

    private Card more(Fold.More more, List<Branch> others) {
        List<Card> files =
                others.stream().flatMap(branch -> branch.files().stream()).toList();
        Card.Form form = FoldedCards.formOf(files);
        Level level =
                Collections.min(others, Comparator.comparing(Branch::level)).level();
        if (level.compareTo(Level.PACKAGE) > 0 || form == Card.Form.MISSING) {
            return FoldedCards.of(
                    more.id(), form, files, FoldedCards.holdings(files, 1).replaceFirst(" ", " more "), "");
        }
        List<String> names = files.stream()
                .map(file -> level == Level.INSTALL
                        ? PosixPath.name(Prefixes.environment(file.prefix()))
                        : atlas.traits(file.id()).project().title())
                .distinct()
                .toList();
        return FoldedCards.of(
                more.id(),
                Card.Form.PACKAGE,
                files,
                Words.count(names.size(), level == Level.INSTALL ? "more install" : "more package"),
                FoldedCards.examples(names));
    }

    /** The links between these cards, one for each pair. A link with an end on no card is left out. */
    static List<Link> links(List<Card> cards, Collection<Link> betweenFiles) {
        Map<String, String> cardOf = new HashMap<>();
        cards.forEach(card -> card.members().forEach(file -> cardOf.put(file, card.id())));
        Map<List<String>, List<Link>> bundles = new LinkedHashMap<>();
        for (Link link : betweenFiles) {
            String from = cardOf.get(link.from());
            String to = cardOf.get(link.to());
            if (from != null && to != null && !from.equals(to)) {
                bundles.computeIfAbsent(List.of(from, to), ends -> new ArrayList<>())
                        .add(link);
            }
        }
        List<Link> links = new ArrayList<>();
        bundles.forEach((ends, parts) -> links.add(
                parts.get(0).id().equals(Link.id(ends.get(0), ends.get(1)))
                        ? parts.get(0)
                        : Link.bundling(ends.get(0), ends.get(1), parts)
                                .withChain(parts.stream().anyMatch(Link::onChain))
                                .withDelta(FoldedCards.shared(parts, Link::delta, Delta.CHANGED))));
        return links;
    }
}
