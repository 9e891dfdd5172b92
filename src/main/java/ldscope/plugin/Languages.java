package ldscope.plugin;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import ldscope.Internal;
import ldscope.elf.Reference;
import ldscope.plugin.python.Python;
import ldscope.plugin.r.R;
import ldscope.shell.Environment;
import ldscope.sysroot.RootFile;

/** Asks every {@link Language} in turn. */
@Internal
public final class Languages {
    public static final List<Language> ALL = List.of(Python.LANGUAGE, R.LANGUAGE);

    private Languages() {}

    public static Optional<Language> runBy(RootFile program) {
        return ALL.stream().filter(language -> language.isInterpreter(program)).findFirst();
    }

    public static Optional<Language> ofModule(RootFile file) {
        return ALL.stream()
                .filter(language -> language.moduleName(file).isPresent())
                .findFirst();
    }

    public static Optional<String> moduleName(RootFile file) {
        return first(language -> language.moduleName(file));
    }

    public static Optional<String> importedAs(String path) {
        return first(language -> language.importedAs(path));
    }

    static Optional<String> interpreterOf(String script, String head, Environment environment) {
        return first(language -> language.interpreterOf(script, head, environment));
    }

    public static boolean isSource(String name) {
        return ALL.stream().anyMatch(language -> language.isSource(name));
    }

    public static boolean isModuleByName(String path) {
        return ALL.stream().anyMatch(language -> language.isModuleByName(path));
    }

    public static boolean isPackagePart(String path) {
        return ALL.stream().anyMatch(language -> language.isPackagePart(path));
    }

    public static boolean supply(Reference symbol) {
        return ALL.stream().anyMatch(language -> language.supplies(symbol));
    }

    public static String shortName(String name) {
        String shortest = name;
        for (Language language : ALL) {
            shortest = language.shortName(shortest);
        }
        return shortest;
    }

    /** The first answer that any gives. */
    public static <T> Optional<T> first(Function<Language, Optional<T>> question) {
        for (Language language : ALL) {
            Optional<T> answer = question.apply(language);
            if (answer.isPresent()) {
                return answer;
            }
        }
        return Optional.empty();
    }

    /** The interpreter that a front end starts. */
    public static Optional<String> behind(RootFile front, Environment environment) {
        return first(language -> language.behind(front, environment));
    }
}
