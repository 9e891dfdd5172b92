package ldscope.analysis.advice;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import ldscope.analysis.world.World;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Change;
import ldscope.diagnosis.Facts;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Harm;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.diagnosis.evidence.TooNew;
import ldscope.diagnosis.fixes.Suspect;
import ldscope.graph.Edge;
import ldscope.packages.MachineKind;
import ldscope.shell.RuntimeOption.*;
import ldscope.source.container.Container;
import ldscope.sysroot.LoaderVariables;
import ldscope.sysroot.Mount;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/** Says which of a finding's files are the host's, and gives fixes that work where the root cannot be changed. */
final class ContainerAdvice implements Retelling {
    private final World world;
    private final Facts facts;
    private final Sysroot root;
    private final Container container;
    private final ContainerOptions words;
    private final ContainerFixes own;

    ContainerAdvice(World world, Facts facts, Container container) {
        this.world = world;
        this.facts = facts;
        this.root = facts.sysroot();
        this.container = container;
        this.words = new ContainerOptions(container);
        this.own = new ContainerFixes(facts, words);
    }

    @Override
    public Optional<Finding> of(Finding finding, UnaryOperator<Finding> tried) {
        if (!finding.programs().isEmpty()
                && finding.programs().stream().allMatch(path -> PosixPath.isWithin(path, Mount.HOST))) {
            return Optional.of(tried.apply(onHost(finding)));
        } else if (container.kind() == Container.Kind.PLAIN) {
            return Optional.empty();
        }
        List<RootFile> bound = boundFilesOf(finding);
        Finding told = worded(finding, bound);
        boolean inJob = root.mountOf(Mount.HOST).isPresent();
        List<Fix> usual = new ArrayList<>();
        if (finding.cause() != Cause.WRONG_LAUNCHER && !own.lacksDriver(finding)) {
            usual.addAll(finding.fixes());
        }
        List<Fix> fixes = new ArrayList<>();
        if (finding.severity() != Severity.NOTE) {
            fixes.addAll(own.of(told, bound));
            // The checker takes a variable back in the shell, which in a job is the host's.
            Suspect.of(finding, facts).stream()
                    .map(Suspect::undo)
                    .filter(undo -> inJob && undo.env().keySet().stream().noneMatch(own::isPassed))
                    .forEach(usual::add);
        }
        usual.forEach(fix -> inItsTerms(fix, told).ifPresent(fixes::add));
        Finding checked = tried.apply(told.withFixes(fixes));
        if (own.lacksDriver(finding)
                && !fixes.isEmpty()
                && checked.fixes().stream()
                        .map(Fix::text)
                        .noneMatch(fixes.get(0).text()::equals)) {
            // No image holds the driver, so there is no other way, whatever else comes of it.
            String text = fixes.get(0).text() + ". That leads to another error, which a check with it shows";
            return Optional.of(checked.withFixes(List.of(Fix.advice(text).ranked(Harm.PACKAGE))));
        }
        return Optional.of(checked.withFixes(checked.fixes().stream()
                .flatMap(fix -> inJob || fix.env().isEmpty() ? Stream.of(fix) : inItsTerms(fix, told).stream())
                .toList()));
    }

    /** Those that it names, and then those on its way, last first. */
    private List<RootFile> boundFilesOf(Finding finding) {
        List<String> way = new ArrayList<>(
                finding.chain().stream().map(edge -> edge.to().id()).toList());
        Collections.reverse(way);
        return Stream.concat(finding.files().stream(), way.stream())
                .distinct()
                .filter(path -> root.mountOf(path)
                        .filter(mount -> !mount.reason().isRoot())
                        .isPresent())
                .flatMap(path -> root.file(path).stream())
                .toList();
    }

