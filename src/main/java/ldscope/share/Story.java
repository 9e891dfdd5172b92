package ldscope.share;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import ldscope.analysis.Analysis;
import ldscope.compare.Comparison;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Severity;
import ldscope.diagram.Pictures;
import ldscope.diagram.Poster;
import ldscope.diagram.TrackerPicture;
import ldscope.diagram.View;
import ldscope.drawing.Legible;
import ldscope.drawing.Theme;
import ldscope.report.AnalysisReport;
import ldscope.report.BugReport;
import ldscope.report.ComparisonReport;
import ldscope.report.Redacted;
import ldscope.report.ReportText;
import ldscope.share.Gallery.Scene;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Progress;

/**
 * What is sent to someone: one analysis, a what-if or a comparison, in words and pictures.
 *
 * @param chosen the finding to lead with, in place of the worst
 * @param onScreen a picture that the user made, to be shown too
 */
public record Story(Pictures pictures, Optional<Finding> chosen, Optional<Poster> onScreen) {
    private static final int MOST_FINDINGS_DRAWN = 4;

    public static Story of(Pictures pictures) {
        return new Story(pictures, Optional.empty(), Optional.empty());
    }

    /** Analysed and drawn anew, so that no name is left in any part of it. */
    public Story redacted(List<String> words, Progress progress) {
        Analysis right = Redacted.of(pictures.analysis(), words, progress);
        Optional<Analysis> left = pictures.comparison().map(both -> Redacted.of(both.left(), words, progress));
        List<Finding> before = pictures.analysis().findings();
        return new Story(
                left.map(one -> pictures.isWhatIf()
                                ? Pictures.of(one).changedTo(right)
                                : Pictures.of(Comparison.withModules(one, right, progress)))
                        .orElseGet(() -> Pictures.of(right)),
                chosen.filter(finding -> before.size() == right.findings().size() && before.contains(finding))
                        .map(finding -> right.findings().get(before.indexOf(finding))),
                Optional.empty());
    }

    /** Whether it has an error to tell of, on either side. */
    public boolean hasFault() {
        return sides().stream().anyMatch(side -> side.reaches(Severity.ERROR));
    }

    ReportText text() {
        return pictures.comparison()
                .map(both -> pictures.isWhatIf() ? AnalysisReport.ofWhatIf(both) : ComparisonReport.of(both))
                .orElseGet(() -> AnalysisReport.of(pictures.analysis(), chosen));
    }

    public BugReport report(Poster poster, Theme theme) {
        return BugReport.of(text(), TrackerPicture.png(poster, theme));
    }

    /** The picture of what the text leads with. */
    public Poster poster() {
        return pictures.comparison().isPresent()
                ? pictures.pairPoster(TrackerPicture.ofFault(pictures).orElse(View.OPENING))
                : TrackerPicture.poster(pictures, drawn().stream().findFirst());
    }

    /** Both sides of a comparison or a what-if, the left first. */
    List<Analysis> sides() {
        return pictures.comparison()
                .map(both -> List.of(both.left(), both.right()))
                .orElse(List.of(pictures.analysis()));
    }

    /** Those that someone else needs to see the same. A what-if can be tried again on the first. */
    List<Analysis> originals() {
        return pictures.isWhatIf() ? sides().subList(0, 1) : sides();
    }

    private List<Finding> drawn() {
        return text().findings().stream()
                .filter(finding -> finding.severity() != Severity.NOTE || chosen.equals(Optional.of(finding)))
                .limit(MOST_FINDINGS_DRAWN)
                .toList();
    }

    /** The faults, what the user made, and the map. */
    List<Scene> scenes() {
        List<Scene> scenes = new ArrayList<>();
        Poster map;
        if (pictures.comparison().isPresent()) {
            TrackerPicture.ofFault(pictures)
                    .ifPresent(view -> scenes.add(scene(
                            "The cause",
                            pictures.pairPoster(view),
                            drawn().stream().limit(1).toList())));
            map = pictures.pairPoster(View.OPENING);
        } else {
            for (Finding finding : drawn()) {
                scenes.add(scene(
                        Legible.shortened(PosixPath.name(finding.subject()), 28),
                        TrackerPicture.poster(pictures, Optional.of(finding)),
                        List.of(finding)));
            }
            map = pictures.poster(View.OPENING);
        }
        onScreen.ifPresent(poster -> scenes.add(scene("Chosen view", poster, List.of())));
        scenes.add(scene("Map", map, List.of()));
        return scenes;
    }

    private Scene scene(String name, Poster poster, List<Finding> findings) {
        return new Scene(name, poster, findings, Optional.of(pictures));
    }
}
