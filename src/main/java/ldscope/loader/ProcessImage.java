package ldscope.loader;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import ldscope.elf.Dependency;
import ldscope.elf.ElfFile;
import ldscope.sysroot.RootFile;
import org.jspecify.annotations.Nullable;

/** One process, as its loader would build it. A resolution belongs to a process, never to a library. */
public final class ProcessImage {
    final Dialect dialect;
    final List<LoadedObject> global = new ArrayList<>();

    private final Patches patches;
    private final String startedAs;
    private final boolean executable;
    private final LoadedObject program;
    private final Load startup;
    private final Namespace namespace = new Namespace();
    private final List<LoadedObject> objects = new ArrayList<>();
    private @Nullable LoadedObject interpreter;

    ProcessImage(
            Dialect dialect,
            Patches patches,
            RootFile file,
            ElfFile elf,
            String startedAs,
            boolean executable,
            String interpreterPath) {
        this.dialect = dialect;
        this.patches = patches;
        this.startedAs = startedAs;
        this.executable = executable;
        this.startup = new Load(this, true, 0);
        this.program = new LoadedObject(file, elf, executable ? file.path() : startedAs, null, startup, patches);
        // The kernel maps a program, so the loader never knows its inode.
        namespace.add(program, dialect.aliases(program), !executable);
        startup.searchList.add(program);
        if (elf.isDynamic() && (!executable || elf.interpreter().isPresent())) {
            start(interpreterPath);
        } else {
            startup.objects.add(program);
        }
        objects.addAll(startup.objects);
        promote(startup);
    }

    /** The program, or the library that is examined on its own. */
    public LoadedObject program() {
        return program;
    }

    /** The path by which it was reached. */
    public String startedAs() {
        return startedAs;
    }

    public boolean isExecutable() {
        return executable;
    }

    /** Its objects begin with the program. */
    public Load startup() {
        return startup;
    }

    /** What is loaded now, in load order: start-up, then each {@code dlopen} that succeeded. */
    public List<LoadedObject> objects() {
        return Collections.unmodifiableList(objects);
    }

    /** Whether this is the link editor's view, not a loader's. */
    public boolean isLinkTime() {
        return dialect instanceof LinkEditor;
    }

    /** Empty under musl and at link time. */
    public Optional<GlibcBuild> glibc() {
        return dialect instanceof Glibc glibc ? Optional.of(glibc.build()) : Optional.empty();
    }

    /** Opens a library as {@code caller} would. A failure leaves the process as it was. */
    public Load dlopen(LoadedObject caller, String name, DlopenFlags flags) {
        Load load = tryOpening(caller, name, flags);
        if (load.status == Status.FAILS) {
            namespace.rollBack();
            return load;
        }
        objects.addAll(load.objects);
        if (flags.isGlobal()) {
            promote(load);
        }
        return load;
    }

    /** What {@link #dlopen} would do, leaving the process as it was. */
    public Load probe(LoadedObject caller, String name, DlopenFlags flags) {
        Load load = tryOpening(caller, name, flags);
        namespace.rollBack();
        return load;
    }

    private Load tryOpening(LoadedObject caller, String name, DlopenFlags flags) {
        namespace.checkpoint();
        Load load = new Load(this, false, global.size());
        request(load, caller, Request.Kind.DLOPEN, name).provider().ifPresent(load.searchList::add);
        finish(load, flags.isLazy());
        return load;
    }

    private void start(String interpreterPath) {
        dialect.refusal(program.elf(), startup).ifPresent(reason -> {
            Step step = new Step(Rule.PATH, "", program.path(), Step.Result.REJECTED, reason, program.file());
            record(
                    startup,
                    new Request(
                            program,
                            Request.Kind.NEEDED,
                            program.path(),
                            new Search("", List.of(new Stage.Exact(step))),
                            new Outcome.Rejected(step),
                            null));
        });
        if (!interpreterPath.isEmpty()) {
            Request request = request(startup, program, Request.Kind.INTERPRETER, interpreterPath);
            interpreter = request.provider().filter(object -> object != program).orElse(null);
        }
        for (String name : dialect.preloads()) {
            request(startup, program, Request.Kind.PRELOAD, name)
                    .provider()
                    .filter(object -> !startup.searchList.contains(object))
                    .ifPresent(startup.searchList::add);
        }
        finish(startup, true);
    }

    private void finish(Load load, boolean lazy) {
        walk(load);
        for (LoadedObject object : load.searchList) {
            if (object.load() == load) {
                load.objects.add(object);
            }
        }
        new Binder(load, namespace, lazy && dialect.defers(load)).bind();
    }

