package ldscope.shell;

import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Expands the words of a line with the variables of its shell, which does so before any of the line takes effect. */
public final class Expansion {
    private static final Pattern VARIABLE = Pattern.compile("\\$(?:\\{(\\w+)}|(\\w+))");
    private static final Pattern UNEXPANDED =
            Pattern.compile("\\$(?!\\{?(?:ORIGIN|LIB|PLATFORM)\\b)(?:\\([^)]*\\)|\\{[^}]*}|\\w+)|^~[^/]*");
    private static final Pattern NAMES_FILES =
            Pattern.compile("LD_.*|PWD|.*(?:PATH|PREFIX|_path|param_files)|(?:OPAL|PMIX|PRTE|UCX)_.*DIR");

    private final Environment shell;
    private final Set<String> unexpanded;

    /** @param unexpanded is told of each variable that matters, and whose value is not known */
    public Expansion(Environment shell, Set<String> unexpanded) {
        this.shell = shell;
        this.unexpanded = unexpanded;
    }

    public static boolean namesFiles(String variable) {
        return NAMES_FILES.matcher(variable).matches();
    }

    /** Most variables are not kept, so only a search path counts as unset. */
    public String expand(String word) {
        String home = shell.variable("HOME");
        return VARIABLE.matcher(
                        home.isEmpty() ? word : word.replaceAll("(?<![^:])~(?![^/])", Matcher.quoteReplacement(home)))
                .replaceAll(match -> {
                    String name = match.group(1) != null ? match.group(1) : match.group(2);
                    String unset =
                            name.equals("PWD") ? shell.cwd() : name.matches("LD_.*|PYTHONPATH") ? "" : match.group();
                    return Matcher.quoteReplacement(shell.variables().getOrDefault(name, unset));
                });
    }

    /** For a word that must be known in full. */
    public String path(String word) {
        String path = expand(word);
        UNEXPANDED.matcher(path).results().forEach(match -> unexpanded.add(match.group()));
        return path;
    }

    public String valueOf(String variable, String word) {
        return namesFiles(variable) ? path(word) : expand(word);
    }
}
