package ldscope.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import ldscope.sysroot.PosixPath;

/** Writes the smallest file of each of rpm's formats. */
public final class RpmDatabases {
    private static final int PAGE = 4096;

    private RpmDatabases() {}

    /** A package of one file, of version 1:3.0.7-1.el9. A long summary spreads it over pages. */
    public static byte[] header(Root root, String name, String source, String provides, String requires, String file) {
        Map<Integer, Object> tags = new TreeMap<>(Map.of(
                1000,
                name,
                1001,
                "3.0.7",
                1002,
                "1.el9",
                1003,
                1,
                1004,
                "words ".repeat(100),
                1022,
                "x86_64",
                1044,
                source,
                1047,
                provides,
                1049,
                requires));
        tags.putAll(Map.of(
                1028,
                (int) root.at(file).toFile().length(),
                1035,
                HexFormat.of().formatHex(digest("SHA-256", root, file)),
                1029,
                "",
                1037,
                0,
                1116,
                0,
                1117,
                PosixPath.name(file),
                1118,
                PosixPath.parent(file) + "/"));
        ByteBuffer entries = ByteBuffer.allocate(16 * tags.size());
        ByteBuffer data = ByteBuffer.allocate(PAGE);
        tags.forEach((tag, value) -> {
            data.position(value instanceof Integer ? (data.position() + 3) & ~3 : data.position());
            entries.putInt(tag)
                    .putInt(value instanceof Integer ? 4 : tag == 1029 ? 1 : 8)
                    .putInt(data.position())
                    .putInt(1);
            data.put(
                    value instanceof Integer number
                            ? ByteBuffer.allocate(4).putInt(number).array()
                            : (value + "\0").getBytes(UTF_8));
        });
        return ByteBuffer.allocate(8 + entries.capacity() + data.position())
                .putInt(tags.size())
                .putInt(data.position())
                .put(entries.flip())
                .put(data.flip())
                .array();
    }

    public static byte[] digest(String algorithm, Root root, String file) {
        try {
            return MessageDigest.getInstance(algorithm).digest(Files.readAllBytes(root.at(file)));
        } catch (IOException | NoSuchAlgorithmException e) {
            throw new AssertionError(e);
        }
    }

    /** In the format that goes with the file's name. */
    public static byte[] of(String name, List<byte[]> headers) {
        return name.endsWith(".sqlite") ? sqlite(headers) : name.endsWith(".db") ? ndb(headers) : berkeley(headers);
    }

    private static byte[] ndb(List<byte[]> headers) {
        ByteBuffer file =
                ByteBuffer.allocate(PAGE + 1024 * headers.size() + 256).order(ByteOrder.LITTLE_ENDIAN);
        file.put("RpmP".getBytes(UTF_8)).putInt(12, 1);
        for (int at = 32; at < PAGE; at += 16) {
            file.put(at, "Slot".getBytes(UTF_8));
        }
        for (int i = 0, at = PAGE; i < headers.size(); i++, at += 1152) {
            file.putInt(36 + 16 * i, i + 1).putInt(40 + 16 * i, at / 16);
            file.position(at)
                    .put("BlbS".getBytes(UTF_8))
                    .putInt(i + 1)
                    .putInt(0)
                    .putInt(headers.get(i).length)
                    .put(headers.get(i));
        }
        return file.array();
    }

    /** Big-endian, with pages of 512 bytes: one bucket, and then a chain for each header. */
    private static byte[] berkeley(List<byte[]> headers) {
        ByteBuffer file = ByteBuffer.allocate(1 << 16)
                .putInt(12, 0x061561)
                .putInt(16, 9)
                .putInt(20, 512)
                .putInt(32, 127)
                .putInt(96, 1);
        file.put(25, (byte) 8)
                .putInt(512 + 8, 1)
                .putShort(512 + 20, (short) (2 * headers.size()))
                .put(512 + 25, (byte) 13);
        int page = 2;
        for (int i = 0; i < headers.size(); i++) {
            byte[] header = headers.get(i);
            int key = 507 - 17 * i;
            file.position(512 + 26 + 4 * i).putShort((short) key).putShort((short) (key - 12));
            file.position(512 + key - 12)
                    .putInt(3 << 24)
                    .putInt(page)
                    .putInt(header.length)
                    .put((byte) 1)
                    .putInt(i + 1);
            for (int at = 0; at < header.length; at += 486, page++) {
                int length = Math.min(486, header.length - at);
                file.position(page * 512 + 8)
                        .putInt(page)
                        .putInt(0)
                        .putInt(at + length < header.length ? page + 1 : 0)
                        .putInt(length)
                        .putShort((short) 7)
                        .put(header, at, length);
            }
        }
        return Arrays.copyOf(file.array(), page * 512);
    }

    /** The schema's page, and one leaf. */
    private static byte[] sqlite(List<byte[]> headers) {
        ByteBuffer file = ByteBuffer.allocate(2 * PAGE)
                .put("SQLite format 3\0".getBytes(UTF_8))
                .putShort((short) PAGE);
        file.put(100, (byte) 13).putShort(103, (short) 1).putShort(108, (short) 200);
        file.position(200).put(new byte[] {19, 1, 5, 23, 29, 0, 1}).put("tablePackages\2".getBytes(UTF_8));
        file.put(PAGE, (byte) 13).putShort(PAGE + 3, (short) headers.size()).position(PAGE + 100);
        for (int i = 0; i < headers.size(); i++) {
            byte[] header = headers.get(i);
            file.putShort(PAGE + 8 + 2 * i, (short) (file.position() - PAGE));
            file.putShort(varint(4 + header.length))
                    .put(new byte[] {(byte) (i + 1), 4, 0})
                    .putShort(varint(12 + 2 * header.length))
                    .put(header);
        }
        return file.array();
    }

    private static short varint(int number) {
        return (short) (0x8000 | number >> 7 << 8 | (number & 0x7f));
    }
}
