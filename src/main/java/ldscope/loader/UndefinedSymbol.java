package ldscope.loader;

import ldscope.elf.Reference;

/**
 * A reference that nothing in its object's scope satisfies.
 *
 * @param deferred whether the failure waits for the first call
 */
public record UndefinedSymbol(LoadedObject in, Reference symbol, boolean deferred) {}
