package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.diagnosis.evidence.Groups;
import ldscope.diagnosis.evidence.Impact;
import ldscope.plugin.Imports;
import ldscope.plugin.Language;
import ldscope.plugin.Languages;
import ldscope.plugin.Program;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;

/** Imports that fail before the loader is asked: the module is not found, or the environment has lost its interpreter. */
public final class FailedImports implements DiagnosticRule {
    private record Failure(Program program, Imports.Absent absent) {
        /** All the modules that are built for one other release are one finding. */
        List<String> cause() {
            boolean isOtherRelease = absent.reason() == Imports.Reason.OTHER_RELEASE;
            return List.of(absent.interpreter().path(), isOtherRelease ? absent.builtFor() : absent.name());
        }
    }

    @Override
    public List<Claim> claims(Evidence evidence) {
        List<Failure> failures = new ArrayList<>();
        for (Program program : evidence.facts.programs()) {
            program.imports().absent().forEach(absent -> failures.add(new Failure(program, absent)));
        }
        List<Claim> claims = new ArrayList<>();
        for (List<Failure> alike : Groups.by(failures, Failure::cause).values()) {
            claims.add(Claim.about(Cause.ABSENT_MODULE, alike, left -> finding(evidence, left)));
        }
        List<RootFile> libraries = evidence.facts.inventory().libraries();
        for (Language language : Languages.ALL) {
            for (Language.Orphan orphan : language.orphans(libraries, evidence.sysroot, evidence.facts.conditions())) {
                claims.add(Claim.alone(Cause.ABSENT_INTERPRETER, orphaned(language, orphan)));
            }
        }
        return claims;
    }

    private static Finding finding(Evidence evidence, List<Failure> failures) {
        Imports.Absent example = Collections.min(
                        failures,
                        Comparator.comparing(failure -> failure.absent().need()))
                .absent();
        Optional<String> lost = example.lostFile(evidence.owners, evidence.sysroot);
        Finding.Builder finding =
                switch (example.reason()) {
                    case NOT_INSTALLED ->
                        lost.map(path -> gone(evidence, example, path)).orElseGet(() -> missing(example));
                    case UNSEEN -> missing(example).cause(Cause.UNSEEN_PATH);
                    case OTHER_RELEASE -> unsuited(example, failures).cause(Cause.OTHER_LANGUAGE_RELEASE);
                    case GONE -> gone(evidence, example, example.file().orElseThrow());
                };
        failures.forEach(failure -> finding.program(failure.program().path()));
        return finding.build();
    }

    private static Finding.Builder missing(Imports.Absent absent) {
        Language language = absent.interpreter().language();
        String interpreter = absent.interpreter().path();
        String who = absent.file()
                .map(script -> "; " + PosixPath.name(script) + " imports it")
                .orElse("");
        Finding.Builder finding = absent.reason() == Imports.Reason.NOT_INSTALLED
                ? Finding.of(
                                Kind.NOT_FOUND,
                                Severity.ERROR,
                                absent.name(),
                                interpreter + " has no module " + absent.name() + who)
                        .quote(language.complaint(absent.name()))
                        .fix(Fix.advice("Install it for this " + language.name() + ", or start the " + language.name()
                                + " of the environment that has it"))
                : Finding.of(
                        Kind.UNKNOWN,
                        Severity.WARNING,
                        absent.name(),
                        "No verdict on the module " + absent.name()
                                + ": it is in no folder that is known to be searched" + who);
        absent.file().ifPresent(finding::file);
        return finding.detail(language.name() + " looks in "
                + String.join(", ", absent.interpreter().folders()) + ".");
    }

    private static Finding.Builder unsuited(Imports.Absent example, List<Failure> failures) {
        Language language = example.interpreter().language();
        String built = language.name() + " " + example.builtFor();
        List<String> packages = failures.stream()
                .map(failure -> Imports.topPackage(failure.absent().name()))
                .distinct()
                .toList();
        Finding.Builder finding = Finding.of(
                Kind.NOT_FOUND,
                Impact.of(example.need()).severity,
                built,
                Words.subjects(packages, "are") + " built for " + built + ", and "
                        + example.interpreter().path() + " is "
                        + example.interpreter().release());
        failures.forEach(failure -> failure.absent().file().ifPresent(finding::file));
        return finding.detail(language.name() + " passes over " + example.file().orElseThrow()
                        + ", whose name is for another release.")
                .quote(language.complaint(example.name()))
                .fix(Fix.advice("Install " + Words.list(packages) + " again with this " + language.name()
                        + ", and keep the folders of " + built + " off " + language.pathVariable()));
    }

    private static Finding.Builder gone(Evidence evidence, Imports.Absent module, String path) {
        Finding.Builder finding = Finding.of(
                        Kind.GONE_FILE,
                        Severity.ERROR,
                        module.name(),
                        "The module " + module.name() + " is installed, but its file " + PosixPath.name(path)
                                + " is gone")
                .cause(Cause.DELETED_FILE)
                .detail(path + " is not there.")
                .quote(module.interpreter().language().complaint(module.name()));
        Optional<Fix> reinstall = evidence.owners
                .lost(module.interpreter().file(), PosixPath.name(path))
                .flatMap(listing -> evidence.packages.reinstall(listing.owner()));
        return finding.file(path)
                .fix(reinstall.orElse(
                        Fix.advice("Install the package of " + Imports.topPackage(module.name()) + " again")));
    }

    private static Finding orphaned(Language language, Language.Orphan orphan) {
        String made = language.name() + " " + orphan.release();
        return Finding.of(
                        Kind.NOT_FOUND,
                        Severity.ERROR,
                        PosixPath.join(orphan.prefix(), orphan.interpreter()),
                        "The environment " + orphan.prefix() + " was made with " + made + ", but its "
                                + orphan.interpreter() + " " + orphan.fate())
                .detail("None of its packages can be imported.")
                .file(orphan.record())
                .fix(Fix.advice("Make the environment again, or put back what " + orphan.interpreter() + " points to"))
                .build();
    }
}
