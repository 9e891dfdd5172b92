package ldscope.packages.managers;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import ldscope.packages.Project;
import ldscope.packages.Titles;

/** Joins the packages that one project was split into: by the catalogue, or else by their source and its version. */
final class Joining {
    private record Member(ListedPackage listed, String source, Optional<Titles.Match> match) {
        List<String> key() {
            String title = match.map(known -> known.project().title()).orElse(source);
            return List.of(
                    title, match.filter(known -> known.project().isBundle()).isPresent() ? "" : listed.release);
        }

        int rank() {
            return match.map(Titles.Match::rank).orElse(listed.name.length());
        }
    }

    private Joining() {}

    static Map<ListedPackage, Project> of(
            DatabaseContents stored, boolean namesSources, Titles titles, Set<String> requested) {
        Map<List<String>, List<Member>> groups = new HashMap<>();
        Set<List<String>> sources = stored.packages().stream()
                .map(listed -> List.of(listed.source, listed.release))
                .collect(Collectors.toSet());
        for (ListedPackage listed : stored.packages()) {
            String source = namesSources ? listed.source : whole(listed, sources);
            Member member = new Member(
                    listed,
                    source,
                    titles.ofPackage(listed.name)
                            .or(() -> titles.ofPackage(listed.source))
                            .or(() -> titles.ofPackage(source)));
            groups.computeIfAbsent(member.key(), key -> new ArrayList<>()).add(member);
        }
        Map<ListedPackage, Project> projects = new HashMap<>();
        for (List<Member> members : groups.values()) {
            Member first = Collections.min(members, Comparator.comparingInt(Member::rank));
            Optional<Titles.Entry> known = first.match().map(Titles.Match::project);

            String title =
                    known.map(Titles.Entry::title).orElse(namesSources ? first.listed().source : first.listed().name);
            Project project = new Project(
                    title,
                    first.listed().release,
                    stored.prefix(),
                    known.map(Titles.Entry::role).orElse(Project.Role.OTHER),
                    members.stream().anyMatch(member -> requested.contains(member.listed().name)));
            members.forEach(member -> projects.put(member.listed(), project));
        }
        return projects;
    }

    /** A package whose name extends that of another of its release, as a plugin's does, is a part of that. */
    private static String whole(ListedPackage listed, Set<List<String>> sources) {
        return IntStream.range(1, listed.source.length())
                .filter(end -> listed.source.charAt(end) == '-')
                .mapToObj(end -> listed.source.substring(0, end))
                .filter(start -> sources.contains(List.of(start, listed.release)))
                .findFirst()
                .orElse(listed.source);
    }
}
