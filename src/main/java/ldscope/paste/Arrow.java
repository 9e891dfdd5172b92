package ldscope.paste;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import ldscope.Internal;
import ldscope.paste.clues.Clue;
import ldscope.paste.clues.Clue.Missing;
import ldscope.paste.clues.Clue.MissingVersion;
import ldscope.paste.clues.Clue.NotExported;
import ldscope.paste.clues.Clue.Rejected;
import ldscope.paste.clues.Clue.Resolved;
import ldscope.paste.clues.Clue.Unbound;
import ldscope.paste.clues.Clue.Unversioned;
import ldscope.paste.clues.Passage;
import ldscope.sysroot.PosixPath;
import org.jspecify.annotations.Nullable;

/**
 * One arrow that the text draws.
 *
 * @param from a path, a name, or {@link #PROGRAM} where the text has none
 * @param to a path, or a name that was not found
 * @param isDirect false if the text leaves open what lies between, as a listing does
 */
@Internal
public record Arrow(String from, String to, Outcome outcome, boolean isDirect) {
    public static final String PROGRAM = "the program";

    public enum Outcome {
        FOUND,
        MISSING,
        LACKING
    }

    static List<Arrow> in(List<Passage> passages, Context context) {
        Set<Arrow> arrows = new LinkedHashSet<>();
        for (Passage passage : passages) {
            boolean isPython = context.traceback.isPresent() && !passage.isListing();
            String subject = Objects.requireNonNullElse(passage.subject(), isPython ? "python" : PROGRAM);
            for (Clue clue : passage.clues()) {
                if (clue instanceof Resolved found
                        && (found.neededBy() == null || !context.catalogue.isRuntime(found.name()))) {
                    arrows.add(new Arrow(
                            Objects.requireNonNullElse(found.neededBy(), subject),
                            found.path(),
                            Outcome.FOUND,
                            found.neededBy() != null));
                } else if (clue instanceof Missing missing) {
                    way(subject, missing.neededBy(), missing.name(), Outcome.MISSING, arrows);
                } else if (clue instanceof MissingVersion version) {
                    way(subject, version.requiredBy(), version.provider(), Outcome.LACKING, arrows);
                } else if (clue instanceof Unversioned bare) {
                    way(subject, bare.requiredBy(), bare.provider(), Outcome.LACKING, arrows);
                } else if (clue instanceof Rejected rejected) {
                    way(subject, null, rejected.file(), Outcome.LACKING, arrows);
                } else if (clue instanceof NotExported asked) {
                    way(subject, subject, asked.library(), Outcome.LACKING, arrows);
                }
            }
            passage.mentions(Unbound.class).limit(1).forEach(seen -> {
                Binding binding = Binding.of(seen.clue(), passage, context);
                binding.provider()
                        .or(binding::library)
                        .ifPresent(provider -> way(subject, seen.clue().in(), provider, Outcome.LACKING, arrows));
            });
        }
        arrows.removeIf(arrow -> arrow.from.equals(arrow.to));
        return List.copyOf(arrows);
    }

    private static void way(String subject, @Nullable String asker, String to, Outcome outcome, Set<Arrow> arrows) {
        if (asker != null && !subject.equals(PROGRAM) && !PosixPath.name(asker).equals(PosixPath.name(subject))) {
            arrows.add(new Arrow(subject, asker, Outcome.FOUND, false));
        }
        arrows.add(new Arrow(asker != null ? asker : subject, to, outcome, asker != null));
    }
}
