package ldscope.compare;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.Internal;
import ldscope.analysis.Analysis;
import ldscope.analysis.Loads;
import ldscope.analysis.Workload;
import ldscope.analysis.site.SiteCheck;
import ldscope.analysis.site.SiteCheck.Health;
import ldscope.analysis.site.SiteCheck.Row;
import ldscope.compare.Difference.End;
import ldscope.compare.Difference.Topic;
import ldscope.diagnosis.Change;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Words;
import ldscope.modules.Modulefile;
import ldscope.source.Source;
import ldscope.sysroot.Folder;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Progress;

/** A module that fares differently on the two sides of a site, or that only one of them has. */
@Internal
public record ModulePair(Optional<Row> left, Optional<Row> right) {
    private static final int MOST_NAMED = 2;

    /** A program that is examined alone has no use for all of a site's modules, so only those of the examined folders count. */
    public static List<ModulePair> of(Analysis left, Analysis right, Progress progress) {
        if (!isOfSite(left) || !isOfSite(right) || haveSameFiles(left, right)) {
            return List.of();
        }
        List<Modulefile> before = SiteCheck.modules(left.source(), List.of(), progress);
        List<Modulefile> after = SiteCheck.modules(right.source(), List.of(), progress);
        Set<String> examined =
                Stream.concat(served(before, left), served(after, right)).collect(Collectors.toSet());
        if (examined.isEmpty()) {
            return List.of();
        }
        // One that does not load tells no folders, and may be anywhere.
        Predicate<Modulefile> counts =
                module -> examined.contains(module.label()) || module.folders().isEmpty();
        return between(
                check(before.stream().filter(counts).toList(), left, progress),
                check(after.stream().filter(counts).toList(), right, progress));
    }

    /** Those that differ, by name. */
    public static List<ModulePair> between(SiteCheck left, SiteCheck right) {
        Map<String, Row> old = byLabel(left);
        Map<String, Row> now = byLabel(right);
        return Stream.concat(old.keySet().stream(), now.keySet().stream())
                .distinct()
                .sorted(String.CASE_INSENSITIVE_ORDER)
                .map(label -> new ModulePair(Optional.ofNullable(old.get(label)), Optional.ofNullable(now.get(label))))
                .filter(pair -> !pair.left.map(Row::health).equals(pair.right.map(Row::health)))
                .toList();
    }

    private static boolean isOfSite(Analysis side) {
        return side.source().run().isEmpty()
                && side.scenario().workload().equals(Workload.NONE)
                && Loads.in(side.scenario()).isEmpty()
                && SiteCheck.isSite(side.source());
    }

    /** Two installs on one machine share its modules, and each module is loaded in a shell of its own. */
    private static boolean haveSameFiles(Analysis left, Analysis right) {
        Function<Analysis, List<Change>> edits = side -> side.scenario().changes().stream()
                .filter(change -> !(change instanceof Change.SetVariable))
                .toList();
        return (left.source().sysroot().equals(right.source().sysroot())
                        || Stream.of(left, right).allMatch(side -> side.source().kind() == Source.Kind.THIS_MACHINE))
                && left.scenario().withoutGpu() == right.scenario().withoutGpu()
                && edits.apply(left).equals(edits.apply(right));
    }

    private static Stream<String> served(List<Modulefile> modules, Analysis side) {
        List<String> paths = Side.realPaths(side);
        return modules.stream()
                .filter(module -> paths.contains("/")
                        || module.folders().stream()
                                .map(folder -> side.source()
                                        .sysroot()
                                        .folder(folder)
                                        .map(Folder::path)
                                        .orElse(folder))
                                .anyMatch(
                                        own -> paths.stream().anyMatch(examined -> PosixPath.isWithin(own, examined))))
                .map(Modulefile::label);
    }

    private static SiteCheck check(List<Modulefile> modules, Analysis side, Progress progress) {
        return SiteCheck.of(side.source(), side.scenario().checkingFixes(false), modules, progress);
    }

    private static Map<String, Row> byLabel(SiteCheck check) {
        return check.rows().stream()
                .collect(Collectors.toMap(row -> row.module().label(), row -> row, (one, other) -> one));
    }

