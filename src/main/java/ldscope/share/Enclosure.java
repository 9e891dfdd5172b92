package ldscope.share;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.analysis.Analysis;
import ldscope.analysis.Scenario;
import ldscope.analysis.SnapshotGuide;
import ldscope.analysis.site.SiteCheck;
import ldscope.diagnosis.Change;
import ldscope.diagnosis.Words;
import ldscope.loader.DlopenFlags;
import ldscope.plugin.Dlopen;
import ldscope.shell.Quoting;
import ldscope.source.SnapshotReader;
import ldscope.source.Snapshots;
import ldscope.source.Source;
import ldscope.source.snapshot.StoredTree;
import ldscope.sysroot.Entry;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Progress;

/**
 * The snapshot of one analysis, as a page carries it.
 *
 * @param stored as the page's reader will have it
 * @param options what the analysis was asked that a snapshot does not store
 * @param scripts those whose text it holds
 */
record Enclosure(String base64, Source stored, List<String> options, List<String> scripts) {

    /** It has the variables and the folder that the analysis had, so that it opens on the same verdict. */
    static Enclosure of(Analysis analysis, Progress progress) {
        Source source = SnapshotGuide.settled(analysis.source(), analysis.scenario());
        Scenario scenario = analysis.scenario();
        ByteArrayOutputStream zip = new ByteArrayOutputStream();
        try {
            Snapshots.of(source, scenario.coverage(), Optional.empty(), progress)
                    .writeTo(zip);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Enclosure(
                Base64.getEncoder().encodeToString(zip.toByteArray()),
                SnapshotReader.open(source.name(), zip.toByteArray()),
                options(scenario),
                analysis.jobs().stream()
                        .flatMap(job -> job.files().stream())
                        .map(PosixPath::name)
                        .distinct()
                        .toList());
    }

    private static List<String> options(Scenario scenario) {
        List<String> options = new ArrayList<>();
        if (scenario.withoutGpu()) {
            options.add("--without-gpu");
        }
        if (scenario.linkTime()) {
            options.add("--link-time");
        }
        scenario.hwcaps().ifPresent(folders -> options.add("--hwcaps " + Quoting.quote(String.join(",", folders))));
        scenario.platform().ifPresent(name -> options.add("--platform " + Quoting.quote(name)));
        for (Change change : scenario.changes()) {
            if (change instanceof Change.RemovePackage removed) {
                options.add("--without " + Quoting.quote(removed.name()));
            }
        }
        for (Dlopen step : scenario.workload().steps()) {
            String option = step.cause() == Dlopen.Cause.IMPORT
                    ? "--import "
                    : step.flags().equals(DlopenFlags.NOW_GLOBAL) ? "--dlopen-global " : "--dlopen ";
            options.add(option + Quoting.quote(step.name()));
        }
        if (scenario.coverage().hasJob()) {
            // A value in the line may be a secret.
            options.add("--job \"$JOB_LINE\"");
        }
        return options;
    }

    /** In a sentence. */
    String contents() {
        String host = stored.machine().host();
        Set<String> variables = stored.machine().env().keySet();
        return "the names of " + Words.count(files().count(), "file")
                + ", the link tables of programs and libraries but no machine code, "
                + "and the loader's and plugins' configuration"
                + (stored.run().isPresent() ? "; the record of a run" : "")
                + (scripts.isEmpty()
                        ? ""
                        : "; the text of " + String.join(", ", scripts) + ", without what looks like a secret")
                + (SiteCheck.isSite(stored) ? "; what the site's modules do" : "")
                + (host.isEmpty() ? "" : "; the host name " + host)
                + (variables.isEmpty() ? "" : "; the values of " + String.join(", ", variables));
    }

    List<String> variables() {
        return stored.machine().env().entrySet().stream()
                .map(set -> set.getKey() + "=" + set.getValue())
                .toList();
    }

    /** Each with the number of names in it. */
    List<String> folders() {
        return files()
                .collect(Collectors.groupingBy(PosixPath::parent, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .map(folder -> folder.getKey() + " (" + folder.getValue() + ")")
                .toList();
    }

    private Stream<String> files() {
        return ((StoredTree) stored.sysroot().tree())
                .entries().entrySet().stream()
                        .filter(its -> its.getValue().entry() instanceof Entry.File
                                || its.getValue().entry() instanceof Entry.Link)
                        .map(Map.Entry::getKey);
    }
}
