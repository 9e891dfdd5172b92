package ldscope.analysis.advice;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import ldscope.diagnosis.Change;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Harm;
import ldscope.diagnosis.evidence.Groups;
import ldscope.shell.Quoting;
import ldscope.shell.RuntimeOption;
import ldscope.shell.RuntimeOption.*;
import ldscope.source.container.Container;
import ldscope.sysroot.LoaderVariables;
import ldscope.sysroot.PosixPath;

/** Spells options as a container's own runtime takes them. */
record ContainerOptions(Container container) {
    /** The options end its text. */
    Fix fix(String text, Harm harm, RuntimeOption... options) {
        return fix(text, harm, List.of(options));
    }

    Fix fix(String text, Harm harm, List<? extends RuntimeOption> options) {
        Change change = change(options);
        // A long list or a variable's value is given once, in the command.
        boolean isLong = options.size() > 2 || options.stream().anyMatch(Env.class::isInstance);
        String spelled = isLong && !change.shell().isEmpty() ? "" : spelled(options);
        return Fix.of(spelled.isEmpty() ? text : text + ", with " + spelled, change)
                .ranked(harm);
    }

    String spelled(List<? extends RuntimeOption> options) {
        return options.stream()
                .filter(option -> !isDeletion(option))
                .map(option -> switch (container.kind()) {
                    case DOCKER -> docker(option);
                    case ENROOT -> enroot(option);
                    default -> option.typed();
                })
                .collect(Collectors.joining(" "));
    }

    private static boolean isDeletion(RuntimeOption option) {
        return option instanceof Unbind && !option.equals(Unbind.HOME);
    }

    private static String docker(RuntimeOption option) {
        return option instanceof Bind bind
                ? "-v " + Quoting.quote(bind.source() + ":" + bind.target())
                : option instanceof Gpu ? "--gpus all" : option.typed();
    }

    private static String enroot(RuntimeOption option) {
        if (option instanceof Bind bind) {
            return "--container-mounts=" + Quoting.quote(bind.source() + ":" + bind.target());
        } else if (option instanceof Env env) {
            return "--container-env=" + Quoting.quote(env.name()) + " and "
                    + Quoting.quote(env.name() + "=" + env.value());
        }
        return option instanceof Gpu ? "NVIDIA_VISIBLE_DEVICES=all" : "--no-container-mount-home";
    }

    /** Apptainer also takes options from variables, which can be pasted into a shell. Those cannot undo what its line says. */
    private Change change(List<? extends RuntimeOption> options) {
        boolean pastes = container.kind() == Container.Kind.APPTAINER
                && options.stream().noneMatch(option -> isDeletion(option) || isOverruled(option));
        return new Change.Typed(
                pastes ? exported(options) : "",
                options.stream().<Change>map(Change.ToRuntime::new).toList());
    }

    private boolean isOverruled(RuntimeOption option) {
        return option instanceof Env env
                && container.options().stream()
                        .anyMatch(other ->
                                other instanceof Env given && given.name().equals(env.name()));
    }

    private static String exported(List<? extends RuntimeOption> options) {
        List<String> lines = new ArrayList<>();
        List<Bind> binds = new ArrayList<>();
        for (RuntimeOption option : options) {
            if (option instanceof Bind bind) {
                binds.add(bind);
            } else if (option instanceof Env env) {
                lines.add("export " + Quoting.quote("APPTAINERENV_" + env.name()) + "=" + Quoting.quote(env.value()));
            } else {
                lines.add("export APPTAINER_"
                        + option.typed().substring(2).replace('-', '_').toUpperCase(Locale.ROOT) + "=1");
            }
        }
        // Each goes before those that are there, so the last is written first.
        Groups.by(binds, ContainerOptions::folders).values().forEach(alike -> lines.add(0, exportedBinds(alike)));
        return String.join("\n", lines);
    }

    /** Equal for files that go from one folder to one other, under their own names. */
    private static Object folders(Bind bind) {
        boolean keepsName = PosixPath.name(bind.source()).equals(PosixPath.name(bind.target()));
        return keepsName ? List.of(PosixPath.parent(bind.source()), PosixPath.parent(bind.target())) : bind;
    }

    private static String exportedBinds(List<Bind> alike) {
        String export = "export APPTAINER_BIND=%s${APPTAINER_BIND:+,$APPTAINER_BIND}";
        Bind first = alike.get(0);
        if (alike.size() == 1) {
            return export.formatted(Quoting.quote(first.spec()));
        }
        String names = alike.stream()
                .map(bind -> Quoting.quote(PosixPath.name(bind.source())))
                .collect(Collectors.joining(" "));
        String spec = Quoting.quote(PosixPath.parent(first.source())) + "/$file:"
                + Quoting.quote(PosixPath.parent(first.target())) + "/$file";
        return "for file in " + names + "; do\n  " + export.formatted(spec) + "\ndone";
    }

    /** Apptainer adds its own folder to a library path. */
    static Env variable(String name, String value) {
        List<String> folders = LoaderVariables.folders(value).stream()
                .filter(folder -> !folder.isEmpty() && !folder.equals(Container.LIBS))
                .distinct()
                .toList();
        return new Env(name, name.equals(LoaderVariables.LIBRARY_PATH) ? String.join(":", folders) : value, false);
    }
}
