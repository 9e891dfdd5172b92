package ldscope.paste;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import ldscope.catalogue.Knowledge;
import ldscope.catalogue.Known;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.Impact;
import ldscope.elf.Soname;
import ldscope.packages.Place;
import ldscope.packages.Prefixes;
import ldscope.paste.clues.Clue.Resolved;
import ldscope.paste.clues.Clue.Unbound;
import ldscope.paste.clues.Mention;
import ldscope.paste.clues.Passage;
import ldscope.paste.clues.Passage.Origin;
import ldscope.paste.clues.Span;
import ldscope.sysroot.LoaderVariables;
import ldscope.sysroot.PosixPath;

/** What the paths in a listing give away: stubs, GPU libraries, and libraries that do not belong in one process. */
final class LoadedFiles {
    private final List<Passage> passages;
    private final Context context;
    private final Knowledge catalogue;
    private final Map<String, List<Mention<Unbound>>> unbound;
    private final Map<String, List<String>> unboundFiles;
    private final Set<String> explained = new HashSet<>();
    /** By message, since a job prints the same listing for every rank. */
    private final Map<String, Draft> findings = new LinkedHashMap<>();

    LoadedFiles(List<Passage> passages, Context context) {
        this.passages = passages;
        this.context = context;
        this.catalogue = context.catalogue;
        this.unbound = Mention.of(passages, Unbound.class, Bindings::file);
        this.unboundFiles = unbound.keySet().stream().collect(groupingBy(LoadedFiles::identity));
    }

    /** The linker, the loader and ldd each name one library by a different link. */
    private static String identity(String path) {
        return install(path) + " " + Soname.stem(path);
    }

    private static String install(String path) {
        return Prefixes.of(PosixPath.normalize(path));
    }

    List<Draft> findings() {
        Mention.of(passages, Resolved.class, Resolved::path).values().forEach(this::gpu);
        for (Passage passage : passages) {
            mixedFamilies(passage);
            generations(passage);
            borrowed(passage);
        }
        return List.copyOf(findings.values());
    }

    /** The files whose undefined symbols the findings put down to a mixed family. */
    Set<String> explained() {
        return explained;
    }

    private Draft add(Kind kind, Severity severity, String subject, String message) {
        Draft finding = new Draft(kind, severity, subject, message);
        findings.putIfAbsent(message, finding);
        return finding;
    }

    private void gpu(List<Mention<Resolved>> seen) {
        String name = seen.get(0).clue().name();
        String path = seen.get(0).clue().path();
        Optional<String> label = catalogue.gpu(name).map(group -> name + " (" + group.name() + ")");
        Draft finding;
        if (label.isPresent() && catalogue.liesAmongStubs(path, name)) {
            finding = add(
                            Kind.GPU_STUB,
                            Mention.impact(seen).severityOfStub(),
                            name,
                            name + " is loaded from a stubs folder: " + path)
                    .cause(stub(path))
                    .detail("A stub is only for linking. It loads, and then finds no GPU.");
        } else if (label.isEmpty()
                || seen.stream().noneMatch(each -> each.passage().origin() == Origin.LDD)) {
            // A log or a backtrace also has what is opened later, so it does not show what is needed to start.
            return;
        } else if (Mention.onlyPlugins(seen)) {
            finding = add(
                    Kind.OPTIONAL_GPU,
                    Severity.NOTE,
                    name,
                    label.get() + " is found at " + path + ", and only a plugin needs it");
        } else {
            finding = add(
                    Kind.HARD_GPU,
                    Severity.NOTE,
                    name,
                    label.get() + " is needed at start-up, so a node without " + path + " will fail");
        }
        finding.file(path).cite(seen);
    }

    private Cause stub(String path) {
        String folder = PosixPath.parent(path);
        String advice = "Take " + folder + " off LD_LIBRARY_PATH";
        return context.bringer(path).equals(Optional.of(LoaderVariables.LIBRARY_PATH))
                ? Cause.certain("stub", "LD_LIBRARY_PATH names " + folder + ".", advice)
                : Cause.certain(
                        "stub",
                        folder + " is on the run-time search path.",
                        advice + ", the RPATH or ld.so.conf, whichever names it");
    }

    /** Conda's library in a program from elsewhere. It is only a note, since the program may have been built in that environment. */
    private void borrowed(Passage passage) {
        if (passage.origin() != Origin.LDD
                || Place.of(passage.subject())
                        .filter(home -> !home.is(Place.Installer.CONDA))
                        .isEmpty()) {
            return;
        }
        members(passage)
                .filter(found -> Place.liesIn(found.clue().path(), Place.Installer.CONDA))
                .findFirst()
                .ifPresent(found -> {
                    String name = found.clue().name();
                    String path = found.clue().path();
                    String message = passage.subjectName().orElseThrow() + " is no part of "
                            + Place.of(path).orElseThrow().title() + ", but takes " + name + " from it";
                    add(Kind.SHADOWED, Severity.NOTE, name, message)
                            .weigh(new Binding("", "", "", path, passage, context).signs("borrowed"))
                            .file(path)
                            .cite(List.of(found));
                });
    }

