package ldscope.report;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import ldscope.Internal;
import ldscope.analysis.Analysis;
import ldscope.analysis.RunSummary;
import ldscope.analysis.Verdict;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.loader.Load;
import ldscope.loader.LoadedObject;
import ldscope.loader.Outcome;
import ldscope.loader.Request;
import ldscope.packages.InstalledPackage;
import ldscope.plugin.Plugin;
import ldscope.plugin.Program;
import ldscope.sysroot.RootFile;
import ldscope.trace.Recording;
import ldscope.trace.Run;

/** {@code check} as JSON. */
public final class CheckJson {
    private CheckJson() {}

    public static void print(Analysis analysis, Writer out) {
        print(analysis, Baseline.NONE, out);
    }

    @Internal
    public static void print(Analysis analysis, Baseline baseline, Writer out) {
        Json.document(out, json -> {
            if (analysis.source().run().isPresent()) {
                run(analysis, analysis.source().run().get(), json);
            }
            Set<String> waiting = Verdict.awaitingHosts(analysis);
            Json.objects(
                    json,
                    "programs",
                    analysis.programs(),
                    (program, unused) -> program(program, waiting.contains(program.path()), json));
            findings(json, analysis.findings(), analysis.ignored(), analysis::packagesOf, baseline);
            Limits.of(analysis).json(json);
        });
    }

    /** The {@code findings} array. Ignored ones come last, and say so. */
    public static void findings(JsonGenerator json, List<Finding> findings, List<Finding> ignored) throws IOException {
        findings(json, findings, ignored, finding -> List.of(), Baseline.NONE);
    }

    static void findings(
            JsonGenerator json,
            List<Finding> findings,
            List<Finding> ignored,
            Function<Finding, List<InstalledPackage>> owners,
            Baseline baseline)
            throws IOException {
        Json.objects(
                json,
                "findings",
                Stream.concat(findings.stream(), ignored.stream()).toList(),
                (finding, unused) -> {
                    finding(finding, json);
                    Json.strings(
                            json,
                            "packages",
                            owners.apply(finding).stream()
                                    .map(InstalledPackage::name)
                                    .distinct()
                                    .toList());
                    json.writeBooleanField("ignored", ignored.contains(finding));
                    if (baseline != Baseline.NONE) {
                        json.writeBooleanField("new", baseline.isNew(finding));
                    }
                });
    }

    private static void program(Program program, boolean waits, JsonGenerator json) throws IOException {
        List<Load> essential = new ArrayList<>(List.of(program.image().startup()));
        essential.addAll(program.dlopens());
        json.writeStringField("path", program.path());
        json.writeStringField(
                "status", waits ? Cause.AWAITS_HOST.id() : program.status().id());
        loaded(program.image().startup(), json);
        faults(essential, json);
        Json.objects(
                json,
                "plugins",
                program.plugins().stream()
                        .filter(plugin -> plugin.state().isTried())
                        .toList(),
                CheckJson::plugin);
        Json.objects(
                json,
                "otherPlugins",
                program.plugins().stream()
                        .filter(plugin -> !plugin.state().isTried())
                        .toList(),
                CheckJson::plugin);
        Json.objects(json, "dlopen", program.dlopens(), (load, unused) -> {
            json.writeStringField("name", load.requests().get(0).name());
            json.writeStringField("status", load.status().id());
            json.writeStringField("error", load.error().orElse(null));
            loaded(load, json);
        });
        files(
                "opened",
                program.objects().stream()
                        .filter(object -> !object.load().isStartup())
                        .toList(),
                json);
        if (program.imports().subject().isPresent()) {
            json.writeStringField("host", program.image().startedAs());
        }
        json.writeBooleanField("observed", program.observation().isPresent());
        if (program.observation().isPresent()) {
            List<String> pids = program.observation().get().member().pids();
            json.writeNumberField("count", pids.size());
            Json.strings(json, "pids", pids);
        }
    }

