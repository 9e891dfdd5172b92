package ldscope.source.snapshot;

import static ldscope.sysroot.PosixPath.join;
import static ldscope.sysroot.PosixPath.name;
import static ldscope.sysroot.PosixPath.parent;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ldscope.catalogue.CaptureRules;
import ldscope.catalogue.CaptureRules.Named;
import ldscope.catalogue.DlopenStrings;
import ldscope.elf.ElfFile;
import ldscope.elf.Soname;
import ldscope.elf.Tokens;
import ldscope.packages.SitePackages;
import ldscope.sysroot.PosixPath;
import ldscope.trace.Run;

/** The folders and libraries that a variable, a configuration file or an ELF file could lead a {@link Capture} to. */
final class Leads {
    private static final Pattern LIBRARY = Pattern.compile("lib[^/ ]*\\.so[.\\d]*");
    private static final Pattern FOLDER_OR_FILE = Pattern.compile("/(?!(proc|sys|dev)\\b).+");
    private static final Pattern CACHED_PATH = Pattern.compile("\0(/[^\0]+)");
    private static final Pattern QUOTED_LIBRARY = Pattern.compile("\"(lib[^\"]+)\"");
    private static final Pattern MUSL = Pattern.compile("(ld-musl-.*)\\.so\\.1");

    private final Capture capture;
    private final Map<String, String> env;
    private final Set<String> probed = new HashSet<>();

    Leads(Capture capture, Map<String, String> env) {
        this.capture = capture;
        this.env = env;
    }

    void fromMachine(List<String> places) {
        List<String> folders = new ArrayList<>(CaptureRules.words("folders"));
        folders.addAll(places);
        folders.forEach(pattern -> capture.glob(pattern).forEach(capture::search));
        CaptureRules.words("files").forEach(pattern -> capture.glob(pattern).forEach(capture::read));
        env.forEach(this::fromSetting);
    }

    void fromRun(Run run) {
        run.members().forEach(member -> member.env().forEach(this::fromSetting));
        run.touched().forEach(capture::want);
    }

    void fromText(String path, String content) {
        if (path.endsWith(".cache")) {
            CACHED_PATH.matcher(content).results().forEach(library -> capture.search(parent(library.group(1))));
            return;
        }
        for (String line : content.lines().toList()) {
            String setting = line.split("#", 2)[0].strip();
            int equals = setting.lastIndexOf('=');
            if (setting.matches("include\\s.*")) {
                Stream.of(setting.split("\\s+"))
                        .skip(1)
                        .forEach(word -> capture.glob(PosixPath.absolute(word, parent(path)))
                                .forEach(capture::readText));
            } else {
                fromSetting(setting.substring(0, Math.max(equals, 0)).strip(), setting.substring(equals + 1));
            }
        }
    }

    void fromElf(String path, String realPath, ElfExcerpt file) {
        ElfFile elf = file.elf().orElseThrow();
        String searchPath = Stream.of(elf.rpath().stream(), elf.runpath().stream(), Stream.of(libraryPath()))
                .flatMap(list -> list)
                .collect(Collectors.joining(":"));
        List<String> names = new ArrayList<>(elf.interpreter().stream().toList());
        elf.dependencies().forEach(dependency -> names.add(dependency.name()));
        elf.notes()
                .dlopen()
                .forEach(json -> QUOTED_LIBRARY.matcher(json).results().forEach(m -> names.add(m.group(1))));
        for (String origin :
                new HashSet<>(List.of(capture.realFolder(parent(path)).orElse("/"), parent(realPath)))) {
            expand(searchPath, origin).forEach(capture::search);
            names.forEach(name -> expand(name, origin).forEach(capture::want));
            if (elf.soname().isPresent() || name(realPath).contains(".so")) {
                capture.search(origin);
            }
            if (file.isHost()) {
                fromHost(
                        origin,
                        file.strings(),
                        Named.WITH_PROGRAMS.matches(elf.soname().orElse("")));
            }
        }
        file.strings().stream().filter(LIBRARY.asMatchPredicate()).forEach(capture::want);
        fromDlopen(realPath, Soname.version(elf.soname().orElse(name(realPath))), file.opened());
        Matcher musl = MUSL.matcher(name(path));
        if (musl.matches()) {
            capture.read(join(parent(parent(path)), "etc/" + musl.group(1) + ".path"));
        }
    }

