package ldscope.diagnosis;

import java.util.List;
import ldscope.sysroot.Lookup;
import ldscope.sysroot.RootFile;

/**
 * What a scan of the examined paths met.
 *
 * @param libraries every shared library, loaded or not
 * @param damaged files with ELF magic that cannot be read as such
 * @param unseen files and folders that could not be read at all
 */
public record Inventory(List<RootFile> libraries, List<RootFile> damaged, List<Lookup.Unknown> unseen) {}
