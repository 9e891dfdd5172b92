package ldscope.analysis.trial;

import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import ldscope.graph.Opening;
import ldscope.graph.Use;
import ldscope.loader.Load;
import ldscope.loader.Request;
import ldscope.loader.Status;
import ldscope.plugin.Program;
import ldscope.sysroot.RootFile;

/** What loaded before some changes and does not after them, whether or not a finding would tell of it. */
final class Regressions {
    private Regressions() {}

    private record Step(String program, String opened) {}

    private record Asked(RootFile by, String what) {}

    static boolean between(Collection<Program> before, List<Program> after) {
        Map<Step, Load> old = loads(
                before.stream().filter(program -> !mayLeanOnPreload(program)).toList());
        return loads(after).entrySet().stream()
                .anyMatch(now -> old.containsKey(now.getKey()) && isWorse(old.get(now.getKey()), now.getValue()));
    }

    /** What a library that nothing loads takes from a preload by chance, its host would give it. */
    private static boolean mayLeanOnPreload(Program program) {
        return program.isStray()
                && program.image().startup().requests().stream()
                        .anyMatch(request -> request.kind() == Request.Kind.PRELOAD);
    }

    private static Map<Step, Load> loads(Collection<Program> programs) {
        Map<Step, Load> loads = new HashMap<>();
        for (Program program : programs) {
            for (Opening opening : Opening.of(program)) {
                if (opening.happens() && opening.reach() != Use.Reach.INFERRED) {
                    String opened = opening.load().isStartup()
                            ? ""
                            : opening.first().request().name();
                    loads.putIfAbsent(new Step(program.id(), opened), opening.load());
                }
            }
        }
        return loads;
    }

    /** While a library or a version is missing no symbol is bound, so one that turns out undefined is no news.  */
    private static boolean isWorse(Load before, Load after) {
        if (after.status() == Status.OK || after.status() == Status.UNKNOWN) {
            return false;
        } else if (before.status() == Status.OK) {
            return true;
        }
        if (!Collections.disjoint(requests(before, true), requests(after, false))) {
            return true;
        } else if (!requests(before, false).isEmpty()) {
            return false;
        }
        return !versions(before).containsAll(versions(after))
                || (versions(before).isEmpty() && !symbols(before).containsAll(symbols(after)));
    }

    private static Set<Asked> requests(Load load, boolean provided) {
        return load.requests().stream()
                .filter(request -> request.provider().isPresent() == provided)
                .map(request -> new Asked(request.by().file(), request.name()))
                .collect(Collectors.toSet());
    }

    private static Set<Asked> versions(Load load) {
        return load.missingVersions().stream()
                .map(missing -> new Asked(missing.requiredBy().file(), missing.version()))
                .collect(Collectors.toSet());
    }

    private static Set<Asked> symbols(Load load) {
        return load.undefinedSymbols().stream()
                .map(undefined ->
                        new Asked(undefined.in().file(), undefined.symbol().name()))
                .collect(Collectors.toSet());
    }
}