    private Finding worded(Finding finding, List<RootFile> bound) {
        Optional<Edge> tooNew = finding.edges().stream()
                .filter(edge -> TooNew.of(edge).isPresent())
                .findFirst();
        if (tooNew.isPresent()
                && (finding.kind() == Kind.MISSING_VERSION || finding.kind() == Kind.PLUGIN_UNLOADABLE)) {
            return tooNew(finding, tooNew.get());
        }
        List<String> details = new ArrayList<>(
                finding.details().stream().map(ContainerAdvice::asOnHost).toList());
        Set<Mount> told = new HashSet<>();
        bound.stream()
                .filter(file ->
                        told.size() < 2 && told.add(root.mountOf(file.path()).orElseThrow()))
                .forEach(file -> details.add(file.path() + " is bound from the host" + how(file)
                        + Mount.hostPath(file)
                                .filter(path -> !path.equals(file.path()))
                                .map(path -> ": it is " + path + " there.")
                                .orElse(".")));
        Optional<TooNew> further = finding.edges().stream()
                .filter(edge -> edge.answer() == Edge.Answer.NOT_FOUND)
                .flatMap(edge -> facts.graph().edges().stream().filter(other -> other.from() == edge.from()))
                .flatMap(edge -> TooNew.of(edge).stream())
                .findFirst();
        if (further.isPresent()) {
            // The loader names what is absent first, but installing that would only lead to the next error.
            RootFile library = further.get().library();
            String message = finding.subject() + " is not found; " + library.name() + ", bound from the host"
                    + how(library) + ", needs it, and a newer " + further.get().part() + " than the image has";
            return finding.retold(message, details).as(Cause.BOUND_TOO_NEW);
        } else if (own.lacksDriver(finding) && container.has(Gpu.Vendor.NV) && finding.severity() != Severity.NOTE) {
            // An image that is itself the source says so in its caveats.
            if (world.source().container().isEmpty()) {
                details.add("--nv binds what the host's ld.so.cache lists, and that of " + container.hostName()
                        + " has no NVIDIA driver.");
            }
            return finding.retold(finding.message(), details).as(Cause.NOTHING_BOUND);
        }
        return finding.retold(asOnHost(finding.message()), details);
    }

    private Finding tooNew(Finding finding, Edge edge) {
        TooNew lack = TooNew.of(edge).orElseThrow();
        List<String> details = new ArrayList<>();
        details.add(lack.library().path() + " is the host's"
                + Mount.hostPath(lack.library())
                        .filter(path -> !path.equals(lack.library().path()))
                        .map(" "::concat)
                        .orElse("")
                + ", and " + lack.provider().path() + " is the image's.");
        BindFixes.hiddenBy(edge.example().request().by())
                .ifPresent(copy ->
                        details.add("The image has its own, " + copy.path() + ", which comes later in the search."));
        List<String> others = finding.edges().stream()
                .filter(other -> other.from() != edge.from())
                .map(other -> other.from().label())
                .distinct()
                .toList();
        if (!others.isEmpty()) {
            details.add(Words.subjects(others, "need") + " a newer " + lack.part() + " too.");
        }
        return finding.retold(lack.message(how(lack.library())), details).as(Cause.BOUND_TOO_NEW);
    }

    /** Such as " by --nv". */
    private String how(RootFile bound) {
        return root.mountOf(bound.path())
                .map(mount -> switch (mount.reason()) {
                    case NV, ROCM ->
                        " by " + new Gpu(Gpu.Vendor.valueOf(mount.reason().name()), true).typed();
                    case AUTOMATIC -> " with all of " + mount.target();
                    default -> "";
                })
                .orElse("");
    }

