package ldscope.elf;

/** A library that the dynamic segment names. */
public record Dependency(Tag tag, String name) {
    public enum Tag {
        NEEDED,
        FILTER,
        AUXILIARY
    }
}
