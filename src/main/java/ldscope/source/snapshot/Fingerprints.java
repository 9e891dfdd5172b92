package ldscope.source.snapshot;

import static ldscope.sysroot.PosixPath.name;

import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import ldscope.elf.Content;
import ldscope.elf.ElfFile;
import ldscope.sysroot.Fingerprint;
import ldscope.sysroot.RootFile;

/** Takes the hashes by which a snapshot tells its files apart, and verifies them. */
final class Fingerprints {
    private Fingerprints() {}

    /** Unless for verifying, only where two files could be taken for each other. */
    static void take(RecordingTree tree, Map<RootFile, ElfExcerpt> files, boolean digests) {
        for (RootFile file : digests ? files.keySet() : lookalikes(files)) {
            Optional<Fingerprint> taken = digests ? withDigests(tree, file.path()) : tree.fingerprint(file.path());
            taken.ifPresent(print -> tree.update(file.path(), stored -> stored.withFingerprint(print)));
        }
    }

    /** Different files of one size, and of one name or soname. */
    private static Set<RootFile> lookalikes(Map<RootFile, ElfExcerpt> files) {
        Map<String, Set<RootFile>> alike = new HashMap<>();
        files.forEach((file, excerpt) -> {
            for (String name :
                    List.of(file.name(), excerpt.elf().flatMap(ElfFile::soname).orElse(file.name()))) {
                alike.computeIfAbsent(file.size() + " " + name, unseen -> new HashSet<>())
                        .add(file);
            }
        });
        return alike.values().stream()
                .filter(group ->
                        group.stream().map(RootFile::identity).distinct().count() > 1)
                .flatMap(Set::stream)
                .collect(Collectors.toSet());
    }

    /** An archive has taken them already. A file that cannot be read will be reported as not verified. */
    private static Optional<Fingerprint> withDigests(RecordingTree tree, String path) {
        try (Content content = tree.open(path)) {
            return content instanceof Excerpt ? tree.fingerprint(path) : Optional.of(Fingerprint.withDigests(content));
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
