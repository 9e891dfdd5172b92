package ldscope.packages.inference;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import ldscope.catalogue.Known;
import ldscope.packages.Titles;
import ldscope.sysroot.Refusal;
import ldscope.sysroot.RootFile;

/** Finds the version of a project that the catalogue knows, in a prefix that no manager keeps. The surest clue is tried first. */
final class VersionClues {
    private static final Pattern RELEASE =
            Pattern.compile("\\D{0,2}(\\d+\\.\\d+\\.\\d+)|ld.*release version (\\d+\\.\\d+)(?s:.*)");

    private final Titles.Entry project;
    private final UnmanagedPrefix prefix;

    private VersionClues(Titles.Entry project, UnmanagedPrefix prefix) {
        this.project = project;
        this.prefix = prefix;
    }

    /** Empty if there is no clue. */
    static String of(
            Titles.Entry project, UnmanagedPrefix prefix, boolean isNamedAfterIt, Function<RootFile, String> declared) {
        VersionClues clues = new VersionClues(project, prefix);
        return clues.inNames()
                .or(() ->
                        clues.inFiles(file -> Optional.of(declared.apply(file)).filter(version -> !version.isEmpty())))
                .or(clues::inModules)
                .or(() -> clues.inFiles(VersionClues::onlyRelease))
                .or(() -> clues.inFiles(clues::inBuildPaths))
                .map(version -> prefix.name.version().startsWith(version + ".") ? prefix.name.version() : version)
                .orElse(isNamedAfterIt ? prefix.name.version() : "");
    }

    private Optional<String> inNames() {
        return project.all(Known.Title::versionInName).stream()
                .map(expression -> compiled(expression, "version-in-name", project))
                .flatMap(pattern -> only(groups(pattern, prefix.libraryNames())).stream())
                .findFirst();
    }

    static Pattern compiled(String expression, String key, Titles.Entry project) {
        try {
            return Pattern.compile(expression);
        } catch (PatternSyntaxException e) {
            throw new Refusal("the catalogue's " + key + " of " + project.title() + " is no regular expression: "
                    + e.getDescription());
        }
    }

    private Optional<String> inModules() {
        return project.all(Known.Title::pkgconfig).stream()
                .flatMap(name -> prefix.module(name).stream())
                .map(module -> module.version().split("-(?=[A-Za-z])", 2)[0])
                .findFirst();
    }

    private Optional<String> inFiles(Function<RootFile, Optional<String>> clue) {
        return project.all(Known.Title::versionInFile).stream()
                .flatMap(stem -> prefix.library(stem).flatMap(clue).stream())
                .findFirst();
    }

    /** A library that embeds others holds their versions too, and then there is no telling. */
    private static Optional<String> onlyRelease(RootFile library) {
        return only(groups(RELEASE, library.strings().stream()));
    }

    /** Such as {@code /src/ucx-1.22.0/src/ucs}, which its assertions name. */
    private Optional<String> inBuildPaths(RootFile library) {
        String names =
                project.all(Known.Title::packages).stream().map(Pattern::quote).collect(Collectors.joining("|"));
        Pattern path = Pattern.compile("(?i).*/(?:" + names + ")[-/]v?(\\d+\\.\\d+(?:\\.\\d+)?)(?:[-/].*)?");
        return only(groups(path, library.strings().stream()));
    }

    /** Of each text that matches, the first group that took part. */
    private static Stream<String> groups(Pattern pattern, Stream<String> texts) {
        return texts.map(pattern::matcher)
                .filter(Matcher::matches)
                .flatMap(match -> IntStream.rangeClosed(1, match.groupCount())
                        .mapToObj(match::group)
                        .filter(Objects::nonNull)
                        .limit(1));
    }

    private static Optional<String> only(Stream<String> versions) {
        List<String> distinct = versions.distinct().limit(2).toList();
        return distinct.size() == 1 ? Optional.of(distinct.get(0)) : Optional.empty();
    }
}
