package ldscope.diagnosis.fixes;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import ldscope.diagnosis.Facts;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Harm;
import ldscope.elf.Tokens;
import ldscope.loader.Conditions;
import ldscope.plugin.Interpreter;
import ldscope.plugin.Language;
import ldscope.plugin.Program;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Sysroot;

/**
 * A folder that an interpreter searches before its own, because a variable names it or because it is the user's.
 *
 * @param title what a sentence calls the cause, such as "PYTHONPATH"
 * @param undo keeps the interpreter out of it
 */
public record ModuleFolder(Interpreter interpreter, String path, String title, Fix undo) {
    /** The one that a module lies in, if it lies in any. */
    public static Optional<ModuleFolder> holding(String module, Interpreter interpreter, Program program, Facts facts) {
        return interpreter.folders().stream()
                .filter(folder -> PosixPath.isWithin(module, folder))
                .max(Comparator.comparingInt(String::length))
                .flatMap(folder -> at(folder, interpreter, program, facts));
    }

    private static Optional<ModuleFolder> at(String folder, Interpreter interpreter, Program program, Facts facts) {
        Language language = interpreter.language();
        String variable = language.pathVariable();
        Conditions own = program.image().conditions();
        if (Tokens.words(own.variable(variable), ":").stream()
                .anyMatch(entry -> PathVariable.isSame(facts, entry, folder))) {
            Fix undo = PathVariable.of(variable, facts)
                    .without(List.of(folder))
                    .orElse(Fix.advice("Take " + folder + " off " + variable + " where the job sets it")
                            .ranked(Harm.UNDO));
            return Optional.of(new ModuleFolder(interpreter, folder, variable, undo));
        }
        return language.switchFor(folder, own)
                .map(off -> new ModuleFolder(
                        interpreter,
                        folder,
                        "the user's own " + folder,
                        Fix.setting("Keep " + language.name() + " out of the user's own packages", Map.of(off, "1"))
                                .ranked(Harm.UNDO)));
    }

    /** The real path of the package or module of this name that the interpreter would take from a folder of its own. */
    public Optional<String> hidden(String name, Program program, Facts facts) {
        return interpreter.folders().stream()
                .dropWhile(folder -> !folder.equals(path))
                .filter(folder -> at(folder, interpreter, program, facts).isEmpty())
                .flatMap(folder -> facts.sysroot().names(folder, Sysroot.PASSING_OVER).stream()
                        .filter(entry -> entry.equals(name) || (entry.startsWith(name + ".") && entry.endsWith(".so")))
                        .map(entry -> PosixPath.join(folder, entry)))
                .findFirst();
    }
}
