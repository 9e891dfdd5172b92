package ldscope.packages.inference;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import ldscope.catalogue.Known;
import ldscope.packages.Extent;
import ldscope.packages.Prefixes;
import ldscope.packages.Project;
import ldscope.packages.Titles;
import ldscope.packages.managers.Records;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Refusal;
import ldscope.sysroot.Sysroot;

/** Finds the JDK or the toolchain that a prefix is, or lies in, by the catalogue's {@code whole-prefix}. */
final class Toolchains {
    private final Records records;
    private final Titles titles;
    private final Extent extent;
    private final Map<String, Optional<Project>> byFolder = new HashMap<>();

    Toolchains(Records records, Titles titles, Extent extent) {
        this.records = records;
        this.titles = titles;
        this.extent = extent;
    }

    /** A toolchain keeps prefixes inside itself, as a JDK does its {@code jre}. A prefix that many share is none, whatever is in it. */
    Optional<Project> around(String prefix) {
        return Stream.iterate(
                        prefix,
                        folder -> !UnmanagedPrefix.isShared(folder) && !Prefixes.isSystemPrefix(folder),
                        PosixPath::parent)
                .flatMap(folder -> byFolder.computeIfAbsent(folder, this::at).stream())
                .findFirst();
    }

    private Optional<Project> at(String folder) {
        if (PosixPath.name(folder).startsWith(".")
                || records.sysroot.folder(folder + "/conda-meta").isPresent()) {
            return Optional.empty();
        }
        for (Titles.Entry project : titles.all()) {
            List<String> clues = project.all(Known.Title::wholePrefix);
            if (clues.size() % 2 != 0) {
                throw new Refusal("the catalogue's whole-prefix of " + project.title()
                        + " must be a path and a regular expression");
            }
            for (int i = 0; i < clues.size(); i += 2) {
                Optional<String> version = version(
                        PosixPath.join(folder, clues.get(i)),
                        VersionClues.compiled(clues.get(i + 1), "whole-prefix", project));
                if (version.isPresent()) {
                    return Optional.of(new Project(
                            project.title(),
                            version.get(),
                            folder,
                            project.role(),
                            extent.pointsInto(folder) || extent.scans(folder)));
                }
            }
        }
        return Optional.empty();
    }

    /** Present if the clue matches, and then empty if it has no group. */
    private Optional<String> version(String place, Pattern line) {
        return records.lines(place)
                .map(List::stream)
                .orElseGet(() -> records.sysroot.glob(place, Sysroot.PASSING_OVER).stream()
                        .flatMap(found -> records.names(found).stream()))
                .map(line::matcher)
                .filter(Matcher::matches)
                .map(match -> match.groupCount() == 0 ? "" : Objects.toString(match.group(1), ""))
                .findFirst();
    }
}
