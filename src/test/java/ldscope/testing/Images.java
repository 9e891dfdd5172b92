package ldscope.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Packs a folder as a squashfs, and wraps that in a SIF. */
public final class Images {
    private Images() {}

    public static Path squash(Path folder, Path image, String... options) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                Needs.program("mksquashfs"),
                folder.toString(),
                image.toString(),
                "-noappend",
                "-all-root",
                "-mkfs-time",
                "0",
                "-all-time",
                "0"));
        command.addAll(List.of(options));
        assertThat(new ProcessBuilder(command)
                        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                        .start()
                        .waitFor())
                .isZero();
        return image;
    }

    /** Each partition is given by its file system and its role, and all have the same content. */
    public static byte[] sif(byte[] content, int... partitions) {
        int count = partitions.length / 2;
        int data = 128 + 585 * count;
        ByteBuffer sif = ByteBuffer.allocate(data + content.length).order(ByteOrder.LITTLE_ENDIAN);
        sif.put(32, "SIF_MAGIC".getBytes(StandardCharsets.UTF_8))
                .putLong(88, count)
                .putLong(96, 128)
                .put(data, content);
        for (int i = 0, at = 128; i < count; i++, at += 585) {
            sif.putInt(at, 0x4004).put(at + 4, (byte) 1).putLong(at + 17, data).putLong(at + 25, content.length);
            sif.putInt(at + 201, partitions[2 * i]).putInt(at + 205, partitions[2 * i + 1]);
        }
        return sif.array();
    }
}
