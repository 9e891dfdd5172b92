package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.plugin.Departure;
import ldscope.plugin.Observation;
import ldscope.plugin.Program;
import ldscope.sysroot.PosixPath;
import ldscope.trace.Sighting;
import ldscope.trace.TracedLoad;

/** Where a real run and the files disagree. The run is a fact, so these only say that the files would mislead. */
public final class RunDepartures implements DiagnosticRule {
    private static final int MOST_DETAILS = 6;
    private static final String RUN_COUNTS =
            "The run counts. Files may have changed since, or its record does not show all of its variables.";
    private static final String NO_REASON =
            "A record gives no reason for some failures, such as too little static TLS: see the program's own message.";

    @Override
    public List<Claim> claims(Evidence evidence) {
        Map<Departure.Kind, Map<Departure, Program>> departures = new EnumMap<>(Departure.Kind.class);
        List<Claim> claims = new ArrayList<>();
        for (Program program : evidence.facts.programs()) {
            Observation seen = program.observation().orElse(null);
            if (seen == null) {
                continue;
            }
            for (Departure departure : seen.departures()) {
                if (isCertain(departure, seen)) {
                    departures
                            .computeIfAbsent(departure.kind(), kind -> new LinkedHashMap<>())
                            .putIfAbsent(departure, program);
                }
            }
            List<String> unlinked = seen.member().unlinked();
            if (!unlinked.isEmpty()) {
                claims.add(Claim.alone(Cause.CHANGED_WHILE_RUNNING, replaced(evidence, program, unlinked)));
            }
        }
        departures.forEach((kind, all) -> claims.add(Claim.alone(Cause.RUN_DEPARTS, note(kind, all))));

        return claims;
    }

    /** Where the record does not say who opened what, or in which order, a departure may be of our own guessing. */
    private static boolean isCertain(Departure departure, Observation seen) {
        List<TracedLoad> steps = seen.member().traced().steps();
        boolean guessed = departure.step() > 0
                && (seen.isWatched() || steps.get(departure.step() - 1).kind() == TracedLoad.Kind.REOPEN);
        return switch (departure.kind()) {
            case GONE -> !seen.isOfMaps();
            case NOT_OPENED -> false;
            case FAILED, NOT_CALLED ->
                !guessed || seen.member().watched().filter(Sighting::whole).isPresent();
            default -> !guessed;
        };
    }

    private static Finding note(Departure.Kind kind, Map<Departure, Program> all) {
        List<String> names = all.keySet().stream()
                .map(departure -> PosixPath.name(departure.name()))
                .toList();
        String listed = Words.list(names);
        Finding.Builder finding = Finding.of(
                Kind.RUN_DIFFERS,
                Severity.NOTE,
                listed,
                switch (kind) {
                    case OTHER_FILE -> "The run took " + listed + " from another place than ldscope would have chosen";
                    case NOT_FOUND, NOT_OPENED -> "The run did not find " + listed + ", which ldscope would have";
                    case GONE -> "The run loaded " + listed + ", which cannot be examined now";
                    case BOUND -> "The run loaded " + listed + ", which ldscope would have expected to fail";
                    case NOT_CALLED -> Words.subjects(names, "lack") + " a function that the run never called";
                    case FAILED -> "The run could not open " + listed + ", and the files do not show why";
                });
        all.keySet().stream()
                .map(RunDepartures::detail)
                .filter(detail -> !detail.isEmpty())
                .distinct()
                .limit(MOST_DETAILS)
                .forEach(finding::detail);
        all.forEach((departure, program) -> {
            finding.program(program.path());
            if (kind == Departure.Kind.OTHER_FILE) {
                finding.file(departure.seen());
            }
        });
        switch (kind) {
            case OTHER_FILE, NOT_FOUND, BOUND -> finding.detail(RUN_COUNTS);
            case FAILED -> finding.detail(NO_REASON);
            default -> {}
        }
        return finding.build();
    }

    private static String detail(Departure departure) {
        return switch (departure.kind()) {
            case OTHER_FILE ->
                departure.name() + " was " + departure.seen() + ", where the search now ends "
                        + (departure.predicted().isEmpty() ? "with nothing." : "at " + departure.predicted() + ".");
            case NOT_FOUND, NOT_OPENED ->
                "The search for " + departure.name() + " now ends at " + departure.predicted() + ".";
            case GONE -> departure.seen().isEmpty() ? "" : "It was " + departure.seen() + ".";
            case BOUND, NOT_CALLED -> "Foreseen: " + departure.predicted();
            case FAILED -> departure.seen();
        };
    }

    private static Finding replaced(Evidence evidence, Program program, List<String> paths) {
        List<String> names = paths.stream().map(PosixPath::name).toList();
        Finding.Builder finding = Finding.of(
                Kind.REPLACED_FILE,
                Severity.WARNING,
                Words.list(names),
                "The process runs on " + Words.count(paths.size(), "file") + " deleted or replaced on disk since: "
                        + Words.list(names));
        for (String path : paths) {
            finding.file(path)
                    .detail(path
                            + (evidence.sysroot.lacks(path)
                                    ? " was deleted."
                                    : " was replaced; the new file is the one examined here."));
        }
        return finding.program(program.path())
                .fix(Fix.advice("Start it again, so that it uses what is on disk"))
                .build();
    }
}
