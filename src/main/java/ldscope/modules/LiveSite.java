package ldscope.modules;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import ldscope.elf.Tokens;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Refusal;
import org.jspecify.annotations.Nullable;

/** Asks this machine's module tool. The tool sees only the caller's variables and what modules have set, never a script's. */
final class LiveSite implements Site {
    /** One call shows this many modules. */
    private static final int CHUNK = 100;

    private final ModuleTool tool;
    private final Map<History, State> states = new ConcurrentHashMap<>();
    private final Map<History, List<Modulefile>> shown = new ConcurrentHashMap<>();
    private final Map<History, State> confirmed = new ConcurrentHashMap<>();
    private final Set<String> trusted = ConcurrentHashMap.newKeySet();
    private final Set<History> typed = ConcurrentHashMap.newKeySet();
    private @Nullable List<Modulefile> all;
    private volatile @Nullable Forecast forecast;

    LiveSite(ModuleTool tool) {
        this.tool = tool;
        Loaded shell = new Loaded(tool.variables);
        states.put(History.NONE, shell);
        trusted.addAll(modulePath(shell));
    }

    @Override
    public State after(History history) {
        State known = states.getOrDefault(history, confirmed.get(history));
        return known == null ? ask(history) : known;
    }

    @Override
    public State afterTyped(History history) {
        for (History part = history; !part.isEmpty(); part = part.before()) {
            typed.add(part);
        }
        return after(history);
    }

    /** In a fixed order, each after the commands that lead to it. */
    List<History> typed() {
        return typed.stream()
                .sorted(Comparator.comparing(
                                (History history) -> history.commands().size())
                        .thenComparing(History::toString))
                .toList();
    }

    /** The tool keeps records of its own in a shell's variables, so it can only go on from a shell that it made. */
    private State ask(History history) {
        State state = states.get(history);
        if (state == null) {
            state = ask(history.before());
            if (state instanceof Loaded before) {
                state = run(history.last(), before);
            }
            states.put(history, state);
        }
        return state;
    }

    private State run(List<String> command, Loaded before) {
        State state = tool.after(before.all(), command);
        if (state instanceof Loaded now && !command.get(0).equals("use")) {
            // A module of the site's vouches for the level of the hierarchy that it opens.
            modulePath(now).stream()
                    .filter(folder -> !modulePath(before).contains(folder))
                    .forEach(trusted::add);
        }
        return state;
    }

    private static List<String> modulePath(Loaded shell) {
        return shell.entries("MODULEPATH").stream()
                .map(Tokens::withoutTrailingSlashes)
                .toList();
    }

    /** What is on the caller's own {@code MODULEPATH}, and what the caller owns, with every file in it. */
    @Override
    public boolean trusts(String path) {
        if (trusted.contains(Tokens.withoutTrailingSlashes(path)) || Files.notExists(Path.of(path))) {
            return true;
        }
        try (Stream<Path> files = Files.walk(Path.of(path), FileVisitOption.FOLLOW_LINKS)) {
            UserPrincipal caller = Files.getOwner(Path.of("/proc/self"));
            for (Path file : (Iterable<Path>) files::iterator) {
                if (!Files.getOwner(file).equals(caller)) {
                    return false;
                }
            }
            return true;
        } catch (IOException | UncheckedIOException e) {
            return false;
        }
    }

    /** A modulefile may skip the load of what is loaded already, so each is taken as it shows in a bare shell where that is known. */
    @Override
    public List<Modulefile> loaded(History history) {
        if (!(after(history) instanceof Loaded now)) {
            return List.of();
        }
        Forecast listed = forecast;
        Map<String, Modulefile> known = new HashMap<>();
        if (listed != null) {
            listed.from(now).modules().forEach(module -> known.put(module.name(), module));
        }
        List<String> rest =
                now.loaded().stream().filter(name -> !known.containsKey(name)).toList();
        List<Modulefile> asked = shown.get(history);
        if (asked == null) {
            asked = show(rest, whereToShow(history), List.of());
            shown.put(history, asked);
        }
        asked.forEach(module -> known.putIfAbsent(module.name(), module));
        return now.loaded().stream().map(known::get).toList();
    }

