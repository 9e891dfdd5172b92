package ldscope.report;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.Writer;
import ldscope.compare.Comparison;
import ldscope.compare.Difference;
import ldscope.compare.Fleet;
import ldscope.compare.PackagePair;
import ldscope.diagnosis.Finding;
import ldscope.plugin.Program;

/** {@code diff} as JSON. */
public final class DiffJson {
    private DiffJson() {}

    public static void print(Comparison comparison, Writer out) {
        Json.document(out, json -> {
            json.writeStringField("headline", comparison.headline());
            Json.strings(
                    json,
                    "stopped",
                    comparison.stopped().stream().map(Program::path).toList());
            Json.objects(json, "modules", comparison.modules(), (pair, unused) -> {
                json.writeStringField("name", pair.module().name());
                Json.strings(json, "parents", pair.module().parents());
                json.writeStringField(
                        "left", pair.left().map(row -> row.health().id()).orElse(null));
                json.writeStringField(
                        "right", pair.right().map(row -> row.health().id()).orElse(null));
                json.writeStringField(
                        "message", pair.fault().map(Finding::message).orElse(null));
            });
            Json.objects(json, "changes", comparison.differences(), DiffJson::change);
            json.writeArrayFieldStart("packages");
            for (PackagePair pair : comparison.packages()) {
                packages(pair, json);
            }
            json.writeEndArray();
            Json.strings(json, "ambiguous", comparison.matching().ambiguities());
            Limits.of(comparison).json(json);
        });
    }

    /** {@code changes} holds those of every group, each with the nodes that have it. */
    public static void print(Fleet fleet, Writer out) {
        Json.document(out, json -> {
            json.writeArrayFieldStart("changes");
            for (Fleet.Group group : fleet.groups()) {
                for (Difference difference : group.differences()) {
                    json.writeStartObject();
                    change(difference, json);
                    Json.strings(json, "nodes", group.nodes());
                    json.writeEndObject();
                }
            }
            json.writeEndArray();
            Json.objects(json, "groups", fleet.groups(), (group, unused) -> {
                Json.strings(json, "nodes", group.nodes());
                json.writeStringField("verdict", group.verdict());
            });
            Limits.of(fleet).json(json);
        });
    }

    private static void change(Difference difference, JsonGenerator json) throws IOException {
        json.writeStringField("change", difference.direction().id());
        json.writeStringField("subject", difference.subject());
        Json.stringOrNull(json, "left", difference.left().value());
        Json.stringOrNull(json, "right", difference.right().value());
        json.writeStringField("message", difference.message());
        json.writeStringField("topic", difference.topic().id());
        Json.strings(json, "details", difference.details());
    }

    /** By the managers' own names and versions. */
    private static void packages(PackagePair pair, JsonGenerator json) throws IOException {
        for (PackagePair.Part part : pair.parts()) {
            json.writeStartObject();
            json.writeStringField("name", part.name());
            json.writeStringField("left", part.left().orElse(null));
            json.writeStringField("right", part.right().orElse(null));
            json.writeStringField("change", part.change().id());
            json.writeStringField("project", pair.title());
            json.writeStringField("projectChange", pair.change().orElseThrow().id());
            json.writeEndObject();
        }
    }
}
