package ldscope.shell;

/** What a command reads as its standard input. */
public sealed interface Input {
    Input NONE = new Inherited();

    /** That of the job, which holds no commands. */
    record Inherited() implements Input {}

    /** From a here-document or a pipe. What only running would give is {@link Unknown}. */
    record Text(String text) implements Input {}

    record File(String path) implements Input {}
}
