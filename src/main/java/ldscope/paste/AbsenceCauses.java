package ldscope.paste;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Harm;
import ldscope.elf.Soname;
import ldscope.packages.Place;
import ldscope.packages.Place.Installer;
import ldscope.packages.Prefixes;
import ldscope.paste.clues.Clue.Missing;
import ldscope.paste.clues.Mention;
import ldscope.paste.clues.Passage;
import ldscope.paste.clues.Passage.Origin;
import ldscope.shell.Quoting;
import ldscope.sysroot.LoaderVariables;
import ldscope.sysroot.PosixPath;

/** Why a library is not found, by the clues around the message. A guess is made only where no clue speaks. */
final class AbsenceCauses {
    private static final Fix LDCONFIG =
            Fix.running("Have ld.so.conf list that folder, and rebuild the cache", "sudo ldconfig", Harm.SITE);

    private final String name;
    private final Passage passage;
    private final Context context;
    private final Optional<Supplier> supplier;

    private AbsenceCauses(String name, Passage passage, Context context) {
        this.name = name;
        this.passage = passage;
        this.context = context;
        supplier = context.suppliers.ofLibrary(name);
    }

    static List<Cause> of(Mention<Missing> seen, Context context) {
        AbsenceCauses causes = new AbsenceCauses(seen.clue().name(), seen.passage(), context);
        return seen.passage().origin() == Origin.LINKER ? causes.atLinkTime(seen.clue()) : causes.atRunTime();
    }

    private List<Cause> atLinkTime(Missing missing) {
        String option = missing.neededBy() == null ? "-L" : "-Wl,-rpath-link,";
        Optional<String> copy = sameName();
        if (copy.isPresent()) {
            return List.of(Cause.likely("The text shows it at " + copy.get() + ", where the linker does not look.")
                    .fix("Link with " + Quoting.quote(option + PosixPath.parent(copy.get()))));
        } else if (missing.neededBy() != null) {
            return List.of(Cause.likely("The linker does not look in -L folders for what a library needs, and "
                            + PosixPath.name(missing.neededBy()) + " has no path of its own to it.")
                    .fix("Link with -Wl,-rpath-link,FOLDER, naming the folder of " + name));
        } else if (isDriver()) {
            return List.of(Cause.likely("No -L names the toolkit's stubs, and the driver's own " + name
                            + " is not on this machine, or not where this linker looks.")
                    .fix("Add the toolkit's stubs folder with -L, and keep it out of the RPATH"));
        }
        return List.of(
                Cause.likelyIf(
                                isInstalledApart(),
                                "It lies in a folder that no -L names; the linker does not read LD_LIBRARY_PATH or ld.so.conf for -l.")
                        .fix("Add its folder with -L, or to LIBRARY_PATH"),
                Cause.likelyIf(
                                supplier.isPresent() && !isInstalledApart(),
                                "Its development package is not installed, and only that has " + name
                                        + " without a number.")
                        .fix("Install its development package"));
    }

    /** Whether it usually has a prefix or a module of its own. */
    private boolean isInstalledApart() {
        return context.catalogue.gpu(name).isPresent()
                || supplier.filter(known -> !known.section().modules().isEmpty())
                        .isPresent();
    }

    private List<Cause> atRunTime() {
        if (name.contains("/")) {
            return List.of(
                    Cause.likely("It is asked for by its path, so no search takes place, and no such file is there.")
                            .fix("Put the file back, or relink or reconfigure whatever names that path"),
                    Cause.possible(
                            "The file is there, but is built for another architecture, which gives the same words."));
        }
        Optional<Cause> shown = fileForFolder()
                .or(this::offThePath)
                .or(this::ofLink)
                .or(this::ofWheel)
                .or(this::otherMajor)
                .or(this::onlyStatic);
        if (shown.isPresent()) {
            return List.of(shown.get());
        }
        List<Cause> causes = new ArrayList<>(context.known.causesOf(passage));
        Stream.of(
                        context.traceback
                                .flatMap(Traceback::stranger)
                                .filter(unused -> context.catalogue.gpu(name).isEmpty()),
                        ofBareName(),
                        ofModule().or(this::ofSupplier).or(this::ofDriver),
                        ofPackages()
                                .or(this::ofSibling)
                                .or(this::ofHome)
                                .or(this::ofPrefix)
                                .or(this::ofInstall)
                                .or(this::ofPlugin),
                        ofRelease())
                .flatMap(Optional::stream)
                .forEach(causes::add);
        if (causes.stream().allMatch(cause -> cause.confidence() == Confidence.POSSIBLE)) {
            causes.add(Cause.possible("It is installed in a folder that no RPATH, LD_LIBRARY_PATH or ld.so.conf names.")
                    .fix("If it is installed, load its module or add its folder to LD_LIBRARY_PATH"));
            causes.add(Cause.possible("It is not installed on this machine, or only in another major version.")
                    .fix("Otherwise install the package that has " + name));
        }
        return causes;
    }

