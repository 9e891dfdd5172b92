package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Change;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.diagnosis.evidence.Groups;
import ldscope.diagnosis.evidence.Symptoms;
import ldscope.graph.Opening;
import ldscope.graph.Use;
import ldscope.loader.Load;
import ldscope.plugin.Plugin;
import ldscope.sysroot.PosixPath;

/** Components of another release than their host. Hosts check only the MCA version, which all releases share. */
public final class OtherReleases implements DiagnosticRule {
    @Override
    public List<Claim> claims(Evidence evidence) {
        List<Opening> foreign = evidence.graph.openings().stream()
                .filter(opening -> opening.happens()
                        && opening.plugin()
                                .filter(OtherReleases::isOfAnotherRelease)
                                .isPresent())
                .toList();
        List<Claim> claims = new ArrayList<>();
        Groups.by(foreign, opening -> PosixPath.parent(path(opening.plugin().orElseThrow())))
                .forEach((folder, all) -> {
                    List<Use> uses = all.stream().map(Opening::first).toList();
                    claims.add(Claim.on(
                            Cause.OTHER_RELEASE_PLUGIN,
                            allOf(evidence, all),
                            left -> Optional.of(finding(evidence, folder, uses))));
                });
        return claims;
    }

    private static Symptoms allOf(Evidence evidence, List<Opening> openings) {
        Set<Load> loads = openings.stream().map(Opening::load).collect(Collectors.toSet());
        return new Symptoms(
                openings.stream().flatMap(opening -> opening.uses().stream()).toList(),
                evidence.breakages().stream()
                        .filter(breakage -> loads.contains(breakage.opening().load()))
                        .toList());
    }

    private static boolean isOfAnotherRelease(Plugin plugin) {
        String own = plugin.component().version();
        return !own.isEmpty()
                && !plugin.hostVersion().isEmpty()
                && !plugin.hostVersion().startsWith(own.substring(0, own.lastIndexOf('.') + 1));
    }

    private static Finding finding(Evidence evidence, String folder, List<Use> uses) {
        List<Plugin> plugins =
                uses.stream().map(use -> use.plugin().orElseThrow()).toList();
        Plugin first = plugins.get(0);
        List<String> paths =
                plugins.stream().map(OtherReleases::path).distinct().toList();
        String message = first.component().system() + " " + first.hostVersion() + " opens "
                + Words.count(paths.size(), "component") + " of another release, in " + folder;
        Finding.Builder finding = Finding.of(Kind.MIXED_FAMILY, Severity.WARNING, folder, message);
        plugins.stream()
                .collect(Collectors.groupingBy(
                        plugin -> plugin.component().version(),
                        TreeMap::new,
                        Collectors.mapping(plugin -> PosixPath.name(path(plugin)), Collectors.toList())))
                .forEach((version, names) -> finding.detail("From " + version + ": " + Words.list(names) + "."));
        paths.forEach(finding::file);
        plugins.stream()
                .flatMap(plugin -> plugin.complaint().stream())
                .findFirst()
                .ifPresent(finding::quote);
        // Another install still needs its own.
        finding.fix(
                evidence.owners.isSameInstall(paths.get(0), first.host().path())
                        ? Fix.of(
                                "Move the leftovers away",
                                paths.stream().map(Change.Hide::new).toList())
                        : Fix.advice("Take " + folder + " off the plugin path"));
        return evidence.blame(finding, uses).build();
    }

    private static String path(Plugin plugin) {
        return plugin.file().orElseThrow().path();
    }
}
