package ldscope.analysis;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Change;
import ldscope.diagnosis.Facts;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Harm;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.evidence.TooNew;
import ldscope.diagnosis.fixes.Suspect;
import ldscope.graph.Edge;
import ldscope.shell.Quoting;
import ldscope.shell.RuntimeOption.*;
import ldscope.source.container.Container;
import ldscope.sysroot.LoaderVariables;
import ldscope.sysroot.Mount;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;

/** Says which of a finding's files are the host's, and gives fixes that work where the root cannot be changed. */
final class RuntimeAdvice implements Retelling {
    private final World world;
    private final Facts facts;
    private final Container container;
    private final RuntimeFixes own;

    RuntimeAdvice(World world, Facts facts, Container container) {
        this.world = world;
        this.facts = facts;
        this.container = container;
        this.own = new RuntimeFixes(facts, container);
    }

    @Override
    public Optional<Finding> of(Finding finding, UnaryOperator<Finding> tried) {
        if (!finding.programs().isEmpty()
                && finding.programs().stream().allMatch(path -> PosixPath.isWithin(path, Mount.HOST))) {
            return Optional.of(tried.apply(onHost(finding)));
        } else if (container.kind() == Container.Kind.PLAIN) {
            return Optional.empty();
        }
        Finding told = worded(finding);
        boolean inJob = !world.containers().entered().isEmpty();
        Stream<Fix> undone = inJob
                ? Suspect.of(finding, facts).stream()
                        .map(Suspect::undo)
                        .filter(undo -> undo.env().keySet().stream().noneMatch(own::isPassed))
                : Stream.empty();
        List<Fix> proposed = own.of(told);
        Stream<Fix> usual =
                told.cause() == Cause.WRONG_LAUNCHER || told.cause() == Cause.NOTHING_BOUND || own.lacksDriver(told)
                        ? Stream.empty()
                        : finding.fixes().stream();
        Finding checked = tried.apply(told.withFixes(Stream.concat(
                        proposed.stream(), Stream.concat(undone, usual).flatMap(fix -> inItsTerms(fix, told).stream()))
                .toList()));
        // The checker adds fixes that take a variable back. In a job those are the shell's.
        return Optional.of(checked.withFixes(checked.fixes().stream()
                .flatMap(fix -> inJob || fix.env().isEmpty() ? Stream.of(fix) : inItsTerms(fix, told).stream())
                .toList()));
    }

    private Finding worded(Finding finding) {
        List<String> details = new ArrayList<>(
                finding.details().stream().map(RuntimeAdvice::asOnHost).toList());
        List<RootFile> bound = own.boundFilesOf(finding);
        for (RootFile file : bound.subList(0, Math.min(bound.size(), 2))) {
            details.add(file.path() + " is bound from the host" + own.how(file)
                    + Mount.hostPath(file)
                            .filter(path -> !path.equals(file.path()))
                            .map(path -> ": it is " + path + " there.")
                            .orElse("."));
        }
        Optional<Edge> tooNew = finding.edges().stream()
                .filter(edge -> TooNew.of(edge).isPresent())
                .findFirst();
        if (tooNew.isPresent()
                && (finding.kind() == Kind.MISSING_VERSION || finding.kind() == Kind.PLUGIN_UNLOADABLE)) {
            TooNew lack = TooNew.of(tooNew.get()).orElseThrow();
            return finding.retold(lack.message(own.how(lack.library())), details)
                    .as(Cause.BOUND_TOO_NEW);
        } else if (own.lacksDriver(finding) && container.has(Gpu.Vendor.NV) && !own.hasGpuLibraries()) {
            details.add("--nv binds what the loader's cache lists on the host, and that of " + container.hostName()
                    + " has no NVIDIA driver.");
            return finding.retold(finding.message(), details).as(Cause.NOTHING_BOUND);
        }
        return finding.retold(asOnHost(finding.message()), details);
    }

    /** A variable is the runtime's to set. A file of the host is edited there, and one of the image in its recipe. */
    private Optional<Fix> inItsTerms(Fix fix, Finding finding) {
        if (!fix.changes().isEmpty() && fix.env().size() == fix.changes().size()) {
            List<Env> options = fix.env().entrySet().stream()
                    .map(set -> own.variable(set.getKey(), set.getValue()))
                    .toList();
            boolean losesDriver = own.hasGpuLibraries()
                    && container.kind() == Container.Kind.APPTAINER
                    && !fix.env()
                            .getOrDefault(LoaderVariables.LIBRARY_PATH, Container.LIBS)
                            .contains(Container.LIBS);
            return losesDriver
                    ? Optional.empty()
                    : Optional.of(
                            with(fix, fix.text() + ", with " + own.spelled(options), List.of(own.change(options)), ""));
        } else if (fix.command().isEmpty()) {
            return finding.cause() == Cause.BOUND_TOO_NEW ? Optional.empty() : Optional.of(fix);
        } else if (fix.changes().isEmpty()
                || own.boundFilesOf(finding).stream()
                        .noneMatch(file -> fix.command().contains(Quoting.quote(file.path())))) {
            List<Change> inRecipe = fix.changes().stream()
                    .<Change>map(change -> new Change.Typed(change.shell().replace("sudo ", ""), List.of(change)))
                    .toList();
            // No update of a package brings a later C library.
            return finding.cause() == Cause.BOUND_TOO_NEW && TooNew.isOfGlibc(finding.subject())
                    ? Optional.empty()
                    : Optional.of(with(
                                    fix,
                                    fix.text() + ", in the image's recipe",
                                    inRecipe,
                                    fix.run().replace("sudo ", ""))
                            .ranked(fix.harm() == Harm.BORROW ? Harm.BORROW : Harm.REBUILD));
        }
        // Such an edit would give the host's file a path that only the image has.
        return Optional.empty();
    }

    private static Fix with(Fix fix, String text, List<Change> changes, String run) {
        return new Fix(text, changes, fix.check(), fix.harm(), run, fix.costs(), fix.unchecked());
    }

    /** The rules saw a process of the host through the container's root and variables. */
    private Finding onHost(Finding finding) {
        return finding.retold(
                        asOnHost(finding.message()),
                        finding.details().stream().map(RuntimeAdvice::asOnHost).toList())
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
                .map(RuntimeAdvice::asOnHost)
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
