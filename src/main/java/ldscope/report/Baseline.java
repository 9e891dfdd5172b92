package ldscope.report;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import ldscope.Internal;
import ldscope.analysis.site.ModuleConflicts;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Severity;
import ldscope.graph.Edge;
import ldscope.sysroot.Refusal;

/** The findings of an earlier {@code --format json}, by program and cause. */
@Internal
public final class Baseline {
    public static final Baseline NONE = new Baseline();

    /** By program, what was known of it. A finding that is of no program is kept under the empty name. */
    private final Map<String, List<JsonNode>> findings = new HashMap<>();

    private final Set<List<String>> notFound = new HashSet<>();
    private final Set<List<String>> conflicts = new HashSet<>();

    private Baseline() {}

    public static Baseline read(Path file) {
        JsonNode document;
        try (InputStream in = Files.newInputStream(file)) {
            document = new ObjectMapper().readTree(in);
        } catch (JsonProcessingException e) {
            throw new Refusal("the baseline " + file + " is not JSON: make it with --format json");
        } catch (IOException e) {
            throw new Refusal("the baseline " + file, e);
        }
        if (!document.has("schema") || document.findValue("findings") == null) {
            throw new Refusal("the baseline " + file
                    + (document.isMissingNode()
                            ? " is empty; the shell empties a file that output goes to"
                            : " has no findings: make it with check or modules, and --format json"));
        }
        Baseline baseline = new Baseline();
        document.findValues("findings").forEach(list -> list.forEach(baseline::add));
        document.path("programs")
                .forEach(program -> program.path("notFound")
                        .forEach(name -> baseline.notFound.add(
                                List.of(program.path("path").asText(), name.asText()))));
        document.path("conflicts")
                .forEach(pair -> baseline.conflicts.add(
                        List.of(pair.path("first").asText(), pair.path("then").asText())));
        return baseline;
    }

    private void add(JsonNode finding) {
        List<String> programs = new ArrayList<>();
        finding.path("programs").forEach(program -> programs.add(program.asText()));
        (programs.isEmpty() ? List.of("") : programs)
                .forEach(program -> findings.computeIfAbsent(program, unknown -> new ArrayList<>())
                        .add(finding));
    }

    /** Whether it strikes a program that it did not, or one of them harder or for a further library. */
    public boolean isNew(Finding finding) {
        return this == NONE || !newIn(finding).isEmpty();
    }

    public boolean isNew(ModuleConflicts.Conflict conflict) {
        return !conflicts.contains(
                List.of(conflict.first().name(), conflict.then().name()));
    }

    /** The programs for which it is new; the empty name if it is new and has none. */
    List<String> newIn(Finding finding) {
        return (finding.programs().isEmpty() ? List.of("") : finding.programs())
                .stream().filter(program -> !knows(finding, program)).toList();
    }

    private boolean knows(Finding finding, String program) {
        // A finding joins the libraries that are missing for one cause, under the name of any of them.
        List<String> missing = finding.edges().stream()
                .filter(edge -> edge.answer() == Edge.Answer.NOT_FOUND && edge.holdsIn(program))
                .map(Edge::name)
                .toList();
        List<JsonNode> alike = findings.getOrDefault(program, List.of()).stream()
                .filter(old -> isAlike(old, finding))
                .toList();
        return !alike.isEmpty()
                && (missing.isEmpty() ? List.of(finding.subject()) : missing)
                        .stream()
                                .allMatch(name -> notFound.contains(List.of(program, name))
                                        || alike.stream().anyMatch(old -> names(old, name)));
    }

    /** As a whole name: libssl.so.1 is not libssl.so.1.1, nor is mpi/4 openmpi/4. */
    private static boolean names(JsonNode old, String name) {
        return Pattern.compile("(?<![\\w.+-])" + Pattern.quote(name) + "(?![\\w+-]|\\.\\w)")
                        .matcher(old.toString())
                        .find()
                || old.path("subject").asText().equals(name);
    }

    /** Earlier releases wrote no cause. */
    private static boolean isAlike(JsonNode old, Finding finding) {
        return (old.has("cause")
                        ? old.get("cause").asText().equals(finding.cause().id())
                        : old.path("kind").asText().equals(finding.kind().id()))
                && Stream.of(Severity.values())
                        .anyMatch(was ->
                                was.id().equals(old.path("severity").asText()) && was.isAtLeast(finding.severity()));
    }
}
