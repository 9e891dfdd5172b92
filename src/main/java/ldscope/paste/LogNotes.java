package ldscope.paste;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import ldscope.catalogue.Knowledge;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.elf.CxxNames;
import ldscope.paste.clues.Clue.Resolved;
import ldscope.paste.clues.Clue.Unbound;
import ldscope.paste.clues.Clues;
import ldscope.paste.clues.Clues.Lookup;
import ldscope.paste.clues.Mention;
import ldscope.paste.clues.Passage;
import ldscope.paste.clues.Passage.Origin;
import ldscope.sysroot.PosixPath;

/** What a log of the loader shows besides its errors: which copy won, by which rule, and the lookups that failed. */
final class LogNotes {
    private LogNotes() {}

    static List<Draft> in(Clues clues, Context context) {
        List<Draft> findings = new ArrayList<>();
        List<Passage> logs = clues.passages().stream()
                .filter(passage -> passage.origin() == Origin.LOG)
                .toList();
        Mention.of(logs, Resolved.class, LogNotes::kindOfRule)
                .forEach((rule, seen) -> findings.add(winners(rule, seen, context.catalogue)));
        Set<String> told =
                Mention.of(clues.passages(), Unbound.class, Unbound::symbol).keySet();
        Map<String, Draft> last = new LinkedHashMap<>();
        List<Lookup> passed = new ArrayList<>();
        for (Lookup lookup : clues.lookups()) {
            if (told.contains(lookup.symbol())) {
                continue;
            }
            if (lookup.isLast() && !lookup.symbol().isEmpty()) {
                last.computeIfAbsent(lookup.symbol(), symbol -> lastLookup(lookup, context))
                        .mark(lookup.span());
            } else {
                passed.add(lookup);
            }
        }
        findings.addAll(last.values());
        if (!passed.isEmpty()) {
            Draft finding = new Draft(
                            Kind.UNDEFINED_SYMBOL,
                            Severity.NOTE,
                            "dlsym",
                            "The loader's log has " + Words.count(passed.size(), "failed lookup"))
                    .detail(
                            "The process went on. Each is a symbol that it asked for and can do without, or is why a library that it opened did not load.");
            passed.forEach(lookup -> finding.mark(lookup.span()));
            findings.add(finding);
        }
        return findings;
    }

    private static String kindOfRule(Resolved found) {
        String rule = Objects.requireNonNullElse(found.rule(), "a rule that the paste leaves out");
        return rule.startsWith("the RPATH") ? "an RPATH" : rule.startsWith("the RUNPATH") ? "a RUNPATH" : rule;
    }

    private static Draft winners(String rule, List<Mention<Resolved>> seen, Knowledge catalogue) {
        List<Resolved> all = seen.stream()
                .map(Mention::clue)
                .sorted(Comparator.comparing(found -> catalogue.isRuntime(found.name())))
                .toList();
        Draft finding = new Draft(
                Kind.SHADOWED,
                Severity.NOTE,
                all.get(0).name(),
                Words.subjects(all.stream().map(Resolved::name).toList(), "come") + " by " + rule);
        all.stream()
                .collect(groupingBy(found -> PosixPath.parent(found.path()), LinkedHashMap::new, toList()))
                .forEach((folder, there) -> {
                    List<String> owners = there.stream()
                            .map(Resolved::rule)
                            .filter(its -> its != null && !its.equals(rule))
                            .map(its -> its.substring(its.indexOf(" of ") + " of ".length()))
                            .toList();
                    finding.detail(Words.list(there.stream().map(Resolved::name).toList()) + " from " + folder
                            + (owners.isEmpty() ? "." : ", named by " + Words.list(owners) + "."));
                });
        all.forEach(found -> finding.file(found.path()));
        return finding.cite(seen);
    }

    /** The log has the same words for a {@code dlsym} that finds nothing, and for the lookup that kills the process. */
    private static Draft lastLookup(Lookup lookup, Context context) {
        Passage passage = new Passage(Origin.LOADER, null, List.of(), List.of(), "", false);
        Signs signs = new Binding(lookup.symbol(), "", lookup.file(), "", passage, context)
                .signs("unbound")
                .flag("lookup", true);
        boolean isProbe = Ranking.of(signs).isLedBy("probe");
        return new Draft(
                        Kind.UNDEFINED_SYMBOL,
                        isProbe ? Severity.NOTE : Severity.WARNING,
                        lookup.symbol(),
                        "The log ends at a fatal lookup of " + CxxNames.demangle(lookup.symbol()) + " for "
                                + PosixPath.name(lookup.file()))
                .weigh(signs);
    }
}
