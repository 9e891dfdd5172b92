package ldscope.trace;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import ldscope.sysroot.PosixPath;
import ldscope.trace.TracedLoad.Kind;
import ldscope.trace.TracedLoad.Result;
import org.jspecify.annotations.Nullable;

/** Turns the lines of one log into processes. It needs {@code files} or {@code libs}; {@code scopes} and {@code reloc} add the flags. */
final class LogParser {
    private static final Pattern FILE = Pattern.compile(
            "file=(.*?) \\[(\\d+)];\\s+(?:(needed|dynamically loaded) by (.*) \\[\\d+]|(generating|destroying) link map)");
    private static final Pattern LIST = Pattern.compile(
            "search path=(.*?\\S|)\\s+\\((LD_LIBRARY_PATH|--library-path|system search path|R(?:UN)?PATH(?: from file (.*))?)\\)");
    private static final Pattern UNDEFINED = Pattern.compile("undefined symbol: ([^ ,]+)");
    private static final Pattern LOADER = Pattern.compile("ld(64)?(-linux[^/]*|-[\\d.]+)?\\.so[.\\d]*");

    private final Log log;
    private final boolean filesLogged;
    private final List<TracedProcess> processes = new ArrayList<>();
    private final Map<String, Writer> writers = new HashMap<>();

    private LogParser(Log log) {
        this.log = log;
        this.filesLogged = log.lines().stream().anyMatch(line -> line.startsWith("file="));
    }

    static List<TracedProcess> parse(Log log) {
        LogParser parser = new LogParser(log);
        Writer writer = parser.writer("");
        for (String line : log.lines()) {
            if (line.startsWith(Log.TURN)) {
                writer = parser.writer(line.substring(1));
            } else {
                writer.take(line);
            }
        }
        // ldd has the loader list a program, and never run it.
        return parser.processes.stream()
                .filter(process -> !process.explicit
                        || process.startup().result == Result.LOADED
                        || process.startup().missing().isPresent()
                        || process.startup().relocated)
                .toList();
    }

    private Writer writer(String pid) {
        return writers.computeIfAbsent(pid, unused -> new Writer(pid.isEmpty() ? log.pids() : List.of(pid)));
    }

    /** The text after a message's opening words, and before its namespace. */
    private static String subject(String line, String opening) {
        int end = line.lastIndexOf(" [");
        return line.substring(opening.length(), end < opening.length() ? line.length() : end);
    }

    /** One pid, which runs one program after another. */
    private final class Writer {
        private final List<String> pids;
        private @Nullable TracedProcess current;
        private Need need = new Need("", "");
        private boolean addingToScope;

        /** With {@code libs} alone, where the searches since the last initialiser begin among the loads. */
        private int batch = 1;

        private boolean initialising;

        Writer(List<String> pids) {
            this.pids = pids;
        }

        void take(String line) {
            if (line.startsWith("file=")) {
                Matcher file = FILE.matcher(line);
                // An audit library is loaded, into a namespace of its own, before the program is.
                if (file.matches() && (current != null || file.group(2).equals("0"))) {
                    file(
                            file.group(1),
                            Objects.requireNonNullElse(file.group(3), file.group(5)),
                            Objects.requireNonNullElse(file.group(4), ""));
                }
            } else if (line.startsWith("find library=")) {
                if (!filesLogged) {
                    sought(subject(line, "find library="));
                }
            } else if (current != null) {
                detail(current, line);
            }
            addingToScope = line.startsWith("add ");
        }

        private void file(String name, String event, String by) {
            switch (event) {
                case "needed" -> {
                    need = new Need(name, by);
                    TracedProcess process = current != null && current.last().isSearching() ? current : start(by);
                    locate(process, by);
                    process.last().needs.add(need);
                }
                case "dynamically loaded" -> {
                    need = new Need(name, by);
                    (current == null ? fork(by) : current).loads.add(new TracedLoad(Kind.DLOPEN, need));
                }
                case "generating" -> {
                    if (current != null
                            && !need.mapped
                            && (need.name().equals(name) || need.name().contains("$"))) {
                        map(current, need, name.contains("/") ? name : need.lastTried);
                    } else {
                        start(name).explicit = true;
                    }
                }
                default -> destroyed(current == null ? fork(name) : current, name);
            }
        }

