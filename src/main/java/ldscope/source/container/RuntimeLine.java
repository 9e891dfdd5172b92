package ldscope.source.container;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import ldscope.catalogue.RuntimeDefaults;
import ldscope.elf.Tokens;
import ldscope.shell.Environment;
import ldscope.shell.RuntimeOption;
import ldscope.shell.RuntimeOption.*;
import ldscope.shell.Shell;
import ldscope.shell.Unknown;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Refusal;

/**
 * The command that starts a container, taken apart.
 *
 * @param image as it was typed
 * @param command what it starts inside
 */
record RuntimeLine(Container.Kind kind, String image, List<RuntimeOption> options, List<String> command) {
    static final String RUNSCRIPT = "/.singularity.d/runscript";
    /** Apptainer does not bind the working directory if it is one of these. */
    private static final Pattern SYSTEM_FOLDER =
            Pattern.compile("/(etc|bin|mnt|usr|var|opt|sbin|lib|lib64|(sys|proc|dev).*)?");

    private static final Map<String, String> LONG =
            Map.of("B", "bind", "e", "cleanenv", "c", "contain", "C", "containall", "H", "home", "o", "overlay");
    private static final List<String> FLAGS =
            List.of("cleanenv", "contain", "containall", "compat", "no-home", "no-eval", "nv", "rocm");
    private static final List<String> VALUES =
            List.of("bind", "mount", "no-mount", "home", "cwd", "pwd", "env-file", "env");

    /** The variables that stand for options, after {@code APPTAINER_} or {@code SINGULARITY_}. */
    private static final List<String> AS_VARIABLES =
            Tokens.words("bind bindpath mount no-mount home cleanenv contain containall no-home nv rocm", " ");

    private static final List<RuntimeOption> CONTAINED =
            List.of(Unbind.HOME, new Unbind("tmp"), new Unbind("cwd"), new Unbind("bind-paths"));

    private record Typed(String name, String value) {}

    /** Empty if it starts no container. */
    static Optional<RuntimeLine> of(List<String> words, Host host, Environment shell) {
        Deque<String> rest = new ArrayDeque<>(words);
        String runtime = PosixPath.name(rest.pop());
        if (runtime.equals("srun")) {
            return pyxis(rest, shell);
        } else if (!InstalledRuntime.NAMES.contains(runtime)) {
            return Optional.empty();
        }
        List<Typed> typed = options(rest);
        String action = Objects.requireNonNullElse(rest.poll(), "");
        if (!action.equals("exec") && !action.equals("run")) {
            return Optional.empty();
        }
        typed.addAll(options(rest));
        if (rest.size() < (action.equals("run") ? 1 : 2)) {
            throw new Refusal(runtime + " " + action + " names no " + (rest.isEmpty() ? "image" : "program"));
        }
        String image = rest.pop();
        if (action.equals("run")) {
            rest.push(RUNSCRIPT);
        }
        return Optional.of(new RuntimeLine(
                Container.Kind.APPTAINER,
                image,
                apptainer(typed, new InstalledRuntime(host), shell),
                List.copyOf(rest)));
    }

    private static List<Typed> options(Deque<String> rest) {
        List<Typed> all = new ArrayList<>();
        while (!rest.isEmpty() && rest.getFirst().matches("(?s)-.+")) {
            String word = rest.pop();
            boolean isLong = word.startsWith("--");
            String[] parts =
                    isLong ? word.substring(2).split("=", 2) : word.substring(1).split("(?<=^.)(?=.)=?", 2);
            String name = LONG.getOrDefault(parts[0], parts[0]);
            if (word.equals("--")) {
                break;
            } else if (VALUES.contains(name) || RuntimeDefaults.VALUES.contains(name)) {
                all.add(new Typed(name, parts.length == 2 ? parts[1] : Objects.requireNonNullElse(rest.poll(), "")));
            } else if (!FLAGS.contains(name) && !RuntimeDefaults.FLAGS.contains(name)) {
                throw new Refusal(
                        "what " + (name.length() > 1 ? "--" : "-") + name + " does to a container is not followed");
            } else if (parts.length == 2 && !isLong) {
                all.add(new Typed(name, ""));
                rest.push("-" + parts[1]);
            } else if (parts.length == 1 || isTrue(parts[1])) {
                all.add(new Typed(name, ""));
            }
        }
        return all;
    }

    private static boolean isTrue(String value) {
        return value.matches("(?i)1|t|true|yes");
    }

    /** The site's settings, then the line's options, then the variables that stand for options. */
    private static List<RuntimeOption> apptainer(List<Typed> line, InstalledRuntime site, Environment shell) {
        List<Typed> typed = new ArrayList<>(line);
        for (String name : AS_VARIABLES) {
            String suffix = name.toUpperCase(Locale.ROOT).replace('-', '_');
            Stream.of("APPTAINER_", "SINGULARITY_")
                    .map(prefix -> shell.variable(prefix + suffix))
                    .filter(value -> FLAGS.contains(name) ? isTrue(value) : !value.isEmpty())
                    .limit(1)
                    .forEach(value -> typed.add(new Typed(name.replace("bindpath", "bind"), value)));
        }
        List<RuntimeOption> options = automatic(
                site,
                shell,
                typed.stream()
                        .filter(option -> option.name.equals("home"))
                        .map(Typed::value)
                        .findFirst()
                        .orElse(shell.variable("HOME")));
        boolean expands = typed.stream().noneMatch(option -> option.name.matches("no-eval|compat"));
        // A file's variables give way to --env, wherever it stands.
        typed.sort(Comparator.comparing(option -> option.name.equals("env")));
        typed.forEach(option -> options.addAll(meaning(option.name, option.value, expands, shell)));
        return options;
    }

