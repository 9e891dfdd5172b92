package ldscope.plugin;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.catalogue.Known;
import ldscope.elf.Reading;
import ldscope.elf.Soname;
import ldscope.loader.DlopenFlags;
import ldscope.loader.Load;
import ldscope.loader.LoadedObject;
import ldscope.loader.Loader;
import ldscope.loader.Outcome;
import ldscope.loader.ProcessImage;
import ldscope.loader.Request;
import ldscope.loader.Status;
import ldscope.shell.Syntax;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;
import ldscope.trace.Need;
import ldscope.trace.Recording;
import ldscope.trace.TracedLoad;
import ldscope.trace.TracedProcess;

/** Takes the steps of a recorded process through the loader. A step that opens what a host offers is that host's plugin. */
final class Replay {
    /** Reporting a failure may itself load a few modules. A process that loads more has got over it. */
    private static final int MOST_STEPS_WHILE_DYING = 5;

    private final Programs programs;
    private final Sysroot sysroot;
    private final Observation observation;
    private final TracedProcess traced;
    private final LoggedSearches logged;
    private final ProcessImage image;
    private final Program program;
    private final Map<String, LoadedObject> byStem = new HashMap<>();
    private final List<Hosted> offers = new ArrayList<>();
    private final Map<String, Hosted> offersByName = new HashMap<>();
    private final Set<Hosted> taken = new HashSet<>();
    private final Set<List<String>> failures = new HashSet<>();
    private final Map<Discovery, LoadedObject> hosts = new LinkedHashMap<>();
    private int discovered;

    private record Hosted(LoadedObject host, Offer offer) {}

    Replay(Programs programs, Loader loader, Sysroot sysroot, String path, RootFile file, Observation observation) {
        this.programs = programs;
        this.sysroot = sysroot;
        this.observation = observation;
        this.traced = observation.member().traced();
        this.logged = new LoggedSearches(
                observation,
                sysroot,
                Syntax.of(PosixPath.name(path)).filter(Syntax::launches).isPresent());
        this.image = loader.start(path, file, file.elf().orElseThrow(), logged);
        this.program = programs.begin(image, true);
    }

    Program run() {
        for (TracedLoad step : traced.steps()) {
            logged.turnTo(step);
            discover();
            take(step);
        }
        logged.turnTo(null);
        discover();
        for (int at = 0; at < offers.size(); at++) {
            Hosted hosted = offers.get(at);
            if (!taken.contains(hosted)
                    && (!hosted.offer().state().isTried() || isNew(hosted.offer()) || isRejectedUnseen(hosted))) {
                Programs.open(program, hosted.host(), hosted.offer());
                discover();
            }
        }
        if (observation.isWatched()) {
            missDrivers();
        }
        Set<String> loaded = image.objects().stream().map(LoadedObject::path).collect(Collectors.toSet());
        program.losses().removeIf(loss -> loss.files().stream().anyMatch(loaded::contains));
        hosts.forEach((discovery, host) -> program.losses()
                .addAll(discovery
                        .ifAbsent()
                        .apply(discovery.offers().stream()
                                .filter(offer -> isAbsent(host, offer))
                                .toList())));
        return program;
    }

    private boolean isAbsent(LoadedObject host, Offer offer) {
        return offer.state().isTried()
                && offer.names().stream()
                        .allMatch(name -> image.probe(host, name, offer.manner().flags())
                                        .requests()
                                        .get(0)
                                        .outcome()
                                instanceof Outcome.NotFound);
    }

    /** A file that the loader turns down is never mapped, so only a log shows that it was tried. */
    private boolean isRejectedUnseen(Hosted hosted) {
        return observation.isWatched()
                && hosted.offer().names().stream()
                        .flatMap(name -> name.contains("/") ? fileAt(name).stream() : Stream.empty())
                        .anyMatch(file -> file.elf().isEmpty());
    }

    /** Nor is a driver that is not there, which a library that is loaded would have asked for. */
    private void missDrivers() {
        Set<String> met = new HashSet<>();
        for (LoadedObject object : List.copyOf(image.objects())) {
            for (String name : programs.catalogue
                    .first(object.name(), Known.Opener.class)
                    .map(Known.Opener::opens)
                    .orElse(List.of())) {
                if (programs.catalogue.isGpuDriver(name) && met.add(name)) {
                    Load load = image.probe(object, name, DlopenFlags.LAZY_LOCAL);
                    if (load.requests().get(0).outcome() instanceof Outcome.NotFound) {
                        program.steps().add(new Program.Step(Dlopen.Cause.INFERRED, load));
                    }
                }
            }
        }
    }

