package ldscope.source.archive;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import ldscope.source.FolderTree;
import ldscope.source.ProcFiles;
import ldscope.source.Source;
import ldscope.source.Variables;
import ldscope.source.archive.TarReader.Member;
import ldscope.source.container.Container;
import ldscope.source.snapshot.Budget;
import ldscope.sysroot.Machine;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Progress;
import ldscope.sysroot.Refusal;
import ldscope.sysroot.RootFile;
import ldscope.sysroot.Sysroot;

/** A container image as {@code docker save} or an OCI layout stores it, in a tar file or a folder. */
final class Image {
    private static final int MOST_LAYERS = 1000;
    private static final int MOST_MANIFESTS = 1000;

    interface LayerReader {
        List<Member> read(RootFile blob) throws IOException;
    }

    /** One image of a layout, with the paths of its parts. */
    private record Manifest(String label, String config, List<String> layers) {}

    private final String name;
    private final Sysroot layout;
    private final ObjectMapper json = new ObjectMapper();
    private final Map<String, Long> statedSizes = new HashMap<>();
    private int indexed;

    private Image(String name, Sysroot layout) {
        this.name = name;
        this.layout = layout;
    }

    static boolean isLayout(Sysroot root) {
        return root.file("/oci-layout").isPresent()
                || (root.file("/manifest.json").isPresent()
                        && root.names("/", Sysroot.PASSING_OVER).stream()
                                .anyMatch(name -> name.matches("blobs|(sha256:)?\\p{XDigit}{64}.*")));
    }

    static Source openFolder(String name, Path folder, boolean digests, Progress progress) {
        TarReader tar = new TarReader(name, digests, progress);
        try {
            return open(name, new Sysroot(new FolderTree(folder)), blob -> {
                try (InputStream in =
                        Files.newInputStream(folder.resolve(blob.path().substring(1)))) {
                    return tar.readLayer(in);
                }
            });
        } catch (IOException e) {
            throw Archive.refusal(name, e);
        }
    }

    static Source open(String name, Sysroot layout, LayerReader layers) throws IOException {
        return new Image(name, layout).open(layers);
    }

    private Source open(LayerReader reader) throws IOException {
        List<Manifest> manifests = layout.file("/index.json").isPresent() ? oci(parse("/index.json"), "") : List.of();
        // Docker 25 may leave its index empty.
        if (manifests.isEmpty() && layout.file("/manifest.json").isPresent()) {
            manifests = docker();
        }
        if (manifests.isEmpty()) {
            throw new Refusal(name + ": the layout holds no image");
        }
        Manifest manifest = manifests.get(0);
        if (manifest.layers().size() > MOST_LAYERS) {
            throw new Budget.Exceeded("holds more layers", MOST_LAYERS + "");
        }
        JsonNode config = parse(manifest.config()).path("config");
        Layers layers = new Layers();
        for (String layer : manifest.layers()) {
            layers.addLayer(reader.read(whole(layer)));
        }
        Sysroot root = new Sysroot(layers.tree());
        List<String> caveats = new ArrayList<>(List.of(Container.NO_DRIVER));
        if (manifests.size() > 1) {
            caveats.add("Of the " + manifests.size() + " images in it, this is " + manifest.label() + ".");
        }
        return new Source(name, Source.Kind.IMAGE, root, machine(config, root), List.of("/"), caveats);
    }

    private static Machine machine(JsonNode config, Sysroot root) {
        Map<String, String> env = new HashMap<>();
        for (JsonNode variable : config.path("Env")) {
            String[] nameAndValue = variable.asText().split("=", 2);
            env.put(nameAndValue[0], nameAndValue.length == 2 ? nameAndValue[1] : "");
        }

        String cwd = PosixPath.normalize(config.path("WorkingDir").asText(""));
        return ProcFiles.machineOf(root).withShell(Variables.relevant(env), cwd);
    }

    private List<Manifest> docker() throws IOException {
        List<Manifest> manifests = new ArrayList<>();
        for (JsonNode image : parse("/manifest.json")) {
            image.path("LayerSources").forEach(this::noteSize);
            if (image.has("Config")) {
                manifests.add(new Manifest(
                        image.path("RepoTags").path(0).asText("the first"),
                        image.path("Config").asText(),
                        image.path("Layers").valueStream().map(JsonNode::asText).toList()));
            }
        }
        return manifests;
    }

    /** An index may list platforms that were not saved, and attestations, which are no images. x86-64 comes first. */
    private List<Manifest> oci(JsonNode index, String outerLabel) throws IOException {
        List<Manifest> manifests = new ArrayList<>();
        List<JsonNode> listed = index.path("manifests")
                .valueStream()
                .filter(entry -> !architecture(entry).equals("unknown"))
                .filter(entry -> layout.file(blob(entry)).isPresent())
                .sorted(Comparator.comparing(entry -> !architecture(entry).equals("amd64")))
                .toList();
        for (JsonNode entry : listed) {
            if (++indexed > MOST_MANIFESTS) {
                throw new Budget.Exceeded("holds more manifests", MOST_MANIFESTS + "");
            }
            String tag = entry.path("annotations")
                    .path("org.opencontainers.image.ref.name")
                    .asText(outerLabel);
            String label = (tag + " " + architecture(entry)).strip();
            JsonNode manifest = parse(blob(entry));
            if (manifest.has("manifests")) {
                manifests.addAll(oci(manifest, label));
            } else {
                manifest.path("layers").forEach(this::noteSize);
                manifests.add(new Manifest(
                        label.isEmpty() ? "the first" : label,
                        blob(manifest.path("config")),
                        manifest.path("layers").valueStream().map(Image::blob).toList()));
            }
        }
        return manifests;
    }

    private static String architecture(JsonNode descriptor) {
        return descriptor.path("platform").path("architecture").asText();
    }

    private static String blob(JsonNode descriptor) {
        return "blobs/" + descriptor.path("digest").asText().replace(':', '/');
    }

    private JsonNode parse(String path) throws IOException {
        try {
            return json.readTree(part(path).bytes());
        } catch (JacksonException e) {
            throw new Refusal(name + ": the image's " + path + " is damaged");
        }
    }

    private RootFile part(String path) {
        return layout.file(path).orElseThrow(() -> new Refusal(name + ": the image lacks its part " + path));
    }

    private void noteSize(JsonNode descriptor) {
        statedSizes.put(blob(descriptor), descriptor.path("size").asLong());
    }

    /** A layer may lack its end mark, so only its stated size shows that it was cut short. */
    private RootFile whole(String layer) {
        RootFile blob = part(layer);
        long stated = statedSizes.getOrDefault(layer, 0L);
        if (blob.size() < stated) {
            throw new Refusal(name + ": the image's layer " + layer + " is cut short: " + blob.size() + " of " + stated
                    + " bytes");
        }
        return blob;
    }
}
