package ldscope.modules;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import ldscope.catalogue.CaptureRules;
import ldscope.source.Source;
import ldscope.source.Variables;
import ldscope.source.snapshot.Capture;
import ldscope.source.snapshot.SnapshotFormat;
import ldscope.sysroot.Folder;
import ldscope.sysroot.Glob;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Refusal;
import ldscope.sysroot.Sysroot;

/** Stores a module tool's answers in a snapshot, with the files that they lead to. The collector's {@code site.py} does the same. */
public final class SiteCapture {
    static final String NOT_ASKED = "the snapshot was taken without it; take one with --modules";

    private final LiveSite site;
    private final Map<String, String> shell;

    private SiteCapture(LiveSite site) {
        this.site = site;
        this.shell = site.loadedAfter(History.NONE).orElseThrow().all();
    }

    /**
     * Of a site's modules, those are loaded that a shell had or asked for, or that serve an examined folder. The others are only named.
     *
     * @param whole names and globs of further ones, whose folders are taken too
     */
    public static void take(Source source, List<String> whole, Capture capture) {
        if (Sites.of(source).orElse(null) instanceof LiveSite site) {
            new SiteCapture(site).store(source, whole, capture);
        }
    }

    private void store(Source source, List<String> whole, Capture capture) {
        List<History> typed = site.typed();
        Set<String> met = Stream.concat(Stream.of(History.NONE), typed.stream())
                .flatMap(history -> site.loadedAfter(history).stream())
                .flatMap(now -> now.loaded().stream())
                .collect(Collectors.toSet());
        List<String> folders = source.paths().stream()
                .filter(path -> source.sysroot().folder(path).isPresent())
                .toList();
        if (typed.isEmpty() && met.isEmpty() && whole.isEmpty() && folders.isEmpty()) {
            return;
        }
        List<Modulefile> all = whole.isEmpty() ? listedOrNone(capture.progress()) : site.all(capture.progress());
        Set<List<String>> wanted = new HashSet<>();
        for (Modulefile module : all) {
            boolean isWhole = whole.stream()
                    .anyMatch(name -> Modulefile.means(name, module.name()) || Glob.matches(name, module.name()));
            if (isWhole) {
                module.folders().forEach(capture::walk);
            }
            if (isWhole || met.containsAll(module.lineage()) || serves(module, folders, source.sysroot())) {
                IntStream.rangeClosed(1, module.lineage().size())
                        .forEach(end -> wanted.add(module.lineage().subList(0, end)));
                module.prefixes().forEach(prefix -> capture.root().names(prefix, Sysroot.PASSING_OVER));
            }
        }
        site.expect(
                all.stream().filter(module -> wanted.contains(module.lineage())).toList(), capture.progress());
        List<StoredSite.Answer> answers = Workers.map(
                all,
                module -> wanted.contains(module.lineage())
                        ? answer(module, met.contains(module.name()))
                        : new StoredSite.Answer(
                                module.name(), module.parents(), module.file(), Map.of(), "", NOT_ASKED, List.of()));
        List<StoredSite.Step> steps =
                typed.stream().flatMap(history -> step(history).stream()).toList();
        answers.forEach(answer -> capture.setUp(Variables.relevant(answer.variables())));
        steps.forEach(step -> capture.setUp(Variables.relevant(step.variables())));
        try {
            capture.put(
                    StoredSite.FILE,
                    SnapshotFormat.JSON.writeValueAsBytes(
                            new StoredSite.Contents(1, kept(site.after(site.bare()), false), answers, steps)));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Unless modules were asked for, a tool that does not answer costs them, and not the snapshot. */
    private List<Modulefile> listedOrNone(Progress progress) {
        try {
            return site.all(progress);
        } catch (Refusal e) {
            return List.of();
        }
    }

    private static boolean serves(Modulefile module, List<String> folders, Sysroot root) {
        UnaryOperator<String> real = path -> root.folder(path).map(Folder::path).orElse(path);
        return module.prefixes().stream()
                .map(real)
                .anyMatch(prefix -> folders.stream()
                        .map(real)
                        .anyMatch(folder -> PosixPath.isWithin(prefix, folder) || PosixPath.isWithin(folder, prefix)));
    }

    private StoredSite.Answer answer(Modulefile module, boolean withPlaces) {
        Site.State state = site.after(site.alone(module));
        Map<String, String> changed = kept(state, withPlaces);
        changed.entrySet()
                .removeAll(kept(site.after(site.bare().loading(module.parents())), withPlaces)
                        .entrySet());
        return new StoredSite.Answer(
                module.name(),
                module.parents(),
                module.file(),
                changed,
                refusal(state),
                silence(state),
                state instanceof Site.Refused ? module.needs() : List.of());
    }

    private Optional<StoredSite.Step> step(History history) {
        Site.State state = site.after(history);
        return site.loadedAfter(history.before())
                .map(before -> new StoredSite.Step(
                        Variables.relevant(before.all()),
                        StoredSite.withoutOptions(history.last()),
                        kept(state, true),
                        refusal(state),
                        silence(state)));
    }

    private static String refusal(Site.State state) {
        return state instanceof Site.Refused refused ? refused.why() : "";
    }

    private static String silence(Site.State state) {
        return state instanceof Site.Unanswered none ? none.why() : "";
    }

    /** A script may also use the places that a module names, as in {@code $EBROOTGROMACS/bin}. */
    private Map<String, String> kept(Site.State state, boolean withPlaces) {
        Map<String, String> kept = new TreeMap<>(state instanceof Site.Loaded now ? now.all() : Map.of());
        kept.entrySet()
                .removeIf(set -> !Variables.isRelevant(set.getKey())
                        && !CaptureRules.words("module-variables").contains(set.getKey())
                        && !(withPlaces && isPlace(set.getKey(), set.getValue())));
        return kept;
    }

    private boolean isPlace(String name, String value) {
        return (name + "=" + value).matches("[A-Za-z]\\w*=/[^:@]*")
                && !value.equals(shell.get(name))
                && !Variables.isSecret(name);
    }
}
