package ldscope.plugin.job;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import ldscope.catalogue.Starters;
import ldscope.elf.ElfFile;
import ldscope.shell.Environment;
import ldscope.shell.MadeFiles;
import ldscope.sysroot.Glob;
import ldscope.sysroot.LoaderVariables;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.RootFile;

/** Notes the files that a command may leave for a script's later lines. */
final class FileEffects {
    private final MadeFiles made;
    private final Set<String> libraries = new LinkedHashSet<>();
    private boolean installs;

    FileEffects(MadeFiles made) {
        this.made = made;
    }

    /** What an earlier command does that may change what a program loads, as a clause after its subject. */
    Optional<String> changeUnder(Environment environment, boolean imports) {
        if (imports && installs) {
            return Optional.of("installs packages");
        } else if (!libraries.isEmpty()) {
            return Optional.of("adds, moves or removes " + libraries.iterator().next());
        }
        return Stream.of(LoaderVariables.LIBRARY_PATH, LoaderVariables.PRELOAD)
                .flatMap(name -> LoaderVariables.entries(name, environment.variable(name)).stream())
                .filter(entry -> entry.contains("/")
                        && environment.root().lacks(environment.absolute(entry))
                        && made.mayHold(environment.absolute(entry)))
                .findFirst()
                .map("may make "::concat);
    }

    void ofProgram(Call call) {
        made.runIn(call.environment().cwd());
        ofAny(call);
    }

    private void ofAny(Call call) {
        installs |= call.words().contains("install")
                && call.words().stream()
                        .limit(3)
                        .anyMatch(word -> Glob.matchesAny(Starters.COMMANDS.installers(), PosixPath.name(word)));
        operands(call)
                .filter(word -> !word.matches("[./]*"))
                .map(call.environment()::absolute)
                .filter(path -> call.environment().root().folder(path).isEmpty())
                .forEach(made::mention);
    }

    void ofBuilder(Call call) {
        if (call.words().contains("-o")) {
            pathAfter("-o", call).ifPresent(path -> {
                made.write(path, Optional.empty());
                noteLibrary(path);
            });
        } else {
            made.fill(
                    call.words().contains("install")
                            ? "/"
                            : pathAfter("-C", call).orElse(call.environment().cwd()));
            ofAny(call);
        }
    }

    /** A copy loads as its original does, unless that finds its libraries from its own folder. A link always does. */
    void ofWriter(Call call) {
        List<String> paths = operands(call).map(call.environment()::absolute).toList();
        paths.forEach(this::noteLibrary);
        if (call.name().matches("rm|rmdir|mv")) {
            paths.forEach(made::remove);
        }
        if (!call.name().startsWith("rm")) {
            ofAny(call);
        }
        for (int at = 0; call.name().matches("cp|mv|ln|rsync|sbcast") && at < paths.size() - 1; at++) {
            Optional<ElfFile> original =
                    call.environment().root().file(paths.get(at)).flatMap(RootFile::elf);
            if (call.name().equals("ln")
                    || original.filter(elf -> !(elf.runpath() + " " + elf.rpath()).contains("ORIGIN"))
                            .isPresent()) {
                made.copy(paths.get(at), paths.get(paths.size() - 1));
            }
        }
    }

    private void noteLibrary(String path) {
        if (PosixPath.name(path).matches(".*\\.so([.*].*)?")) {
            libraries.add(PosixPath.name(path));
        }
    }

    private static Stream<String> operands(Call call) {
        return call.words().stream().skip(1).filter(word -> !word.startsWith("-"));
    }

    private static Optional<String> pathAfter(String option, Call call) {
        return call.words().stream()
                .dropWhile(word -> !word.equals(option))
                .skip(1)
                .findFirst()
                .map(call.environment()::absolute);
    }
}
