package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import ldscope.catalogue.Known;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.diagnosis.fixes.PathVariable;
import ldscope.elf.Soname;
import ldscope.graph.Opening;
import ldscope.graph.Use;
import ldscope.loader.Conditions;
import ldscope.loader.LoadedObject;
import ldscope.loader.Status;
import ldscope.plugin.Program;
import ldscope.sysroot.Glob;
import ldscope.sysroot.LoaderVariables;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Sysroot;

/** A variable asks for a library that the process does not have. The catalogue says which. */
public final class UnmetVariables implements DiagnosticRule {
    @Override
    public List<Claim> claims(Evidence evidence) {
        List<Claim> claims = new ArrayList<>();
        for (Known.Variable variable : evidence.catalogue.all(Known.Variable.class)) {
            List<Use> readers = new ArrayList<>();
            for (Opening opening : evidence.graph.openings()) {
                if (isSet(variable, opening.program())
                        && !opening.program().isStray()
                        && opening.isEssential()
                        && isLacking(variable, opening)) {
                    opening.load().objects().stream()
                            .filter(object -> matches(variable.readBy(), object))
                            .flatMap(object -> object.firstRequest().stream())
                            .forEach(request -> readers.add(new Use(opening, request)));
                }
            }
            claims.add(Claim.about(Cause.UNMET_VARIABLE, readers, left -> finding(evidence, variable, left)));
        }
        return claims;
    }

    private static boolean isSet(Known.Variable variable, Program program) {
        String value = program.image().conditions().variable(variable.name());
        return !value.isEmpty()
                && (variable.values().isEmpty() || variable.values().contains(value.toLowerCase(Locale.ROOT)));
    }

    /** One that is asked for and not found has a finding of its own. */
    private static boolean isLacking(Known.Variable variable, Opening opening) {
        return opening.load().status() != Status.FAILS
                && opening.program().objects().stream().noneMatch(object -> matches(variable.libraries(), object));
    }

    private static boolean matches(List<String> patterns, LoadedObject object) {
        return Glob.matchesAny(patterns, Soname.stem(object.name()));
    }

    private static Finding finding(Evidence evidence, Known.Variable variable, List<Use> readers) {
        Use example = evidence.example(readers);
        LoadedObject reader = example.provider();
        Conditions conditions = example.program().image().conditions();
        String wanted = String.join(" or ", variable.libraries());
        // A library that is examined on its own may be loaded by a program that has it.
        Severity severity = example.program().image().isExecutable() ? Severity.ERROR : Severity.WARNING;
        Finding.Builder finding = Finding.of(
                Kind.NOT_FOUND,
                severity,
                variable.name(),
                variable.name() + "=" + conditions.variable(variable.name()) + " asks for " + wanted
                        + ", which is not linked");
        finding.file(reader.path())
                .detail(reader.name() + " reads the variable, and does not open that library itself.");
        if (!variable.says().isEmpty()) {
            finding.quote(variable.says());
        }
        readers.forEach(use -> finding.program(use.program().path()));
        finding.chain(evidence.chain(example.request()));
        finding.fix(Fix.setting("Unset the variable, if the job can do without", Map.of(variable.name(), "")));
        List<String> copies = copies(evidence, variable, reader);
        if (!copies.isEmpty()) {
            finding.detail("On disk: " + Words.list(copies) + ".");
        }
        // Of several, only the user knows which is for this machine's GPU.
        if (copies.size() == 1) {
            finding.fix(Fix.of(
                    "Preload it",
                    PathVariable.of(LoaderVariables.PRELOAD, evidence.facts).withFirst(copies.get(0))));
        }
        return finding.fix(Fix.advice("Link " + PosixPath.name(example.program().path()) + " with " + wanted))
                .build();
    }

    /** The first of each name, beside the reader or in the catalogue's places. */
    private static List<String> copies(Evidence evidence, Known.Variable variable, LoadedObject reader) {
        Map<String, String> byStem = new TreeMap<>();
        Stream.concat(Stream.of(PosixPath.parent(reader.path())), variable.places().stream())
                .flatMap(place -> variable.libraries().stream().map(stem -> PosixPath.join(place, stem + ".so*")))
                .flatMap(pattern -> evidence.sysroot.glob(pattern, Sysroot.PASSING_OVER).stream())
                .forEach(path -> byStem.putIfAbsent(Soname.stem(path), path));
        return List.copyOf(byStem.values());
    }
}
