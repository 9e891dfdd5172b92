package ldscope.paste;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import ldscope.catalogue.Known;
import ldscope.diagnosis.Words;
import ldscope.packages.Place;
import ldscope.packages.Place.Installer;
import ldscope.paste.clues.Clue.NotExported;
import ldscope.paste.clues.Clue.Unbound;
import ldscope.paste.clues.Mention;
import ldscope.paste.clues.Passage;
import ldscope.paste.clues.Passage.Origin;
import ldscope.sysroot.PosixPath;

/** Why a symbol is undefined, by its spelling, its version and the installs that the paths lie in. */
final class SymbolCauses {
    private final Unbound clue;
    private final Passage passage;
    private final Context context;
    private final String user;
    private final Optional<Supplier> supplier;

    SymbolCauses(Mention<Unbound> seen, Context context) {
        this.context = context;
        clue = withVersionApart(seen.clue());
        passage = seen.passage();
        String in = clue.in();
        user = in != null ? PosixPath.name(in) : passage.origin() == Origin.LINKER ? "The link" : "A file";

        supplier = Optional.ofNullable(clue.version())
                .flatMap(tag -> context.suppliers.ofTag(tag))
                .or(() -> context.suppliers.ofSymbol(clue.symbol()))
                .or(() -> named().flatMap(library -> context.suppliers.ofLibrary(library)));
    }

    /** The linker spells a version after the name. */
    private static Unbound withVersionApart(Unbound clue) {
        String[] parts = clue.symbol().split("@@?", 2);
        return parts.length > 1 ? new Unbound(parts[0], clue.in(), parts[1], clue.provider()) : clue;
    }

    /** What needs the symbol, as the subject of a sentence. */
    String user() {
        return user;
    }

    /** The library that the message names. NVIDIA's version tags are the libraries' own names. */
    Optional<String> named() {
        return Optional.ofNullable(clue.provider())
                .or(() -> Optional.ofNullable(clue.version()).filter(tag -> tag.contains(".so")));
    }

    /** The library or project that should define it. */
    Optional<String> provider() {
        return named().or(() -> supplier.map(Supplier::name));
    }

    /** Its file, if a listing in the text shows one. */
    Optional<String> providerPath() {
        return named().map(Stream::of)
                .orElseGet(() -> supplier.stream().flatMap(known -> known.section().files().stream()))
                .flatMap(library -> context.resolved(library).stream())
                .map(found -> found.clue().path())
                .filter(path -> !PosixPath.name(path).equals(user))
                .findFirst();
    }

    List<Cause> causes() {
        Optional<Cause> spelling = Mangling.cause(clue.symbol(), user, passage.origin() == Origin.LINKER);
        if (passage.origin() == Origin.LINKER) {
            return Stream.concat(spelling.stream(), atLinkTime()).toList();
        }
        if (passage.isAboutPlugin() || isPlugin()) {
            return ofPlugin();
        }
        List<Cause> causes = new ArrayList<>(context.known.causesOf(passage));
        providerPath().flatMap(context::bringer).ifPresent(causes::add);
        Optional.ofNullable(clue.in())
                .flatMap(in ->
                        context.bringer(in).or(() -> context.otherRelease(in)).filter(cause -> user.startsWith("lib")))
                .ifPresent(causes::add);
        context.intruder
                .filter(other -> !Place.of(clue.in()).equals(Optional.of(other)))
                .map(other -> Cause.likely(
                                "The text shows that the search path has the libraries of " + other.title() + ", so "
                                        + user + " probably gets " + provider().orElse("one") + " from there too.")
                        .takeOff(other.root() + "/lib"))
                .ifPresent(causes::add);
        // A program was linked with a library of its own C++ ABI, so the question is why it got another.
        spelling.filter(unused -> !(isProgram() && isCxx())).ifPresent(causes::add);
        context.traceback
                .flatMap(Traceback::stranger)
                .filter(unused -> !user.startsWith("lib"))
                .ifPresent(causes::add);
        twoInstalls().filter(unused -> neverLinked().isEmpty()).ifPresent(causes::add);
        neverLinked()
                .or(this::ofSupplier)
                .or(this::ofDistribution)
                .or(this::ofBundle)
                .or(this::ofOwnProject)
                .or(this::ofEnvironment)
                .or(this::otherRelease)
                .or(this::onceLinked)
                .or(this::leftOut)
                .or(this::ofDependency)
                .ifPresent(causes::add);
        if (causes.stream().allMatch(cause -> cause.confidence() == Confidence.POSSIBLE)) {
            causes.addAll(0, guesses());
        }
        return causes;
    }

