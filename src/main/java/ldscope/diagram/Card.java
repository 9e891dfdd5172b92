package ldscope.diagram;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import ldscope.Internal;
import ldscope.drawing.Legible;
import ldscope.packages.Prefixes;
import ldscope.packages.Project;
import ldscope.sysroot.Mount;
import ldscope.sysroot.PosixPath;

/**
 * One box in a picture: a file, a name that nothing provides, or several files folded together.
 *
 * @param members the ids of the graph's nodes that it stands for
 * @param caption the small second line, or nothing
 * @param prefix the install that tints it, or nothing
 * @param status colours its border
 * @param ghosts the copies that lost the search to it
 * @param version written after the label, or nothing
 * @param frame the id of the open package that it lies in, or nothing
 * @param project the package, if it stands for a whole one
 */
public record Card(
        String id,
        Form form,
        List<String> members,
        String label,
        String caption,
        String prefix,
        Status status,
        Alarm alarm,
        Delta delta,
        List<Ghost> ghosts,
        List<String> hint,
        @Internal String version,
        @Internal String frame,
        @Internal Optional<Project> project,
        @Internal Standing standing) {
    public static final Comparator<Card> WORST_FIRST = Comparator.comparing(Card::alarm)
            .thenComparing(Card::status)
            .reversed()
            .thenComparing(Card::label);

    private static final int PLACE_LENGTH = 18;

    /** The shape of a card tells the kind of node. */
    public enum Form {
        PROGRAM,
        LIBRARY,
        PLUGIN,
        MISSING,
        /** A Python extension. */
        @Internal
        MODULE,
        @Internal
        PACKAGE,
        /** A variable or a configuration file. */
        @Internal
        SETTING,
        /** The one line for all the packages that have no box. */
        @Internal
        REST
    }

    @Internal
    public Card {}

    public Card(
            String id,
            Form form,
            List<String> members,
            String label,
            String caption,
            String prefix,
            Status status,
            Alarm alarm,
            Delta delta,
            List<Ghost> ghosts,
            List<String> hint) {
        this(
                id,
                form,
                members,
                label,
                caption,
                prefix,
                status,
                alarm,
                delta,
                ghosts,
                hint,
                "",
                "",
                Optional.empty(),
                Standing.PLAIN);
    }

    /**
     * Its place in the whole.
     *
     * @param stopped how grave the fault is that keeps it, or some of its files, from loading
     * @param brought the packages that are counted in it, such as "+4: hwloc, tbb…"; or nothing
     * @param opened whether it is a frame that the user opened
     * @param rank from 0 for the box of a map that matters most
     */
    @Internal
    public record Standing(boolean subject, Alarm stopped, String brought, boolean opened, int rank) {
        public static final Standing PLAIN = stoppedBy(Alarm.NONE);

        public static Standing stoppedBy(Alarm fault) {
            return new Standing(false, fault, "", false, 0);
        }

        public Standing naming(String brought) {
            return new Standing(subject, stopped, brought, opened, rank);
        }

        public Standing at(int rank) {
            return new Standing(subject, stopped, brought, opened, rank);
        }
    }

    /** A losing copy, drawn faintly under the winner. */
    public record Ghost(String path, String label, String caption) {}

    /** A single node with nothing remarkable about it. */
    public static Card plain(String id, Form form, String label) {
        return new Card(
                id, form, List.of(id), label, "", "", Status.RESOLVED, Alarm.NONE, Delta.SAME, List.of(), List.of());
    }

    /** An install, in few enough characters for a caption. */
    @Internal
    public static String place(String prefix, boolean besideHost) {
        if (prefix.equals(Mount.HOST)) {
            return "from the host";
        } else if (prefix.equals(Prefixes.SYSTEM)) {
            return besideHost ? "in the image" : "system";
        }
        // A folder that is named by a version alone says nothing without the one above.
        String name = PosixPath.name(prefix).matches("v?\\d.*|lib(64)?")
                ? PosixPath.name(PosixPath.parent(prefix)) + "/" + PosixPath.name(prefix)
                : PosixPath.name(prefix);
        return prefix.length() <= PLACE_LENGTH ? prefix : "…/" + Legible.shortened(name, PLACE_LENGTH);
    }

    public boolean folded() {
        return members.size() > 1 || (members.size() == 1 && !members.get(0).equals(id));
    }

    /** Its badge and its mark in words, or nothing. */
    public String trouble() {
        String mark = status == Status.RESOLVED ? "" : status.words();
        return alarm.words() + (alarm == Alarm.NONE || mark.isEmpty() ? "" : ", ") + mark;
    }

    /** Whether another file has its name, but does no harm, and is told only by a badge. */
    @Internal
    public boolean hasQuietCopy() {
        return status == Status.DUPLICATED && alarm == Alarm.NONE && ghosts.isEmpty() && !folded();
    }

    /** Its label and its version. */
    @Internal
    public String title() {
        return version.isEmpty() ? label : label + " " + version;
    }

    /** How grave the fault is that keeps it, or some of its files, from loading. */
    @Internal
    public Alarm stopped() {
        return standing.stopped();
    }

    /** Its own alarm, or that of the fault which stops it. */
    @Internal
    public Alarm concern() {
        return alarm.worse(standing.stopped());
    }

    public Card withDelta(Delta delta) {
        return edited(copy -> copy.delta = delta);
    }

    @Internal
    public Card withAlarm(Alarm alarm) {
        return edited(copy -> copy.alarm = alarm);
    }

    @Internal
    public Card withVersion(String version) {
        return edited(copy -> copy.version = version);
    }

    @Internal
    public Card withCaption(String caption) {
        return edited(copy -> copy.caption = caption);
    }

    @Internal
    public Card withGhosts(List<Ghost> ghosts) {
        return edited(copy -> copy.ghosts = ghosts);
    }

    @Internal
    public Card with(Standing standing) {
        return edited(copy -> copy.standing = standing);
    }

    @Internal
    public Card in(String frame) {
        return edited(copy -> copy.frame = frame);
    }

    /** The same single file under another id. */
    @Internal
    public Card as(String id) {
        return edited(copy -> {
            copy.id = id;
            copy.members = List.of(id);
        });
    }

    /** Without the mark of its copies, and without their ghosts. */
    @Internal
    public Card unmarked() {
        return edited(copy -> {
            copy.status = Status.RESOLVED;
            copy.ghosts = List.of();
        });
    }

    /** As a trace of what was: its problem has gone with it. */
    @Internal
    public Card removed() {
        return unmarked().withAlarm(Alarm.NONE).withDelta(Delta.REMOVED).with(Standing.PLAIN);
    }

    @Internal
    public Card edited(Consumer<Copy> edit) {
        Copy copy = new Copy();
        edit.accept(copy);
        return copy.card();
    }

    /** The parts of a card, to change some of. */
    @Internal
    public final class Copy {
        public String id = id();
        public List<String> members = members();
        public String caption = caption();
        public String prefix = prefix();
        public Status status = status();
        public Alarm alarm = alarm();
        public Delta delta = delta();
        public List<Ghost> ghosts = ghosts();
        public List<String> hint = hint();
        public String version = version();
        public String frame = frame();
        public Optional<Project> project = project();
        public Standing standing = standing();

        private Card card() {
            return new Card(
                    id, form, members, label, caption, prefix, status, alarm, delta, ghosts, hint, version, frame,
                    project, standing);
        }
    }
}