    /** Only a what-if brings it, so the log cannot say whether it would be opened. */
    private boolean isNew(Offer offer) {
        return observation
                .baseline()
                .filter(before -> offer.names().stream().map(this::key).noneMatch(before.offered()::contains))
                .isPresent();
    }

    private void discover() {
        List<LoadedObject> objects = image.objects();
        objects.subList(discovered, objects.size())
                .forEach(object -> byStem.putIfAbsent(Soname.stem(object.name()), object));
        for (; discovered < objects.size(); discovered++) {
            LoadedObject host = objects.get(discovered);
            List<Discovery> found = programs.discoveries(program, host, byStem);
            found.forEach(discovery -> hosts.putIfAbsent(discovery, host));
            for (Offer offer : found.stream()
                    .flatMap(discovery -> discovery.offers().stream())
                    .toList()) {
                Hosted hosted = new Hosted(host, offer);
                offers.add(hosted);
                for (String name : offer.names()) {
                    offersByName.putIfAbsent(key(name), hosted);
                    if (offer.state().isTried()) {
                        observation.offered().add(key(name));
                    }
                }
            }
        }
    }

    /** A host and its log may spell one path differently. */
    private String key(String name) {
        return name.contains("/") ? fileAt(name).map(RootFile::path).orElse(name) : name;
    }

    private Optional<RootFile> fileAt(String path) {
        return sysroot.file(PosixPath.absolute(path, image.conditions().cwd()));
    }

    private Observation.Asked asked(TracedLoad step) {
        Need root = step.root();
        Optional<RootFile> file = observation.isWatched() ? fileAt(root.name()) : Optional.empty();
        if (file.isEmpty()) {
            return new Observation.Asked(root.by(), traced.nameOf(root.by()), root.name());
        }
        return observation
                .guesses()
                .computeIfAbsent(
                        root,
                        unused -> Askers.guess(
                                root.name(),
                                file.get(),
                                image,
                                name -> Optional.ofNullable(offersByName.get(key(name)))
                                        .map(Hosted::host),
                                programs.catalogue));
    }

    private void take(TracedLoad step) {
        String name = asked(step).name();
        if (step.kind() == TracedLoad.Kind.CLOSE) {
            image.close(name);
        } else if (step.kind() == TracedLoad.Kind.REOPEN && image.named(name).isPresent()) {
            image.dlopen(image.program(), name, flags(step));
        } else if (!isWithdrawn(name)) {
            opener(step).ifPresent(opener -> open(opener, nameFor(opener, step), step));
        }
    }

    /** A plugin that its host no longer looks for, under a what-if. */
    private boolean isWithdrawn(String name) {
        return observation
                        .baseline()
                        .filter(before -> before.offered().contains(key(name)))
                        .isPresent()
                && !observation.offered().contains(key(name));
    }

    /** None if a what-if keeps it from being loaded. */
    private Optional<LoadedObject> opener(TracedLoad step) {
        Optional<String> name = asked(step).opener();
        Optional<LoadedObject> opener = name.flatMap(image::named);
        if (opener.isPresent()
                || (name.isPresent()
                        && observation
                                .baseline()
                                .filter(before -> !isGone(before, name.get()))
                                .isPresent())) {
            return opener;
        }
        return Optional.ofNullable(offersByName.get(key(asked(step).name())))
                .map(Hosted::host)
                .or(() -> Optional.of(image.program()));
    }

    private static boolean isGone(Observation replayed, String name) {
        return replayed.departures().stream()
                .anyMatch(departure -> departure.kind() == Departure.Kind.GONE
                        && departure.name().equals(name));
    }

    /**
     * A library that opens a part in its own folder, as MKL does, or under its own release number, as cuDNN does, does so
     * whichever copy of it a what-if takes.
     */
    private String nameFor(LoadedObject opener, TracedLoad step) {
        String name = asked(step).name();
        if (observation.baseline().isEmpty() || opener == image.program()) {
            return name;
        }
        String was = asked(step).by();
        if (name.contains("/")) {
            String moved = PosixPath.join(PosixPath.parent(opener.openedAs()), PosixPath.name(name));
            return name.startsWith("/")
                            && PosixPath.parent(name).equals(PosixPath.parent(was))
                            && fileAt(moved).isPresent()
                    ? moved
                    : name;
        }
        String release = Soname.version(PosixPath.name(key(was)));
        String now = Soname.version(opener.file().name());
        return release.contains(".") && release.equals(Soname.version(name)) && !now.isEmpty()
                ? Soname.stem(name) + ".so." + now
                : name;
    }

