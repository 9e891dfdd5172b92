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
import ldscope.diagnosis.evidence.Groups;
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
        List<Suffered> losses = new ArrayList<>();
        for (Program program : evidence.graph.programs()) {
            for (Loss loss : program.losses()) {
                losses.add(new Suffered(
                        loss, program, !program.isStray() && loss.stops().test(program.image())));
            }
        }
        List<Claim> claims = new ArrayList<>();
        for (List<Suffered> same : Groups.by(losses, one -> one.loss().cause()).values()) {
            claims.add(Claim.about(Cause.LOST_PLUGINS, same, left -> lost(evidence, left)));
        }
        for (Edge edge : evidence.edges(edge -> edge.kind() == Edge.Kind.PLUGIN)) {
            for (Plugin plugin : edge.to().plugins()) {
                if (plugin.state() == Plugin.State.REJECTED) {
                    claims.add(evidence.claim(
                            Cause.REFUSED_PLUGIN,
                            usesAs(plugin, edge),
                            uses -> refused(plugin, edge.to().id())));
                } else if (plugin.state() == Plugin.State.OUTRANKED) {
                    claims.add(evidence.claim(
                            Cause.OUTRANKED_PLUGIN,
                            usesAs(plugin, edge),
                            uses -> outranked(plugin, edge.to().id())));
                }
            }
        }
        return claims;
    }

    /** The processes in which the file has this state. */
    private static List<Use> usesAs(Plugin plugin, Edge edge) {
        return edge.uses().stream()
                .filter(use -> use.plugin().orElseThrow().state() == plugin.state())
                .toList();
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
        List<Use> uses = evidence.uses(edge ->
                edge.kind() == Edge.Kind.PLUGIN && files.contains(edge.to().id()));
        uses.removeIf(use -> !affected.contains(use.program()));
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

    private static Finding.Builder refused(Plugin plugin, String path) {
        String name = PosixPath.name(path);
        String host = plugin.component().system();
        return Finding.of(
                        Kind.PLUGIN_UNLOADABLE,
                        Severity.WARNING,
                        name,
                        host + " turns down " + name + ": " + plugin.reason())
                .file(path)
                .fix(Fix.advice("Replace it with one for this release of " + host + ", or remove it")
                        .ranked(Harm.PACKAGE));
    }

    private static Finding.Builder outranked(Plugin plugin, String path) {
        String message = path + " is never opened: " + plugin.reason();
        return Finding.of(Kind.SHADOWED, Severity.NOTE, PosixPath.name(path), message)
                .file(path);
    }
}
