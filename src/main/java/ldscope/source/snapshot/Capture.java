package ldscope.source.snapshot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static ldscope.sysroot.PosixPath.join;
import static ldscope.sysroot.PosixPath.name;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.catalogue.CaptureRules;
import ldscope.catalogue.CaptureRules.Named;
import ldscope.elf.Content;
import ldscope.elf.Tokens;
import ldscope.shell.Shell;
import ldscope.source.Source;
import ldscope.sysroot.Entry;
import ldscope.sysroot.Folder;
import ldscope.sysroot.Glob;
import ldscope.sysroot.Lookup;
import ldscope.sysroot.Machine;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Refusal;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Script;
import ldscope.sysroot.Sysroot;

/**
 * Takes more than any resolution can ask for, by a rule that needs no loader: list every folder that something names,
 * and in those read every file that something may ask for. {@link Leads} says what names what. The collector follows
 * the same rule.
 */
public final class Capture {
    private record Request(String path, boolean asText) {}

    private final RecordingTree tree;
    private final Sysroot root;
    private final String cwd;
    private final Progress progress;
    private final Leads leads;
    private final Deque<Request> queue = new ArrayDeque<>();
    private final Set<Request> requested = new HashSet<>();
    private final Set<Folder> walked = new HashSet<>();
    private final Set<Folder> searched = new HashSet<>();
    private final Set<String> wanted = new HashSet<>();
    private final Set<String> wantedStems = new HashSet<>();
    private final Map<String, List<String>> offered = new HashMap<>();
    private final Map<RootFile, ElfExcerpt> excerpts = new HashMap<>();

    private Capture(Source source, Progress progress) {
        this.tree = new RecordingTree(source.sysroot().tree(), progress);
        this.root = new Sysroot(tree);
        this.progress = progress;
        this.cwd = source.machine().cwd();
        this.leads = new Leads(this, source.machine().env());
    }

    public static StoredTree of(Source source, Coverage coverage, Progress progress) {
        Capture capture = new Capture(source, progress);
        source.paths().forEach(capture::walk);
        source.run().ifPresent(capture.leads::fromRun);

        capture.leads.fromMachine(coverage.places());
        if (source.run().isEmpty()) {
            coverage.guide().lead(source, coverage.modules(), capture);
        }
        new PythonLeads(capture, capture.root, source.machine())
                .from(source.run().isPresent() ? List.of() : source.paths(), coverage.opened());
        for (String name : coverage.opened()) {
            capture.want(name);
            capture.read(name);
        }
        while (!capture.queue.isEmpty()) {
            capture.take(capture.queue.pop());
            if (capture.queue.isEmpty()) {
                coverage.families().forEach(capture::complete);
            }
        }
        capture.searchSiblings(source.machine().env().getOrDefault("HOME", "/"));
        Fingerprints.take(capture.tree, capture.excerpts, coverage.digests());
        RecordCapture.take(
                capture.tree,
                capture.root,
                capture.excerpts.keySet(),
                capture.wanted,
                source.paths(),
                coverage.digests());
        return capture.tree.recorded();
    }

    /** The source's files. Whatever is looked up or listed here is kept. */
    public Sysroot root() {
        return root;
    }

    public Progress progress() {
        return progress;
    }

    /** Takes a process that starts with other variables, or in another folder, than the source's. */
    public void start(String program, List<String> opened, Machine shell) {
        walk(program);
        setUp(shell.env());
        new PythonLeads(this, root, shell).from(List.of(program), opened);
        opened.forEach(name -> want(name.contains("/") ? PosixPath.absolute(name, shell.cwd()) : name));
    }

    /** Takes what these variables lead to. */
    public void setUp(Map<String, String> variables) {
        variables.forEach(leads::fromSetting);
        Tokens.words(variables.getOrDefault("PATH", ""), ":")
                .forEach(folder -> root.names(PosixPath.absolute(folder, cwd), Sysroot.PASSING_OVER));
    }

