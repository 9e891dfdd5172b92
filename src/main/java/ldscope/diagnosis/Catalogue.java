package ldscope.diagnosis;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import ldscope.Internal;
import ldscope.catalogue.Knowledge;

/**
 * What is known of libraries by name: which need a GPU, and which ship together. A site can add its own files.
 *
 * @deprecated it shows a small part of the catalogue, and ldscope itself does not use it. It keeps working.
 */
@Deprecated
public final class Catalogue {
    /** One section of a catalogue file: {@code [TYPE NAME]} and its lines. */
    public record Group(String type, String name, Map<String, String> values) {
        /** Part of a GPU driver, so that only a node with a GPU has it. */
        public boolean isDriver() {
            return type.equals("driver");
        }
    }

    private static final Catalogue BUILT_IN = new Catalogue(Knowledge.BUILT_IN);

    private final Knowledge knowledge;

    private Catalogue(Knowledge knowledge) {
        this.knowledge = knowledge;
    }

    public static Catalogue builtIn() {
        return BUILT_IN;
    }

    @Internal
    public static Catalogue of(Knowledge knowledge) {
        return knowledge == Knowledge.BUILT_IN ? BUILT_IN : new Catalogue(knowledge);
    }

    /** This catalogue with a site's file ahead of it. Sections of one type and name are the same group. */
    public Catalogue with(String fileName, List<String> lines) {
        return new Catalogue(knowledge.with(fileName, lines));
    }

    @Internal
    public Knowledge knowledge() {
        return knowledge;
    }

    /** The driver or toolkit that a library name or path belongs to. */
    public Optional<Group> gpu(String library) {
        return knowledge
                .gpu(library)
                .map(gpu -> new Group(gpu.isDriver() ? "driver" : "toolkit", gpu.name(), knowledge.linesOf(gpu)));
    }

    /** The libraries that must come from one install along with this one. */
    public Optional<Group> family(String library) {
        return knowledge.family(library).map(family -> new Group("family", family.name(), knowledge.linesOf(family)));
    }

    /** The successive or rival versions of one library that this is among. */
    public Optional<Group> generations(String library) {
        return knowledge
                .generations(library)
                .map(known -> new Group("generations", known.name(), knowledge.linesOf(known)));
    }

    /** Libraries such as libc, which nearly everything needs and which explain nothing. */
    public boolean isRuntime(String library) {
        return knowledge.isRuntime(library);
    }
}