    private Optional<String> sameName() {
        return context.copies(name).stream()
                .filter(path -> PosixPath.name(path).equals(name)
                        || (!name.endsWith(".so") && PosixPath.name(path).startsWith(name + ".")))
                .findFirst();
    }

    private Optional<Cause> fileForFolder() {
        return context.commands.settings().stream()
                .filter(setting -> setting.name().equals(LoaderVariables.LIBRARY_PATH))
                .flatMap(setting -> setting.entries().stream())
                .filter(entry -> PosixPath.name(entry).startsWith(Soname.stem(name) + ".so"))
                .findFirst()
                .map(file -> Cause.likely("LD_LIBRARY_PATH names the file, and takes only folders.")
                        .prepend("Name its folder", PosixPath.parent(file)));
    }

    private Optional<Cause> offThePath() {
        return sameName().map(copy -> {
            String folder = PosixPath.parent(copy);
            if (context.commands.leadingTo(copy).isPresent()) {
                return Cause.likely(
                                "LD_LIBRARY_PATH names " + folder
                                        + ", which has it, so the variable did not reach this process: ssh, sudo and some launchers drop it.")
                        .fix("Export the variable and pass it on (mpirun -x, srun --export), or link with "
                                + Quoting.quote("-Wl,-rpath," + folder));
            }
            Cause cause = Cause.likely("The text shows a copy in " + folder
                    + ", which is not on the path of the file that needs it, or not on that node.");
            return Place.of(copy)
                            .filter(place ->
                                    place.is(Installer.SYSTEM) || place.root().equals(Place.LOCAL))
                            .isPresent()
                    ? cause.fix(LDCONFIG)
                    : cause.prepend("Put that folder on the path", folder);
        });
    }

    private Optional<Cause> ofLink() {
        return Optional.of(Cause.likely(
                                "The link found it by -L, which the loader knows nothing of, and recorded no path.")
                        .fix("Link with -Wl,-rpath to that folder, or add it to LD_LIBRARY_PATH"))
                .filter(cause -> context.commands.linksWithoutRpath(Soname.stem(name)) && !isDriver());
    }

    /** Wheels put a hash into the names of the libraries that they bundle. */
    private Optional<Cause> ofWheel() {
        return Optional.of(
                        Cause.likely(
                                        "A name with a hash is a wheel's private copy, which nothing else has: the package's files are of two installs, as pip's and conda's, or were copied without their .libs folder.")
                                .fix(
                                        "Uninstall the package with both pip and conda, delete what is left of its folder, and install it once"))
                .filter(cause -> name.matches(".*-[0-9a-f]{8}\\..*"));
    }

    private Optional<Cause> otherMajor() {
        String major = major(name);
        return Stream.concat(context.copies(name).stream(), context.listed(name).stream())
                .filter(path -> !major.isEmpty()
                        && !context.listed(name).contains(name)
                        && !major(path).isEmpty()
                        && !major(path).equals(major))
                .findFirst()
                .map(copy -> Cause.likely("It was built for " + release().orElse("another release") + ". "
                                + PosixPath.name(copy) + " is there, but another major version cannot stand in for it.")
                        .fix(sameRelease()));
    }

    private Optional<Cause> onlyStatic() {
        return Optional.of(Cause.likely("The text lists only " + Soname.stem(name)
                                + ".a, which the loader cannot use: that install is static, and what asks for " + name
                                + " was built with a shared one.")
                        .fix("Build that install again with shared libraries (--enable-shared, -DBUILD_SHARED_LIBS=ON)")
                        .fix("Or rebuild what asks for it, from clean, against the static one"))
                .filter(cause -> context.listed(name).equals(Set.of(Soname.stem(name) + ".a")));
    }

    private static String major(String library) {
        return Soname.version(library).split("\\.", 2)[0];
    }

    private Optional<String> release() {
        return supplier.flatMap(known -> known.releaseOf(name));
    }

    private String sameRelease() {
        return "Use " + release().orElse("the release that has " + name)
                + ", or a build made for the release that you have";
    }

    private Optional<Cause> ofModule() {
        return supplier.filter(known -> !major(name).isEmpty())
                .flatMap(known -> context.commands.module(known.section().modules()))
                .map(module -> Cause.likely("It was built for " + release().orElse("another release")
                                + ", and the module " + module + " does not supply " + name + ".")
                        .fix(sameRelease()));
    }

