package ldscope.paste;

import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import ldscope.catalogue.Known;
import ldscope.elf.CxxNames;
import ldscope.elf.Soname;
import ldscope.packages.Place;
import ldscope.paste.clues.Clue.Unbound;
import ldscope.paste.clues.Passage;
import ldscope.sysroot.PosixPath;

/**
 * A symbol or a version that one file wants of another. An empty field is something that the text does not say.
 *
 * @param file what wants it
 * @param named the library that the message names, by its path or its name
 */
record Binding(String symbol, String version, String file, String named, Passage passage, Context context) {
    /** The linker spells a version after the name, and NVIDIA's version tags are the libraries' own names. */
    static Binding of(Unbound clue, Passage passage, Context context) {
        String[] parts = clue.symbol().split("@@?", 2);
        String version = parts.length > 1 ? parts[1] : Objects.requireNonNullElse(clue.version(), "");
        String named = Objects.requireNonNullElse(clue.provider(), version.contains(".so") ? version : "");
        return new Binding(parts[0], version, Objects.requireNonNullElse(clue.in(), ""), named, passage, context);
    }

    Optional<Supplier> supplier() {
        return context.suppliers
                .ofTag(version)
                .or(() -> context.suppliers.ofSymbol(symbol))
                .or(() -> context.suppliers.ofLibrary(named));
    }

    /** The library or project that should have it. */
    Optional<String> library() {
        return named.isEmpty() ? supplier().map(Supplier::name) : Optional.of(PosixPath.name(named));
    }

    /** The copy that was loaded, if the message or a listing shows it. */
    Optional<String> provider() {
        if (named.contains("/")) {
            return Optional.of(named);
        }
        return (named.isEmpty()
                        ? supplier().stream().flatMap(known -> known.section().files().stream())
                        : Stream.of(named))
                .flatMap(library -> context.resolved(library).stream())
                .map(found -> found.clue().path())
                .filter(path -> !PosixPath.name(path).equals(PosixPath.name(file)))
                .findFirst();
    }

    /** The first release that has the version. */
    Optional<String> since() {
        return supplier().flatMap(known -> known.since(version));
    }

    Signs signs(String symptom) {
        String user = PosixPath.name(file);
        String bare = Names.bare(symbol);
        String[] scopes = bare.split("[(<]", 2)[0].split("::", 2);
        boolean isOwn = Stream.concat(Stream.of(user), Place.pythonPackage(file).stream())
                .anyMatch(name -> Names.akin(name, version.isEmpty() ? bare : version));
        Optional<Supplier> supplier = supplier();
        Optional<Place> place = Place.of(file);
        Optional<Place> providers = provider().flatMap(Place::of);
        Optional<Place> home = context.home(passage);
        boolean isLibrary = user.contains(".so") || user.endsWith(".node");
        Signs signs = new Signs(symptom, context)
                .in(passage)
                .about(library().orElse(scopes.length > 1 && !isOwn ? scopes[0] : "the symbol's library"), supplier)
                .put("user", user.isEmpty() ? "the code that uses it" : user)
                .put("file", plain(file))
                .put("folder", file.startsWith("/") ? PosixPath.parent(plain(file)) : "")
                .put("package", Place.pythonPackage(plain(file)))
                .put("symbol", symbol)
                .put("readable", CxxNames.demangle(symbol))
                .put("version", version)
                .put("since", since())
                .put("named", named.isEmpty() ? "" : PosixPath.name(named))
                .put("provider", provider())
                .put("provider-folder", provider().map(Binding::plain).map(path -> path.replaceFirst("/?[^/]*$", "")))
                .put(
                        "own-copy",
                        named.isEmpty() || place.isEmpty() ? "" : place.get().root() + "/lib/" + PosixPath.name(named))
                .place("file", place)
                .place("provider", providers)
                .flag("hwcaps", provider().flatMap(Place::hwcaps).isPresent())
                .flag("in-library", isLibrary)
                .flag("in-program", !isLibrary && !file.isEmpty() && passage.origin() != Passage.Origin.LINKER)
                .flag("plugin", context.catalogue.lists(user, Known.Plugins.class))
                .flag("system-tool", context.suppliers.isSystemTool(file))
                .flag("same-install", place.isPresent() && place.equals(providers))
                .flag("two-installs", place.isPresent() && providers.isPresent() && !place.equals(providers))
                .flag("away-from-home", place.isPresent() && home.isPresent() && !place.equals(home))
                .flag("always", supplier.isPresent() && supplier.get().alwaysHas(symbol))
                .flag(
                        "has-versions",
                        supplier.isPresent()
                                && supplier.get().section().always().isEmpty())
                .flag("entry-point", isLibrary && symbol.equals(Soname.stem(user) + "_component"))
                .flag("own-library", Names.akin(user, passage.subjectName().orElse("")) && isLibrary)
                .flag("akin", isOwn)
                .flag("suppliers-own", supplier.isPresent() && isPartOf(supplier.get(), user));
        // The file itself may be the wrong copy, but a provider that was brought says more.
        signs.bringing(user.startsWith("lib") ? file : "");
        provider().ifPresent(signs::bringing);
        return signs;
    }

    private boolean isPartOf(Supplier supplier, String library) {
        return context.suppliers.ofLibrary(library).equals(Optional.of(supplier))
                || context.catalogue.family(library).map(Known.Family::name).equals(Optional.of(supplier.name()));
    }

    /** $ORIGIN piles up dots. */
    private static String plain(String path) {
        return path.startsWith("/") ? PosixPath.normalize(path) : path;
    }
}