    /** A variable is the runtime's to set, a package of the host's is installed there, and the image changes only by its recipe. */
    private Optional<Fix> inItsTerms(Fix fix, Finding finding) {
        if (!fix.changes().isEmpty() && fix.env().size() == fix.changes().size()) {
            boolean losesDriver = own.hasDriver()
                    && container.kind() == Container.Kind.APPTAINER
                    && !fix.env()
                            .getOrDefault(LoaderVariables.LIBRARY_PATH, Container.LIBS)
                            .contains(Container.LIBS);
            Fix set = words.fix(
                    fix.text(),
                    fix.harm(),
                    fix.env().entrySet().stream()
                            .map(entry -> ContainerOptions.variable(entry.getKey(), entry.getValue()))
                            .toList());
            return losesDriver ? Optional.empty() : Optional.of(with(fix, set.text(), set.changes(), ""));
        } else if (finding.cause() == Cause.BOUND_TOO_NEW
                && (fix.command().isEmpty()
                        || !fix.changes().isEmpty()
                        || finding.subject().startsWith("GLIBC_")
                        || finding.kind() == Kind.NOT_FOUND)) {
            // No update of a package brings a later glibc.
            return Optional.empty();
        } else if (fix.command().isEmpty()) {
            boolean installs = fix.harm() == Harm.PACKAGE && finding.cause() == Cause.ABSENT_LIBRARY;
            return Optional.of(installs ? Fix.advice(MachineKind.CONTAINER.howToGet(finding.subject())) : fix);
        }
        Optional<Mount> ofHost = root.mounts().stream()
                .filter(mount -> !mount.reason().isRoot()
                        && mount.reason() != Mount.Reason.OWN
                        && fix.command().matches("(?s).*[ ']" + Pattern.quote(mount.target()) + "([/' ].*)?"))
                .findFirst();
        if (ofHost.isPresent()) {
            // An edit would give the host's file a path that only the container has.
            String command =
                    fix.run().replace(ofHost.get().target(), ofHost.get().source());
            return fix.changes().isEmpty()
                    ? Optional.of(with(fix, "On the host: " + lowered(fix.text()), List.of(), command))
                    : Optional.empty();
        }
        List<Change> inRecipe = fix.changes().stream()
                .<Change>map(change -> new Change.Typed(change.shell().replace("sudo ", ""), List.of(change)))
                .toList();
        return Optional.of(with(
                        fix,
                        "In the image's recipe: " + lowered(fix.text()),
                        inRecipe,
                        fix.run().replace("sudo ", ""))
                .ranked(fix.harm() == Harm.BORROW ? Harm.BORROW : Harm.REBUILD));
    }

    private static String lowered(String sentence) {
        return sentence.substring(0, 1).toLowerCase(Locale.ROOT) + sentence.substring(1);
    }

    private static Fix with(Fix fix, String text, List<Change> changes, String run) {
        return new Fix(text, changes, fix.check(), fix.harm(), run, fix.costs(), fix.unchecked());
    }

    /** The rules saw a process of the host through the container's root and variables. */
    private Finding onHost(Finding finding) {
        return finding.retold(
                        asOnHost(finding.message()),
                        finding.details().stream()
                                .map(ContainerAdvice::asOnHost)
                                .toList())
                .withFixes(finding.fixes().stream()
                        .map(fix -> with(
                                fix,
                                asOnHost(fix.text()),
                                fix.changes().stream().map(this::onHost).toList(),
                                asOnHost(fix.run())))
                        .toList());
    }

    private Change onHost(Change change) {
        if (!(change instanceof Change.SetVariable set)) {
            return new Change.Typed(asOnHost(change.shell()), List.of(change));
        }
        List<String> inside =
                LoaderVariables.entries(set.name(), facts.conditions().variable(set.name()));
        List<String> added = LoaderVariables.entries(set.name(), set.value()).stream()
                .filter(entry -> !inside.contains(entry))
                .map(ContainerAdvice::asOnHost)
                .toList();
        boolean isList = set.name().endsWith("PATH") || set.name().equals(LoaderVariables.PRELOAD);
        return new Change.SetVariable(
                set.name(),
                isList && !added.isEmpty()
                        ? world.shell()
                                .withFirst(set.name(), String.join(":", added))
                                .variable(set.name())
                        : asOnHost(set.value()));
    }

    private static String asOnHost(String text) {
        return text.replace(Mount.HOST + "/", "/");
    }
}
