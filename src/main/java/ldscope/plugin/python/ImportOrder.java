package ldscope.plugin.python;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import ldscope.plugin.Imports;
import ldscope.plugin.python.Finder.Extension;

/** The extension modules that some imports lead to, in order: those that the sources import, then the rest of each package. */
final class ImportOrder {
    /** Python itself gives up sooner. */
    private static final int MOST_NESTED = 300;

    private final Finder finder;
    private final Set<String> visited = new HashSet<>();
    private final Set<String> taken = new HashSet<>();
    private final Set<Extension> order = new LinkedHashSet<>();
    private final Map<String, String> unfound = new LinkedHashMap<>();
    private final List<String> hooks = new ArrayList<>();
    private int nested;

    ImportOrder(Finder finder) {
        this.finder = finder;
    }

    /** Those that no earlier call gave. */
    List<Extension> add(ImportStatement statement) {
        int before = order.size();
        take(statement);
        return order.stream().skip(before).toList();
    }

    /** The names at the top that sources import and that are nowhere, each with the first such source. */
    Map<String, String> unfound() {
        return unfound;
    }

    /** The sources that change how modules are sought. */
    List<String> hooks() {
        return hooks;
    }

    /** Whether an import statement that always runs names it. */
    boolean isCertain(String module) {
        return visited.contains(module);
    }

    /** Whether it is named, or lies in a package that is taken whole. */
    boolean takesIn(String module) {
        return isCertain(module) || Finder.lineage(module).stream().anyMatch(taken::contains);
    }

    /** Sources import much inside blocks and functions, so a package that is named from outside is taken whole. */
    private void take(ImportStatement statement) {
        List<String> submodules = submodules(statement);
        boolean onlyThose = !submodules.isEmpty()
                && submodules.size() == statement.members().size();
        visit(statement.module());
        submodules.forEach(this::visit);
        for (String name : onlyThose ? submodules : List.of(statement.module())) {
            if (taken.add(name)) {
                order.addAll(finder.extensionsIn(name));
            }
        }
    }

    /** Runs a module's parents, and then the module. */
    void visit(String module) {
        for (String name : nested < MOST_NESTED ? Finder.lineage(module) : List.<String>of()) {
            if (visited.add(name)) {
                finder.find(name).ifPresent(found -> run(name, found));
            }
        }
    }

    private void run(String name, Finder.Found found) {
        found.extension().ifPresent(order::add);
        nested++;
        for (ImportStatement statement : finder.importsOf(name, found)) {
            String top = Imports.topPackage(statement.module());
            if (statement.changesPath()) {
                hooks.add(found.source().orElseThrow());
            } else if (top.equals(Imports.topPackage(name))) {
                visit(statement.module());
                submodules(statement).forEach(this::visit);
            } else {
                if (finder.find(top).isEmpty()) {
                    unfound.putIfAbsent(top, found.source().orElseThrow());
                }
                take(statement);
            }
        }
        nested--;
    }

    private List<String> submodules(ImportStatement statement) {
        return statement.members().stream()
                .map(member -> statement.module() + "." + member)
                .filter(name -> finder.find(name).isPresent())
                .toList();
    }
}