    /** Keeps these scripts, and what else has been read in following them. Returns their text. */
    public List<String> keepScripts(Collection<String> scripts) {
        List<String> opened = tree.opened();
        opened.forEach(this::read);
        return Stream.concat(scripts.stream(), opened.stream().filter(Named.SET_UP::matches))
                .flatMap(path -> root.file(path).stream())
                .distinct()
                .flatMap(file -> Shell.text(file).stream().map(text -> {
                    String kept = Named.WITHHELD.pattern.matcher(text).replaceAll("$1\\${withheld}");
                    tree.put(file.path(), kept.getBytes(UTF_8));
                    return kept;
                }))
                .toList();
    }

    /** Adds a file of ldscope's own. */
    public void put(String path, byte[] bytes) {
        tree.put(path, bytes);
    }

    Optional<String> realFolder(String path) {
        return root.folder(PosixPath.absolute(path, cwd)).map(Folder::path);
    }

    List<String> glob(String pattern) {
        return root.glob(PosixPath.absolute(pattern, cwd), Sysroot.PASSING_OVER);
    }

    /** Lists a folder, and reads its plugins and whatever is or will be wanted of it. */
    void search(String path) {
        if (!(root.lookup(PosixPath.absolute(path, cwd)) instanceof Folder folder) || !searched.add(folder)) {
            return;
        }
        for (String name : folder.names().orElse(List.of())) {
            String child = join(folder.path(), name);
            offered.computeIfAbsent(stem(name), unseen -> new ArrayList<>()).add(child);
            if (wantedStems.contains(stem(name)) || Named.PLUGIN.matches(name)) {
                read(child);
            } else if (name.equals("glibc-hwcaps")) {
                root.names(child, Sysroot.PASSING_OVER).forEach(level -> search(join(child, level)));
            }
            if (CaptureRules.words("cpu-folders").contains(name) || name.equals("stubs")) {
                search(child);
            }
        }
    }

    /** Reads the file at this path, or every version of this library in a folder that is or will be searched. */
    void want(String name) {
        if (name.contains("/")) {
            read(name);
        } else if (wanted.add(name) && wantedStems.add(stem(name))) {
            offered.getOrDefault(stem(name), List.of()).forEach(this::read);
        }
    }

    void read(String path) {
        request(new Request(path, Named.TEXT.matches(path)));
    }

    void readText(String path) {
        request(new Request(path, true));
    }

    private void request(Request request) {
        if (requested.add(request)) {
            queue.push(request);
        }
    }

    /** Reads a file, or whatever in a folder may be loaded or says what is. */
    public void walk(String path) {
        read(path);
        Deque<Folder> folders =
                new ArrayDeque<>(root.folder(path).filter(walked::add).stream().toList());
        while (!folders.isEmpty()) {
            Folder folder = folders.pop();
            for (String name : folder.names().orElse(List.of())) {
                String child = join(folder.path(), name);
                Lookup found = root.lookupNoFollow(folder, name);
                if (found instanceof Folder below) {
                    if (walked.add(below)) {
                        folders.push(below);
                    }
                } else if (!(found instanceof RootFile file)
                        || file.isExecutable()
                        || name.contains(".so")
                        || Script.isFollowed(child, root)
                        || Named.TEXT.matches(child)) {
                    read(child);
                }
            }
        }
    }

    /** Whoever has one member of a family may later ask about another, as about libmpi beside mpirun. */
    private void complete(List<String> family) {
        Predicate<String> isMember = stem -> family.stream().anyMatch(pattern -> Glob.matches(pattern, stem));
        if (excerpts.keySet().stream().map(file -> stem(file.name())).anyMatch(isMember)) {
            offered.keySet().stream()
                    .filter(isMember)
                    .flatMap(stem -> offered.getOrDefault(stem, List.of()).stream())
                    .filter(path -> name(path).contains(".so"))
                    .forEach(this::read);
        }
    }

