package ldscope.modules;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import ldscope.elf.Tokens;
import ldscope.shell.Environment;
import ldscope.shell.EnvironmentStep;

/** What module commands did to the tool's shell, done to one that may have other variables. */
record ModuleStep(History history, Map<String, String> was, Map<String, String> now) implements EnvironmentStep {
    @Override
    public String title() {
        return history.isEmpty() ? "the shell" : "module " + String.join(" ", history.last());
    }

    @Override
    public Environment apply(Environment before) {
        Map<String, String> variables = new HashMap<>(before.variables());
        Set<String> names = new HashSet<>(was.keySet());
        names.addAll(now.keySet());
        for (String name : names) {
            String old = was.getOrDefault(name, "");
            String value = now.getOrDefault(name, "");
            if (!old.equals(value) && !name.startsWith("_")) {
                boolean merges =
                        Modulefile.isList(name) && !before.variable(name).equals(old) && !name.equals("MODULEPATH");
                variables.put(name, merges ? merge(before.variable(name), old, value) : value);
            }
        }
        variables.values().removeIf(String::isEmpty);
        return history.noteIn(before.with(variables));
    }

    /** The shell's own list, with what the commands put in front of the tool's and behind it, and without what they took out. */
    private static String merge(String own, String was, String now) {
        List<String> old = Tokens.words(was, ":");
        List<String> entries = Tokens.words(now, ":");
        int end = entries.size();
        while (end > 0 && !old.contains(entries.get(end - 1)) && !Collections.disjoint(old, entries)) {
            end--;
        }
        int start = end;
        while (start > 0
                && old.contains(entries.get(start - 1))
                && (start == end || old.indexOf(entries.get(start - 1)) < old.indexOf(entries.get(start)))) {
            start--;
        }
        List<String> kept = entries.subList(start, end);
        List<String> merged = new ArrayList<>(entries.subList(0, start));
        for (String entry : Tokens.split(own, ":")) {
            if (kept.contains(entry) || !(old.contains(entry) || entries.contains(entry))) {
                merged.add(entry);
            }
        }
        merged.addAll(entries.subList(end, entries.size()));
        return String.join(":", merged);
    }
}