    private static List<? extends RuntimeOption> meaning(
            String name, String value, boolean expands, Environment shell) {
        return switch (name) {
            case "bind" -> absolute(Bind.parse(value));
            case "mount" -> List.of(mount(value));
            case "no-mount" ->
                Tokens.words(value, ",").stream().map(Unbind::new).toList();
            case "no-home" -> List.of(Unbind.HOME);
            case "contain" -> CONTAINED;
            case "containall", "compat" ->
                Stream.concat(CONTAINED.stream(), Stream.of(new CleanEnv())).toList();
            case "cleanenv" -> List.of(new CleanEnv());
            case "nv", "rocm" -> List.of(new Gpu(Gpu.Vendor.valueOf(name.toUpperCase(Locale.ROOT)), true));
            case "cwd", "pwd" -> List.of(new Cwd(value));
            case "env" -> variables(List.of(value.split(",(?=\\w+=)")), expands);
            case "env-file" -> variables(envFile(value, shell), expands);
            default -> List.of();
        };
    }

    private static List<String> envFile(String typed, Environment shell) {
        return Shell.text(shell.absolute(typed), shell.root())
                .orElseThrow(() -> new Refusal("--env-file " + typed + " cannot be read"))
                .lines()
                .toList();
    }

    private static List<RuntimeOption> automatic(InstalledRuntime site, Environment shell, String home) {
        List<RuntimeOption> options = new ArrayList<>();
        if (!SYSTEM_FOLDER.matcher(shell.cwd()).matches()) {
            options.add(new Bind(shell.cwd(), shell.cwd(), "cwd"));
        }
        BiConsumer<String, String> bind =
                (name, list) -> Bind.parse(site.setting("mount " + name).contains("no") ? "" : list)
                        .forEach(one -> options.add(0, new Bind(one.source(), one.target(), name)));
        site.setting("bind path").forEach(path -> bind.accept("bind-paths", path));
        Stream.of("proc", "sys", "dev").forEach(name -> bind.accept(name, "/" + name));
        bind.accept("tmp", "/tmp,/var/tmp");
        bind.accept("home", home);
        options.add(new Cwd(home.isEmpty() ? "/" : home.substring(home.indexOf(':') + 1)));
        options.add(new Cwd(shell.cwd()));
        Stream.of(Gpu.Vendor.values())
                .filter(vendor -> site.setting("always use " + vendor.id()).contains("yes"))
                .forEach(vendor -> options.add(new Gpu(vendor, true)));
        return options;
    }

    private static List<Bind> absolute(List<Bind> binds) {
        for (Bind bind : binds) {
            if (!bind.target().startsWith("/") && !Unknown.isIn(bind.target())) {
                throw new Refusal(
                        bind.typed() + ": the runtime will stop, since a relative path needs an absolute target");
            }
        }
        return binds;
    }

    /** Such as {@code type=bind,src=/apps,dst=/opt/apps}. */
    private static Bind mount(String list) {
        Map<String, String> keys = new HashMap<>();
        variables(List.of(list.split(",")), false)
                .forEach(pair -> keys.put(
                        pair.name().replace("source", "src").replaceFirst("destination|target", "dst"), pair.value()));
        if (!keys.containsKey("src") || !keys.containsKey("dst") || list.contains("image-src")) {
            throw new Refusal("--mount " + list + " is not followed");
        }
        return new Bind(keys.getOrDefault("src", ""), keys.getOrDefault("dst", ""));
    }

    private static List<Env> variables(List<String> assignments, boolean expands) {
        return assignments.stream()
                .map(line -> line.strip().replaceFirst("^export\\s+", "").split("=", 2))
                .filter(pair -> pair.length == 2 && pair[0].matches("\\w+"))
                .map(pair -> new Env(pair[0], pair[1].replaceFirst("^([\"'])(.*)\\1$", "$2"), expands))
                .toList();
    }

    /** Slurm's plugin for Enroot. Its options come as {@code --container-NAME=VALUE}, and then {@code --} and the command. */
    private static Optional<RuntimeLine> pyxis(Deque<String> rest, Environment shell) {
        String image = "";
        List<RuntimeOption> options = new ArrayList<>();
        while (!rest.isEmpty() && rest.getFirst().startsWith("--container-")) {
            String[] parts = rest.pop().substring("--container-".length()).split("=", 2);
            String value = parts[parts.length - 1];
            switch (parts[0]) {
                case "image" -> image = value;
                case "mounts" -> options.addAll(Bind.parse(value.replaceAll("(:[^:,]*):[^,]*", "$1")));
                case "mount-home" -> options.add(new Bind(shell.variable("HOME"), shell.variable("HOME"), "home"));
                case "workdir" -> options.add(new Cwd(value));
                case "env" ->
                    Tokens.words(value, ",").forEach(name -> options.add(new Env(name, shell.variable(name), false)));
                default -> {}
            }
        }
        return image.isEmpty() || !"--".equals(rest.poll())
                ? Optional.empty()
                : Optional.of(new RuntimeLine(Container.Kind.ENROOT, image, options, List.copyOf(rest)));
    }
}