    /** Linking with a library that has versions would have put one on the symbol, and no release lacks a basic one. */
    private Optional<Cause> neverLinked() {
        return supplier.filter(known -> clue.version() == null
                        && isLibrary()
                        && !isSuppliersOwn()
                        && !known.section().linkedBy().isEmpty())
                .filter(known -> known.section().always().isEmpty() || known.alwaysHas(clue.symbol()))
                .map(known -> Cause.likely(
                                known.section().always().isEmpty()
                                        ? "The symbol has no version, so " + user + " was linked without "
                                                + known.name()
                                                + ", or with an older one than it was compiled for, and nothing else in the process supplies it."
                                        : "Every release of " + known.name() + " has this symbol, so " + user
                                                + " was linked without it, and nothing else in the process supplies it.")
                        .fix("Link it, or the program, with " + known.section().linkedBy() + ", after the object files")
                        .fix("Until then, name " + known.name() + " in LD_PRELOAD"));
    }

    private boolean isLibrary() {
        return user.contains(".so") || user.endsWith(".node");
    }

    private boolean isProgram() {
        return clue.in() != null && clue.in().equals(passage.subject()) && !isLibrary();
    }

    /** Whether the file that lacks the symbol is itself one of the supplier's libraries. */
    private boolean isSuppliersOwn() {
        return supplier.isPresent()
                && (supplier.equals(context.suppliers.ofLibrary(user))
                        || context.catalogue
                                .family(user)
                                .map(Known.Family::name)
                                .equals(supplier.map(Supplier::name)));
    }

    private Optional<Cause> ofSupplier() {
        return supplier.filter(known -> !known.section().lacking().isEmpty() && !isSuppliersOwn())
                .map(known -> Cause.likely(known.section().lacking())
                        .fix(known.section().repair()));
    }

    private Optional<Cause> ofOwnProject() {
        boolean named = clue.version() != null
                ? Names.akin(user, clue.version())
                : isProgram() && Names.akin(user, Names.bare(clue.symbol()));
        return Optional.of(
                        Cause.likely(
                                        "The symbol is of the same project as " + user
                                                + ", so parts of two releases are mixed: an older copy of its library, the distribution's or an earlier install's, is found before its own.")
                                .fix(
                                        "Remove the other copy and run ldconfig, or put the folder of its own first on LD_LIBRARY_PATH"))
                .filter(cause -> named || isSuppliersOwn());
    }

    /** What lies in an environment's own lib, and not among Python's or R's packages, is conda's. */
    private Optional<Cause> ofEnvironment() {
        return Place.of(clue.in())
                .filter(place -> place.is(Installer.CONDA)
                        && providerPath().isEmpty()
                        && clue.version() == null
                        && isIn(place.root() + "/lib"))
                .map(place -> Cause.likely(
                                "conda built " + user + " against another build of "
                                        + provider().orElse("a library that it needs")
                                        + " than the one that it gets, as when channels are mixed or only part of an environment is updated.")
                        .fix("Make the environment again from one channel"));
    }

    private boolean isIn(String folder) {
        return clue.in() != null
                && PosixPath.parent(PosixPath.normalize(clue.in())).equals(folder);
    }

    /**
     * The linker leaves no symbol of a program undefined, and takes a version only from a library that has it. A
     * distribution's library was tried before it was shipped.
     */
    private Optional<Cause> onceLinked() {
        return Optional.of(Cause.likely(
                                "The symbol was there when " + user
                                        + " was linked, so the library that is loaded now is another build: it was upgraded since, or another copy comes first in the search.")
                        .fix(
                                "Try it with LD_LIBRARY_PATH and LD_PRELOAD unset, and look for a second copy in /usr/local/lib")
                        .fix("If there is none, rebuild or reinstall " + user))
                .filter(cause -> clue.version() != null
                        || isProgram()
                        || isSystemLibrary()
                        || (isLibrary()
                                && Names.akin(user, passage.subjectName().orElse(""))));
    }

    /**
     * Nothing checks a library that is only opened. A C++ class of another project is as often of another release, and
     * so is anything in a package that conda may have built.
     */
    private Optional<Cause> leftOut() {
        boolean own = Stream.concat(Stream.of(user), Place.pythonPackage(clue.in()).stream())
                .anyMatch(name -> Names.akin(name, Names.bare(clue.symbol())));
        return Optional.of(Cause.likely("A shared library may be linked with symbols undefined, and the build of "
                                + user + " left out the " + (own ? "part of its own project" : "library or source file")
                                + " that defines this one.")
                        .fix(
                                "Build it again from clean with -Wl,--no-undefined, and put each -l after the object files")
                        .fix("If it came prebuilt, take another release of it"))
                .filter(cause -> isLibrary()
                        && passage.subject() == null
                        && (own || !(isCxx() || Place.liesIn(clue.in(), Installer.CONDA))));
    }

