package ldscope.plugin.python;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Script;

/**
 * One module that a Python source imports.
 *
 * @param module its dotted name, from the top
 * @param members what {@code from} takes out of it, each of which may be a module too
 */
record ImportStatement(String module, List<String> members, When when) {
    /** How surely it runs, and matters if it fails. The surest comes first. */
    enum When {
        ALWAYS,
        /** Under an {@code if}. */
        PERHAPS,
        /** In a {@code try} whose handler goes on. */
        TRIED
    }

    ImportStatement(String module, List<String> members) {
        this(module, members, When.ALWAYS);
    }
    /** Stands for a statement that changes where modules are sought. Its one member is that statement. */
    static final String PATH = "sys.path";

    private static final Pattern FROM = Pattern.compile("from (\\.*+) ?([\\w.]*?) ?\\bimport\\b(.*)");
    private static final Pattern ITEM = Pattern.compile(" ?(\\w[\\w.]*+)( as \\w+)? ?");

    /**
     * Relative imports start from the package that the source lies {@code within}, which is empty for a script.
     *
     * @param isMain whether it is run, so that its block under {@code if __name__} is too
     */
    static List<ImportStatement> in(Script source, String within, boolean isMain) {
        List<ImportStatement> all = new ArrayList<>();
        String opener = "";
        int tried = 0;
        for (Script.Line line : source.imports()) {
            String text = line.text();
            if (!Character.isWhitespace(text.charAt(0))) {
                tried = text.equals("except") && opener.equals("try:") ? tried : all.size();
                opener = text;
            }
            if (opener.equals("except") && text.strip().equals("raise")) {
                all.subList(tried, all.size()).replaceAll(statement -> statement.running(When.ALWAYS));
            } else if (!opener.equals("except") && (isMain || !opener.equals("if __name__"))) {
                When when = opener.equals("try:")
                        ? When.TRIED
                        : opener.matches("if|elif|else:") ? When.PERHAPS : When.ALWAYS;
                Stream.of(text.replaceAll("#.*", "").split(";"))
                        .flatMap(code -> of(code.strip(), within).stream())
                        .forEach(statement -> all.add(statement.running(when)));
            }
        }
        return all;
    }

    /** Those inside a function or a block, unless it is a {@code try} that begins with imports. */
    static List<ImportStatement> indentedIn(String source) {
        List<ImportStatement> all = new ArrayList<>();
        boolean isOptional = false;
        for (String line : source.lines().toList()) {
            String code = line.replaceAll("#.*", "").strip();
            if (!code.matches("((import|from) .*)?")) {
                isOptional = code.matches("try:|except.*|if .*TYPE_CHECKING:");
            } else if (!isOptional && !line.startsWith(code)) {
                all.addAll(of(code, ""));
            }
        }
        return all;
    }

    /** Those that stand directly in a function which a script calls outside any block, as it does its {@code main}. */
    static List<ImportStatement> inCalledFunctions(String source) {
        List<ImportStatement> all = new ArrayList<>();
        Matcher function = Pattern.compile("(?m)^def (\\w+)\\(.*:\\R++([ \t]++).*+(?:\\R++[ \t].*+)*+")
                .matcher(source);
        while (function.find()) {
            String call = "(?m)^(if __name__.*:\\s+)?(sys\\.exit\\(|raise SystemExit\\()?" + function.group(1) + "\\(";
            if (Pattern.compile(call).matcher(source).find()) {
                String body = function.group()
                        .replaceAll("(?m)^" + function.group(2), "")
                        .split("\\b(return|exit)\\b", 2)[0];
                in(Script.of(body), "", false).stream()
                        .filter(one -> one.when == When.ALWAYS && !one.changesPath())
                        .forEach(all::add);
            }
        }
        return all;
    }

    ImportStatement running(When other) {
        return new ImportStatement(module, members, other);
    }

    private static List<ImportStatement> of(String code, String within) {
        String statement = code.replaceAll("[\\s()\\\\]+", " ");
        Matcher from = FROM.matcher(statement);
        if (code.startsWith("sys.") || code.startsWith("site.")) {
            return List.of(new ImportStatement(PATH, List.of(code)));
        } else if (from.matches()) {
            return absolute(within, from.group(1).length(), from.group(2))
                    .map(name -> new ImportStatement(name, names(from.group(3))))
                    .stream()
                    .toList();
        }
        return statement.startsWith("import ")
                ? names(statement.substring("import ".length())).stream()
                        .map(name -> new ImportStatement(name, List.of()))
                        .toList()
                : List.of();
    }

    private static List<String> names(String list) {
        return Stream.of(list.split(","))
                .map(ITEM::matcher)
                .filter(Matcher::matches)
                .map(item -> item.group(1))
                .toList();
    }

    /** One dot is the package itself, and each further one its parent. */
    private static Optional<String> absolute(String within, int dots, String name) {
        List<String> parts = within.isEmpty() ? List.of() : List.of(within.split("\\."));
        if (dots == 0 || dots > parts.size()) {
            return Optional.of(name).filter(whole -> dots == 0 && !whole.isEmpty());
        }
        return Optional.of(
                String.join(".", parts.subList(0, parts.size() - dots + 1)) + (name.isEmpty() ? "" : "." + name));
    }

    boolean changesPath() {
        return module.equals(PATH);
    }

    /** The folder that a change of the path adds, if it is plain text or is worked out from the script's own path. */
    Optional<String> addedFolder(String script, String cwd) {
        Matcher call = Pattern.compile("sys\\.path\\.(?:insert\\(\\s*\\d+\\s*,|append\\()(.*)\\)")
                .matcher(String.join("", members));
        if (!call.matches()) {
            return Optional.empty();
        }
        String expression = call.group(1);
        String folder = expression.contains("__file__") ? script : cwd;
        for (MatchResult up : Pattern.compile("dirname\\(|\\.parents\\[(\\d)]|\\.parent\\b")
                .matcher(expression)
                .results()
                .toList()) {
            folder = PosixPath.normalize(
                    folder + "/..".repeat(up.group(1) == null ? 1 : Integer.parseInt(up.group(1)) + 1));
        }
        Pattern text = Pattern.compile("[\"']([^\"']*)[\"']");
        for (MatchResult part : text.matcher(expression).results().toList()) {
            folder = expression.contains("+") ? folder + part.group(1) : PosixPath.absolute(part.group(1), folder);
        }
        boolean isPlain = text.matcher(expression)
                .replaceAll("")
                .matches(
                        "(?:os|pathlib|path|Path|str|dirname|abspath|realpath|join|resolve|absolute|getcwd|parents?|__file__|[\\s\\d.,()\\[\\]/+])*+");
        return isPlain ? Optional.of(PosixPath.normalize(folder)) : Optional.empty();
    }

    /** As a step names it: its module, and after a colon any members. */
    String text() {
        return members.isEmpty() || changesPath() ? module : module + ":" + String.join(",", members);
    }

    static ImportStatement parse(String text) {
        String[] parts = text.split(":", 2);
        return new ImportStatement(parts[0], parts.length == 1 ? List.of() : List.of(parts[1].split(",")));
    }
}
