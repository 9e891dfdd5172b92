package ldscope.analysis.stack;

import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.stream.Collectors;
import ldscope.analysis.Analysis;
import ldscope.diagnosis.Words;
import ldscope.graph.Node;
import ldscope.packages.InstalledPackage;
import ldscope.packages.Manager;
import ldscope.packages.Prefixes;
import ldscope.packages.Project;
import ldscope.plugin.Languages;
import ldscope.sysroot.RootFile;

/**
 * What an install is made of: its card, and every package that has a file in the graph.
 *
 * @param card one row for each part of a stack, also where there is none of it
 * @param members the projects: the leading subjects, then the install's own, and of those the parts of a stack and the other subjects first
 * @param host the machine's name; empty for a root that is only files
 */
public record Stack(List<Row> card, List<Member> members, String host, boolean isSnapshot, PackageTree tree) {
    /** Labelled "MPI", "Transports" and so on. */
    public record Row(Project.Role role, String label, List<Part> parts) {}

    /**
     * One entry of the card.
     *
     * @param label such as "Open MPI 5.0.11"
     * @param remark its origin, such as "conda" or "dpkg, from /usr"; or, if it is absent, who wants which libraries of it
     * @param files its files, or the names that are not found
     */
    public record Part(String label, Presence presence, String remark, List<Node> files) {}

    public enum Presence {
        INSIDE,
        /** Taken from outside what is examined. */
        OUTSIDE,
        /** Not there, and only plugins or code that can do without it ask for it. */
        ABSENT_OPTIONAL,
        ABSENT_NEEDED
    }

    /** What a file is to its package. */
    public enum Holding {
        PROGRAM,
        LIBRARY,
        MODULE,
        PLUGIN;

        public static Holding of(Node file) {
            if (file.file().flatMap(Languages::ofModule).isPresent()) {
                return MODULE;
            }
            return file.role() == Node.Role.PROGRAM ? PROGRAM : file.role() == Node.Role.PLUGIN ? PLUGIN : LIBRARY;
        }
    }

    /** A project, and the packages that it was split into. */
    public record Member(Project project, boolean isOutside, boolean isSubject, List<Entry> packages) {
        public List<Node> files() {
            return packages.stream().flatMap(entry -> entry.files().stream()).toList();
        }

        /** Whether people would name it in saying what the install is. */
        public boolean isNotable() {
            return isSubject || project.role() != Project.Role.OTHER;
        }

        /** Such as "conda", or "dpkg, from /usr" for one from outside. */
        public String origin() {
            return packages.get(0).installed().manager().id() + (isOutside ? ", from " + place() : "");
        }

        /** The install or the environment that it lies in. */
        public String place() {
            return Prefixes.environment(project.prefix());
        }

        public boolean isInferred() {
            return packages.get(0).installed().manager() == Manager.INFERRED;
        }

        public String holdings() {
            return Stack.holdings(files());
        }
    }

    /** One package, its files in the graph, and the packages whose files those load. */
    public record Entry(InstalledPackage installed, List<Node> files, List<InstalledPackage> needs) {
        /** The bytes of its ELF files. */
        public long size() {
            return files.stream()
                    .flatMap(file -> file.file().stream())
                    .mapToLong(RootFile::size)
                    .sum();
        }
    }

    public static Stack of(Analysis analysis) {
        return analysis.stack();
    }

    public List<Entry> packages() {
        return members.stream().flatMap(member -> member.packages().stream()).toList();
    }

    /** What it takes from outside. */
    public List<Member> outside() {
        return members.stream().filter(Member::isOutside).toList();
    }

    /** Such as "9 programs, 7 libraries, 1 plugin". */
    public static String holdings(List<Node> files) {
        return files.stream()
                .collect(Collectors.groupingBy(Holding::of, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .map(kind -> Words.count(kind.getValue(), kind.getKey().name().toLowerCase(Locale.ROOT)))
                .collect(Collectors.joining(", "));
    }

    /** What the install is, such as "PostgreSQL 18.1", or "vtk 9.6.1, pyqt 5.15.11 and 3 more"; empty if it has no files. */
    public String subject() {
        List<Project> subjects = tree.leading();
        int named = subjects.size() <= 3 ? subjects.size() : 2;
        List<String> labels = subjects.stream().limit(named).map(Project::label).toList();
        return subjects.size() > named
                ? String.join(", ", labels) + " and " + (subjects.size() - named) + " more"
                : Words.list(labels);
    }

    /** Such as "820 kB", "7.4 MB" or "74 MB". */
    public static String size(long bytes) {
        double amount = Math.max(1, bytes / 1e3);
        int unit = 0;
        for (; amount >= 999.5 && unit < 3; unit++) {
            amount /= 1e3;
        }
        return String.format(
                Locale.ROOT, unit > 0 && amount < 9.95 ? "%.1f %cB" : "%.0f %cB", amount, "kMGT".charAt(unit));
    }
}
