package ldscope.paste;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.paste.clues.Clue.Missing;
import ldscope.paste.clues.Clue.Resolved;
import ldscope.paste.clues.Commands.Setting;
import ldscope.paste.clues.Mention;
import ldscope.paste.clues.Passage;
import ldscope.sysroot.LoaderVariables;
import ldscope.sysroot.PosixPath;

/** A library path that was set for {@code ldd}, and from which its listing takes nothing. */
final class UnusedVariables {
    private UnusedVariables() {}

    /** @param passages by where they start in the text */
    static List<Draft> in(SortedMap<Integer, Passage> passages, Context context) {
        List<Draft> findings = new ArrayList<>();
        for (Setting setting : context.commands.settings()) {
            if (setting.isForLdd()
                    && setting.name().equals(LoaderVariables.LIBRARY_PATH)
                    && !setting.entries().isEmpty()) {
                passages.tailMap(setting.span().end()).values().stream()
                        .filter(Passage::isListing)
                        .findFirst()
                        .flatMap(listing -> unused(setting, listing, context))
                        .ifPresent(findings::add);
            }
        }
        return findings;
    }

    private static Optional<Draft> unused(Setting setting, Passage listing, Context context) {
        List<Mention<Resolved>> all = listing.mentions(Resolved.class).toList();
        List<Mention<Resolved>> others = all.stream()
                .filter(found -> !context.catalogue.isRuntime(found.clue().name()))
                .toList();
        if (others.isEmpty()
                || !listing.all(Missing.class).isEmpty()
                || all.stream()
                        .anyMatch(found -> setting.leadsTo(found.clue().path())
                                || !found.clue().path().startsWith("/"))) {
            return Optional.empty();
        }
        Resolved first = others.get(0).clue();
        String folders = Words.list(setting.entries());
        return Optional.of(new Draft(
                        Kind.SHADOWED,
                        Severity.WARNING,
                        first.name(),
                        "LD_LIBRARY_PATH was not used: nothing comes from " + folders)
                .weigh(new Signs("unused", context).in(listing))
                .detail(first.name() + " comes from " + PosixPath.parent(first.path()) + ".")
                .file(first.path())
                .mark(setting.span())
                .cite(others.subList(0, 1)));
    }
}