    /** Where scopes are not logged, every library is taken as global unless a symbol was missed. */
    private DlopenFlags flags(TracedLoad step) {
        boolean global = step.isGlobal()
                || (!traced.showsScopes()
                        && traced.steps().stream()
                                .allMatch(other -> other.error().isEmpty()
                                        && (other.isLazy() || other.result() != TracedLoad.Result.FAILED)));
        return step.isLazy()
                ? global ? DlopenFlags.LAZY_GLOBAL : DlopenFlags.LAZY_LOCAL
                : global ? DlopenFlags.NOW_GLOBAL : DlopenFlags.NOW_LOCAL;
    }

    private void open(LoadedObject opener, String name, TracedLoad step) {
        if (step.result() != TracedLoad.Result.LOADED && loadsOnlyInTheory(opener, name, step)) {
            return;
        }
        Load load = image.dlopen(opener, name, flags(step));
        Outcome outcome = load.requests().get(0).outcome();
        boolean repeated = load.status() == Status.FAILS && !failures.add(List.of(opener.path(), key(name)));
        if (repeated
                || (outcome instanceof Outcome.Unknown
                        && sysroot.lacks(PosixPath.absolute(
                                step.root().path().orElse(name),
                                image.conditions().cwd())))) {
            return;
        }
        Optional<RootFile> file = Programs.fileOf(load);
        Hosted hosted = offersByName.get(key(name));
        if (hosted != null && file.isPresent()) {
            Offer offer = hosted.offer().state().isTried()
                    ? hosted.offer()
                    : hosted.offer().as(Plugin.State.LOADABLE, "");
            Plugin plugin = Programs.judge(offer, hosted.host(), file.get(), load);
            if (taken.add(hosted)) {
                program.plugins().add(plugin);
            }
            program.steps().add(new Program.Step(Dlopen.Cause.PLUGIN, load, Optional.of(plugin)));
        } else {
            program.steps().add(new Program.Step(cause(step, load), load));
        }
    }

    private boolean loadsOnlyInTheory(LoadedObject opener, String name, TracedLoad step) {
        boolean unasked = !step.root().isMapped();
        if (!unasked && step.result() != TracedLoad.Result.FAILED) {
            return false;
        }
        Load tried = image.probe(opener, name, flags(step));
        return !tried.objects().isEmpty()
                && (unasked || tried.status() == Status.OK)
                && logged.holds(
                        unasked ? Departure.Kind.NOT_OPENED : Departure.Kind.FAILED,
                        name,
                        tried.objects().get(0).path(),
                        step.error().orElse(""));
    }

    /** How much hangs on a step shows only in what the process did next. */
    private Dlopen.Cause cause(TracedLoad step, Load load) {
        String name = asked(step).name();
        boolean driver = programs.catalogue.isGpuDriver(name);
        if (load.status() != Status.FAILS || step.result() == TracedLoad.Result.LOADED) {
            return driver && load.status() == Status.FAILS ? Dlopen.Cause.SURVIVED : Dlopen.Cause.OBSERVED;
        }
        int later = traced.loadsAfter(step).size();
        Request root = load.requests().get(0);
        if (traced.recoversFrom(step)) {
            return Dlopen.Cause.PROBE;
        } else if (root.outcome() instanceof Outcome.NotFound) {
            return driver ? Dlopen.Cause.SURVIVED : Dlopen.Cause.PROBE;
        }
        Recording recording = observation.recording();
        boolean fatal = recording.failed() ? later <= MOST_STEPS_WHILE_DYING : recording.status() != 0 && later == 0;
        // A linker script under a library's name is a common thing to stumble on.
        boolean noLibrary = root.outcome() instanceof Outcome.Rejected rejected
                && (rejected.step().file() == null || rejected.step().file().reading() instanceof Reading.NotElf);
        return fatal ? Dlopen.Cause.OBSERVED : noLibrary ? Dlopen.Cause.PROBE : Dlopen.Cause.SURVIVED;
    }
}