    private Optional<Cause> ofDependency() {
        String[] scopes = Names.bare(clue.symbol()).split("[(<]", 2)[0].split("::");
        return Place.pythonPackage(clue.in())
                .filter(own -> scopes.length > 1)
                .map(own -> Cause.likely(own + " was built against another release of " + scopes[0]
                                + " than the one that it gets, and C++ interfaces change between releases.")
                        .fix("Install the two in releases that go together, or build " + own + " here"));
    }

    private boolean isCxx() {
        return clue.symbol().startsWith("_Z");
    }

    private boolean isPlugin() {
        return context.catalogue.lists(user, Known.Plugins.class);
    }

    private Stream<Cause> atLinkTime() {
        String library = provider().orElse("the library that defines it");
        return user.contains(".so")
                ? Stream.of(neverLinked().orElseGet(() -> otherCopyLinked(library)))
                : Stream.of(
                        Cause.likelyIf(
                                        provider().isPresent(),
                                        "The link line lacks " + library + ", or has it before the files that use it.")
                                .fix(supplier.map(known -> known.section().linkedBy())
                                                .filter(option -> !option.isEmpty())
                                                .map(option -> "Link with " + option)
                                                .orElse("Add its -l option")
                                        + ", after the object files"),
                        Cause.possible("The linker takes an older copy than the one whose headers were used.")
                                .fix("Put the -L of the headers' install first"));
    }

    private Cause otherCopyLinked(String library) {
        if (Place.liesIn(clue.in(), Installer.SYSTEM)) {
            return Cause.likely("The system's libraries fit each other, so for " + user
                            + " the linker took another install's copy of " + library
                            + ", often a conda environment's.")
                    .fix("Configure again with that install off PATH, LD_LIBRARY_PATH, -L and -rpath");
        }
        String found = Optional.ofNullable(clue.version())
                .flatMap(tag -> supplier.flatMap(known -> known.since(tag)))
                .map(release ->
                        "a " + library + " older than the one that it was built with, " + release + "'s or later.")
                .orElse("another copy of " + library + " than the one that it was built with.");
        Optional<Place> environment = Place.of(clue.in()).filter(its -> its.is(Installer.CONDA));
        return Cause.likely("For " + user
                        + environment.map(its -> ", from " + its.title() + ",").orElse("") + " the linker found "
                        + found)
                .fix(environment
                        .map(its -> "If that environment is not meant to take part, deactivate it and configure again")
                        .orElse(""))
                .fix("Put that copy's folder first with -Wl,-rpath-link,FOLDER, or remove the other copy");
    }

    private List<Cause> ofPlugin() {
        String in = Objects.requireNonNullElse(clue.in(), "");
        Optional<Place> place = Place.of(in);
        Optional<Place> host = providerPath().flatMap(Place::of);
        if (place.isPresent() && host.isPresent() && !place.equals(host)) {
            return List.of(Cause.likely(
                            "The plugin lies in " + place.get().title() + ", and the library that opens it comes from "
                                    + host.get().title() + ".")
                    .fix("Run with the libraries of " + place.get().title()
                            + ", and unset any variable that names a plugin folder"));
        }
        Cause stale = Cause.likely(
                        "The plugin is of another release than the library that opens it: it is left over from an earlier install in the same prefix, or the search path brings another install's library.")
                .fix("Try it with only that install on LD_LIBRARY_PATH")
                .fix(
                        Place.liesIn(in, Installer.OTHER)
                                ? "If that changes nothing, empty " + PosixPath.parent(in)
                                        + " and install again, or install into an empty prefix"
                                : "If that changes nothing, remove the plugins that no installed package owns, and install the package again");
        // A library that a language opens stays out of the global scope, where underlinked plugins look for it.
        Cause local = Cause.likelyIf(
                        context.traceback.isPresent(),
                        "The plugin is not linked with the library that defines it, which works only while that one is in the global scope: not after a dlopen without RTLD_GLOBAL.")
                .fix("If the host is opened by dlopen, use RTLD_GLOBAL or preload it");
        return context.traceback.isPresent() ? List.of(local, stale) : List.of(stale, local);
    }

