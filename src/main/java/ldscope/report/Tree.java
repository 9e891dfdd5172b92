package ldscope.report;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import ldscope.analysis.Analysis;
import ldscope.loader.Load;
import ldscope.loader.LoadedObject;
import ldscope.loader.Outcome;
import ldscope.loader.Request;
import ldscope.plugin.Dlopen;
import ldscope.plugin.Plugin;
import ldscope.plugin.Program;
import ldscope.report.Terminal.Style;
import ldscope.sysroot.PosixPath;

/** {@code tree}: each library under the object that first loaded it, then what is opened later. */
public final class Tree {
    /** Deeper than this, lines stop moving right. */
    private static final int DEEPEST_INDENT = 40;

    /** @param label what the request is to its requester, if it is no plain dependency */
    private record Line(int depth, boolean last, Request request, String label) {}

    private Tree() {}

    /**
     * Prints a tree for each program.
     *
     * @param repeats whether requests that reuse a library are listed too
     */
    public static void text(Analysis analysis, boolean repeats, Terminal out) {
        CheckText.reading(analysis, out);
        for (Program program : analysis.programs()) {
            out.line(
                    Style.STRONG,
                    program.path()
                            + program.roleSuffix()
                            + (program.image().program().elf().isDynamic() ? "" : " (statically linked)"));
            BitSet open = new BitSet();
            for (Line line : lines(program, repeats)) {
                StringBuilder margin = new StringBuilder();
                for (int depth = 0; depth < Math.min(line.depth(), DEEPEST_INDENT); depth++) {
                    margin.append(open.get(depth) ? "│   " : "    ");
                }
                open.set(line.depth(), !line.last());
                out.text(Style.FAINT, margin + (line.last() ? "└── " : "├── "));
                resolution(line.request(), out);
                out.line(Style.FAINT, line.label().isEmpty() ? "" : " (" + line.label() + ")");
            }
        }
        CheckText.ifWithheld(analysis, out);
    }

    /** {@code name => path [rule]} or {@code name => not found}. */
    static void resolution(Request request, Terminal out) {
        boolean openedByPath =
                request.kind() == Request.Kind.DLOPEN && request.provider().isPresent();
        out.text((openedByPath ? PosixPath.name(request.name()) : request.name()) + " => ");
        if (request.outcome() instanceof Outcome.Provided provided) {
            out.text(provided.object().path())
                    .text(Style.FAINT, " [" + provided.step().rule().id() + "]");
        } else if (request.outcome() instanceof Outcome.Rejected rejected) {
            out.text(
                    Style.ERROR, rejected.step().path() + ": " + rejected.step().reason());
        } else {
            out.text(
                    request.by().load().isStartup() && request.kind() != Request.Kind.DLOPEN ? Style.ERROR : Style.NOTE,
                    request.outcome() instanceof Outcome.Unknown ? "unknown" : "not found");
        }
    }

    /** A flat list in the tree's order, since a chain may be deeper than any parser's stack. */
    public static void json(Analysis analysis, boolean repeats, Writer out) {
        Json.document(
                out,
                json -> Json.objects(json, "programs", analysis.programs(), (program, unused) -> {
                    json.writeStringField("path", program.path());
                    json.writeStringField("status", program.status().id());
                    Json.objects(json, "tree", lines(program, repeats), (line, same) -> {
                        json.writeNumberField("depth", line.depth() + 1);
                        resolution(line.request(), json);
                        Json.stringOrNull(json, "role", line.label());
                    });
                }));
    }

    static void resolution(Request request, JsonGenerator json) throws IOException {
        json.writeStringField("name", request.name());
        json.writeStringField("path", request.provider().map(LoadedObject::path).orElse(null));
        json.writeStringField("neededBy", request.by().path());
        json.writeStringField(
                "via",
                request.outcome() instanceof Outcome.Provided provided
                        ? provided.step().rule().id()
                        : null);
    }

    private static List<Line> lines(Program program, boolean repeats) {
        Map<Request, String> labels = labels(program);
        Map<LoadedObject, List<Request>> children = new HashMap<>();
        List<Load> loads = new ArrayList<>(List.of(program.image().startup()));
        loads.addAll(program.dlopens());
        program.steps().stream()
                .filter(step ->
                        step.cause() == Dlopen.Cause.SURVIVED || (repeats && step.cause() == Dlopen.Cause.PROBE))
                .forEach(step -> loads.add(step.load()));
        program.plugins().stream()
                .filter(plugin -> plugin.state().isTried())
                .forEach(plugin -> plugin.load().ifPresent(loads::add));
        program.inferred().stream()
                .filter(load -> repeats || !load.objects().isEmpty())
                .forEach(loads::add);
        for (Load load : loads) {
            for (Request request : load.requests()) {
                if (request.provider().isEmpty()
                        || isFirst(request)
                        || (repeats && request.kind() != Request.Kind.INTERPRETER)) {
                    children.computeIfAbsent(request.by(), by -> new ArrayList<>())
                            .add(request);
                }
            }
        }
        List<Line> lines = new ArrayList<>();
        Deque<Line> pending = new ArrayDeque<>();
        push(children.getOrDefault(program.image().program(), List.of()), 0, labels, pending);
        while (!pending.isEmpty()) {
            Line line = pending.pop();
            lines.add(line);
            if (isFirst(line.request())) {
                push(
                        children.getOrDefault(line.request().provider().orElseThrow(), List.of()),
                        line.depth() + 1,
                        labels,
                        pending);
            }
        }
        return lines;
    }

    private static void push(List<Request> requests, int depth, Map<Request, String> labels, Deque<Line> pending) {
        for (int i = requests.size() - 1; i >= 0; i--) {
            Request request = requests.get(i);
            String plain = request.kind() == Request.Kind.NEEDED
                    ? ""
                    : request.kind().name().toLowerCase(Locale.ROOT);
            pending.push(new Line(depth, i == requests.size() - 1, request, labels.getOrDefault(request, plain)));
        }
    }

    private static Map<Request, String> labels(Program program) {
        Map<Request, String> labels = new HashMap<>();
        program.inferred().forEach(load -> labels.put(load.requests().get(0), "inferred"));
        program.steps().stream()
                .filter(step -> step.cause() == Dlopen.Cause.PROBE)
                .forEach(step -> labels.put(step.load().requests().get(0), "only tried"));
        for (Plugin plugin : program.plugins()) {
            plugin.load()
                    .ifPresent(load -> labels.put(
                            load.requests().get(0),
                            plugin.component().system() + " plugin, "
                                    + plugin.state().label()));
        }
        return labels;
    }

    private static boolean isFirst(Request request) {
        return request.provider().flatMap(LoadedObject::firstRequest).orElse(null) == request;
    }
}