        private void detail(TracedProcess process, String line) {
            if (line.startsWith("search path=")) {
                searched(process, LIST.matcher(line));
            } else if (line.startsWith("search cache=")) {
                need.pastCache = true;
                need.list = "ld.so.cache";
                process.searched.reachedCache = true;
            } else if (line.startsWith(LogReader.TRYING)) {
                need.lastTried = line.substring(LogReader.TRYING.length());
            } else if (line.startsWith(LogReader.RELOCATING)) {
                boolean lazy = line.endsWith(" (lazy)");
                process.last().relocated = true;
                process.last().lazy |= lazy;
                locate(
                        process,
                        line.substring(LogReader.RELOCATING.length(), line.length() - (lazy ? " (lazy)".length() : 0)));
            } else if (line.startsWith(LogReader.INITIALISED)) {
                initialised(process, line.substring(LogReader.INITIALISED.length()));
            } else if (line.startsWith(LogReader.STARTED)) {
                started(process, line.substring(LogReader.STARTED.length()));
            } else if (line.startsWith("opening file=")) {
                opened(process, subject(line, "opening file="));
            } else if (line.startsWith("add ")) {
                // The rest are what the first one needs.
                if (!addingToScope) {
                    madeGlobal(process, subject(line, "add "));
                }
            } else if (line.startsWith("Initial object scopes")) {
                process.scopesLogged = true;
            } else {
                failedToBind(process, line);
            }
        }

        private TracedProcess start(String name) {
            current = new TracedProcess(pids, name);
            processes.add(current);
            batch = 1;
            return current;
        }

        /** A pid that opens something without having started is the child of the latest process that holds the opener. */
        private TracedProcess fork(String opener) {
            for (int at = processes.size() - 1; at >= 0; at--) {
                TracedProcess parent = processes.get(at);
                if (parent.name.equals(opener) || parent.byPath.containsKey(opener)) {
                    current = parent.fork(pids);
                    processes.add(current);
                    return current;
                }
            }
            TracedProcess orphan = start(opener.contains(".so") ? "" : opener);
            orphan.startup().result = Result.LOADED;
            return orphan;
        }

        private void map(TracedProcess process, Need found, String path) {
            found.mapped = true;
            found.path = path;
            process.byPath.put(path, found);
        }

        /** Without {@code libs}, a file's path shows only when a later line mentions it. */
        private void locate(TracedProcess process, String path) {
            String name = PosixPath.name(path);
            if (process.interpreter.isEmpty() && LOADER.matcher(name).matches()) {
                process.interpreter = path;
            }
            for (Need known : process.last().needs) {
                if (known.mapped && known.path.isEmpty() && known.name().equals(name)) {
                    map(process, known, path);
                }
            }
        }

        private void searched(TracedProcess process, Matcher list) {
            if (list.matches()) {
                need.list = list.group(2);
                if (!need.pastCache) {
                    process.searched.add(list.group(1), need.list);
                }
                if (need.by.isEmpty() && list.group(3) != null) {
                    need.by = list.group(3);
                }
            }
        }

        private void initialised(TracedProcess process, String path) {
            if (!filesLogged) {
                initialisedUnasked(process, path);
            }
            locate(process, path);
            if (process.last().isSearching() || process.last().relocated) {
                process.last().result = Result.LOADED;
            }
        }

        private void opened(TracedProcess process, String path) {
            locate(process, path);
            Optional<TracedLoad> call = callOf(process, path);
            call.ifPresent(load -> {
                load.returned = true;
                load.result = Result.LOADED;
            });
            Need known = process.byPath.get(path);
            if (call.isEmpty()
                    && known != null
                    && process.loads.stream().noneMatch(load -> load.kind() != Kind.STARTUP && load.root() == known)) {
                reopen(process, known);
            }
        }

