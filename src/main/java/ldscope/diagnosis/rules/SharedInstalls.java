package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Change;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Harm;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.elf.Tokens;
import ldscope.graph.Edge;
import ldscope.graph.Node;
import ldscope.packages.Manager;
import ldscope.packages.Prefixes;
import ldscope.shell.Quoting;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/** What makes an install that works for its owner fail, or be unsafe, for others. Only a scan asks, and not of what is in a home or the system's. */
public final class SharedInstalls implements DiagnosticRule {
    private static final Pattern HOME =
            Pattern.compile("(/root|(?:/[^/]+){0,2}/(?:home\\d*|homes|[Uu]sers)/[^/]+)(?:/.*)?");
    private static final int OTHERS_READ = 04;
    private static final int OTHERS_WRITE = 02;
    private static final int OTHERS_ENTER = 01;

    /** Any other manager's packages keep the paths of a build farm, which mean nothing at a site. */
    private static final Set<Manager> BUILT_HERE = Set.of(Manager.INFERRED, Manager.SPACK, Manager.EASYBUILD);

    @Override
    public List<Claim> claims(Evidence evidence) {
        // Trying a fix changes no permission.
        if (!evidence.inFull
                || !evidence.facts.inventory().named().isEmpty()
                || !evidence.launched().isEmpty()) {
            return List.of();
        }
        Permissions permissions = new Permissions(evidence.sysroot);
        Map<String, List<RootFile>> closed = new TreeMap<>();
        Map<String, List<RootFile>> unsafe = new TreeMap<>();
        for (Node node : evidence.graph.nodes()) {
            RootFile file = node.file().orElse(null);
            if (file == null
                    || node.install().equals(Prefixes.SYSTEM)
                    || HOME.matcher(file.path()).matches()
                    || !evidence.owners.isExamined(file.path())) {
                continue;
            }
            closedTo(node, file, evidence, permissions)
                    .forEach(path -> closed.computeIfAbsent(path, first -> new ArrayList<>())
                            .add(file));
            for (String folder : searchPath(file)) {
                if (permissions.isUnsafe(folder)
                        && BUILT_HERE.contains(evidence.owners.of(file).manager())) {
                    unsafe.computeIfAbsent(folder, first -> new ArrayList<>()).add(file);
                }
            }
        }
        List<Claim> claims = new ArrayList<>();
        closed.forEach((path, files) -> claims.add(
                Claim.about(Cause.UNREADABLE_TO_OTHERS, files, left -> unreadable(path, left, permissions))));
        unsafe.forEach((folder, files) ->
                claims.add(Claim.about(Cause.UNSAFE_SEARCH_PATH, files, left -> unsafe(folder, left))));
        return claims;
    }

    private static List<String> searchPath(RootFile file) {
        return Tokens.words(
                file.elf().flatMap(elf -> elf.runpath().or(elf::rpath)).orElse(""), ":");
    }

    /** What keeps others from a library that this file needs, though they get to the file; or from the file, in a prefix that is open. */
    private static Stream<String> closedTo(Node node, RootFile file, Evidence evidence, Permissions permissions) {
        String prefix = node.install();
        Optional<String> own = permissions.closed(file.path(), prefix);
        if (own.isPresent()) {
            // An install that a licence keeps to one group is closed on purpose.
            boolean isOwnersAlone =
                    (permissions.of(own.get()) & 070) == 0 && !own.get().equals(file.path());
            return isOwnersAlone
                            && (permissions.of(prefix) & OTHERS_ENTER) != 0
                            && file.name().contains(".so")
                    ? own.stream()
                    : Stream.empty();
        }
        return evidence.graph.whole().outgoingEdgesOf(node).stream()
                .filter(edge ->
                        edge.kind() == Edge.Kind.NEEDED && !edge.to().install().equals(Prefixes.SYSTEM))
                .flatMap(edge -> edge.to().file().stream())
                .filter(library ->
                        permissions.closed(file.path(), library.path()).isEmpty())
                .flatMap(library -> permissions.closed(library.path(), file.path()).stream())
                .distinct();
    }

    private static Finding unreadable(String path, List<RootFile> files, Permissions permissions) {
        Finding.Builder finding = Finding.of(
                        Kind.FRAGILE_PATH,
                        Severity.WARNING,
                        path,
                        "Other users cannot read " + path + " (mode " + Integer.toOctalString(permissions.of(path))
                                + ")")
                .detail("It works for its owner. For anyone else, " + Words.subjects(files, RootFile::name, "fail")
                        + " to load.")
                .fix(Fix.running("Open it to all", "chmod -R a+rX " + Quoting.quote(path), Harm.SITE));
        return with(finding.file(path), files);
    }

    private static Finding unsafe(String folder, List<RootFile> files) {
        boolean isHome = HOME.matcher(folder).matches();
        Finding.Builder finding = Finding.of(
                        Kind.FRAGILE_PATH,
                        Severity.WARNING,
                        folder,
                        Words.subjects(files, RootFile::name, "look") + " for libraries in " + folder
                                + (isHome ? ", in someone's home" : ", where anyone may write"))
                .detail(
                        isHome
                                ? "What its owner puts there is loaded for every user, and it may be gone or closed on another node."
                                : "A library that anyone puts there runs as whoever starts the program.");
        List<Change> edits = new ArrayList<>();
        for (RootFile file : files) {
            List<String> kept = searchPath(file).stream()
                    .filter(entry -> !entry.equals(folder))
                    .toList();
            edits.add(Change.SetSearchPath.of(file, kept));
        }
        finding.fix(Fix.of("Take it off the search path", edits))
                .fix(Fix.advice("Install what comes from there beside it, and link it again without that path"));
        return with(finding, files);
    }

    private static Finding with(Finding.Builder finding, List<RootFile> files) {
        files.forEach(file -> finding.file(file.path()).program(file.path()));
        return finding.build();
    }

    /** Where a source does not keep them, all is taken to be as usual. */
    private static final class Permissions {
        private final Sysroot root;
        private final Map<String, Integer> known = new HashMap<>();
        private final Map<String, Boolean> unsafe = new HashMap<>();

        Permissions(Sysroot root) {
            this.root = root;
        }

        int of(String realPath) {
            return known.computeIfAbsent(
                    realPath, path -> root.tree().permissions(path).orElse(0755));
        }

        /** The outermost part of a path that is closed to others, below where it parts from another. */
        Optional<String> closed(String path, String other) {
            String found = (of(path) & OTHERS_READ) == 0 && path.contains(".so") ? path : null;
            for (String folder = PosixPath.parent(path);
                    !PosixPath.isWithin(other, folder);
                    folder = PosixPath.parent(folder)) {
                found = (of(folder) & OTHERS_ENTER) == 0 ? folder : found;
            }
            return Optional.ofNullable(found);
        }

        boolean isUnsafe(String folder) {
            return unsafe.computeIfAbsent(
                    folder, path -> path.startsWith("/") && (HOME.matcher(path).matches() || anyoneWrites(path)));
        }

        /** Into the folder, or where it would be made. */
        private boolean anyoneWrites(String folder) {
            String nearest = folder;
            while (root.lacks(nearest) && nearest.length() > 1) {
                nearest = PosixPath.parent(nearest);
            }
            return root.folder(nearest)
                    .filter(found -> (of(found.path()) & OTHERS_WRITE) != 0)
                    .isPresent();
        }
    }
}
