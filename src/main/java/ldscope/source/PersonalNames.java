package ldscope.source;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import ldscope.sysroot.Machine;
import ldscope.sysroot.PosixPath;

/** Gathers the names of people, machines and sites that a redaction replaces. */
final class PersonalNames {
    /** These identify nobody, and the rules of the analysis go by them. */
    static final Set<String> ORDINARY = Set.of(("root localhost usr local lib lib64 bin sbin etc opt home share"
                    + " tmp var ld so conf cache include driver mca params mpi ompi openmpi mpich pmix prte ucx ucc hwloc"
                    + " cuda rocm nvidia stubs compat linux gnu .. .local conda spack python python3 venv envs info libexec"
                    + " module load export source set test exec env echo cd do done if then else fi for in bash sh srun mpirun")
            .split(" "));

    private static final String NAME = "[^/:;,(){}<>|&`$\"'\\x00-\\x20]+";

    /** Large sites put a letter or a number first, as in /global/homes/a/alice, or a group. */
    private static final Pattern HOME_FOLDER = Pattern.compile(
            "/(?:home\\w*|[Uu]sers|u\\d*)/(?:(?:\\w|\\d+)/(?=\\w)){0,2}(" + NAME + ")(?:/(" + NAME + "))?");

    /** Under a group lies what looks like a login name, and not like software. */
    private static final Pattern MEMBER = Pattern.compile(
            "(?!lib|python|\\w*(?:conda|forge)|(?:src|build|install|software|sw|apps|work|venv|pkgs)$)[a-z][a-z0-9_]*(?:[.-][a-z]+)?");

    /** A script, an image or a settings file is nobody's login, and is read by its name. */
    private static final Pattern FILE = Pattern.compile(".*\\.(py|[Rr]|sh|bash|sbatch|slurm|pbs|sif|cfg|conf|toml|so)");

    private static final Pattern ADDRESS = Pattern.compile("[\\d.]+|.*:.*");

    /** Each name, with the first letter of its alias. */
    private final Map<String, Character> kinds = new TreeMap<>();

    /** The machine's host and user, and the owners of any home folders that the texts name. */
    PersonalNames(Machine machine, Collection<String> texts) {
        String home = PosixPath.normalize(machine.env().getOrDefault("HOME", ""));
        List<String> own = List.of(PosixPath.name(home), machine.env().getOrDefault("USER", ""));
        own.forEach(name -> add(name, 'u'));
        addOwners(home, own);
        texts.forEach(text -> addOwners(text, own));
        addHost(machine.host());
    }

    static boolean isReplaceable(String name) {
        return name.length() > 1 && !name.contains("/") && !ORDINARY.contains(name);
    }

    Map<String, Character> kinds() {
        return kinds;
    }

    /** Whoever redacts, since the path of a snapshot or a root is in its title. */
    void addCaller() {
        add(System.getProperty("user.name"), 'u');
        add(Caller.environment().getOrDefault("USER", ""), 'u');
        add(PosixPath.name(PosixPath.normalize(Caller.environment().getOrDefault("HOME", ""))), 'u');
    }

    /** As ssh takes it: {@code [ssh://][user@]host[:port]}. */
    void addDestination(String destination) {
        String plain = destination.replaceAll("^ssh://|[\\[\\]]|(?<=^[^:]{1,255}|\\]|//[^:]{1,255}):\\d+$", "");
        int at = plain.lastIndexOf('@');
        add(plain.substring(0, Math.max(at, 0)), 'u');
        addHost(plain.substring(at + 1));
    }

    void addWord(String word) {
        add(word, 'w');
    }

    private void addOwners(String text, List<String> own) {
        for (Matcher home = HOME_FOLDER.matcher(text); home.find(); ) {
            addOwner(home.group(1));
            if (home.group(2) != null
                    && !own.contains(home.group(1))
                    && MEMBER.matcher(home.group(2)).matches()) {
                addOwner(home.group(2));
            }
        }
    }

    private void addOwner(String name) {
        if (!FILE.matcher(name).matches()) {
            add(name, 'u');
        }
    }

    /** With its short name and each of its domains. */
    private void addHost(String host) {
        add(host, 'h');
        if (!ADDRESS.matcher(host).matches()) {
            add(host.split("\\.", 2)[0], 'h');
            for (int dot = host.indexOf('.'); dot < host.lastIndexOf('.'); dot = host.indexOf('.', dot + 1)) {
                add(host.substring(dot + 1), 'h');
            }
        }
    }

    private void add(String name, char kind) {
        if (isReplaceable(name)) {
            kinds.merge(name, kind, (old, other) -> other == 'h' ? other : old);
        }
    }
}
