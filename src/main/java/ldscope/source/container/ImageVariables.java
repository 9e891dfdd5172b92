package ldscope.source.container;

import static ldscope.sysroot.LoaderVariables.LIBRARY_PATH;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.elf.Tokens;
import ldscope.shell.Environment;
import ldscope.shell.ExitStatus;
import ldscope.shell.Gap;
import ldscope.shell.Quoting;
import ldscope.shell.RuntimeOption.*;
import ldscope.shell.ScriptLine;
import ldscope.shell.Shell;
import ldscope.shell.ShellContext;
import ldscope.shell.Transcript;
import ldscope.shell.Unknown;
import ldscope.source.Source;
import ldscope.sysroot.Machine;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.SearchPath;
import ldscope.sysroot.Sysroot;

/** The variables inside a container. The host's count least, then the image's, and most those that the runtime is told to set. */
final class ImageVariables {
    static final String SCRIPTS = "/.singularity.d/env";
    static final String ENROOT = "/etc/environment";

    private static final Pattern NEVER_PASSED =
            Pattern.compile("PATH|LD_LIBRARY_PATH|(APPTAINER|SINGULARITY)(ENV)?_.*");

    private final Container container;
    private final List<String> unfollowed;
    private final Map<String, String> ofHost;
    /** The last for each name. */
    private final Map<String, Env> told = new LinkedHashMap<>();

    ImageVariables(Container container, List<String> unfollowed) {
        this.container = container;
        this.unfollowed = unfollowed;
        this.ofHost = container.host().map(host -> host.machine().env()).orElse(Map.of());
        if (container.kind() == Container.Kind.APPTAINER) {
            tellFromHost("SINGULARITYENV_");
            tellFromHost("APPTAINERENV_");
        }
        container.all(Env.class).forEach(env -> told.put(env.name(), env));
    }

    private void tellFromHost(String prefix) {
        ofHost.forEach((name, value) -> {
            if (name.startsWith(prefix)) {
                told.put(name.substring(prefix.length()), new Env(name.substring(prefix.length()), value, true));
            }
        });
    }

    Environment in(Sysroot root) {
        Machine own = container.image().machine();
        Environment inside = new Environment(root, own.cwd(), own.env());
        Map<String, String> passed =
                new HashMap<>(container.all(CleanEnv.class).findAny().isPresent() ? Map.of() : ofHost);
        switch (container.kind()) {
            case APPTAINER -> {
                passed.keySet().removeIf(NEVER_PASSED.asMatchPredicate());
                inside = apptainer(inside);
            }
            case ENROOT -> inside = set(inside.with(enroot(root)));
            default -> {
                passed.clear();
                inside = set(inside);
            }
        }
        // An empty value keeps the host's out.
        passed.keySet().removeAll(told.keySet());
        passed.putAll(inside.variables());
        passed.values().removeIf(String::isEmpty);
        return inside.with(passed);
    }

    private static Map<String, String> enroot(Sysroot root) {
        Map<String, String> variables = new HashMap<>(Map.of("PATH", SearchPath.USUAL));
        for (String line : root.lines(ENROOT, Sysroot.PASSING_OVER)) {
            String[] pair = line.strip().split("=", 2);
            if (pair.length == 2 && pair[0].matches("\\w+")) {
                variables.put(pair[0], pair[1].replaceFirst("^\"(.*)\"$", "$1"));
            }
        }
        return variables;
    }

    /** Its scripts see none of the host's variables but HOME. A snapshot, or a shell inside, has their outcome already. */
    private Environment apptainer(Environment start) {
        Source.Kind kind = container.image().kind();
        if (kind == Source.Kind.SNAPSHOT || kind == Source.Kind.THIS_MACHINE) {
            return set(start);
        }
        String home = container
                .all(Bind.class)
                .filter(bind -> bind.automatic().equals("home"))
                .map(Bind::target)
                .findFirst()
                .orElse(ofHost.getOrDefault("HOME", ""));
        Map<Boolean, List<String>> early = start.root().glob(SCRIPTS + "/*.sh", Sysroot.PASSING_OVER).stream()
                .collect(Collectors.partitioningBy(
                        script -> PosixPath.name(script).compareTo("99-base.sh") <= 0));
        Environment own = source(early.getOrDefault(true, List.of()), start.with("HOME", home));
        return searchingImageFirst(source(early.getOrDefault(false, List.of()), set(own)));
    }

