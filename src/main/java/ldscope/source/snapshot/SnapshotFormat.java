package ldscope.source.snapshot;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import ldscope.source.Variables;
import ldscope.sysroot.Cpu;
import ldscope.sysroot.Fingerprint;
import ldscope.sysroot.Machine;
import ldscope.trace.Recording;
import org.jspecify.annotations.Nullable;

/** The members of a {@code .ldsnap} zip file and the shape of their JSON, as docs/snapshot-format.md has them. */
public final class SnapshotFormat {
    public static final int VERSION = 1;
    public static final String HEADER = "snapshot.json";
    public static final String TREE = "tree.json";
    public static final String RANGES = "ranges.bin";
    public static final String RUN = "run.json";

    /** Fields may be added within a version, so unknown ones are passed over. */
    public static final ObjectMapper JSON = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(1 << 20)
                            .build())
                    .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
                    .build())
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .defaultSetterInfo(JsonSetter.Value.forContentNulls(Nulls.FAIL))
            .build();

    public record Header(int ldsnap, List<String> paths, List<String> caveats, Host machine) {}

    public record Host(
            String host,
            String cwd,
            Map<String, String> env,
            String cpuVendor,
            Set<String> cpuFlags,
            String platform,
            @JsonSetter(nulls = Nulls.AS_EMPTY) String kernel,
            String gpuDriver,
            Set<String> kernelModules) {
        static Host of(Machine machine) {
            return new Host(
                    machine.host(),
                    machine.cwd(),
                    new TreeMap<>(Variables.relevant(machine.env())),
                    machine.cpu().vendor(),
                    new TreeSet<>(machine.cpu().flags()),
                    machine.cpu().platform(),
                    machine.cpu().kernel(),
                    machine.gpuDriver().orElse(""),
                    new TreeSet<>(machine.kernelModules()));
        }

        public Machine toMachine() {
            return new Machine(
                    host,
                    Variables.relevant(env),
                    cwd,
                    new Cpu(cpuVendor, Set.copyOf(cpuFlags), platform, kernel),
                    Optional.of(gpuDriver).filter(version -> !version.isEmpty()),
                    Collections.unmodifiableSet(new TreeSet<>(kernelModules)));
        }
    }

    /**
     * The value under one path in the tree.
     *
     * @param samples in place of {@code sha256}, for a large file: that of its {@link Fingerprint}'s samples
     * @param ranges offset and length in turn; absent for a file that was not read
     * @param rangesOf in place of ranges: an earlier file of which exactly the same was kept
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Item(
            @Nullable String type,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean listed,
            @Nullable String target,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) long size,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) int mode,
            @Nullable String hardLink,
            @Nullable String sha256,
            @Nullable String samples,

            @JsonInclude(JsonInclude.Include.NON_EMPTY) @Nullable
            Map<String, String> digests,

            @Nullable List<Long> ranges,
            @Nullable String rangesOf,
            @Nullable String reason) {
        public @Nullable Fingerprint toFingerprint() {
            String hash = sha256 == null ? samples : sha256;
            return hash == null
                    ? null
                    : new Fingerprint(hash, sha256 == null, Objects.requireNonNullElse(digests, Map.of()));
        }
    }

    private SnapshotFormat() {}

    /** Empty if it is not one. */
    public static Optional<Recording> recording(byte[] json) throws IOException {
        try {
            Recording recording = JSON.readerFor(Recording.class)
                    .with(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
                    .readValue(json);
            return recording == null
                            || recording.logs().stream()
                                    .anyMatch(log -> log.pids().isEmpty())
                    ? Optional.empty()
                    : Optional.of(recording);
        } catch (JacksonException e) {
            return Optional.empty();
        }
    }
}
