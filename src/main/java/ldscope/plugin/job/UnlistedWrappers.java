package ldscope.plugin.job;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.catalogue.Starters;
import ldscope.elf.ElfFile;
import ldscope.elf.Reference;
import ldscope.loader.Loader;
import ldscope.plugin.Dlopen;
import ldscope.plugin.Languages;
import ldscope.plugin.Launch;
import ldscope.shell.Environment;
import ldscope.shell.Input;
import ldscope.shell.Shell;
import ldscope.shell.Syntax;
import ldscope.sysroot.Lookup;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Script;

/** Tells when a program that nobody listed as a wrapper looks like one. */
final class UnlistedWrappers {
    private static final List<Reference> EXECS = Stream.of(
                    "execv", "execve", "execvp", "execvpe", "execl", "execlp", "execle", "posix_spawn", "posix_spawnp")
            .map(Reference::to)
            .toList();

    private static final Pattern STARTS_COMMANDS =
            Pattern.compile("subprocess|\\bsystem2?\\b|\\bos\\.(exec|popen)|\\brun\\(`");
    private static final Pattern QUOTED_COMMAND = Pattern.compile("[\"'`]([\\w./+-]++)");

    private UnlistedWrappers() {}

    /** The first argument, input or text of its script that names a program: by itself, after {@code =}, as the first word of a quoted command, or by its path inside code. */
    static Optional<String> programOf(Launch launch, Call call) {
        Environment environment = launch.environment();
        Set<Lookup> own = Stream.concat(
                        Stream.of(launch.path()), launch.steps().stream().map(Dlopen::name))
                .map(environment.root()::lookup)
                .collect(Collectors.toSet());
        Stream<String> input = call.input() instanceof Input.File file ? Stream.of(file.path()) : Stream.empty();
        return Stream.of(call.words().stream().skip(1), input, commandsIn(launch))
                .flatMap(some -> some)
                .flatMap(word -> Stream.concat(
                        Stream.of(word.replaceFirst("^-[\\w-]+=", "").strip().split("\\s", 2)[0]),
                        Stream.of(word.split("[\\s\"'`();]+")).filter(part -> part.contains("/"))))
                .filter(word -> environment
                        .root()
                        .file(environment.absolute(word))
                        .filter(UnlistedWrappers::isProgram)
                        .map(file -> !own.contains(file))
                        .orElseGet(() -> !word.contains("/") && isCommand(word, launch)))
                .findFirst();
    }

    /** The quoted paths in a script that starts commands. A distribution's own scripts are not read. */
    private static Stream<String> commandsIn(Launch launch) {
        return launch.steps().stream()
                .filter(step ->
                        step.cause() == Dlopen.Cause.SCRIPT && !step.name().startsWith("/usr/"))
                .flatMap(step -> Shell.text(step.name(), launch.environment().root()).stream())
                .filter(STARTS_COMMANDS.asPredicate())
                .flatMap(code -> QUOTED_COMMAND.matcher(code).results().map(found -> found.group(1)))
                .filter(word -> word.contains("/")
                        ? !word.matches("(/usr)?/s?bin/.*")
                        : Syntax.of(word).filter(Syntax::launches).isPresent());
    }

    /** A shell script need not be executable for a scheduler to run it. */
    private static boolean isProgram(RootFile file) {
        Optional<String> head = file.elf().isPresent()
                ? Optional.empty()
                : Script.of(file).flatMap(Script::head).map(Script.Line::text);
        return file.isExecutable()
                ? head.isPresent()
                        || file.elf().filter(elf -> Loader.isProgram(file, elf)).isPresent()
                : head.filter(line -> line.matches("(?s)#![^\\n]*sh\\b.*")).isPresent();
    }

    /** Many a subcommand, such as {@code view}, is also on {@code PATH}, so a bare name takes more evidence. */
    private static boolean isCommand(String word, Launch launch) {
        Environment environment = launch.environment();
        Optional<RootFile> found = environment.find(word).flatMap(environment.root()::file);
        if (found.isEmpty()
                || Starters.COMMANDS.isUtility(word)
                || word.matches("test|true|false|echo|install|time|info")) {
            return false;
        } else if (Starters.COMMANDS.isShell(word)
                || Syntax.of(word).filter(Syntax::launches).isPresent()
                || Languages.runBy(found.get()).isPresent()) {
            return true;
        }
        Optional<ElfFile> wrapper = environment.root().file(launch.path()).flatMap(RootFile::elf);
        boolean isSystems = found.get().path().matches("(/usr)?/s?bin/.*");
        return launch.steps().isEmpty()
                ? wrapper.filter(elf -> !elf.isDynamic()
                                || EXECS.stream()
                                        .anyMatch(exec ->
                                                elf.symbols().importNamed(exec).isPresent())
                                || (!isSystems
                                        && Stream.of("system", "popen")
                                                .anyMatch(name -> elf.symbols()
                                                        .importNamed(Reference.to(name))
                                                        .isPresent())))
                        .isPresent()
                : !isSystems;
    }
}
