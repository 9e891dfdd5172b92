package ldscope.loader;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Edits to pretend were made, so that a fix can be tried without touching a file.
 *
 * @param runpaths by real path, the RUNPATH that replaces a file's own search path
 * @param rpaths likewise, an RPATH
 * @param droppedNeeds by real path, the {@code DT_NEEDED} names removed
 * @param ldconfig present if the cache is rebuilt: the folders put ahead of those in {@code ld.so.conf}
 */
public record Patches(
        Map<String, String> runpaths,
        Map<String, String> rpaths,
        Map<String, Set<String>> droppedNeeds,
        Optional<List<String>> ldconfig) {}