    private void mixedFamilies(Passage passage) {
        Map<String, List<Mention<Resolved>>> families = new LinkedHashMap<>();
        members(passage)
                .forEach(found -> family(found.clue().name())
                        .ifPresent(family -> families.computeIfAbsent(family, unused -> new ArrayList<>())
                                .add(found)));
        families.forEach((family, members) -> {
            Map<String, List<String>> installs = members.stream()
                    .map(Mention::clue)
                    .collect(groupingBy(
                            found -> install(found.path()), LinkedHashMap::new, mapping(Resolved::name, toList())));
            // Two majors of one library are no mix that a search path could undo.
            int stems =
                    Mention.values(members, found -> Soname.stem(found.name())).size();
            if (installs.size() > 1 && stems > 1) {
                mixed(family, installs, members);
            }
        });
    }

    private Optional<String> family(String library) {
        Optional<String> family = catalogue.family(library).map(Known.Family::name);
        if (family.isPresent() || !catalogue.isRuntime(library)) {
            return family;
        }
        return context.suppliers
                .ofLibrary(library)
                .filter(supplier -> supplier.section().withLoader())
                .map(Supplier::name);
    }

    /** The libraries whose install the text shows; a relative path could be in any. A stub has its own finding. */
    private Stream<Mention<Resolved>> members(Passage passage) {
        String subject = passage.subject();
        Stream<Mention<Resolved>> itself = subject != null
                ? Stream.of(new Mention<>(new Resolved(PosixPath.name(subject), subject), passage, new Span(0, 0)))
                : Stream.empty();
        return Stream.concat(itself, passage.mentions(Resolved.class))
                .filter(found -> found.clue().path().startsWith("/")
                        && !catalogue.liesAmongStubs(
                                found.clue().path(), found.clue().name()));
    }

    private void mixed(String family, Map<String, List<String>> installs, List<Mention<Resolved>> members) {
        List<String> paths = Mention.values(members, Resolved::path);
        List<String> failing = paths.stream()
                .flatMap(path -> unboundFiles.getOrDefault(identity(path), List.of()).stream())
                .distinct()
                .toList();
        explained.addAll(failing);
        // The first install is the one that was asked for first, so the odd one out is the last.
        List<String> others = List.copyOf(installs.values()).get(installs.size() - 1);
        String odd = others.get(others.size() - 1);
        String folder = PosixPath.parent(PosixPath.normalize(failing.isEmpty() ? paths.get(0) : failing.get(0)));
        Draft finding = add(
                Kind.MIXED_FAMILY,
                Impact.PROGRAM.severityOfMix(!failing.isEmpty()),
                odd,
                family + " comes from " + installs.size() + " installs: " + Words.list(installs.keySet()));
        Signs signs = new Signs("mixed", context)
                .about(odd, context.suppliers.ofLibrary(odd))
                .put("family", family)
                .put("folder", folder)
                .flag("fails", !failing.isEmpty());
        paths.stream()
                .filter(path -> !install(path).equals(install(folder + "/")))
                .forEach(signs::bringing);
        finding.weigh(signs);
        installs.forEach((install, names) -> finding.detail(Words.list(names) + " from " + install + "."));
        paths.forEach(path -> Place.hwcaps(path).ifPresent(finding::detail));
        paths.forEach(finding::file);
        for (String file : failing) {
            List<Mention<Unbound>> seen = unbound.getOrDefault(file, List.of());
            finding.cite(seen)
                    .detail(PosixPath.name(file) + " needs " + Bindings.symbols(seen) + ", which nothing defines.");
        }
        finding.cite(members);
    }

    private void generations(Passage passage) {
        for (List<Mention<Resolved>> copies :
                Mention.of(List.of(passage), Resolved.class, this::role).values()) {
            List<String> names = Mention.values(copies, Resolved::name);
            if (names.size() > 1 && !catalogue.isRuntime(names.get(0))) {
                Draft finding = add(
                                Kind.CO_LOADED,
                                Severity.WARNING,
                                names.get(0),
                                Words.list(names) + " are in one process")
                        .cause(Cause.certain(
                                "two-builds",
                                "Parts of the process were built against different ones.",
                                "Rebuild those parts against one of them"))
                        .detail("Where their symbols overlap, the one that is loaded first answers for both.");
                Mention.values(copies, Resolved::path).forEach(finding::file);
                finding.cite(copies);
            }
        }
    }

    /** What a library is one implementation or one generation of. */
    private String role(Resolved library) {
        return catalogue
                .first(library.name(), Known.Implementation.class)
                .filter(known -> catalogue.generations(library.name()).isEmpty() && !known.fatal())
                .map(Known.Implementation::of)
                .orElse(catalogue.generation(library.name()));
    }
}
