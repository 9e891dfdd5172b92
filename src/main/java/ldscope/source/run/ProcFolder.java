package ldscope.source.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import ldscope.source.Variables;
import ldscope.sysroot.PosixPath;
import ldscope.sysroot.Refusal;
import ldscope.trace.Recording;
import ldscope.trace.Sighting;

/** What the kernel shows of one running process. */
public final class ProcFolder {
    private static final String DELETED = " (deleted)";

    private final long pid;
    private final Path folder;

    public ProcFolder(long pid) {
        this.pid = pid;
        this.folder = Path.of("/proc/" + pid);
    }

    /** The root that it sees, as this process can reach it. */
    public Path root() {
        return folder.resolve("root");
    }

    /** The process as it is now, with its mapped files. */
    public Recording record() {
        try {
            Sighting sighting = Sighting.of(
                    Long.toString(pid),
                    link("exe"),
                    link("cwd"),
                    Variables.relevant(Variables.parse(text("environ"))),
                    mapped());
            return new Recording(Recording.Origin.PID, sighting.program(), 0, List.of(), List.of(sighting));
        } catch (AccessDeniedException e) {
            throw new Refusal(
                    "process " + pid + " is another user's, or is protected: examine it as that user or as root");
        } catch (IOException e) {
            throw new Refusal(
                    Files.exists(folder)
                            ? "process " + pid + " runs no program: it has ended, or is a kernel thread"
                            : "there is no process " + pid);
        }
    }

    /** Its variables as it was given them, though it be a shell that has dropped and added some since. */
    public byte[] environ() throws IOException {
        return Files.readAllBytes(folder.resolve("environ"));
    }

    public List<Integer> ignoredSignals() throws IOException {
        String status = text("status");
        int at = status.indexOf("SigIgn:\t") + "SigIgn:\t".length();
        BigInteger mask = new BigInteger(status.substring(at, status.indexOf('\n', at)), 16);
        return IntStream.rangeClosed(1, mask.bitLength())
                .filter(number -> mask.testBit(number - 1))
                .boxed()
                .toList();
    }

    /** Whether keys on its terminal send it signals. */
    public boolean isInForeground() {
        try {
            String stat = text("stat");
            String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ");
            return fields[2].equals(fields[5]);
        } catch (IOException e) {
            return false;
        }
    }

    /** Those with code, highest first: the kernel hands out addresses downwards. */
    private List<Sighting.Mapped> mapped() throws IOException {
        String root = Files.readSymbolicLink(root()).toString();
        List<Sighting.Mapped> mapped = text("maps")
                .lines()
                .map(line -> line.split(" +", 6))
                .filter(fields -> fields.length == 6
                        && fields[5].startsWith("/")
                        && (fields[1].contains("x") || fields[5].contains(".so"))
                        && !fields[5].matches("/(dev/|memfd:|SYSV).*"))
                .map(fields -> new Sighting.Mapped(inside(root, fields[5]), fields[5].endsWith(DELETED), true, false))
                .distinct()
                .collect(Collectors.toCollection(ArrayList::new));
        Collections.reverse(mapped);
        return mapped;
    }

    private String link(String name) throws IOException {
        return inside(
                Files.readSymbolicLink(root()).toString(),
                Files.readSymbolicLink(folder.resolve(name)).toString());
    }

    /** The kernel spells the paths of a process in a chroot from outside it. */
    private static String inside(String root, String spelled) {
        String path = spelled.endsWith(DELETED) ? spelled.substring(0, spelled.length() - DELETED.length()) : spelled;
        return root.equals("/") || !PosixPath.isWithin(path, root)
                ? path
                : PosixPath.normalize("/" + path.substring(root.length()));
    }

    private String text(String name) throws IOException {
        return new String(Files.readAllBytes(folder.resolve(name)), UTF_8);
    }
}
