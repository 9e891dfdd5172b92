package ldscope.plugin.job;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import ldscope.elf.ElfFile;
import ldscope.shell.MadeFiles;
import ldscope.sysroot.RootFile;

/** Notes the files that a command may leave for a script's later lines. */
record FileEffects(MadeFiles made) {
    void ofAny(Planner.Call call) {
        operands(call)
                .filter(word -> !word.matches("[./]*"))
                .map(call.environment()::absolute)
                .filter(path -> call.environment().root().folder(path).isEmpty())
                .forEach(made::mention);
    }

    void ofBuilder(Planner.Call call) {
        if (call.words().contains("-o")) {
            pathAfter("-o", call).ifPresent(path -> made.write(path, Optional.empty()));
        } else {
            made.fill(
                    call.words().contains("install")
                            ? "/"
                            : pathAfter("-C", call).orElse(call.environment().cwd()));
            ofAny(call);
        }
    }

    /** A copy loads as its original does, unless that finds its libraries from its own folder. A link always does. */
    void ofWriter(Planner.Call call) {
        ofAny(call);
        List<String> paths = operands(call).map(call.environment()::absolute).toList();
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

    private static Stream<String> operands(Planner.Call call) {
        return call.words().stream().skip(1).filter(word -> !word.startsWith("-"));
    }

    private static Optional<String> pathAfter(String option, Planner.Call call) {
        return call.words().stream()
                .dropWhile(word -> !word.equals(option))
                .skip(1)
                .findFirst()
                .map(call.environment()::absolute);
    }
}
