package ldscope.paste;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.Impact;
import ldscope.elf.CxxNames;
import ldscope.elf.Soname;
import ldscope.packages.Place;
import ldscope.paste.clues.Clue.Missing;
import ldscope.paste.clues.Clue.MissingVersion;
import ldscope.paste.clues.Clue.NotExported;
import ldscope.paste.clues.Clue.Unbound;
import ldscope.paste.clues.Clue.Unversioned;
import ldscope.paste.clues.Mention;
import ldscope.paste.clues.Passage;
import ldscope.paste.clues.Passage.Origin;
import ldscope.sysroot.PosixPath;

/** Undefined symbols, one finding for each file that has them, and missing versions, one for each provider. */
final class Bindings {
    private static final Comparator<Mention<MissingVersion>> NEWEST =
            Comparator.comparing(seen -> seen.clue().version().replaceFirst(".*_", ""), Soname::compareVersions);

    private Bindings() {}

    /** @param explained files whose undefined symbols another finding accounts for */
    static List<Draft> in(List<Passage> passages, Set<String> explained, Context context) {
        // The symbols of a missing library are undefined too, under ldd -r and for the linker, and are no second cause.
        Set<String> lacking = passages.stream()
                .flatMap(passage -> passage.all(Missing.class).stream())
                .map(Missing::neededBy)
                .filter(Objects::nonNull)
                .collect(toSet());
        List<Passage> complete = passages.stream()
                .filter(passage -> passage.all(Missing.class).isEmpty())
                .toList();
        Set<String> placed = passages.stream()
                .flatMap(passage -> passage.all(Unbound.class).stream())
                .filter(clue -> clue.in() != null)
                .map(Unbound::symbol)
                .collect(toSet());
        List<Draft> findings = new ArrayList<>();
        Mention.of(complete, Unbound.class, Bindings::file).forEach((file, seen) -> {
            // A message without a file is mostly a title or a sentence that repeats a whole one.
            boolean repeated = file.isEmpty()
                    && seen.stream()
                            .allMatch(each -> placed.contains(each.clue().symbol()));
            if (!explained.contains(file) && !lacking.contains(file) && !repeated) {
                findings.add(unbound(file, seen, context));
            }
        });
        Mention.of(passages, MissingVersion.class, MissingVersion::provider)
                .forEach((provider, seen) -> findings.add(versions(provider, seen, context)));
        Mention.of(passages, Unversioned.class, Unversioned::provider)
                .forEach((provider, seen) -> findings.add(unversioned(provider, seen, context)));
        Mention.of(passages, NotExported.class, NotExported::library)
                .forEach((library, seen) -> findings.add(notExported(library, seen, context)));
        return findings;
    }

    static String file(Unbound clue) {
        return Objects.requireNonNullElse(clue.in(), "");
    }

    static String symbols(List<Mention<Unbound>> seen) {
        return Words.list(Mention.values(seen, clue -> CxxNames.demangle(clue.symbol())));
    }

    private static Draft unbound(String file, List<Mention<Unbound>> seen, Context context) {
        Unbound first = seen.get(0).clue();
        Binding binding = Binding.of(first, seen.get(0).passage(), context);
        String unnamed = seen.get(0).passage().origin() == Origin.LINKER ? "The link" : "Some code";
        String message = (file.isEmpty() ? unnamed : PosixPath.name(file)) + " needs " + symbols(seen)
                + (first.provider() != null ? " in version " + first.version() : "")
                + (binding.named().isEmpty() ? ", which nothing defines" : ", which " + binding.named() + " lacks");
        Draft finding;
        if (seen.stream().allMatch(mention -> isLddOfLibrary(mention.passage()))) {
            finding = new Draft(Kind.UNDEFINED_SYMBOL, Impact.STRAY.severityOfUnbound(), first.symbol(), message)
                    .detail("ldd -r looked at the library alone. The program that loads it may supply these.");
        } else if (seen.stream().allMatch(mention -> mention.passage().origin() == Origin.PLUGIN_HOST)) {
            finding = new Draft(
                            Kind.PLUGIN_UNLOADABLE, Impact.PLUGIN.severityOfUnbound(), PosixPath.name(file), message)
                    .weigh(binding.signs("unbound"));
        } else {
            finding = new Draft(Kind.UNDEFINED_SYMBOL, Impact.PROGRAM.severityOfUnbound(), first.symbol(), message)
                    .weigh(binding.signs("unbound"));
            context.catalogue
                    .family(file)
                    .ifPresent(family -> finding.detail(
                            "It is part of " + family.name() + ", whose libraries must all come from one install."));
        }
        binding.provider().flatMap(Place::hwcaps).or(() -> Place.hwcaps(file)).ifPresent(finding::detail);
        return (file.isEmpty() ? finding : finding.file(file)).cite(seen);
    }

    private static Draft notExported(String library, List<Mention<NotExported>> seen, Context context) {
        NotExported first = seen.get(0).clue();
        return new Draft(
                        Kind.UNDEFINED_SYMBOL,
                        Impact.PROGRAM.severityOfUnbound(),
                        first.symbol(),
                        PosixPath.name(library) + " lacks " + first.symbol() + ", which Python code asks it for")
                .weigh(new Binding(first.symbol(), "", "", library, seen.get(0).passage(), context)
                        .signs("not-exported"))
                .file(library)
                .cite(seen);
    }

    private static boolean isLddOfLibrary(Passage passage) {
        return passage.origin() == Origin.LDD
                && passage.subjectName().filter(name -> name.contains(".so")).isPresent();
    }

    private static Draft versions(String provider, List<Mention<MissingVersion>> seen, Context context) {
        List<String> versions = Mention.values(seen, MissingVersion::version);
        List<String> askers = Mention.values(seen, MissingVersion::requiredBy);
        String names = Words.list(askers.stream().map(PosixPath::name).toList());
        Impact impact = Mention.impact(seen);
        String message =
                provider + " lacks " + Words.list(versions) + (askers.isEmpty() ? "" : ", required by " + names);
        Mention<MissingVersion> newest = Collections.max(seen, NEWEST);
        Binding binding = new Binding(
                "",
                newest.clue().version(),
                Objects.requireNonNullElse(newest.clue().requiredBy(), ""),
                provider,
                newest.passage(),
                context);
        Draft finding = new Draft(
                        impact.kindOf(Kind.MISSING_VERSION), impact.severityOfUnbound(), versions.get(0), message)
                .file(provider)
                .weigh(binding.signs("no-version"));
        binding.since()
                .ifPresent(release -> finding.detail(binding.version() + " is in the " + PosixPath.name(provider)
                        + " of " + release + " and later."));
        Place.hwcaps(provider).ifPresent(finding::detail);
        askers.forEach(finding::file);
        return finding.cite(seen);
    }

    private static Draft unversioned(String provider, List<Mention<Unversioned>> seen, Context context) {
        String asker = seen.get(0).clue().requiredBy();
        String message = provider + " has no symbol versions, which " + PosixPath.name(asker) + " expects";
        return new Draft(Kind.MISSING_VERSION, Severity.WARNING, PosixPath.name(provider), message)
                .weigh(new Binding("", "", asker, provider, seen.get(0).passage(), context).signs("unversioned"))
                .detail("The loader goes on, but the two may not fit.")
                .file(provider)
                .cite(seen);
    }
}
