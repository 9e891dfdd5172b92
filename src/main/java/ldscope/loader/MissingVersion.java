package ldscope.loader;

/** The provider of {@code request} defines versions, but not this one. */
public record MissingVersion(Request request, LoadedObject provider, String version) {
    public LoadedObject requiredBy() {
        return request.by();
    }
}
