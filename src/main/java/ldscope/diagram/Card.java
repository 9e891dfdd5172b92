package ldscope.diagram;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import ldscope.Internal;
import ldscope.packages.Project;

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

    @Internal
    public Card withGhosts(List<Ghost> ghosts) {
        return new Card(
                id, form, members, label, caption, prefix, status, alarm, delta, ghosts, hint, version, frame, project,
                standing);
    }

    public Card withDelta(Delta delta) {
        return new Card(
                id, form, members, label, caption, prefix, status, alarm, delta, ghosts, hint, version, frame, project,
                standing);
    }

    @Internal
    public Card withAlarm(Alarm alarm) {
        return new Card(
                id, form, members, label, caption, prefix, status, alarm, delta, ghosts, hint, version, frame, project,
                standing);
    }

    @Internal
    public Card withCaption(String caption) {
        return new Card(
                id, form, members, label, caption, prefix, status, alarm, delta, ghosts, hint, version, frame, project,
                standing);
    }

    /** As a trace of what was: its problem has gone with it. */
    @Internal
    public Card removed() {
        return new Card(
                id,
                form,
                members,
                label,
                caption,
                prefix,
                Status.RESOLVED,
                Alarm.NONE,
                Delta.REMOVED,
                List.of(),
                hint,
                version,
                frame,
                project,
                Standing.PLAIN);
    }

    @Internal
    public Card withVersion(String version) {
        return new Card(
                id, form, members, label, caption, prefix, status, alarm, delta, ghosts, hint, version, frame, project,
                standing);
    }

    @Internal
    public Card in(String frame) {
        return new Card(
                id, form, members, label, caption, prefix, status, alarm, delta, ghosts, hint, version, frame, project,
                standing);
    }

    /** The same single file under another id. */
    @Internal
    public Card as(String id, Status status) {
        return new Card(
                id,
                form,
                List.of(id),
                label,
                caption,
                prefix,
                status,
                alarm,
                delta,
                ghosts,
                hint,
                version,
                frame,
                project,
                standing);
    }

    /** Its label and its version. */
    @Internal
    public String title() {
        return version.isEmpty() ? label : label + " " + version;
    }

    @Internal
    public Card with(Standing standing) {
        return new Card(
                id, form, members, label, caption, prefix, status, alarm, delta, ghosts, hint, version, frame, project,
                standing);
    }

    /** Its own alarm, or that of the fault which stops it. */
    @Internal
    public Alarm concern() {
        return alarm.worse(standing.stopped());
    }

    @Internal
    public Card withHint(List<String> hint) {
        return new Card(
                id, form, members, label, caption, prefix, status, alarm, delta, ghosts, hint, version, frame, project,
                standing);
    }
}