    private static void run(Analysis analysis, Run run, JsonGenerator json) throws IOException {
        json.writeObjectFieldStart("run");
        json.writeObjectField(
                "status",
                run.recording().origin() == Recording.Origin.RUN
                        ? run.recording().status()
                        : null);
        Json.strings(json, "remarks", RunSummary.of(analysis, run).remarks());
        json.writeEndObject();
    }

    private static void loaded(Load load, JsonGenerator json) throws IOException {
        files("loaded", load.objects(), json);
    }

    private static void files(String field, List<LoadedObject> objects, JsonGenerator json) throws IOException {
        List<Request> first = objects.stream()
                .flatMap(object -> object.firstRequest().stream())
                .toList();
        Json.objects(json, field, first, (request, unused) -> {
            Outcome.Provided provided = (Outcome.Provided) request.outcome();
            json.writeStringField("name", request.name());
            json.writeStringField("path", provided.object().path());
            json.writeStringField("neededBy", request.by().path());
            json.writeStringField(
                    "via",
                    request.kind() == Request.Kind.PRELOAD
                            ? "preload"
                            : provided.step().rule().id());
        });
    }

    private static void faults(List<Load> loads, JsonGenerator json) throws IOException {
        Json.strings(
                json,
                "notFound",
                loads.stream()
                        .flatMap(load -> load.requests().stream())
                        .filter(request -> request.outcome() instanceof Outcome.NotFound && !request.isOptional())
                        .map(Request::name)
                        .distinct()
                        .toList());
        Json.objects(
                json,
                "undefinedSymbols",
                loads.stream().flatMap(load -> load.undefinedSymbols().stream()).toList(),
                (undefined, unused) -> {
                    json.writeStringField("symbol", undefined.symbol().name());
                    json.writeStringField("version", undefined.symbol().version());
                    json.writeStringField("in", undefined.in().path());
                });
        Json.objects(
                json,
                "missingVersions",
                loads.stream().flatMap(load -> load.missingVersions().stream()).toList(),
                (missing, unused) -> {
                    json.writeStringField("version", missing.version());
                    json.writeStringField("provider", missing.provider().path());
                    json.writeStringField("requiredBy", missing.requiredBy().path());
                });
    }

    private static void plugin(Plugin plugin, JsonGenerator json) throws IOException {
        json.writeStringField(
                "path", plugin.file().map(RootFile::path).orElse(plugin.host().path()));
        json.writeStringField(
                "status",
                plugin.state().isTried()
                        ? plugin.status().id()
                        : plugin.state().name().toLowerCase(Locale.ROOT).replace('_', '-'));
        json.writeStringField("system", plugin.component().system());
        json.writeStringField("framework", plugin.component().framework());
        json.writeStringField("component", plugin.component().name());
        if (!plugin.reason().isEmpty()) {
            json.writeStringField("reason", plugin.reason());
        }
    }

    static void finding(Finding finding, JsonGenerator json) throws IOException {
        OptionalInt line = finding.setup().line();
        json.writeStringField("kind", finding.kind().id());
        if (finding.cause() != Cause.UNSTATED) {
            json.writeStringField("cause", finding.cause().id());
        }
        json.writeStringField("severity", finding.severity().id());
        json.writeStringField("subject", finding.subject());
        Json.strings(json, "files", finding.files());
        Json.strings(json, "modules", finding.setup().modules());
        json.writeObjectField("line", line.isPresent() ? line.getAsInt() : null);
        json.writeStringField("message", finding.message());
        Json.strings(json, "details", finding.details());
        json.writeStringField("quote", finding.quote().orElse(null));
        Json.strings(json, "chain", finding.chainLabels());
        Json.strings(json, "programs", finding.programs());
        Json.objects(json, "fixes", finding.fixes(), (fix, unused) -> {
            json.writeStringField("text", fix.text());
            json.writeObjectFieldStart("env");
            for (Map.Entry<String, String> variable : fix.env().entrySet()) {
                json.writeStringField(variable.getKey(), variable.getValue());
            }
            json.writeEndObject();
            Json.stringOrNull(json, "command", fix.command());
            json.writeBooleanField("verified", fix.verified());
            Json.stringOrNull(json, "unchecked", fix.unchecked());
            Json.strings(json, "costs", fix.costs());
        });
    }
}