    /** In one shell, since a later script may export what an earlier one only set. One that cannot be followed costs only its own rest. */
    private Environment source(List<String> scripts, Environment before) {
        Transcript transcript = new Transcript();
        Shell shell = shell(before, transcript);
        for (String script : scripts) {
            String name = PosixPath.name(script);
            int gaps = transcript.gaps.size();
            shell.run((name.equals("90-environment.sh") ? "export PATH=${PATH:-" + SearchPath.USUAL + "}; " : "")
                    + "source " + Quoting.quote(script));
            if (transcript.gaps.size() > gaps) {
                Gap gap = transcript.gaps.get(gaps);
                unfollowed.add(gap.lines().stream()
                                .findFirst()
                                .map(ScriptLine::toString)
                                .orElse(name) + " in the image is not followed, since " + gap.why());
                shell = shell(shell.environment(), transcript);
            }
            if (name.matches("10-docker(2singularity)?\\.sh")) {
                shell.run("export PATH="
                        + Quoting.quote(Stream.of(shell.environment().variable("PATH"), SearchPath.USUAL)
                                .flatMap(path -> Tokens.words(path, ":").stream())
                                .distinct()
                                .collect(Collectors.joining(":"))));
            }
        }
        // Nothing sets what the scripts were not seen to set.
        Environment after = shell.environment();
        Map<String, String> all = new HashMap<>(after.variables());
        all.replaceAll((name, value) -> Unknown.isIn(value) && !value.equals(before.variable(name))
                ? Shell.expand("${" + name + "}", after)
                : value);
        return after.with(all);
    }

    private static Shell shell(Environment environment, Transcript transcript) {
        return new Shell(environment, transcript, ShellContext.NONE, (words, given, input) -> ExitStatus.PRESUMED);
    }

    /** With the variables that the runtime is told to set. */
    private Environment set(Environment before) {
        boolean apptainer = container.kind() == Container.Kind.APPTAINER;
        Map<String, String> all = new HashMap<>(before.variables());
        if (apptainer) {
            all.putIfAbsent("PATH", SearchPath.USUAL);
        }
        for (Env env : told.values()) {
            String value = env.expands() && env.value().contains("$")
                    ? Shell.expand(env.value().replace("\"", "\\\""), before)
                    : env.value();
            all.put(
                    env.name(),
                    apptainer && env.name().equals(LIBRARY_PATH) && !value.isEmpty()
                            ? value + ":" + Container.LIBS
                            : value);
        }
        return apptainer ? widened(before.with(all), "PATH") : before.with(all);
    }

    /** From 1.5, Apptainer puts the image's own library folders ahead of the host's libraries. */
    private Environment searchingImageFirst(Environment before) {
        Sysroot root = before.root();
        boolean widens = !before.variable("PREPEND_" + LIBRARY_PATH).isEmpty()
                || !before.variable("APPEND_" + LIBRARY_PATH).isEmpty();
        boolean defaults = before.variable(LIBRARY_PATH).equals(Container.LIBS)
                && root.file("/sbin/ldconfig").isPresent()
                && (widens || !root.names(Container.LIBS, Sysroot.PASSING_OVER).isEmpty());
        if (!(widens || defaults)
                || container
                        .host()
                        .filter(host -> new InstalledRuntime(host).searchesImageFirst())
                        .isEmpty()) {
            return before;
        }
        return widened(
                defaults
                        ? before.withFirst(LIBRARY_PATH, String.join(":", HostLibraries.searchedFolders(root)))
                        : before,
                LIBRARY_PATH);
    }

    /** With what {@code PREPEND_NAME} and {@code APPEND_NAME} hold. */
    private static Environment widened(Environment before, String name) {
        return before.with(
                        name,
                        Stream.of("PREPEND_" + name, name, "APPEND_" + name)
                                .map(before::variable)
                                .filter(value -> !value.isEmpty())
                                .collect(Collectors.joining(":")))
                .with("PREPEND_" + name, "")
                .with("APPEND_" + name, "");
    }
}
