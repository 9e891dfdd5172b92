package ldscope.paste;

import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import ldscope.packages.Place;
import ldscope.packages.Place.Installer;

/**
 * What a Python traceback tells of the process that failed.
 *
 * @param environment where its packages are installed
 * @param imported the outermost package in it, whose import would bring the error again
 * @param stranger a file of the package that a conda environment's Python took from elsewhere, if the frames show one
 */
record Traceback(Optional<Place> environment, Optional<String> imported, Optional<String> stranger) {
    private static final Pattern SIGN = Pattern.compile(
            "Traceback \\(most recent|(?:Import|OS|Attribute)Error[:(]\\s?\\S{0,512}?\\.so|File \"[^\"\\n]{1,512}+\", line \\d");
    private static final Pattern PACKAGE =
            Pattern.compile("(?<![\\w./~-])/[^\\s\"':]{0,512}?/(?:site|dist)-packages/[^\\s\"':]{1,512}+");
    private static final Pattern FRAME = Pattern.compile("(?:File \"|Error: )(/[^\"\\n:]{1,512}+)");
    private static final Pattern IMPORT = Pattern.compile(
            "(?m)^(?:>>> |In \\[\\d++]: )?(?:import ([A-Za-z]\\w*+)|from ([A-Za-z]\\w*+)[\\w.]*+ import )");

    /** @param text the paste without its sentences, in which an error may still be quoted */
    static Optional<Traceback> in(String whole, String text) {
        if (!SIGN.matcher(whole).find()) {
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
    private static Optional<String> stranger(String text) {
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
                    .map(own -> last.get());
        });
    }

    /** If the environment has its own. */
    Optional<String> interpreterPath() {
        return environment
                .filter(place -> place.is(Installer.CONDA) || place.is(Installer.PYTHON))
                .map(place -> place.root() + "/bin/python");
    }
}