    private Optional<Cause> ofSupplier() {
        return supplier.filter(known -> !known.section().absent().isEmpty() && !isOwnLibrary())
                .filter(known ->
                        known.section().conda().isEmpty() || ofPackages().isEmpty())
                .map(known -> Cause.likely(known.section().absent())
                        .fix(known.section().install()));
    }

    private boolean isDriver() {
        return context.catalogue.isGpuDriver(name);
    }

    private Optional<Cause> ofDriver() {
        if (isDriver() && context.commands.givesAContainerGpus()) {
            return Optional.of(
                    Cause.likely(
                                    "GPUs are asked for, so the driver's libraries lie off the container's search path, or the host has none to give.")
                            .fix(
                                    "Add their folder in the container, such as /usr/local/nvidia/lib64, to LD_LIBRARY_PATH; never a stubs folder"));
        }
        return Optional.of(
                        Cause.likely("This node has no GPU driver, or the container was started without the host's.")
                                .fix("Run it on a GPU node, and a container with --gpus all or --nv; never use a stub")
                                .fix(
                                        "To run without a GPU, rebuild what needs it without GPU support, or with that support as a plugin"))
                .filter(cause -> isDriver());
    }

    private Optional<Cause> ofRelease() {
        Optional<String> cause = release()
                .map(release -> "It was built for " + release
                        + context.otherThan(release)
                                .map(folder -> ", and the text shows another release, in " + folder + ".")
                                .orElse(", which is off the search path, or this machine has another release."))
                .or(() -> Optional.of(
                                "It is usually installed apart from the system's libraries, and its folder is in no RPATH and not on LD_LIBRARY_PATH, as when the module of the build is not loaded.")
                        .filter(text -> isInstalledApart()
                                && !isDriver()
                                && context.commands.settings().isEmpty()));
        return cause.map(text -> Cause.likely(text)
                .fix("If it is installed, load its module or add its folder to LD_LIBRARY_PATH"
                        + (context.catalogue.gpu(name).isPresent() ? "; never a stubs folder" : ""))
                .fix("Otherwise install it, or a build made for what this machine has"));
    }

    /** conda gives its own packages a path to the environment's libraries. Only its Python's may as well be pip's. */
    private Optional<Cause> ofPackages() {
        boolean inEnvironment =
                context.home(passage).filter(home -> home.is(Installer.CONDA)).isPresent()
                        && (context.traceback.isEmpty()
                                || (!major(name).isEmpty()
                                        && context.catalogue.gpu(name).isEmpty()));
        return Optional.of(Cause.likely(
                                "conda's packages find the environment's libraries by themselves, so it lacks this one:"
                                        + " a package was built with another release of a dependency, as when channels are mixed.")
                        .fix("Make the environment again from one channel, or install the release that has " + name))
                .filter(cause -> (inEnvironment || context.commands.installsWithConda())
                        && !context.commands.installsWithoutConda()
                        && !isDriver()
                        && !Names.akin(name, "python"));
    }

    /** The libraries of one set begin alike, as libhdf5_hl and libhdf5 do. */
    private Optional<Cause> ofSibling() {
        return Optional.ofNullable(passage.subject())
                .filter(opened -> Place.of(opened)
                                .filter(place -> !place.is(Installer.SYSTEM))
                                .isPresent()
                        && opened.contains(".so")
                        && !isDriver()
                        && !Soname.stem(opened).equals(Soname.stem(name))
                        && Names.akin(opened, name))
                .map(opened -> Cause.likely("By its name it is a sibling of " + PosixPath.name(opened)
                                + ", and the loader does not look beside a file unless its RPATH says so.")
                        .prepend("If it is there, put that folder on the path", PosixPath.parent(opened))
                        .fix("Or link " + PosixPath.name(opened) + " with -Wl,-rpath,'$ORIGIN'"));
    }

    /** An install that the commands use, and that is named as this library or its supplier's modules are. */
    private Optional<Cause> ofPrefix() {
        List<String> names = new ArrayList<>(List.of(Names.project(name), Names.project(name) + "?"));
        supplier.ifPresent(known -> names.addAll(known.section().modules()));
        return context.commands
                .prefix(names)
                .filter(prefix -> !prefix.equals(Prefixes.SYSTEM)
                        && !isDriver()
                        && Stream.of("/", "/lib/", "/lib64/")
                                .allMatch(folder -> context.commands
                                        .leadingTo(prefix + folder + name)
                                        .isEmpty()))
                .map(prefix -> Cause.likely("The commands use the install in " + prefix
                                + ", and do not put its libraries on LD_LIBRARY_PATH.")
                        .prepend(
                                "If it is in that install's lib (or lib64), put that folder on the path",
                                prefix + "/lib"));
    }