    /** Breadth first: take each object in turn, and append what it needs. This order is also the symbol lookup order. */
    private void walk(Load load) {
        List<LoadedObject> list = load.searchList;
        Set<LoadedObject> listed = new HashSet<>(list);
        Set<LoadedObject> done = new HashSet<>();
        for (int at = 0; at < list.size(); ) {
            LoadedObject object = list.get(at);
            if (!done.add(object)) {
                at++;
                continue;
            }
            if (object.load() == load) {
                requestDependencies(load, object);
            }
            for (Request request : object.requests) {
                if (request.outcome() instanceof Outcome.Provided provided) {
                    LoadedObject next = provided.object();
                    if (request.kind() != Request.Kind.NEEDED && !done.contains(next)) {
                        // A filter's target goes in front of it, so that the target's symbols win.
                        list.remove(next);
                        list.add(list.indexOf(object), next);
                        listed.add(next);
                    } else if (listed.add(next)) {
                        list.add(next);
                    }
                }
            }
        }
    }

    private void requestDependencies(Load load, LoadedObject object) {
        for (Dependency dependency : object.dependencies()) {
            Request.Kind kind =
                    switch (dependency.tag()) {
                        case NEEDED -> Request.Kind.NEEDED;
                        case FILTER -> Request.Kind.FILTER;
                        case AUXILIARY -> Request.Kind.AUXILIARY;
                    };
            if (kind == Request.Kind.NEEDED || dialect.followsFilters()) {
                object.requests.add(request(load, object, kind, dependency.name()));
            }
        }
    }

    private Request request(Load load, LoadedObject by, Request.Kind kind, String name) {
        Search search = dialect.search(by, kind, name);
        // Before any search, an object that already answers to the name is reused.
        LoadedObject known =
                interpreter != null && dialect.isBuiltIn(name) ? interpreter : namespace.named(search.name());
        Request request;
        if (known != null) {
            Step step = new Step(
                    known == interpreter ? Rule.INTERPRETER : Rule.ALREADY_LOADED,
                    "",
                    known.openedAs(),
                    Step.Result.CHOSEN,
                    "",
                    known.file());
            request = new Request(by, kind, name, search, new Outcome.Provided(known, step), null);
        } else {
            Outcome outcome = open(load, by, kind, search);
            Step doubt = search.firstReached(Step.Result.UNKNOWN);
            // A failure counts only if neither this search nor the one that found the requester passed an unseen place.
            if (doubt == null && !(outcome instanceof Outcome.Provided)) {
                doubt = by.doubt;
            }
            request = new Request(
                    by,
                    kind,
                    name,
                    search,
                    doubt == null || outcome instanceof Outcome.Provided ? outcome : new Outcome.Unknown(doubt),
                    doubt);
        }
        // The interpreter is mapped first, but takes its place when something asks for it.
        if (request.outcome() instanceof Outcome.Provided provided
                && provided.object().firstRequest == null
                && provided.object() != program
                && provided.object().load() == load
                && kind != Request.Kind.INTERPRETER) {
            provided.object().firstRequest = request;
            provided.object().doubt = request.doubt().orElse(by.doubt);
        }
        return record(load, request);
    }

    private static Request record(Load load, Request request) {
        load.requests.add(request);
        load.status = load.status.worst(request.status());
        return request;
    }

    private Outcome open(Load load, LoadedObject by, Request.Kind kind, Search search) {
        Step step = search.decisive();
        if (step == null) {
            return new Outcome.NotFound(dialect.notFound(search));
        }
        RootFile file = step.file();
        if (step.result() == Step.Result.REJECTED || file == null || !(file.reading() instanceof ElfFile elf)) {
            return new Outcome.Rejected(step);
        }
        LoadedObject object = namespace.sameFileAs(file);
        if (object == null) {
            Optional<String> refusal = dialect.refusal(elf, load);
            if (refusal.isPresent()) {
                return new Outcome.Rejected(step.as(Step.Result.REJECTED, refusal.get()));
            }
            object = new LoadedObject(file, elf, step.path(), dialect.parent(by, kind), load, patches);
            namespace.add(object, dialect.aliases(object), true);
        }
        namespace.alias(search.name(), object);
        return new Outcome.Provided(object, step);
    }

    private void promote(Load load) {
        for (LoadedObject object : load.searchList) {
            if (object.globalRank == Integer.MAX_VALUE) {
                object.globalRank = global.size();
                global.add(object);
            }
        }
    }
}