    /** Looks for copies off the path. The names in a home folder are private, so prefixes there have no siblings. */
    private void searchSiblings(String home) {
        Set<String> missed = new HashSet<>(wanted);
        offered.values().forEach(paths -> paths.forEach(path -> missed.remove(name(path))));
        Set<String> parents = excerpts.keySet().stream()
                .map(file -> Named.BESIDE.pattern.matcher(file.path()))
                .filter(Matcher::matches)
                .map(match -> PosixPath.normalize(match.group(1)))
                .collect(Collectors.toCollection(HashSet::new));
        parents.removeAll(CaptureRules.words("never-listed"));
        realFolder(home).ifPresent(parents::remove);
        parents.removeIf(
                parent -> root.names(parent, Sysroot.PASSING_OVER).size() > CaptureRules.number("most-siblings"));
        for (String parent : parents) {
            for (String sibling : root.names(parent, Sysroot.PASSING_OVER)) {
                takeCopies(join(parent, sibling + "/lib"), missed);
                takeCopies(join(parent, sibling + "/lib64"), missed);
            }
        }
    }

    /** With what they need beside them. Of a whole second stack, only what is missed. */
    private void takeCopies(String folder, Set<String> missed) {
        Set<String> left = new HashSet<>(root.names(folder, Sysroot.PASSING_OVER));
        Deque<String> copies = left.stream().filter(wanted::contains).collect(Collectors.toCollection(ArrayDeque::new));
        if (copies.size() > CaptureRules.number("most-copies")) {
            copies.retainAll(missed);
        }
        while (!copies.isEmpty()) {
            String name = copies.pop();
            if (left.remove(name) && root.lookup(join(folder, name)) instanceof RootFile file) {
                keepLinkTables(file)
                        .flatMap(ElfExcerpt::elf)
                        .ifPresent(elf -> elf.dependencies().forEach(needed -> copies.add(needed.name())));
            }
        }
    }

    static String stem(String name) {
        return name.contains(".so") ? name.substring(0, name.indexOf(".so")) : name;
    }

    private void take(Request request) {
        String path = PosixPath.absolute(request.path(), cwd);
        if (!(root.lookup(path) instanceof RootFile file)) {
            return;
        }
        keepLinkTables(file).ifPresentOrElse(excerpt -> leads.fromElf(path, file.path(), excerpt), () -> {
            if (request.asText() && !tree.isRewritten(file.path()) && file.size() <= RootFile.WHOLE_FILE_LIMIT) {
                leads.fromText(
                        path, keepText(file, Named.CUT_TEXT.matches(path) || Named.CUT_TEXT.matches(file.path())));
            }
        });
    }

    private String keepText(RootFile file, boolean cut) {
        try (Content content = tree.open(file.path())) {
            if (content instanceof Excerpt excerpt && excerpt.keptBytes() < excerpt.size()) {
                throw new IOException(Entry.Unknown.NOT_CAPTURED);
            }
            byte[] whole = content.read(0, (int) file.size());
            byte[] bytes = cut ? cut(whole) : whole;
            tree.update(file.path(), stored -> stored.withContent(Excerpt.whole(bytes)));
            return new String(bytes, UTF_8);
        } catch (IOException e) {
            tree.update(file.path(), stored -> stored.unread(Refusal.reason(e)));
            return "";
        }
    }

    /** The size stays, so that it can be cut again. */
    private static byte[] cut(byte[] whole) {
        byte[] kept = new byte[whole.length];
        Arrays.fill(kept, (byte) '\n');
        Named.CUT_TO
                .pattern
                .matcher(new String(whole, ISO_8859_1))
                .results()
                .forEach(line -> System.arraycopy(whole, line.start(), kept, line.start(), line.end() - line.start()));
        return kept;
    }

    /** Empty unless it is a sound ELF file. */
    private Optional<ElfExcerpt> keepLinkTables(RootFile file) {
        Stored known = tree.get(file.path());
        if (known.content() == null && known.whyUnread() == null) {
            try (Content content = tree.open(file.path())) {
                ElfExcerpt excerpt = ElfExcerpt.of(content, file.name());
                tree.update(file.path(), stored -> stored.withContent(excerpt.content()));
                excerpt.elf().ifPresent(elf -> excerpts.put(file, excerpt));
            } catch (IOException e) {
                tree.update(file.path(), stored -> stored.unread(Refusal.reason(e)));
            }
        }
        return Optional.ofNullable(excerpts.get(file));
    }
}
