package ldscope.diagnosis.rules;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import ldscope.catalogue.Known;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.evidence.Claim;
import ldscope.diagnosis.evidence.Copies;
import ldscope.diagnosis.evidence.DiagnosticRule;
import ldscope.diagnosis.evidence.Evidence;
import ldscope.elf.Soname;
import ldscope.graph.Edge;
import ldscope.graph.Use;
import ldscope.loader.Conditions;
import ldscope.loader.LoadedObject;
import ldscope.loader.Request;
import ldscope.plugin.Plugin;
import ldscope.sysroot.Glob;

/** A machine has a fast network, and a library that would use it does not find the way: it runs, over sockets. */
public final class SlowFallbacks implements DiagnosticRule {
    @Override
    public List<Claim> claims(Evidence evidence) {
        List<Claim> claims = new ArrayList<>();
        for (Known.Fabric fabric : evidence.catalogue.all(Known.Fabric.class)) {
            if (Collections.disjoint(
                    fabric.kernelModules(), evidence.facts.machine().kernelModules())) {
                continue;
            }
            List<Use> uses = evidence.uses(edge -> edge.answer() == Edge.Answer.NOT_FOUND
                    && Glob.matchesAny(fabric.libraries(), Soname.stem(edge.name())));
            uses.removeIf(use -> !fallsBack(fabric, use));
            claims.add(evidence.claim(Cause.ABSENT_FABRIC_LIBRARY, uses, left -> finding(evidence, fabric, left)));
        }
        return claims;
    }

    /** The opener may try several names, and a network plugin of its own takes the library's place. */
    private static boolean fallsBack(Known.Fabric fabric, Use use) {
        LoadedObject opener = use.asker();
        Conditions conditions = use.program().image().conditions();
        return use.request().kind() == Request.Kind.DLOPEN
                && Glob.matchesAny(fabric.openedBy(), Soname.stem(opener.name()))
                && fabric.offSwitches().stream()
                        .noneMatch(name -> conditions.variable(name).equals("1"))
                && use.program().steps().stream()
                        .flatMap(step -> step.load().requests().stream())
                        .noneMatch(request -> request.provider().isPresent()
                                && Glob.matchesAny(fabric.libraries(), Soname.stem(request.name())))
                && use.program().plugins().stream()
                        .noneMatch(plugin -> plugin.host() == opener
                                && plugin.state() == Plugin.State.LOADABLE
                                && plugin.component().framework().equals("net"));
    }

    private static Finding.Builder finding(Evidence evidence, Known.Fabric fabric, List<Use> uses) {
        Request request = evidence.example(uses).request();
        Finding.Builder finding = Finding.of(
                        Kind.NOT_FOUND,
                        Severity.WARNING,
                        request.name(),
                        "This machine has " + fabric.name() + ", but "
                                + request.by().name() + " does not find " + request.name()
                                + ", and falls back to sockets")
                .detail("A job runs all the same, and much more slowly between nodes.")
                .file(request.by().path());
        List<Copies.Copy> copies = evidence.copies.insteadOf(request);
        if (!copies.isEmpty()) {
            finding.detail(Copies.offThePath(copies) + ".")
                    .rival(request.name(), copies.get(0).file());
            evidence.fixes.toFind(finding, request, copies.get(0).folder());
        }
        return finding.fix(
                evidence.packages.install(request.name(), request.by().file(), ""));
    }
}