        private void madeGlobal(TracedProcess process, String path) {
            Need known = process.byPath.get(path);
            if (known != null) {
                callOf(process, path).orElseGet(() -> reopen(process, known)).global = true;
            }
        }

        private TracedLoad reopen(TracedProcess process, Need known) {
            TracedLoad load = new TracedLoad(Kind.REOPEN, known);
            load.result = Result.LOADED;
            process.loads.add(load);
            return load;
        }

        /** The {@code dlopen} of this file that has not returned. It need not be the last, since an initialiser can open more. */
        private Optional<TracedLoad> callOf(TracedProcess process, String path) {
            for (int at = process.loads.size() - 1; at > 0; at--) {
                TracedLoad load = process.loads.get(at);
                if (load.kind() == Kind.DLOPEN
                        && !load.returned
                        && load.result != Result.FAILED
                        && load.root().path().equals(Optional.of(path))) {
                    return Optional.of(load);
                }
            }
            return Optional.empty();
        }

        private void destroyed(TracedProcess process, String path) {
            locate(process, path);
            TracedLoad last = process.last();
            Need gone = process.byPath.get(path);
            if (last.kind() == Kind.DLOPEN && last.result != Result.LOADED && last.needs.contains(gone)) {
                last.result = Result.FAILED;
            } else if (gone != null) {
                process.loads.add(new TracedLoad(Kind.CLOSE, gone));
            }
        }

        /** The same words follow a {@code dlsym} that finds nothing, but not in the middle of a load. */
        private void failedToBind(TracedProcess process, String line) {
            UNDEFINED.matcher(line).results().forEach(symbol -> process.unbound.add(symbol.group(1)));
            TracedLoad last = process.last();
            if (last.result == Result.UNKNOWN
                    && (last.isSearching() || last.relocated)
                    && last.error.isEmpty()
                    && !line.contains("weak version")
                    && !line.contains("no version information")) {
                last.error = line.replaceFirst("error: \\w+ lookup error: ", "").replaceFirst(" \\(\\w+\\)$", "");
            }
        }

        // With libs alone, nothing says who asks, what is opened by its path, or when a program begins.

        private void sought(String name) {
            TracedProcess process = current == null ? start("") : current;
            settle(process);
            need = new Need(name, "");
            if (process.startup().isSearching()) {
                process.startup().needs.add(need);
            } else {
                batch = initialising ? process.loads.size() : batch;
                process.loads.add(new TracedLoad(Kind.REOPEN, need));
            }
            initialising = false;
        }

        /** A search that ends before the last list has found its file. */
        private void settle(TracedProcess process) {
            if (!need.mapped && !need.lastTried.isEmpty() && !need.reachedDefaults()) {
                map(process, need, need.lastTried);
            }
        }

        private void initialisedUnasked(TracedProcess process, String path) {
            settle(process);
            initialising = true;
            process.needs()
                    .filter(sought -> !sought.mapped && sought.lastTried.equals(path))
                    .forEach(sought -> map(process, sought, path));
            if (!process.byPath.containsKey(path)
                    && path.contains("/")
                    && !LOADER.matcher(PosixPath.name(path)).matches()) {
                Need opened = new Need(path, "");
                map(process, opened, path);
                // It is initialised after what it needs, and was opened before.
                process.loads.add(Math.min(batch++, process.loads.size()), new TracedLoad(Kind.REOPEN, opened));
            }
            process.steps().stream()
                    .filter(load -> load.root().path.equals(path))
                    .forEach(load -> load.result = Result.LOADED);
        }

        private void started(TracedProcess process, String name) {
            if (process.name.isEmpty()) {
                process.name = name;
            } else if (!filesLogged) {
                List<TracedLoad> since =
                        process.loads.subList(Math.min(batch, process.loads.size()), process.loads.size());
                TracedProcess next = start(name);
                next.searched = process.searched;
                since.forEach(load -> next.startup().needs.add(load.root()));
                next.needs().filter(Need::isMapped).forEach(found -> next.byPath.put(found.path, found));
                next.startup().result = Result.LOADED;
                since.clear();
            }
        }
    }
}
