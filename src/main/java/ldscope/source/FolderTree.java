package ldscope.source;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentHashMap;
import ldscope.Internal;
import ldscope.elf.Content;
import ldscope.sysroot.Entry;
import ldscope.sysroot.FileTree;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Refusal;

/** A live folder, read only as it is asked. */
@Internal
public final class FolderTree implements FileTree {
    private static final char UNDECODABLE = '\uFFFD';

    private final Path root;
    private final boolean unix;

    /** Names that are not UTF-8 do not survive as text, so the host's own form of them is kept. */
    private final Map<String, Path> undecodable = new ConcurrentHashMap<>();

    public FolderTree(Path root) {
        this.root = root.toAbsolutePath();
        this.unix = root.getFileSystem().supportedFileAttributeViews().contains("unix");
    }

    @Override
    public Entry stat(String path) {
        try {
            Path host = host(path);
            BasicFileAttributes attributes = unix
                    ? Files.readAttributes(host, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS)
                    : Files.readAttributes(host, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
            if (attributes.isRegularFile()) {
                return new Entry.File(
                        attributes.size(),
                        Objects.requireNonNullElse(attributes.fileKey(), path),
                        mode(host, attributes));
            } else if (attributes.isSymbolicLink()) {
                return new Entry.Link(Files.readSymbolicLink(host)
                        .toString()
                        .replace(root.getFileSystem().getSeparator(), "/"));
            }
            return attributes.isDirectory() ? Entry.FOLDER : Entry.SPECIAL;
        } catch (NoSuchFileException e) {
            return Entry.ABSENT;
        } catch (IOException e) {
            return new Entry.Unknown(isDenied(e) ? Entry.Unknown.DENIED : Refusal.reason(e));
        }
    }

    /** The set-ID bits take a second call, which only programs are worth. */
    private static int mode(Path host, BasicFileAttributes attributes) throws IOException {
        if (!(attributes instanceof PosixFileAttributes posix)) {
            return 0755;
        }
        if (!posix.permissions().contains(PosixFilePermission.OWNER_EXECUTE)) {
            return 0644;
        }
        return host.getFileName().toString().contains(".so")
                ? 0755
                : (int) Files.getAttribute(host, "unix:mode", LinkOption.NOFOLLOW_LINKS) & 07777;
    }

    @Override
    public Optional<List<String>> list(String folder) {
        List<String> names = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(host(folder))) {
            for (Path entry : entries) {
                String name = entry.getFileName().toString();
                if (name.indexOf(UNDECODABLE) >= 0) {
                    undecodable.put(PosixPath.join(folder, name), entry);
                }
                names.add(name);
            }
            return Optional.of(names);
        } catch (IOException | DirectoryIteratorException e) {
            return Optional.empty();
        }
    }

    @Override
    public Content open(String path) throws IOException {
        try {
            FileChannel channel = FileChannel.open(host(path), StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS);
            return new ChannelContent(channel, channel.size());
        } catch (IOException e) {
            throw isDenied(e) ? new FileSystemException(path, null, Entry.Unknown.DENIED) : e;
        }
    }

    /** The programs of any other root will run elsewhere, as who knows whom. */
    private boolean isDenied(IOException e) {
        return e instanceof AccessDeniedException && root.getParent() == null;
    }

    @Override
    public int hardLinks(String path) {
        try {
            return unix ? (int) Files.getAttribute(host(path), "unix:nlink", LinkOption.NOFOLLOW_LINKS) : 1;
        } catch (IOException e) {
            return 1;
        }
    }

    @Override
    public OptionalInt permissions(String path) {
        try {
            return unix
                    ? OptionalInt.of(
                            (int) Files.getAttribute(host(path), "unix:mode", LinkOption.NOFOLLOW_LINKS) & 07777)
                    : OptionalInt.empty();
        } catch (IOException e) {
            return OptionalInt.empty();
        }
    }

    private Path host(String path) throws IOException {
        try {
            if (path.indexOf(UNDECODABLE) < 0) {
                return inside(root.resolve(path.substring(1)), path);
            }
            String parent = PosixPath.parent(path);
            if (PosixPath.name(path).indexOf(UNDECODABLE) < 0) {
                return inside(host(parent).resolve(PosixPath.name(path)), path);
            }
            if (!undecodable.containsKey(path)) {
                list(parent);
            }
            Path known = undecodable.get(path);
            if (known != null) {
                return known;
            }
        } catch (InvalidPathException e) {
            throw new IOException("this system cannot spell that name", e);
        }
        throw new NoSuchFileException(path);
    }

    /** On Windows a backslash or a drive letter in a name would lead elsewhere. */
    private Path inside(Path host, String path) throws NoSuchFileException {
        if (!unix && (path.indexOf('\\') >= 0 || path.indexOf(':') >= 0)) {
            throw new NoSuchFileException(path);
        }
        return host;
    }

    private record ChannelContent(FileChannel channel, long size) implements Content {
        /** The JDK stages each read in native memory of the same size, and keeps it. */
        private static final int LARGEST_READ = 1 << 20;

        @Override
        public byte[] read(long offset, int length) throws IOException {
            byte[] bytes = new byte[length];
            for (int done = 0; done < length; ) {
                int count = channel.read(
                        ByteBuffer.wrap(bytes, done, Math.min(LARGEST_READ, length - done)), offset + done);
                if (count < 0) {
                    throw new EOFException("the file shrank while it was read");
                }
                done += count;
            }
            return bytes;
        }

        @Override
        public void close() throws IOException {
            channel.close();
        }
    }
}
