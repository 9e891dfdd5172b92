package ldscope.analysis.site;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import ldscope.diagnosis.Cause;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Kind;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.modules.Modulefile;
import ldscope.modules.Site;
import ldscope.sysroot.Folder;
import ldscope.sysroot.Lookup;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Sysroot;

/** What is wrong with a module before any of its files is looked at. */
final class ModuleFaults {
    private static final Pattern QUOTED_MODULE = Pattern.compile("[\"']([\\w.+-]+/[\\w.+-]+)[\"']");

    private ModuleFaults() {}

    static Optional<Finding> of(Modulefile module, Site site, Sysroot root) {
        Site.State state = site.after(site.alone(module));
        if (state instanceof Site.Refused refused) {
            return Optional.of(refused(module, refused.why(), site));
        } else if (state instanceof Site.Unanswered none) {
            return Optional.of(unknown(module, none.why()));
        }
        return ofFolders(module, root);
    }

    private static Finding refused(Modulefile module, String why, Site site) {
        List<Modulefile> all = site.all(Progress.NONE);
        Optional<String> gone = Stream.concat(
                        module.needs().stream(),
                        QUOTED_MODULE.matcher(why).results().map(name -> name.group(1)))
                .filter(need ->
                        why.contains(need) && all.stream().noneMatch(known -> Modulefile.means(need, known.name())))
                .findFirst();
        if (gone.isEmpty()) {
            return of(module, Severity.ERROR, Cause.REFUSED_MODULE, " does not load: " + why)
                    .fix(Fix.advice("Mend " + fileOf(module) + ", or withdraw the module"))
                    .build();
        }
        List<String> versions = all.stream()
                .map(Modulefile::name)
                .filter(name -> Modulefile.stem(name).equals(Modulefile.stem(gone.get())))
                .distinct()
                .toList();
        return of(
                        module,
                        Severity.ERROR,
                        Cause.REFUSED_MODULE,
                        " does not load: it asks for " + gone.get() + ", and there is no such module")
                .quote(why)
                .fix(Fix.advice(
                        versions.isEmpty()
                                ? "Bring back " + gone.get() + ", or withdraw the module"
                                : "In " + fileOf(module) + ", name a version that is there: " + Words.list(versions)))
                .build();
    }

    static Finding unknown(Modulefile module, String why) {
        return of(module, Severity.WARNING, Cause.NOT_FOLLOWED, " could not be judged: " + why)
                .build();
    }

    /** A folder that is missing beside one that is there is common, and harmless. */
    private static Optional<Finding> ofFolders(Modulefile module, Sysroot root) {
        for (String folder : module.folders()) {
            Lookup found = root.lookup(folder);
            if (found instanceof Lookup.Unknown unseen) {
                return Optional.of(unknown(module, folder + ": " + unseen.reason()));
            } else if (found instanceof Folder closed && closed.names().isEmpty()) {
                return Optional.of(unknown(module, folder + ": this folder cannot be listed"));
            }
        }
        List<String> prefixes = module.prefixes();
        // One that opens a further level of modules may need no more than its folders.
        boolean opensLevel = !module.folders("MODULEPATH").isEmpty();
        Predicate<Folder> serves =
                folder -> opensLevel ? !folder.names().equals(Optional.of(List.of())) : mayHoldFiles(folder, root);
        if (prefixes.isEmpty()
                || prefixes.stream()
                        .flatMap(prefix -> root.folder(prefix).stream())
                        .anyMatch(serves)) {
            return Optional.empty();
        }
        String fate = root.lacks(prefixes.get(0)) ? " is gone" : " is empty";
        return Optional.of(of(module, Severity.ERROR, Cause.EMPTY_MODULE, " has no files: " + prefixes.get(0) + fate)
                .fix(Fix.advice("Install it there again, or remove " + fileOf(module)))
                .build());
    }

    /** False only if it is known to have nothing but empty folders. */
    private static boolean mayHoldFiles(Folder folder, Sysroot root) {
        return folder.names().isEmpty()
                || folder.names().get().stream()
                        .anyMatch(name -> !(root.lookupNoFollow(folder, name) instanceof Folder inner)
                                || mayHoldFiles(inner, root));
    }

    private static String fileOf(Modulefile module) {
        return module.file().isEmpty() ? "its modulefile" : module.file();
    }

    private static Finding.Builder of(Modulefile module, Severity severity, Cause cause, String predicate) {
        Finding.Builder finding = Finding.of(
                        severity == Severity.ERROR ? Kind.BROKEN_MODULE : Kind.UNKNOWN,
                        severity,
                        module.name(),
                        module.name() + predicate)
                .cause(cause)
                .setup(new Finding.Setup(List.of(module.name()), OptionalInt.empty()));
        return module.file().isEmpty() ? finding : finding.file(module.file());
    }
}
