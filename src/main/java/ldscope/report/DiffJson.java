package ldscope.report;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.Writer;
import ldscope.compare.Comparison;
import ldscope.compare.Difference;
import ldscope.compare.Fleet;
import org.jspecify.annotations.Nullable;

/** {@code diff} as JSON. */
public final class DiffJson {
    private DiffJson() {}

    public static void print(Comparison comparison, Writer out) {
        Json.document(out, json -> {
            Json.objects(json, "changes", comparison.differences(), DiffJson::change);
            Json.strings(json, "ambiguous", comparison.matching().ambiguities());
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
        });
    }

    private static void change(Difference difference, JsonGenerator json) throws IOException {
        json.writeStringField("change", difference.direction().id());
        json.writeStringField("subject", difference.subject());
        json.writeStringField("left", orNull(difference.left().value()));
        json.writeStringField("right", orNull(difference.right().value()));
        json.writeStringField("message", difference.message());
        json.writeStringField("topic", difference.topic().id());
        Json.strings(json, "details", difference.details());
    }

    private static @Nullable String orNull(String value) {
        return value.isEmpty() ? null : value;
    }
}
