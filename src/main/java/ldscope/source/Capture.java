package ldscope.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static ldscope.sysroot.PosixPath.join;
import static ldscope.sysroot.PosixPath.name;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import ldscope.elf.Content;
import ldscope.elf.ElfFile;
import ldscope.sysroot.Folder;
import ldscope.sysroot.Lookup;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Refusal;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/**
 * Takes more than any resolution can ask for, by a rule that needs no loader: list every folder that something names,
 * and in those read every file that something may ask for. {@link Leads} says what names what. The collector follows
 * the same rule.
 */
final class Capture {
    private record Request(String path, boolean asText) {}

    private final RecordingTree tree;
    private final Sysroot root;
    private final String cwd;
    private final Leads leads;
    private final Deque<Request> queue = new ArrayDeque<>();
    private final Set<Request> requested = new HashSet<>();
    private final Set<Folder> searched = new HashSet<>();
    private final Set<String> wanted = new HashSet<>();
    private final Map<String, List<String>> offered = new HashMap<>();
    private final Map<RootFile, ElfExcerpt> excerpts = new HashMap<>();

    private Capture(Source source, Progress progress) {
        this.tree = new RecordingTree(source.sysroot().tree(), progress);
        this.root = new Sysroot(tree);
        this.cwd = source.machine().cwd();
        this.leads = new Leads(this, source.machine());
    }

    static StoredTree of(Source source, Progress progress) {
        Capture capture = new Capture(source, progress);
        source.paths().forEach(capture::walk);
        capture.leads.fromMachine();
        while (!capture.queue.isEmpty()) {
            capture.take(capture.queue.pop());
        }
        capture.addDigests();
        return capture.tree.recorded();
    }

    Optional<String> realFolder(String path) {
        return root.folder(PosixPath.absolute(path, cwd)).map(Folder::path);
    }

    List<String> glob(String pattern) {
        return root.glob(PosixPath.absolute(pattern, cwd));
    }

    /** Lists a folder, and reads its plugins and whatever is or will be wanted of it. */
    void search(String path) {
        Optional<Folder> folder = root.folder(PosixPath.absolute(path, cwd)).filter(searched::add);
        for (String name : folder.flatMap(Folder::names).orElse(List.of())) {
            String child = join(folder.orElseThrow().path(), name);
            offered.computeIfAbsent(name, unseen -> new ArrayList<>()).add(child);
            if (wanted.contains(name) || CaptureRules.PLUGIN.matcher(name).matches()) {
                read(child);
            } else if (name.equals("glibc-hwcaps")) {
                root.names(child).forEach(level -> search(join(child, level)));
            }
            if (CaptureRules.CPU_FOLDERS.contains(name)) {
                search(child);
            }
        }
    }

    /** Reads the file at this path, or every file of this name in a folder that is or will be searched. */
    void want(String name) {
        if (name.contains("/")) {
            read(name);
        } else if (wanted.add(name)) {
            offered.getOrDefault(name, List.of()).forEach(this::read);
        }
    }

    void read(String path) {
        request(new Request(path, CaptureRules.CONFIG.matcher(path).matches()));
    }

    void readText(String path) {
        request(new Request(path, true));
    }

    private void request(Request request) {
        if (requested.add(request)) {
            queue.push(request);
        }
    }

    private void walk(String path) {
        read(path);
        Deque<Folder> folders = new ArrayDeque<>(root.folder(path).stream().toList());
        while (!folders.isEmpty()) {
            Folder folder = folders.pop();
            for (String name : folder.names().orElse(List.of())) {
                String child = join(folder.path(), name);
                Lookup found = root.lookupNoFollow(folder, name);
                if (found instanceof Folder below) {
                    folders.push(below);
                } else if (!(found instanceof RootFile file)
                        || file.isExecutable()
                        || name.contains(".so")
                        || CaptureRules.CONFIG.matcher(child).matches()) {
                    read(child);
                }
            }
        }
    }

    private void take(Request request) {
        String path = PosixPath.absolute(request.path(), cwd);
        if (!(root.lookup(path) instanceof RootFile file)) {
            return;
        }
        try {
            if (request.asText() && file.size() <= RootFile.WHOLE_FILE_LIMIT) {
                leads.fromText(path, keepText(file));
            } else if (tree.get(file.path()).content() == null) {
                keepLinkTables(file);
            }
        } catch (IOException e) {
            tree.update(file.path(), stored -> stored.unread(Refusal.reason(e)));
        }
        ElfExcerpt excerpt = excerpts.get(file);
        if (excerpt != null) {
            leads.fromElf(path, file.path(), excerpt);
        }
    }

    private String keepText(RootFile file) throws IOException {
        try (Content content = tree.open(file.path())) {
            if (content instanceof Excerpt excerpt && excerpt.keptBytes() < excerpt.size()) {
                throw new IOException(StoredTree.NOT_CAPTURED);
            }
            byte[] bytes = content.read(0, (int) file.size());
            tree.update(file.path(), stored -> stored.withContent(Excerpt.whole(bytes)));
            return new String(bytes, UTF_8);
        }
    }

    private void keepLinkTables(RootFile file) throws IOException {
        try (Content content = tree.open(file.path())) {
            ElfExcerpt excerpt = ElfExcerpt.of(content, file.name());
            tree.update(file.path(), stored -> stored.withContent(excerpt.content()));
            if (excerpt.elf().isPresent()) {
                excerpts.put(file, excerpt);
            }
        }
    }

    /** Only where two files could be taken for each other, as a digest means reading them whole. */
    private void addDigests() {
        Map<String, Set<RootFile>> alike = new HashMap<>();
        excerpts.forEach((file, excerpt) -> Stream.concat(
                        Stream.of(name(file.path())), excerpt.elf().flatMap(ElfFile::soname).stream())
                .forEach(name -> alike.computeIfAbsent(file.size() + " " + name, unseen -> new HashSet<>())
                        .add(file)));
        alike.values().stream()
                .filter(files ->
                        files.stream().map(RootFile::identity).distinct().count() > 1)
                .flatMap(Set::stream)
                .map(RootFile::path)
                .distinct()
                .forEach(path ->
                        tree.digest(path).ifPresent(digest -> tree.update(path, stored -> stored.withDigest(digest))));
    }
}
