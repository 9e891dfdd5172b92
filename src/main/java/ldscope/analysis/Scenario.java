package ldscope.analysis;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import ldscope.diagnosis.Catalogue;
import ldscope.diagnosis.Change;
import ldscope.diagnosis.Finding;
import ldscope.sysroot.Glob;

/**
 * How a source is examined, and what is pretended about it.
 *
 * @param changes applied in order, over the source's own variables and files
 * @param ignored patterns for findings to set aside
 * @param checksFixes whether fixes are tried, which takes a further analysis for each
 */
public record Scenario(
        List<Change> changes,
        Optional<String> cwd,
        Optional<List<String>> hwcaps,
        Optional<String> platform,
        List<String> dlopens,
        boolean withoutGpu,
        boolean linkTime,
        List<String> ignored,
        Catalogue catalogue,
        boolean checksFixes) {
    public static final Scenario AS_IS = new Scenario(
            List.of(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            List.of(),
            false,
            false,
            List.of(),
            Catalogue.builtIn(),
            true);

    public Scenario withChanges(List<Change> all) {
        return new Scenario(
                List.copyOf(all),
                cwd,
                hwcaps,
                platform,
                dlopens,
                withoutGpu,
                linkTime,
                ignored,
                catalogue,
                checksFixes);
    }

    public Scenario plus(List<? extends Change> more) {
        return withChanges(
                Stream.<Change>concat(changes.stream(), more.stream()).toList());
    }

    public Scenario withoutGpu(boolean without) {
        return new Scenario(
                changes, cwd, hwcaps, platform, dlopens, without, linkTime, ignored, catalogue, checksFixes);
    }

    public Scenario checkingFixes(boolean checks) {
        return new Scenario(changes, cwd, hwcaps, platform, dlopens, withoutGpu, linkTime, ignored, catalogue, checks);
    }

    /** A pattern matches a finding's kind, its subject, both as {@code kind:subject}, or one of its files. */
    boolean ignores(Finding finding) {
        return ignored.stream()
                .anyMatch(pattern -> Stream.concat(
                                Stream.of(finding.kind().id(), finding.subject(), finding.key()),
                                finding.files().stream().filter(file -> pattern.contains("/")))
                        .anyMatch(text -> Glob.matches(pattern, text)));
    }
}
