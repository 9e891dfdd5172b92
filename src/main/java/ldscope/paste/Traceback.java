package ldscope.paste;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import ldscope.diagnosis.Fix;
import ldscope.packages.Place;
import ldscope.packages.Place.Installer;
import ldscope.paste.clues.PastedText;
import ldscope.shell.Quoting;

/**
 * What a Python traceback tells of the process that failed.
 *
 * @param environment where its packages are installed
 * @param imported the outermost package in it, whose import would bring the error again
 * @param stranger why a conda environment's Python has a package from elsewhere, if the frames show that
 */
record Traceback(Optional<Place> environment, Optional<String> imported, Optional<Cause> stranger) {
    private static final Pattern SIGN = Pattern.compile(
            "Traceback \\(most recent|(?:Import|OS|Attribute)Error[:(]|File \"[^\"\\n]{1,512}+\", line \\d");
    private static final Pattern PACKAGE =
            Pattern.compile("(?<![\\w./~-])/[^\\s\"':]{0,512}?/(?:site|dist)-packages/[^\\s\"':]{1,512}+");
    private static final Pattern FRAME = Pattern.compile("(?:File \"|Error: )(/[^\"\\n:]{1,512}+)");
    private static final Pattern IMPORT = Pattern.compile(
            "(?m)^(?:>>> |In \\[\\d++]: )?(?:import ([A-Za-z]\\w*+)|from ([A-Za-z]\\w*+)[\\w.]*+ import )");

    static Optional<Traceback> in(PastedText pasted) {
        String text = pasted.plain();
        if (!SIGN.matcher(text).find()) {
            return Optional.empty();
        }
        Optional<String> installed =
                PACKAGE.matcher(text).results().map(MatchResult::group).findFirst();
        Optional<Place> environment = installed
                .flatMap(Place::of)
                .or(() -> FRAME.matcher(text)
                        .results()
                        .flatMap(frame -> Place.of(frame.group(1)).stream())
                        .filter(place -> place.is(Installer.CONDA))
                        .findFirst());
        Optional<String> imported = installed
                .flatMap(Place::pythonPackage)
                .or(() -> IMPORT.matcher(text)
                        .results()
                        .map(line -> line.group(line.group(1) != null ? 1 : 2))
                        .findFirst());
        return Optional.of(new Traceback(environment, imported, stranger(text)));
    }

    /** A venv may stand on conda's standard library, so only a frame among conda's packages, or the user's own folder, tells. */
    private static Optional<Cause> stranger(String text) {
        List<String> frames =
                FRAME.matcher(text).results().map(frame -> frame.group(1)).toList();
        Optional<String> last = frames.stream()
                .filter(path -> Place.pythonPackage(path).isPresent())
                .reduce((outer, inner) -> inner);
        return last.flatMap(Place::of).flatMap(found -> {
            boolean usersOwn = found.is(Installer.USER);
            return frames.stream()
                    .filter(path -> usersOwn || Place.pythonPackage(path).isPresent())
                    .flatMap(path -> Place.of(path).stream())
                    .findFirst()
                    .filter(own -> own.is(Installer.CONDA) && !own.equals(found))
                    .map(own -> Cause.likely("The Python of " + own.title() + " took "
                                    + Place.pythonPackage(last.get()).orElseThrow() + " from " + found.title()
                                    + ", where it may have been installed for another Python.")
                            .fix(
                                    usersOwn
                                            ? Fix.setting(
                                                    "Leave the user's packages out", Map.of("PYTHONNOUSERSITE", "1"))
                                            : Fix.setting(
                                                    "Unload the module that sets PYTHONPATH, or unset it",
                                                    Map.of("PYTHONPATH", ""))));
        });
    }

    /** The interpreter, by its path if the environment has its own. */
    String interpreter() {
        return environment
                .filter(place -> place.is(Installer.CONDA) || place.is(Installer.PYTHON))
                .map(place -> Quoting.quote(place.root() + "/bin/python"))
                .orElse("python3");
    }
}