    /** A bare shell with the folders that these commands use, if they use any. */
    private History whereToShow(History history) {
        History opened = bare();
        for (List<String> command : history.commands()) {
            if (command.get(0).equals("use")) {
                opened = opened.then(command);
            }
        }
        return opened.equals(bare()) ? history : opened;
    }

    @Override
    public void expect(List<Modulefile> modules, Progress progress) {
        List<Modulefile> open = modules.stream()
                .filter(module -> !states.containsKey(alone(module)) && !confirmed.containsKey(alone(module)))
                .toList();
        if (open.size() > 1) {
            confirmed.putAll(
                    new Batches(this, new Forecast(all(progress), new Loaded(Map.of()))).confirm(open, progress));
        }
    }

    /** Level by level: a module that adds to {@code MODULEPATH} is the parent of what is there. */
    @Override
    public synchronized List<Modulefile> all(Progress progress) {
        if (all == null) {
            List<Modulefile> found = new ArrayList<>();
            Set<String> seen = new HashSet<>();
            for (List<List<String>> level = List.of(List.of()); !level.isEmpty(); ) {
                progress.report("Listing modules", found.size(), 0);
                List<Modulefile> modules = listed(level, seen);
                found.addAll(modules);
                level = modules.stream()
                        .filter(module -> !seen.containsAll(module.folders("MODULEPATH")))
                        .map(Modulefile::lineage)
                        .toList();
            }
            all = List.copyOf(found);
            forecast = new Forecast(all, new Loaded(Map.of()));
        }
        return all;
    }

    private List<Modulefile> listed(List<List<String>> lineages, Set<String> seen) {
        record Chunk(List<String> names, List<String> parents) {}
        List<Map<String, List<String>>> listings = Workers.map(lineages, parents -> available(bare().loading(parents)));
        List<Chunk> chunks = new ArrayList<>();
        for (int at = 0; at < lineages.size(); at++) {
            List<String> names = listings.get(at).entrySet().stream()
                    .filter(folder -> seen.add(folder.getKey()))
                    .flatMap(folder -> folder.getValue().stream())
                    .distinct()
                    .toList();
            for (int from = 0; from < names.size(); from += CHUNK) {
                chunks.add(new Chunk(names.subList(from, Math.min(names.size(), from + CHUNK)), lineages.get(at)));
            }
        }
        return Workers.map(chunks, chunk -> show(chunk.names(), bare().loading(chunk.parents()), chunk.parents()))
                .stream()
                .flatMap(List::stream)
                .toList();
    }

    private Map<String, List<String>> available(History history) {
        if (!(ask(history) instanceof Loaded now)) {
            return Map.of();
        }
        return Replies.listing(tool.ask(now.all(), List.of("-t", "avail"))
                .orElseThrow(() -> new Refusal("module avail: " + tool.silence()))
                .messages());
    }

    /** A modulefile that fails or hangs ends the call, so the rest are asked for again. It is then known by its name alone. */
    private List<Modulefile> show(List<String> names, History history, List<String> parents) {
        Map<String, Modulefile> modules = new HashMap<>();
        if (!names.isEmpty() && ask(history) instanceof Loaded now) {
            Optional<ModuleTool.Reply> reply = tool.ask(
                    now.all(), Stream.concat(Stream.of("show"), names.stream()).toList());
            Replies.shown(reply.map(ModuleTool.Reply::messages).orElse(""), names, parents)
                    .forEach(module -> modules.put(module.name(), module));
            List<String> rest =
                    names.stream().filter(name -> !modules.containsKey(name)).toList();
            if (reply.isEmpty() && names.size() == 1) {
                states.put(history.loading(names), new Unanswered(tool.silence()));
            } else if (names.size() > 1 && !rest.isEmpty()) {
                // Which one hangs is not known. The one that fails is the first that was not shown, or was shown last.
                List<List<String>> parts = reply.isEmpty()
                        ? rest.stream().map(List::of).toList()
                        : List.of(rest.subList(0, 1), rest.subList(1, rest.size()));
                Workers.map(parts, part -> show(part, history, parents)).stream()
                        .flatMap(List::stream)
                        .forEach(module -> modules.put(module.name(), module));
            }
        }
        return names.stream()
                .map(name -> modules.getOrDefault(name, new Modulefile(name, parents, "", List.of())))
                .toList();
    }
}
