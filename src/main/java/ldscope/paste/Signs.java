package ldscope.paste;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import ldscope.catalogue.Knowledge;
import ldscope.catalogue.Known;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Harm;
import ldscope.diagnosis.Words;
import ldscope.packages.Place;
import ldscope.paste.clues.Passage;
import ldscope.shell.Quoting;
import ldscope.sysroot.PosixPath;
import org.jspecify.annotations.Nullable;

/**
 * What a paste shows about one symptom, by name: {@code library}, {@code copy}, {@code machine}. The catalogue tests these in
 * its conditions, and puts their values into its sentences. {@code causes.ini} lists them.
 */
final class Signs {
    private static final Pattern PLACEHOLDER = Pattern.compile("<([a-z-]++)>");
    private static final Pattern GUARDED = Pattern.compile("(?:\\[if (.+?)] )?(.*)");
    private static final Pattern WITH_COMMAND = Pattern.compile("(.+): `([^`]+)`");
    private static final Pattern SETTING = Pattern.compile("unset (\\w+)|export (\\w+)=([\\w.,/-]+)");
    private static final Map<String, Pattern> COMPILED = new ConcurrentHashMap<>();

    private final Map<String, String> values = new HashMap<>();
    private final Context context;

    /** With what holds for the whole paste. */
    Signs(String symptom, Context context) {
        this.context = context;
        flag(symptom, true).put("machine", context.machine.name().toLowerCase(Locale.ROOT));
        put("module", context.commands.module(List.of("*")));
        put(
                "path",
                Words.list(context.commands.settings().stream()
                        .flatMap(setting -> setting.entries().stream())
                        .toList()));
        place("intruder", context.intruder);
        context.traceback.ifPresent(python -> flag("python", true)
                .put("imported", python.imported())
                .put("stranger", python.stranger().flatMap(Place::pythonPackage))
                .place("stranger", python.stranger().flatMap(Place::of)));
    }

    /** With the process that failed. */
    Signs in(Passage passage) {
        return put("program", passage.subjectName())
                .put("program-path", passage.subject())
                .place("home", context.home(passage))
                .flag("plugin", passage.isAboutPlugin())
                .flag("link", passage.origin() == Passage.Origin.LINKER);
    }

    /** With what the catalogue knows of whoever supplies the library. */
    Signs about(String library, Optional<Supplier> supplier) {
        put("library", library).put("get", context.machine.howToGet(library));
        supplier.map(Supplier::section)
                .ifPresent(known -> put("supplier", known.name())
                        .flag(
                                "sites-own",
                                !Knowledge.BUILT_IN.all(Known.Supplier.class).contains(known))
                        .flag("libc", known.withLoader())
                        .put("absent", known.absent())
                        .put("install", known.install())
                        .put("lacking", known.lacking())
                        .put("repair", known.repair())
                        .put("linked-by", known.linkedBy())
                        .put("conda-package", known.conda()));
        return this;
    }

    /** With the variable or rule that brought a file, if the text shows one. */
    Signs bringing(String path) {
        context.bringer(path)
                .ifPresent(rule ->
                        put("bringer", rule).put("brought", path).put("brought-folder", PosixPath.parent(path)));
        return put("two-releases", context.twoReleases(path));
    }

    /** Nothing, for an empty value. */
    Signs put(String name, @Nullable String value) {
        if (value != null && !value.isEmpty()) {
            values.put(name, value);
        }
        return this;
    }

    Signs put(String name, Optional<String> value) {
        return put(name, value.orElse(""));
    }

    Signs flag(String name, boolean holds) {
        return put(name, holds ? "yes" : "");
    }

    Signs place(String name, Optional<Place> place) {
        place.ifPresent(known -> put(name + "-install", known.title())
                .put(name + "-root", known.root())
                .put(name + "-lib", known.root() + "/lib")
                .put(name + "-in", known.installer().name().toLowerCase(Locale.ROOT)));
        return this;
    }

    /** {@code NAME}, {@code NAME~REGEX}, or either after {@code !}. */
    boolean holds(String condition) {
        if (condition.startsWith("!")) {
            return !holds(condition.substring(1));
        }
        String[] parts = condition.split("~", 2);
        String value = values.get(parts[0]);
        return switch (parts[0]) {
            case "command" -> context.commands.has(parts[1]);
            case "text" -> context.shows(parts[1]);
            default ->
                value != null
                        && (parts.length == 1
                                || COMPILED.computeIfAbsent(parts[1], Pattern::compile)
                                        .matcher(value)
                                        .matches());
        };
    }

    /** Of the catalogue's lines, those whose {@code [if …]} holds and whose every {@code <name>} has a value. */
    private Stream<String> fitting(List<String> lines) {
        return lines.stream()
                .map(GUARDED::matcher)
                .filter(Matcher::matches)
                .filter(line -> line.group(1) == null
                        || Arrays.stream(line.group(1).split(" ")).allMatch(this::holds))
                .map(line -> line.group(2))
                .filter(line ->
                        PLACEHOLDER.matcher(line).results().allMatch(name -> values.containsKey(name.group(1))));
    }

    /** The first that fits. A command in it is quoted for a shell. */
    Optional<String> sentence(List<String> lines) {
        return fitting(lines).findFirst().map(line -> {
            Matcher parts = WITH_COMMAND.matcher(line);
            return parts.matches() ? prose(parts.group(1)) + ": " + fill(parts.group(2), Quoting::quote) : prose(line);
        });
    }

    List<Fix> fixes(List<String> lines) {
        return fitting(lines).map(this::fix).toList();
    }

    private Fix fix(String line) {
        Matcher parts = WITH_COMMAND.matcher(line);
        if (!parts.matches()) {
            return Fix.advice(prose(line));
        }
        String command = parts.group(2);
        Matcher setting = SETTING.matcher(command);
        if (setting.matches()) {
            return Fix.setting(
                    prose(parts.group(1)),
                    setting.group(1) != null
                            ? Map.of(setting.group(1), "")
                            : Map.of(setting.group(2), setting.group(3)));
        }
        Harm harm =
                switch (command.split(" ", 2)[0]) {
                    case "export" -> Harm.VARIABLE;
                    case "conda" -> Harm.PACKAGE;
                    case "sudo" -> Harm.SITE;
                    default -> Harm.REBUILD;
                };
        return Fix.running(prose(parts.group(1)), fill(command, Quoting::quote), harm);
    }

    /** A name keeps its case at the start of a sentence, and a description does not. */
    private String prose(String line) {
        return fill(line, value -> value).replaceFirst("^the ", "The ");
    }

    private String fill(String line, UnaryOperator<String> quoting) {
        return PLACEHOLDER
                .matcher(line)
                .replaceAll(name -> Matcher.quoteReplacement(quoting.apply(values.getOrDefault(name.group(1), ""))));
    }
}
