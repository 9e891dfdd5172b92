package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.diagnosis.evidence.Groups;
import ldscope.diagnosis.evidence.Symptoms;
import ldscope.elf.Soname;
import ldscope.graph.Edge;
import ldscope.graph.Use;
import ldscope.loader.Request;
import ldscope.packages.InstalledPackage;
import ldscope.packages.Listing;
import ldscope.packages.Project;
import ldscope.plugin.Languages;
import ldscope.sysroot.Entry;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Sysroot;

/** Libraries and programs that an installed package lists, but that are gone or are links to nothing. */
public final class GoneFiles implements DiagnosticRule {
    private static final int MOST_TOLD = 4;

    @Override
    public List<Claim> claims(Evidence evidence) {
        Map<InstalledPackage, List<Listing>> byOwner =
                Groups.by(evidence.owners.gone(evidence.facts.inventory().libraries()), Listing::owner);
        if (byOwner.isEmpty()) {
            return List.of();
        }
        Set<String> asked = new HashSet<>();
        Map<String, List<Use>> missed = new HashMap<>();
        for (Edge edge : evidence.graph.edges()) {
            if (edge.kind() != Edge.Kind.INFERRED) {
                asked.add(edge.name());
                for (String name : namesOf(evidence, edge)) {
                    missed.computeIfAbsent(Soname.stem(name), stem -> new ArrayList<>())
                            .addAll(edge.uses());
                }
            }
        }
        Function<Listing, Symptoms> symptoms = listing -> new Symptoms(
                Stream.of(listing.path(), evidence.sysroot.endOfLinks(listing.path()))
                        .flatMap(path -> missed.getOrDefault(Soname.stem(path), List.of()).stream())
                        .toList(),
                List.of());
        List<Claim> claims = new ArrayList<>();
        byOwner.forEach((owner, listings) -> claims.add(
                Claim.of(Cause.INCOMPLETE_PACKAGE, listings, symptoms, left -> finding(evidence, owner, left, asked))));
        return claims;
    }

    /** The name that is not found, or is found elsewhere for want of a file, and that of the file to which its link should lead. */
    private static List<String> namesOf(Evidence evidence, Edge edge) {
        Request request = edge.example().request();
        boolean isNotFound = edge.answer() == Edge.Answer.NOT_FOUND;
        Optional<Listing> lost =
                isNotFound ? evidence.damage.lost(request) : request.provider().flatMap(evidence.damage::replacedBy);
        return lost.map(listing -> List.of(edge.name(), listing.name()))
                .orElse(isNotFound ? List.of(edge.name()) : List.of());
    }

    private static Finding finding(
            Evidence evidence, InstalledPackage owner, List<Listing> listings, Set<String> asked) {
        List<Listing> links = listings.stream()
                .filter(listing -> target(evidence, listing).isPresent())
                .toList();
        List<Listing> files =
                listings.stream().filter(listing -> !links.contains(listing)).toList();
        List<String> names = (files.isEmpty() ? links : files)
                .stream().map(Listing::name).distinct().toList();
        String state = files.isEmpty()
                ? (names.size() == 1 ? " is a link to nothing" : " are links to nothing")
                : (names.size() == 1 ? " is gone" : " are gone");
        boolean matters = listings.stream().anyMatch(listing -> matters(listing, target(evidence, listing), asked));
        boolean breaksImport = listings.stream()
                .anyMatch(listing -> Languages.importedAs(listing.path()).isPresent());
        Finding.Builder finding = Finding.of(
                Kind.GONE_FILE,
                breaksImport ? Severity.ERROR : matters ? Severity.WARNING : Severity.NOTE,
                owner.name(),
                Words.list(names) + " of the package " + owner.label() + state);
        List<Listing> all = Stream.concat(files.stream(), links.stream()).toList();
        all.forEach(listing -> finding.file(listing.path()));
        for (Listing listing : all.subList(0, Math.min(all.size(), MOST_TOLD))) {
            Optional<String> link = target(evidence, listing).map(to -> " leads to " + to + ", which");
            finding.detail(listing.path() + link.orElse("") + " is not there.");
        }
        return finding.fix(evidence.packages.restore(owner)).build();
    }

    /**
     * Images are slimmed by deleting what nothing uses, and packages ship links into others that need not be installed. So it
     * takes a library that something asks for, or a part of the stack that was whole when it was installed.
     */
    private static boolean matters(Listing listing, Optional<String> target, Set<String> asked) {
        Project project = listing.owner().project();
        boolean isMain = project.role() != Project.Role.OTHER || project.requested();
        boolean wasWhole = target.isEmpty()
                || (listing.name().contains(".so.") && !target.get().contains("/"));
        // What gets slimmed most: tools, tests, the compiler's runtimes and the modules that nobody imports.
        boolean isCore = listing.isLibrary()
                ? Stream.of("/lib-dynload/", "/tests/").noneMatch(listing.path()::contains)
                : project.role() == Project.Role.MPI || project.role() == Project.Role.TRANSPORT;
        return asked.contains(listing.name())
                || (isMain && wasWhole && isCore && project.role() != Project.Role.CXX_RUNTIME);
    }

    private static Optional<String> target(Evidence evidence, Listing listing) {
        Sysroot sysroot = evidence.sysroot;
        return sysroot.folder(PosixPath.parent(listing.path()))
                .map(folder -> sysroot.tree().stat(PosixPath.join(folder.path(), listing.name())))
                .filter(Entry.Link.class::isInstance)
                .map(link -> ((Entry.Link) link).target());
    }
}
