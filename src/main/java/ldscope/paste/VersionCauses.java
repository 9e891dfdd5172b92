package ldscope.paste;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import ldscope.diagnosis.Fix;
import ldscope.packages.Place;
import ldscope.packages.Place.Installer;
import ldscope.paste.clues.Clue.MissingVersion;
import ldscope.paste.clues.Clue.Unversioned;
import ldscope.paste.clues.Mention;
import ldscope.paste.clues.Passage;
import ldscope.shell.Quoting;
import ldscope.sysroot.PosixPath;

/** Why a library lacks a version, by what the tag means and whose copy it is. */
final class VersionCauses {
    private final MissingVersion clue;
    private final Context context;
    private final Passage passage;
    private final String name;
    private final String asker;
    private final String user;
    private final Optional<Place> place;
    private final Optional<Place> usersPlace;
    private final Optional<Supplier> supplier;

    VersionCauses(Mention<MissingVersion> seen, Context context) {
        this.context = context;
        clue = seen.clue();
        passage = seen.passage();
        name = PosixPath.name(clue.provider());
        asker = Objects.requireNonNullElse(clue.requiredBy(), Arrow.PROGRAM);
        user = PosixPath.name(asker);
        place = Place.of(clue.provider());
        usersPlace = Place.of(asker);
        supplier = context.suppliers.ofTag(clue.version()).or(() -> context.suppliers.ofLibrary(name));
    }

    /** What the tag says of the copy that was loaded. */
    Optional<String> meaning() {
        return since().map(release -> clue.version() + " is in the " + name + " of " + release + " and later.");
    }

    private Optional<String> since() {
        return supplier.flatMap(known -> known.since(clue.version()));
    }

    List<Cause> causes() {
        List<Cause> causes = new ArrayList<>();
        context.bringer(clue.provider())
                .or(() -> isLibc() ? context.bringer(asker) : context.otherRelease(clue.provider()))
                .ifPresent(causes::add);
        if (causes.isEmpty() || clue.version().contains("PRIVATE")) {
            causes.add(clue.version().contains("PRIVATE") ? parts() : isLibc() ? libc() : older());
        }
        return causes;
    }

    private boolean isLibc() {
        return supplier.filter(known -> known.section().withLoader()).isPresent();
    }

    private static boolean is(Optional<Place> place, Installer installer) {
        return place.filter(known -> known.is(installer)).isPresent();
    }

    private static String from(Optional<Place> place) {
        return place.map(known -> " from " + known.title()).orElse("");
    }

    /** A private tag is a contract between the files of one build. */
    private Cause parts() {
        return Cause.certain(name + from(place) + " and " + user + from(usersPlace)
                        + " are of different releases, and work only with their own.")
                .fix("Take both from one install: see what puts "
                        + PosixPath.parent(is(place, Installer.SYSTEM) ? asker : clue.provider())
                        + " on the search path");
    }

    private Cause libc() {
        if (Place.hwcaps(clue.provider()).isPresent()) {
            return Cause.likely("An older glibc in a hwcaps folder outranks the one that " + user + " was built with.")
                    .fix("Give it an RPATH to its own glibc, and keep the other out of its loader's ld.so.conf");
        } else if (place.isPresent() && !is(place, Installer.SYSTEM)) {
            return Cause.likely("An older, private glibc" + from(place) + " comes before the system's"
                            + (is(usersPlace, Installer.HOST)
                                    ? ", and the host's " + user
                                            + ", which was bound into the container, needs a newer one."
                                    : "."))
                    .fix("Take " + PosixPath.parent(clue.provider())
                            + " off LD_LIBRARY_PATH: a glibc works only with its own loader");
        } else if (is(usersPlace, Installer.HOST)) {
            return Cause.certain("The container is older than its host, whose " + user + " was bound into it.")
                    .fix("Use an image of a distribution at least as new as the host's");
        } else if (context.commands.entersAContainer() && context.suppliers.isSystemTool(asker)) {
            return Cause.likely("An image's own " + user
                            + " fits its glibc, so this one is the host's, which a bind mount shows in the container.")
                    .fix("Bind none of the host's /usr, /bin or /lib, and turn off mount hostfs");
        } else if (is(context.home(passage), Installer.SYSTEM)
                && usersPlace.isPresent()
                && !is(usersPlace, Installer.SYSTEM)) {
            return Cause.likely("A program of the system got " + user + from(usersPlace)
                            + ", which was built on a newer distribution.")
                    .fix("Take it off LD_LIBRARY_PATH or LD_PRELOAD");
        }
        return Cause.certain(user + " was built on a newer distribution than the one that it runs on.")
                .fix("Get a build for this distribution, or build it here")
                .fix("Or run it in a container of a newer one. Never put another glibc on LD_LIBRARY_PATH");
    }

