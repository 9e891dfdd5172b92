package ldscope.plugin.python;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import ldscope.plugin.Imports;
import ldscope.plugin.python.Finder.Extension;
import ldscope.plugin.python.ImportStatement.When;

/** The extension modules that some imports lead to, in order: those that the sources import, then the rest of each package. */
final class ImportOrder {
    /** Python itself gives up sooner. */
    private static final int MOST_NESTED = 300;

    private final Finder finder;
    private final Map<String, When> visited = new HashMap<>();
    private final Set<String> taken = new HashSet<>();
    private final Set<Extension> order = new LinkedHashSet<>();
    private final Set<Extension> tried = new LinkedHashSet<>();
    private final Map<String, String> unfound = new LinkedHashMap<>();
    private final List<String> hooks = new ArrayList<>();
    private int nested;

    ImportOrder(Finder finder) {
        this.finder = finder;
    }

    /** Those that no earlier call gave. */
    List<Extension> add(ImportStatement statement) {
        int before = order.size();
        if (statement.when() == When.ALWAYS) {
            take(statement);
        } else {
            doubt(statement, statement.when());
        }
        return order.stream().skip(before).toList();
    }

    /** The modules that sources can do without. */
    Set<Extension> tried() {
        return tried;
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
        return visited.get(module) == When.ALWAYS;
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
        visit(statement, When.ALWAYS);
        for (String name : onlyThose ? submodules : List.of(statement.module())) {
            if (taken.add(name)) {
                finder.behind(name).forEach(compiled -> visit(compiled, When.ALWAYS));
                order.addAll(finder.extensionsIn(name));
            }
        }
    }

    /** An import of another package that may not run is followed only into the standard library, where a test is mostly of the platform. */
    private void doubt(ImportStatement statement, When when) {
        if (finder.find(Imports.topPackage(statement.module()))
                .filter(finder::isStandard)
                .isPresent()) {
            visit(statement, when);
        }
    }

    private void visit(ImportStatement statement, When when) {
        visit(statement.module(), when);
        submodules(statement).forEach(name -> visit(name, when));
    }

    /** Runs a module's parents, and then the module, unless they have run as surely before. */
    void visit(String module, When when) {
        for (String name : nested < MOST_NESTED ? Finder.lineage(module) : List.<String>of()) {
            if (!visited.containsKey(name) || when.compareTo(visited.get(name)) < 0) {
                visited.put(name, when);
                finder.find(name).ifPresent(found -> run(name, found, when));
            }
        }
    }

    private void run(String name, Finder.Found found, When outer) {
        found.extension().ifPresent(outer == When.TRIED ? tried::add : order::add);
        nested++;
        for (ImportStatement statement : finder.importsOf(name, found)) {
            String top = Imports.topPackage(statement.module());
            When when = Collections.max(List.of(outer, statement.when()));
            if (statement.changesPath()) {
                hooks.add(found.source().orElseThrow());
            } else if (finder.find(top).isEmpty()) {
                if (when == When.ALWAYS
                        || (when == When.PERHAPS && finder.isStandard(found) && finder.isStandardName(top))) {
                    unfound.putIfAbsent(top, found.source().orElseThrow());
                }
            } else if (top.equals(Imports.topPackage(name))) {
                visit(statement, when);
            } else if (when != When.ALWAYS) {
                doubt(statement, when);
            } else {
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
