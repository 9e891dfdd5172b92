package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Harm;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.graph.Edge;
import ldscope.graph.Use;
import ldscope.plugin.Loss;
import ldscope.plugin.Plugin;
import ldscope.plugin.Program;
import ldscope.sysroot.PosixPath;

/** Plugins that are lost without any fault of linking: to a search path, a parameter, a namesake or their host's own checks. */
public final class PluginChoices implements DiagnosticRule {
    private record Suffered(Loss loss, Program program, boolean fatal) {}

    @Override
    public List<Claim> claims(Evidence evidence) {
        Map<Loss.Cause, List<Suffered>> byCause = new LinkedHashMap<>();
        for (Program program : evidence.facts.graph().programs()) {
            for (Loss loss : program.losses()) {
                byCause.computeIfAbsent(loss.cause(), unused -> new ArrayList<>())
                        .add(new Suffered(
                                loss,
                                program,
                                !program.isStray() && loss.stops().test(program.image())));
            }
        }
        List<Claim> claims = new ArrayList<>();
        byCause.values()
                .forEach(same -> claims.add(Claim.about(Cause.LOST_PLUGINS, same, left -> lost(evidence, left))));
        for (Edge edge : evidence.edges()) {
            for (Plugin plugin : edge.kind() == Edge.Kind.PLUGIN ? edge.to().plugins() : List.<Plugin>of()) {
                if (turnedDown(plugin, edge).isPresent()) {
                    List<Use> all = edge.uses().stream()
                            .filter(use -> use.plugin().orElseThrow().state() == plugin.state())
                            .toList();
                    if (!all.isEmpty()) {
                        claims.add(Claim.on(
                                plugin.state() == Plugin.State.REJECTED ? Cause.REFUSED_PLUGIN : Cause.OUTRANKED_PLUGIN,
                                all,
                                uses -> evidence.blame(
                                                turnedDown(plugin, edge)
                                                        .orElseThrow()
                                                        .file(edge.to().id()),
                                                uses)
                                        .build()));
                    }
                }
            }
        }
        return claims;
    }

    /** The gravest tells the story, then the widest: a launcher loses fewer components to one cause than a rank does. */
    private static Finding lost(Evidence evidence, List<Suffered> same) {
        List<Suffered> ranked = same.stream()
                .sorted(Comparator.comparing((Suffered one) -> !one.fatal())
                        .thenComparing(one -> -one.loss().files().size()))
                .toList();
        Loss loss = ranked.get(0).loss();
        boolean fatal = ranked.get(0).fatal();
        List<Program> programs = same.stream()
                .filter(one -> one.fatal() == fatal)
                .map(Suffered::program)
                .toList();
        Map<String, Loss> bySubject = new LinkedHashMap<>();
        ranked.forEach(one -> bySubject.putIfAbsent(one.loss().subject(), one.loss()));
        Finding.Builder finding = Finding.of(
                Kind.PLUGIN_PATH,
                fatal ? Severity.ERROR : loss.deliberate() ? Severity.NOTE : Severity.WARNING,
                loss.subject(),
                loss.summary());
        loss.details().forEach(finding::detail);
        Set<String> files = new LinkedHashSet<>(loss.files());
        for (Suffered other : ranked) {
            if (files.addAll(other.loss().files())) {
                finding.detail(other.loss().summary() + ".");
            }
        }
        files.forEach(finding::file);
        loss.cures().forEach(cure -> finding.fix(Fix.setting(cure.text(), together(cure, bySubject.values()))));
        Set<Program> affected = new HashSet<>(programs);
        List<Use> uses = evidence.edges().stream()
                .filter(edge -> edge.kind() == Edge.Kind.PLUGIN
                        && files.contains(edge.to().id()))
                .flatMap(edge -> edge.uses().stream())
                .filter(use -> affected.contains(use.program()))
                .toList();
        programs.forEach(program -> Evidence.affects(finding, program, programs.get(0)));
        return (uses.isEmpty() ? finding : evidence.blame(finding, uses)).build();
    }

    /** Each project in a moved install has a variable of its own for the new prefix, and a job needs them all. */
    private static Map<String, String> together(Loss.Cure cure, Collection<Loss> bySubject) {
        Map<String, String> variables = new HashMap<>(cure.variables());
        bySubject.stream()
                .skip(1)
                .flatMap(other -> other.cures().stream().limit(1))
                .forEach(other -> variables.putAll(other.variables()));
        return variables;
    }

    private static Optional<Finding.Builder> turnedDown(Plugin plugin, Edge edge) {
        String name = PosixPath.name(edge.to().id());
        return switch (plugin.state()) {
            case REJECTED ->
                Optional.of(Finding.of(
                                Kind.PLUGIN_UNLOADABLE,
                                Severity.WARNING,
                                name,
                                plugin.component().system() + " turns down " + name + ": " + plugin.reason())
                        .fix(Fix.advice("Replace it with one for this release of "
                                        + plugin.component().system() + ", or remove it")
                                .ranked(Harm.PACKAGE)));
            case OUTRANKED ->
                Optional.of(Finding.of(
                        Kind.SHADOWED, Severity.NOTE, name, edge.to().id() + " is never opened: " + plugin.reason()));
            default -> Optional.empty();
        };
    }
}
