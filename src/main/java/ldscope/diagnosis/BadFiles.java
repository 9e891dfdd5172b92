package ldscope.diagnosis;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import ldscope.elf.Reading;
import ldscope.graph.Use;
import ldscope.loader.Outcome;
import ldscope.loader.Request;
import ldscope.loader.Rule;
import ldscope.loader.Step;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;

/** Files that the loader rejects, and damaged ones that a scan meets. */
final class BadFiles implements DiagnosticRule {
    @Override
    public List<Finding> apply(Evidence evidence) {
        Map<String, List<Use>> byPath = new LinkedHashMap<>();
        for (List<Use> uses : evidence.usesByName(edge -> edge.request().outcome() instanceof Outcome.Rejected)
                .values()) {
            for (Use use : uses) {
                if (use.request().outcome() instanceof Outcome.Rejected rejected) {
                    byPath.computeIfAbsent(path(rejected.step()), path -> new ArrayList<>())
                            .add(use);
                }
            }
        }
        List<Finding> findings = new ArrayList<>();
        byPath.forEach((path, uses) -> findings.add(rejected(evidence, path, uses)));
        for (RootFile file : evidence.facts.inventory().damaged()) {
            if (!byPath.containsKey(file.path()) && file.reading() instanceof Reading.Damaged damaged) {
                boolean matters = evidence.facts.inventory().named().contains(file)
                        || (file.isExecutable() && !file.name().contains(".so"));
                findings.add(Finding.of(
                                Kind.BAD_FILE,
                                matters ? Severity.ERROR : Severity.WARNING,
                                file.name(),
                                file.path() + " is damaged: " + damaged.reason())
                        .file(file.path())
                        .fix(Fix.advice("Install it again"))
                        .build());
            }
        }
        return findings;
    }

    private static String path(Step step) {
        return step.file() == null ? step.path() : step.file().path();
    }

    private static Finding rejected(Evidence evidence, String path, List<Use> uses) {
        Use telling = evidence.telling(uses);
        Request request = telling.request();
        Step step = ((Outcome.Rejected) request.outcome()).step();
        // The loader maps a truncated file without a word, and the process dies on touching it, plugin or not.
        boolean truncated = step.reason().startsWith("truncated");
        Stake stake = truncated && evidence.stake(telling.opening()) == Stake.PLUGIN
                ? Stake.PROGRAM
                : evidence.stake(telling.opening());
        Severity severity =
                request.isOptional() && !truncated ? stake.severity.atMost(Severity.WARNING) : stake.severity;
        Finding.Builder finding = Finding.of(
                stake == Stake.PLUGIN ? Kind.PLUGIN_UNLOADABLE : Kind.BAD_FILE,
                severity,
                PosixPath.name(request.name()),
                (truncated ? "Loading crashes on " : "The loader rejects ") + path + ": " + step.reason());
        evidence.blame(finding.file(path), uses);
        Optional<Copies.Copy> good = step.rule() == Rule.PATH
                ? Optional.empty()
                : evidence.copies.insteadOf(request).stream()
                        .filter(copy -> copy.file() != step.file())
                        .findFirst();
        if (step.rule() != Rule.PATH) {
            finding.detail("It comes through " + step.source() + ", and the search ends at it.");
        }
        good.ifPresent(copy -> {
            finding.detail("A good copy is never tried: " + copy.file().path() + ".")
                    .rival(path, copy.file());
            finding.fix(Fix.of("Move the bad file away", new Change.Hide(path)));
            evidence.cures.toFind(finding, request, copy.folder());
        });
        if (step.reason().contains("executable stack")) {
            finding.detail("From 2.41 on, glibc no longer makes the stack executable for a dlopen.");
            finding.fix(Fix.advice("If it does not run code on the stack, clear its flag: patchelf --clear-execstack "
                    + Shell.quote(path)));
        } else if (request.name().equals("libc.so")) {
            finding.detail("That is glibc's linker script. Only a library built for musl asks for libc.so.");
            finding.fix(Fix.advice("Use a build of " + request.by().name() + " for glibc"));
        } else if (good.isEmpty()) {
            finding.fix(
                    Fix.advice(truncated ? "Install it again" : "Replace it with a build that this loader accepts"));
        }
        if (truncated) {
            finding.quote("Bus error");
        } else if (step.file() == null
                || !(step.file().reading() instanceof Reading.Damaged damaged
                        && damaged.reason().equals(step.reason()))) {
            // Other damage is told in our words; what the loader makes of it cannot be foreseen.
            Evidence.quote(finding, telling.opening(), telling.load().message(request));
        }
        return finding.build();
    }
}
