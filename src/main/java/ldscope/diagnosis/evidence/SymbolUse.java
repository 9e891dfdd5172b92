package ldscope.diagnosis.evidence;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import ldscope.elf.Reference;
import ldscope.elf.VersionNeed;
import ldscope.loader.LoadedObject;
import ldscope.loader.Outcome;
import ldscope.loader.Request;
import ldscope.sysroot.RootFile;

/** Whether a library that is needed is used. */
public final class SymbolUse {
    /** For each provider, the references of each other file that it could satisfy. That much holds in every process. */
    private final Map<RootFile, Map<RootFile, List<Reference>>> satisfiable = new HashMap<>();
    /** Neither the requester nor, behind its back, anything else that came with it refers to the provider. */
    public boolean isUnused(Request request) {
        if (!(request.outcome() instanceof Outcome.Provided provided)
                || hasVersionNeed(request)
                || !satisfiable(request.by(), provided.object()).isEmpty()) {
            return false;
        }
        for (LoadedObject other : request.by().load().objects()) {
            if (other != provided.object() && leansOn(other, provided.object()) && !needs(other, provided.object())) {
                return false;
            }
        }
        return true;
    }
    /** For a library that is not there to be asked: every reference of the requester is met by something else. */
    public static boolean bindsWithout(Request request) {
        return request.outcome() instanceof Outcome.NotFound
                && request.kind() == Request.Kind.NEEDED
                && !hasVersionNeed(request)
                && request.by().bindsAll();
    }

    static boolean hasVersionNeed(Request request) {
        for (VersionNeed need : request.by().elf().versionNeeds()) {
            if (need.file().equals(request.name())) {
                return true;
            }
        }
        return false;
    }

    private List<Reference> satisfiable(LoadedObject asker, LoadedObject provider) {
        Map<RootFile, List<Reference>> known = satisfiable.computeIfAbsent(provider.file(), file -> new HashMap<>());
        List<Reference> references = known.get(asker.file());
        if (references == null) {
            references = new ArrayList<>(0);
            for (Reference reference : asker.elf().symbols().imports()) {
                if (provider.elf().symbols().satisfies(reference)) {
                    references.add(reference);
                }
            }
            known.put(asker.file(), references);
        }
        return references;
    }

    private boolean leansOn(LoadedObject asker, LoadedObject provider) {
        for (Reference reference : satisfiable(asker, provider)) {
            if (reference.version() == null
                    && !reference.isWeak()
                    && asker.definerOf(reference).orElse(null) == provider) {
                return true;
            }
        }
        return false;
    }

    private static boolean needs(LoadedObject asker, LoadedObject provider) {
        for (Request request : asker.requests()) {
            if (request.outcome() instanceof Outcome.Provided provided && provided.object() == provider) {
                return true;
            }
        }
        return false;
    }
}
