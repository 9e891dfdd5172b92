package ldscope.shell;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** What the options of a launcher or a wrapper do to the environment of its program. */
record OptionStep(String title, List<Option> options, OptionalInt line) implements EnvironmentStep {
    @Override
    public Environment apply(Environment before) {
        Environment now = before;
        for (Option option : options) {
            now = switch (option.effect()) {
                case SET, SET_HERE -> now.with(option.values().get(0), option.value());
                case EXPORT -> assign(now, List.of(option.value()));
                case UNSET -> now.with(option.value(), "");
                case CLEAR -> now.with(Map.of());
                case KEEP -> keep(now, List.of(option.value().split(",")));
                case MCA -> parameter(now, option);
                case CWD -> now.in(option.value());
                case PATH -> now.withFirst("PATH", option.value());
                default -> now;
            };
        }
        return now;
    }

    /** A bare name passes on what is set anyway. */
    private Environment assign(Environment before, List<String> assignments) {
        Environment now = before;
        for (String assignment : assignments) {
            String[] parts = assignment.split("=", 2);
            now = parts.length == 2 ? now.with(parts[0], parts[1]) : now;
        }
        return now;
    }

    /** Beside {@code ALL}, a value counts only if the caller has none; beside {@code NONE}, not at all. */
    private Environment keep(Environment before, List<String> items) {
        if (items.stream().anyMatch("NONE"::equalsIgnoreCase)) {
            return before.with(Map.of());
        }
        Environment kept = items.stream().anyMatch("ALL"::equalsIgnoreCase) ? before : before.keeping(items::contains);
        Map<String, String> all = new HashMap<>(assign(kept, items).variables());
        all.putAll(kept.variables());
        return kept.with(all);
    }

    private Environment parameter(Environment before, Option option) {
        String name = option.values().get(0);
        String owner = option.typed().contains("pmix") || name.startsWith("pmix_")
                ? "PMIX"
                : option.typed().contains("prte") || name.startsWith("prte_") ? "PRTE" : "OMPI";
        Environment set = before.with(owner + "_MCA_" + name, option.value());
        return name.equals("mca_base_env_list")
                ? assign(set, List.of(option.value().split(";")))
                : set;
    }
}