    /** A library that fails in a process of another install has most often met that install's copy of what it needs. */
    private Optional<Cause> twoInstalls() {
        Optional<Place> place = Place.of(clue.in()).filter(unused -> user.startsWith("lib"));
        Optional<Place> other = providerPath().flatMap(Place::of).or(() -> context.home(passage));
        if (place.isEmpty() || other.isEmpty() || place.equals(other)) {
            return Optional.empty();
        }
        String library = provider().orElse("a library that it needs");
        return Optional.of(Cause.likely(
                        other.get().is(Installer.SYSTEM) && providerPath().isEmpty()
                                ? "A program of the system got " + user + " from "
                                        + place.get().title()
                                        + ", by LD_LIBRARY_PATH or LD_PRELOAD, and it does not fit the system's libraries."
                                : "Two installs are mixed: " + user + " comes from "
                                        + place.get().title() + ", and " + library
                                        + (providerPath().isPresent() ? "" : " probably") + " from "
                                        + other.get().title() + ".")
                .fix("Take both from one install: first try it with LD_LIBRARY_PATH and LD_PRELOAD unset"));
    }

    /** A distribution's libraries keep their C symbols and their versions, so its own copy would have it. */
    private Optional<Cause> ofDistribution() {
        boolean isTool = context.suppliers.isSystemTool(Objects.requireNonNullElse(clue.in(), ""));
        return Optional.of(
                        Cause.likely(user
                                        + " is the system's, whose libraries fit each other, so it got another install's copy of "
                                        + provider().orElse("a library")
                                        + context.commands
                                                .module(List.of("*"))
                                                .map(module -> ", perhaps from the module " + module)
                                                .orElse(
                                                        ": by LD_LIBRARY_PATH, as from a conda environment, a module or a bundle, or one installed over the system's")
                                        + ".")
                                .fix("Try it with LD_LIBRARY_PATH and LD_PRELOAD unset")
                                .fix(
                                        "If that changes nothing, take /usr/local's copy away, and reinstall the distribution's package"))
                .filter(cause -> (isSystems() && clue.version() != null)
                        || (isSystemLibrary() && !isCxx() && supplier.isEmpty())
                        || isTool);
    }

    private boolean isSystemLibrary() {
        return isSystems() && user.matches("lib.*\\.so\\..*");
    }

    private boolean isSystems() {
        return Place.liesIn(clue.in(), Installer.SYSTEM)
                && Place.pythonPackage(clue.in()).isEmpty();
    }

    /** A library among Python's packages was installed with the one that its message names. */
    private Optional<Cause> ofBundle() {
        return named().filter(library -> user.startsWith("lib")
                        && Place.pythonPackage(clue.in()).isPresent()
                        && providerPath().isEmpty())
                .map(library -> withBundleFixes(
                        Cause.likely(
                                user + " was installed with a " + library
                                        + " that fits, and got another release: a toolkit's on LD_LIBRARY_PATH, or one that a package imported earlier bundles."),
                        library));
    }

    private static Cause withBundleFixes(Cause cause, String library) {
        return cause.fix("Try it with LD_LIBRARY_PATH unset, since that outranks a package's own copy")
                .fix("Install the release of " + library
                        + " that the package asks for, and remove any second package that has it");
    }

    private Optional<Cause> otherRelease() {
        return provider().map(library -> {
            Cause cause = Cause.likely("The " + library + " that was loaded"
                    + providerPath().map(path -> ", " + path + ",").orElse("")
                    + " is another release than the one that " + user + " was built with, most often an older one.");
            return Place.pythonPackage(clue.in()).isEmpty()
                    ? cause.fix(
                            "Put the folder of the release that it was built with first on LD_LIBRARY_PATH, or rebuild it against this one")
                    : withBundleFixes(cause, library);
        });
    }

    private List<Cause> guesses() {
        List<String> set = context.commands.settings().stream()
                .flatMap(setting -> setting.entries().stream())
                .toList();
        return List.of(
                Cause.possible("Another build of the library that defines it comes first in the search"
                                + (set.isEmpty() ? "." : ", perhaps from " + Words.list(set) + "."))
                        .fix("Try it with LD_LIBRARY_PATH and LD_PRELOAD unset"),
                Cause.possible(user + " was built against another release of that library, or never linked with it.")
                        .fix("Rebuild " + user + " against the libraries that it runs with"));
    }

    /** For a library that a program opened itself. */
    static List<Cause> of(NotExported clue, Context context) {
        Cause other = Cause.likely(
                        clue.library() + " is another release than the one that the calling code was written for.")
                .fix("Install the Python package and the library from one release");
        return List.of(context.otherRelease(clue.library())
                .or(() -> context.bringer(clue.library()))
                .orElse(other));
    }
}
