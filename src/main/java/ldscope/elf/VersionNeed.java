package ldscope.elf;

/** One {@code Vernaux} entry: {@code file} must define {@code version}. */
public record VersionNeed(String file, String version, boolean weak) {}