    /** A name without a version may get the opener's major. */
    private void fromDlopen(String opener, String version, DlopenStrings strings) {
        for (String name : strings.libraries()) {
            capture.want(name);
            if (name.endsWith(".so") && !version.isEmpty()) {
                capture.want(name + "." + version.split("\\.", -1)[0]);
            }
        }
        if (!strings.libraries().isEmpty()) {
            strings.folders().forEach(capture::search);
            SitePackages.wheelFolders(opener)
                    .forEach(pattern -> capture.glob(pattern).forEach(capture::search));
        }
    }

    private String libraryPath() {
        return env.getOrDefault("LD_LIBRARY_PATH", "/lib");
    }

    void fromSetting(String name, String value) {
        switch (name) {
            case "HOME" -> {
                for (String below : CaptureRules.words("home")) {
                    capture.read(join(value, below));
                    probe(join(value, below));
                }
            }
            case "LD_LIBRARY_PATH", "LD_RUN_PATH" ->
                expand(value.replace(';', ':'), "/").forEach(capture::search);
            case "PATH" -> {}
            default ->
                words(value.replace("~/", env.getOrDefault("HOME", "") + "/")).forEach(word -> fromWord(name, word));
        }
    }

    /** Some lists split at blanks and some do not. libfabric marks a path with {@code @} or {@code +}. */
    private static Stream<String> words(String value) {
        return Stream.of(value.split("[:,;]"))
                .flatMap(item -> Stream.concat(Stream.of(item), Stream.of(item.split("\\s+"))))
                .map(word -> word.replaceAll("^[\\s\"'@+]+|[\\s\"']{1,16}$", ""));
    }

    private void fromWord(String setting, String word) {
        if (CaptureRules.words("file-lists").stream().anyMatch(setting::endsWith)) {
            capture.glob(word).forEach(capture::readText);
        } else if (word.contains("/") && capture.realFolder(word).isPresent()) {
            capture.search(word);
            CaptureRules.words("library-folders").forEach(below -> capture.search(join(word, below)));
            probe(word);
        } else if (word.contains("/") || word.contains(".so")) {
            capture.want(word);
        }
    }

    private void fromHost(String origin, List<String> strings, boolean hasPrograms) {
        Set<String> bases = new HashSet<>(List.of(origin, parent(origin)));
        Set<String> tails = new HashSet<>(List.of("", "lib", "etc"));
        env.keySet().stream()
                .filter(name -> name.endsWith("PREFIX"))
                .map(env::get)
                .forEach(bases::add);
        for (String string : strings) {
            if (string.startsWith("${") && string.contains("}/")) {
                tails.add(string.substring(string.indexOf("}/") + 2));
            } else if (FOLDER_OR_FILE.matcher(string).matches()) {
                bases.addAll(List.of(string, parent(string)));
                if ((string.endsWith("/") && string.contains("/lib"))
                        || CaptureRules.words("plugin-folders").contains(name(string))) {
                    capture.search(string);
                } else if (Named.TEXT.matches(string)) {
                    capture.read(string);
                }
            }
        }
        for (String base : bases) {
            capture.realFolder(base).ifPresent(real -> {
                tails.forEach(tail -> probe(join(real, tail)));
                if (hasPrograms) {
                    CaptureRules.words("programs").forEach(program -> capture.read(join(real, program)));
                }
            });
        }
    }

    /** Looks for plugin folders and parameter files where a host's own paths may lead. */
    private void probe(String folder) {
        capture.realFolder(folder).filter(probed::add).ifPresent(real -> {
            CaptureRules.words("plugin-folders").forEach(name -> capture.search(join(real, name)));
            CaptureRules.words("settings")
                    .forEach(name -> capture.glob(join(real, name)).forEach(capture::read));
        });
    }

    /** Every value that each element of a search path may have. */
    private Set<String> expand(String paths, String origin) {
        Set<String> elements =
                new HashSet<>(List.of(Tokens.withOriginAnywhere(paths, origin).split(":", -1)));
        if (elements.stream().noneMatch(element -> element.contains("$"))) {
            return elements;
        }
        List<String> libs = new ArrayList<>(List.of("lib", "lib64"));
        capture.glob("/lib/*-linux-*").forEach(path -> libs.add(path.substring(1)));
        return elements.stream()
                .flatMap(element -> libs.stream().map(lib -> Tokens.expand(element, Map.of("LIB", lib))))
                .flatMap(element -> CaptureRules.words("cpu-folders").stream()
                        .map(cpu -> Tokens.expand(element, Map.of("PLATFORM", cpu))))
                .collect(Collectors.toSet());
    }
}
