package ldscope.trace;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import ldscope.elf.Soname;
import ldscope.sysroot.PosixPath;

/** One program in one process, from its start to its end or its {@code exec}. */
public final class TracedProcess {
    private final List<String> pids;
    String name;
    String interpreter = "";
    boolean scopesLogged;

    /** Whether the loader was run as the command, as {@code ldd} does. */
    boolean explicit;

    final List<TracedLoad> loads = new ArrayList<>(List.of(new TracedLoad(TracedLoad.Kind.STARTUP)));
    final Set<String> unbound = new HashSet<>();
    final Map<String, Need> byPath = new HashMap<>();
    SearchedFolders searched = new SearchedFolders();
    List<String> preloads = List.of();

    TracedProcess(List<String> pids, String name) {
        this.pids = pids;
        this.name = name;
    }

    /** A child that goes on from here without an {@code exec}. */
    TracedProcess fork(List<String> childPids) {
        TracedProcess child = new TracedProcess(childPids, name);
        child.interpreter = interpreter;
        child.scopesLogged = scopesLogged;
        child.searched = searched;
        child.loads.clear();
        child.loads.addAll(loads);
        child.byPath.putAll(byPath);
        return child;
    }

    /** Of all the processes that wrote the same log. */
    public List<String> pids() {
        return pids;
    }

    /** Its {@code argv[0]}; empty if the log does not say. */
    public String name() {
        return name;
    }

    /** The loader that ran it, which need not be the one that it names. */
    public Optional<String> ownLoader() {
        return Optional.of(interpreter).filter(path -> !path.isEmpty());
    }

    /** What it was seen to map ahead of its own needs. A log shows them in {@link #ownNeeds}. */
    public List<String> preloads() {
        return preloads;
    }

    public TracedLoad startup() {
        return loads.get(0);
    }

    /** What follows start-up, in order. */
    public List<TracedLoad> steps() {
        return Collections.unmodifiableList(loads.subList(1, loads.size()));
    }

    /** The steps after this one that mapped something. */
    public List<TracedLoad> loadsAfter(TracedLoad step) {
        return loads.subList(loads.indexOf(step) + 1, loads.size()).stream()
                .filter(next -> next.kind() != TracedLoad.Kind.CLOSE
                        && next.root().isMapped()
                        && next.result() != TracedLoad.Result.FAILED)
                .toList();
    }

    /** Whether it later opened what this step failed to. Modules of different packages may share a file name, but libraries do not. */
    public boolean recoversFrom(TracedLoad step) {
        String name = step.root().name();
        return loadsAfter(step).stream()
                .map(next -> next.root().name())
                .anyMatch(later -> later.equals(name)
                        || (PosixPath.name(name).startsWith("lib")
                                && Soname.stem(later).equals(Soname.stem(name))));
    }

    public Stream<Need> needs() {
        return loads.stream()
                .filter(load -> load.kind() != TracedLoad.Kind.CLOSE)
                .flatMap(load -> load.needs.stream());
    }

    /** The name under which the file at this path was asked for. */
    public Optional<String> nameOf(String path) {
        return Optional.ofNullable(byPath.get(path)).map(Need::name);
    }

    /** Without that, the log does not tell {@code RTLD_GLOBAL} from {@code RTLD_LOCAL}. */
    public boolean showsScopes() {
        return scopesLogged;
    }

    /** The symbols that were looked up in vain, whether by a call or by a harmless {@code dlsym}. */
    public Set<String> unbound() {
        return Collections.unmodifiableSet(unbound);
    }

    TracedLoad last() {
        return loads.get(loads.size() - 1);
    }

    /** The paths of the files that it mapped, as the loader spelled them. */
    Stream<String> paths() {
        return needs().flatMap(need -> need.path().stream());
    }

    /** What the program itself asked for at start-up, preloads first; nothing if the log does not say who asks. */
    List<String> ownNeeds() {
        return startup().needs.stream()
                .filter(need -> need.by.equals(name) && !name.isEmpty())
                .map(Need::name)
                .toList();
    }
}