    private Optional<Cause> ofHome() {
        if (isDriver()) {
            return Optional.empty();
        }
        return context.home(passage).flatMap(home -> {
            String folder = home.root() + "/lib";
            if (home.is(Installer.CONDA)
                    && context.commands.leadingTo(folder + "/" + name).isEmpty()) {
                return Optional.of(Cause.likelyIf(
                                context.catalogue.gpu(name).isEmpty(),
                                "It belongs in " + folder
                                        + ". What pip installed or you built has no path to that folder, even when the environment is active.")
                        .prepend(
                                "If it is there, put that folder on the path in the job's script alone, since it also brings the environment's other libraries",
                                folder)
                        .fix("If not, install the package that has it into " + home.title()));
            }
            return isOwnLibrary() && !home.is(Installer.SYSTEM) && !home.root().equals(Place.LOCAL)
                    ? Optional.of(Cause.likely(
                                    "It belongs to the same install, whose programs have no RPATH to " + folder + ".")
                            .prepend("Put that folder on the path", folder))
                    : Optional.empty();
        });
    }

    /** What was built from source, and the distribution's own programs. */
    private Optional<Cause> ofInstall() {
        Optional<String> root = Place.of(passage.subject()).map(Place::root);
        boolean unknown = supplier.isEmpty() && context.catalogue.gpu(name).isEmpty();
        if (root.equals(Optional.of(Prefixes.SYSTEM))) {
            return Optional.of(Cause.likely(
                                    "The distribution installs what its programs need, so its packages are out of step: the library was upgraded or removed after the program was built.")
                            .fix("Finish the upgrade, and reinstall or rebuild the program"))
                    .filter(cause -> unknown
                            && !major(name).isEmpty()
                            && !passage.isAboutPlugin()
                            && !context.commands.installsFromSource());
        }
        if (context.commands.usesSpack() || Place.liesIn(passage.subject(), Installer.SPACK)) {
            return Optional.of(
                            Cause.likely(
                                            "Spack's packages find their libraries by RPATH alone, and the build of this one left that folder out.")
                                    .fix(
                                            "Add the folder to LD_LIBRARY_PATH for now, and have the package's recipe set the RPATH"))
                    .filter(cause -> !isDriver());
        }
        boolean local = root.equals(Optional.of(Place.LOCAL))
                || context.commands.installsFromSource()
                || context.traceback
                        .filter(python -> python.environment().map(Place::root).equals(Optional.of(Place.LOCAL))
                                && python.imported().filter(name::contains).isPresent())
                        .isPresent();
        if (local && (unknown || isOwnLibrary())) {
            return Optional.of(Cause.likely(
                            "make install puts libraries into /usr/local/lib or lib64, which the loader knows only through its cache.")
                    .fix(LDCONFIG)
                    .fix("For another prefix, add its lib to LD_LIBRARY_PATH"));
        }
        return Optional.of(
                        Cause.likely(
                                        "By its name it is the program's own library, which was built or installed with it, in a folder that the loader does not search.")
                                .fix(
                                        "After make install, run sudo ldconfig; for another folder than /usr/local/lib, add it to LD_LIBRARY_PATH"))
                .filter(cause -> isOwnLibrary());
    }

    private Optional<Cause> ofPlugin() {
        return Optional.of(Cause.likely(
                                "The plugin was built on a machine that had it, and this one does not. That is harmless unless the job needs this plugin.")
                        .fix("If it does, install the package that has " + name + ", or load its module"))
                .filter(cause -> passage.isAboutPlugin());
    }

    /** Of one family with the program, or named after it, as libpython3.9 is after python3. */
    private boolean isOwnLibrary() {
        return passage.subjectName()
                .filter(program -> context.catalogue
                                .family(program)
                                .filter(family -> context.catalogue.family(name).equals(Optional.of(family)))
                                .isPresent()
                        || (!program.contains(".so") && !isDriver() && Names.akin(program, name)))
                .isPresent();
    }

    /** Where a library has a numbered name the linker records that, so it is the program's own code that asks. */
    private Optional<Cause> ofBareName() {
        boolean numbered = isDriver()
                || supplier.filter(known -> known.section().sonames().contains(name + "."))
                        .isPresent()
                || context.copies(name).stream().anyMatch(copy -> !major(copy).isEmpty());
        return Optional.of(Cause.likelyIf(
                                numbered,
                                "It is asked for without its version number, and only a development package has that link; wheels and containers do not.")
                        .fix("Install the development package that has " + name
                                + ", or link that name to the numbered file; never to a stub"))
                .filter(cause ->
                        name.endsWith(".so") && (numbered || (context.traceback.isPresent() && supplier.isEmpty())));
    }
}