    public Modulefile module() {
        return right.or(() -> left).orElseThrow().module();
    }

    public boolean breaks() {
        return left.isPresent() && is(right, Health.BROKEN);
    }

    private boolean isMended() {
        return is(left, Health.BROKEN) && is(right, Health.OK);
    }

    private static boolean is(Optional<Row> side, Health health) {
        return side.filter(row -> row.health() == health).isPresent();
    }

    /** Why it is broken or unknown, on the right if it is so there. */
    public Optional<Finding> fault() {
        return Stream.concat(right.stream(), left.stream())
                .filter(row -> row.health() != Health.OK)
                .flatMap(row -> row.findings().stream())
                .findFirst();
    }

    private String why() {
        return fault().map(finding -> ": "
                        + finding.message().replaceFirst("^" + Pattern.quote(module().name()) + " (?=does not)", "it "))
                .orElse("");
    }

    /** Such as "3 modules break", of those that do, or else of those that work again. */
    static Optional<String> headline(List<ModulePair> all) {
        return Stream.<Predicate<ModulePair>>of(ModulePair::breaks, ModulePair::isMended)
                .map(test -> all.stream().filter(test).toList())
                .filter(alike -> !alike.isEmpty())
                .findFirst()
                .map(alike -> alike.size() <= MOST_NAMED
                        ? named(alike)
                        : alike.size() + " modules " + alike.get(0).fate(false));
    }

    /** A line for each fate and fault, those that break first. It is drawn as the cause among {@code causes} that has that fault. */
    static List<Difference> lines(List<ModulePair> all, List<Difference> causes) {
        return all.stream()
                .sorted(Comparator.comparing(pair -> !pair.breaks()))
                .collect(Collectors.groupingBy(
                        pair -> List.of(pair.fate(true), pair.fault().map(Finding::key)),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()
                .stream()
                .map(alike -> line(alike, causes))
                .toList();
    }

    private static Difference line(List<ModulePair> alike, List<Difference> causes) {
        ModulePair first = alike.get(0);
        boolean isFaulty = first.right.isPresent() && !is(first.right, Health.OK);
        Optional<Difference> cause = causes.stream()
                .filter(it -> it.findings()
                        .anyMatch(finding -> first.fault().map(Finding::key).equals(Optional.of(finding.key()))))
                .findFirst();
        return Difference.of(
                        Topic.MODULE,
                        Words.list(
                                alike.stream().map(pair -> pair.module().name()).toList()),
                        named(alike) + (isFaulty ? first.why() : ""),
                        end(first.left, cause.map(Difference::left)),
                        end(first.right, cause.map(Difference::right)))
                .detailed(
                        alike.size() == 1
                                ? List.of()
                                : alike.stream()
                                        .map(pair -> pair.module().label() + pair.why())
                                        .toList());
    }

    private static End end(Optional<Row> side, Optional<End> drawn) {
        String health = side.map(row -> row.health().id()).orElse("");
        if (drawn.isPresent()) {
            return new End(
                    health,
                    drawn.get().nodes(),
                    drawn.get().edges(),
                    drawn.get().findings());
        }
        return End.of(health)
                .with(is(side, Health.BROKEN) ? side.orElseThrow().findings().subList(0, 1) : List.of());
    }

    private static String named(List<ModulePair> alike) {
        return Words.list(alike.stream().map(pair -> pair.module().name()).toList()) + " "
                + alike.get(0).fate(alike.size() == 1);
    }

    /** Such as "breaks" or "work again". */
    public String fate(boolean ofOne) {
        String is = ofOne ? "is" : "are";
        if (left.isEmpty() || right.isEmpty()) {
            return is + (right.isEmpty() ? " gone" : is(right, Health.BROKEN) ? " new, and broken" : " new");
        }
        return switch (right.get().health()) {
            case BROKEN -> ofOne ? "breaks" : "break";
            case UNKNOWN -> "can no longer be judged";
            case OK -> isMended() ? (ofOne ? "works again" : "work again") : is + " now sound";
        };
    }
}
