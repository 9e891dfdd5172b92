package ldscope.loader;

/** How a request ended. */
public sealed interface Outcome {
    /** The request is served by this object; {@code step} is {@link Rule#ALREADY_LOADED} if it needed no search. */
    record Provided(LoadedObject object, Step step) implements Outcome {}

    /**
     * No place has it.
     *
     * @param reason the loader's words, which name a wrong ELF class if it met one
     */
    record NotFound(String reason) implements Outcome {}

    /** The search stopped at a file that cannot be loaded. */
    record Rejected(Step step) implements Outcome {}

    /** It would have failed, but not every place on the way could be seen. */
    record Unknown(Step step) implements Outcome {}
}
