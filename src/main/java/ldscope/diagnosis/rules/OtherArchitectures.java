package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.Breakage;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.diagnosis.evidence.Groups;
import ldscope.diagnosis.evidence.Symptoms;
import ldscope.elf.Ident;
import ldscope.graph.Opening;
import ldscope.graph.Use;
import ldscope.loader.Loader;
import ldscope.loader.Status;
import ldscope.plugin.Program;
import ldscope.sysroot.PosixPath;

/** Profilers, debuggers and npm packages ship helpers for every machine that they may meet. Those for others are one note. */
public final class OtherArchitectures implements DiagnosticRule {
    @Override
    public List<Claim> claims(Evidence evidence) {
        List<Program> foreign = new ArrayList<>();
        boolean anyNative = false;
        for (Program program : evidence.facts.programs()) {
            if (!lacksItsCLibrary(evidence, program)) {
                anyNative = true;
            } else if (!program.named() && program.launch().isEmpty() && !isCommand(program)) {
                foreign.add(program);
            }
        }
        if (foreign.isEmpty() || !anyNative) {
            return List.of();
        }
        Map<Program, List<Breakage>> breakages = Groups.by(evidence.breakages(), Breakage::program);
        return List.of(Claim.of(
                Cause.OTHER_ARCHITECTURE,
                foreign,
                program -> new Symptoms(usesIn(program), breakages.getOrDefault(program, List.of())),
                left -> finding(left)));
    }

    /** A missing loader is a fault of its own if the machine has the usual one for that processor. */
    private static boolean lacksItsCLibrary(Evidence evidence, Program program) {
        if (program.image().startup().status() != Status.FAILS) {
            return false;
        }
        Ident target = program.image().program().elf().ident();
        return isForMusl(program)
                || (evidence.sysroot.lacks(Loader.glibcInterpreter(target))
                        && program.image().objects().stream()
                                .noneMatch(object -> object.name().startsWith("ld-musl-")));
    }

    private static boolean isForMusl(Program program) {
        return program.image().startup().requests().stream()
                .anyMatch(request -> request.status() == Status.FAILS
                        && (request.name().contains("-musl-")
                                || request.name().contains(".musl-")
                                || request.name().equals("libc.so")));
    }

    /** What lies in {@code bin} is there to be started here, unless a folder above it is named after a target. */
    private static boolean isCommand(Program program) {
        String folder = PosixPath.parent(program.path());
        return program.image().isExecutable()
                && folder.matches(".*/s?bin")
                && !folder.matches("(?i).*/[^/]*(aarch64|arm|i[3-6]86|x86|ia32|ppc|musl|target)[^/]*/.*");
    }

    private static List<Use> usesIn(Program program) {
        return Opening.of(program).stream()
                .flatMap(opening -> opening.uses().stream())
                .toList();
    }

    private static Finding finding(List<Program> programs) {
        List<String> targets = programs.stream()
                .map(program ->
                        program.image().program().elf().ident().describe() + (isForMusl(program) ? " with musl" : ""))
                .distinct()
                .sorted()
                .toList();
        Finding.Builder finding = Finding.of(
                        Kind.NOT_FOUND,
                        Severity.NOTE,
                        "other architectures",
                        Words.count(programs.size(), "file") + (programs.size() == 1 ? " is" : " are")
                                + " for other machines: " + Words.list(targets))
                .detail("This one has no C library for "
                        + Words.list(programs, program -> program.file().name())
                        + ". Name a file to see what it needs.");
        programs.forEach(program -> finding.file(program.path()).program(program.path()));
        return finding.build();
    }
}
