package ldscope.desktop.state;

import java.io.File;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import ldscope.analysis.Analysis;
import ldscope.analysis.Loads;
import ldscope.analysis.Scenario;
import ldscope.analysis.TypedJob;
import ldscope.analysis.Workload;
import ldscope.analysis.site.SiteCheck;
import ldscope.catalogue.Knowledge;
import ldscope.diagnosis.Change;
import ldscope.diagram.Pictures;
import ldscope.plugin.Dlopen;
import ldscope.shell.RuntimeOption;
import ldscope.shell.RuntimeOption.Bind;
import ldscope.shell.RuntimeOption.Gpu;
import ldscope.source.Source;
import ldscope.source.Sources;
import ldscope.source.container.Container;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Progress;
import org.jspecify.annotations.Nullable;

/**
 * What to open, as the command line would name it. A settings file may lack any part but the first two.
 *
 * @param root the file system to look in, or nothing
 * @param against what it is compared with, if anything
 */
public record Target(
        String root,
        List<String> paths,
        Asked asked,
        @Nullable Target against) {
    /** What is asked of it besides whether it loads. */
    public record Asked(
            String job,
            String cwd,
            List<String> imports,
            List<String> modules,
            Map<String, String> variables,
            @Nullable Started started) {
        static final Asked NOTHING = new Asked("", "", List.of(), List.of(), Map.of(), null);

        public Asked {
            job = Objects.requireNonNullElse(job, "");
            cwd = Objects.requireNonNullElse(cwd, "");
            imports = imports == null ? List.of() : List.copyOf(imports);
            modules = modules == null ? List.of() : List.copyOf(modules);
            variables = variables == null ? Map.of() : Map.copyOf(variables);
        }
    }

    /** What an image is given from its host. */
    public record Started(String host, List<String> binds, List<Gpu.Vendor> gpus) {
        public Started {
            Objects.requireNonNull(host);
            binds = List.copyOf(binds);
            gpus = List.copyOf(gpus);
        }

        static Optional<Started> of(Container container) {
            return container
                    .host()
                    .map(host -> new Started(
                            new File(host.name()).exists() ? absolute(host.name()) : "/",
                            container.binds().stream().map(Bind::spec).toList(),
                            Stream.of(Gpu.Vendor.values())
                                    .filter(container::has)
                                    .toList()));
        }

        Stream<RuntimeOption> options() {
            return Stream.concat(
                    binds.stream().flatMap(spec -> Bind.parse(spec).stream()),
                    gpus.stream().map(vendor -> new Gpu(vendor, true)));
        }
    }

    public Target {
        Objects.requireNonNull(root);
        paths = List.copyOf(paths);
        asked = Objects.requireNonNullElse(asked, Asked.NOTHING);
    }

    public Target(String root, List<String> paths) {
        this(root, paths, Asked.NOTHING, null);
    }

    public static Target of(String path) {
        return new Target("", List.of(path));
    }

    public static Target ofJob(String root, String line, String cwd) {
        return new Target(root, List.of(), new Asked(line, cwd, List.of(), List.of(), Map.of(), null), null);
    }

    static Target ofImage(String image, Started started) {
        return new Target(image, List.of(), new Asked("", "", List.of(), List.of(), Map.of(), started), null);
    }

    Target against(Target left) {
        return new Target(root, paths, asked, left);
    }

    public static Target ofNodes(List<String> snapshots) {
        return new Target("", snapshots.stream().map(Target::absolute).toList());
    }

    /** How to open this again, from any folder. None if a side of it is no file, as when it came over ssh. */
    public static Optional<Target> of(Pictures pictures) {
        Optional<Target> right = of(pictures.analysis());
        return pictures.comparison().isEmpty()
                ? right
                : of(pictures.comparison().get().left()).flatMap(left -> right.map(its -> its.against(left)));
    }

    public static Optional<Target> of(Analysis analysis) {
        return of(analysis.source(), analysis.scenario());
    }

    public static Optional<Target> of(Source source, Scenario scenario) {
        boolean here = source.kind() == Source.Kind.THIS_MACHINE;
        if (!here && !new File(source.name()).exists()) {
            return Optional.empty();
        }
        String job = TypedJob.in(scenario).map(TypedJob::text).orElse("");
        Map<String, String> variables = new HashMap<>();
        for (Change change : scenario.changes()) {
            if (change instanceof Change.SetVariable set) {
                variables.put(set.name(), set.value());
            }
        }
        List<String> imports = scenario.workload().steps().stream()
                .filter(step -> step.cause() == Dlopen.Cause.IMPORT)
                .map(Dlopen::name)
                .toList();
        String cwd =
                scenario.cwd().orElse(here && !job.isEmpty() ? source.machine().cwd() : "");
        boolean whole = !job.isEmpty()
                || SiteCheck.isWhole(source)
                || (!here && (source.run().isPresent() || source.paths().equals(List.of("/"))));
        return Optional.of(new Target(
                here ? "/" : absolute(source.name()),
                whole ? List.of() : source.paths(),
                new Asked(
                        job,
                        cwd,
                        imports,
                        Loads.in(scenario),
                        variables,
                        source.container().flatMap(Started::of).orElse(null)),
                null));
    }

    private static String absolute(String path) {
        return Path.of(path).toAbsolutePath().normalize().toString();
    }

    public Optional<Target> left() {
        return Optional.ofNullable(against);
    }

    public Source open(Progress progress) {
        Optional<String> where = root.isEmpty() ? Optional.empty() : Optional.of(root);
        Source source =
                asked.job.isEmpty() ? Sources.open(where, paths, progress) : Sources.forJob(where, paths, progress);
        Started started = asked.started;
        return started == null
                ? source
                : source.startedWith(Stream.concat(Stream.of(Container.host(started.host, progress)), started.options())
                        .toList());
    }

    public Scenario scenario(Knowledge catalogue) {
        List<Dlopen> imports = asked.imports.stream().map(Dlopen::importing).toList();
        Scenario scenario = Scenario.under(catalogue)
                .but()
                .workload(asked.job.isEmpty() ? new Workload(imports) : new Workload(imports, TypedJob.of(asked.job)))
                .cwd(asked.cwd.isEmpty() ? Optional.empty() : Optional.of(asked.cwd))
                .changes(asked.variables.entrySet().stream()
                        .<Change>map(set -> new Change.SetVariable(set.getKey(), set.getValue()))
                        .toList())
                .build();
        return Loads.with(scenario, asked.modules);
    }

    /** The folder on this machine that holds it. */
    public Optional<Path> folder() {
        String place = (root.isEmpty() || root.equals("/")) && !paths.isEmpty() ? paths.get(0) : root;
        return Optional.ofNullable(Path.of(absolute(place)).getParent());
    }

    /** As the list of what was open shows it. */
    public String title() {
        StringBuilder title =
                new StringBuilder(left().map(left -> left.title() + " ↔ ").orElse(""));
        if (!asked.imports.isEmpty()) {
            title.append("import ").append(String.join(", ", asked.imports)).append(" in ");
        }
        String inside = asked.job.isEmpty() ? Source.inOneLine(paths) : "the job " + asked.job;
        title.append(inside);
        if (!root.isEmpty() && !root.equals("/")) {
            title.append(inside.isEmpty() ? root : " in " + root);
        }
        if (!asked.modules.isEmpty()) {
            title.append(" with ").append(String.join(" ", asked.modules));
        }
        if (asked.started != null) {
            asked.started.options().forEach(option -> title.append(" ").append(option.typed()));
            title.append(asked.started.host.equals("/") ? "" : " on " + PosixPath.name(asked.started.host));
        }
        return title.toString();
    }
}