    private Cause older() {
        String newer = since().map(release -> release + "'s").orElse("the one that " + user + " was built with");
        Place owner = place.orElse(Place.SYSTEM);
        if (place.isEmpty() || (place.equals(usersPlace) && !is(place, Installer.CONDA))) {
            return Cause.likely(user + " was built with another release of " + name + " than this one.")
                    .fix("Run it with " + newer + ", or rebuild it against this one");
        }
        return switch (owner.installer()) {
            case CONDA -> {
                Cause cause = Cause.likely("The copy in " + owner.title() + " is older than " + newer
                        + ", and comes first in the search.");
                if (is(context.home(passage), Installer.SYSTEM)) {
                    yield cause.fix("Take " + PosixPath.parent(clue.provider())
                            + " off LD_LIBRARY_PATH, which the environment's own programs do not need");
                }
                yield cause.fix(supplier.flatMap(known -> known.update(owner))
                                .orElse(Fix.advice("Update the package that has it in that environment")))
                        .fix("Or name the newer " + name + " in LD_PRELOAD, which outranks the environment's RPATH");
            }
            case SYSTEM ->
                Cause.likely(user + " was built with a newer " + name + " than the system's, and "
                                + (is(usersPlace, Installer.CONDA)
                                        ? "the system's was loaded before the environment's."
                                        : "has no path to that one."))
                        .fix(usersPlace
                                .filter(its -> its.is(Installer.CONDA))
                                .map(its -> "Preload the environment's: LD_PRELOAD="
                                        + Quoting.quote(its.root() + "/lib/" + name))
                                .orElse("Load the module that it was built with, or put the folder of that " + name
                                        + " on LD_LIBRARY_PATH"))
                        .fix("Or relink it with -Wl,-rpath to that folder, or rebuild it with the system's");
            case SPACK ->
                Cause.likely("An RPATH names " + owner.title() + ", which is older than " + newer + ".")
                        .fix("Concretize and build it again with one compiler and that compiler's own runtime");
            default ->
                Cause.likely("The copy" + from(place) + " is older than " + newer + ", and comes first in the search.")
                        .fix("Take " + PosixPath.parent(clue.provider())
                                + " off LD_LIBRARY_PATH, or put the newer one's folder before it")
                        .fix("If an RPATH names that folder, name the newer " + name + " in LD_PRELOAD");
        };
    }

    /** For a library without versions, which is thus another build than the one that was linked. */
    static Cause of(Unversioned clue, Context context) {
        String user = PosixPath.name(clue.requiredBy());
        Optional<Place> place = Place.of(clue.provider());
        if (place.isEmpty() || is(place, Installer.SYSTEM) || place.equals(Place.of(clue.requiredBy()))) {
            return Cause.likely(user + " was built with another build of it, most often another distribution's.")
                    .fix("Get a build of " + user + " for this system, or build it here");
        }
        return context.bringer(clue.provider())
                .orElse(Cause.likely("The copy" + from(place) + " comes before the one that " + user
                                + " was built with, most often by LD_LIBRARY_PATH.")
                        .takeOff(PosixPath.parent(clue.provider())));
    }
}
