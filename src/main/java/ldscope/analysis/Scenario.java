package ldscope.analysis;

import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import ldscope.Internal;
import ldscope.catalogue.Knowledge;
import ldscope.diagnosis.Catalogue;
import ldscope.diagnosis.Change;
import ldscope.plugin.Dlopen;
import ldscope.source.snapshot.Coverage;

/**
 * How a source is examined, and what is pretended about it.
 *
 * @param changes applied in order, over the source's own variables and files
 * @param ignored patterns for findings to set aside
 * @param checksFixes whether fixes are tried, which takes a further analysis for each
 */
public record Scenario(
        List<Change> changes,
        Optional<String> cwd,
        Optional<List<String>> hwcaps,
        Optional<String> platform,
        @Internal Workload workload,
        boolean withoutGpu,
        boolean linkTime,
        List<String> ignored,
        @Internal Knowledge knowledge,
        boolean checksFixes,
        @Internal Set<Extra> extras) {
    /** What is done only on request. */
    @Internal
    public enum Extra {
        /** Every examined file is compared with its package's record. */
        VERIFY,
        /** A script's own set-up may be executed. */
        RUN_SETUP,
        /** Each file that lies in a module's prefix is examined as after loading that module. */
        OWN_MODULES
    }

    public static final Scenario AS_IS = new Scenario(
            List.of(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Workload.NONE,
            false,
            false,
            List.of(),
            Knowledge.BUILT_IN,
            true,
            Set.of());

    @Internal
    public Scenario {}

    /** @param dlopens opened in order after start-up, as a Python import opens an extension */
    @SuppressWarnings("deprecation")
    public Scenario(
            List<Change> changes,
            Optional<String> cwd,
            Optional<List<String>> hwcaps,
            Optional<String> platform,
            List<String> dlopens,
            boolean withoutGpu,
            boolean linkTime,
            List<String> ignored,
            Catalogue catalogue,
            boolean checksFixes) {
        this(
                changes,
                cwd,
                hwcaps,
                platform,
                new Workload(
                        dlopens.stream().map(name -> Dlopen.named(name, false)).toList()),
                withoutGpu,
                linkTime,
                ignored,
                catalogue.knowledge(),
                checksFixes,
                Set.of());
    }

    /** Where both front ends start: the source as it is, under the site's catalogue. */
    @Internal
    public static Scenario under(Knowledge catalogue) {
        return AS_IS.but().catalogue(catalogue).build();
    }

    @Internal
    public Builder but() {
        return new Builder(this);
    }

    @Internal
    public boolean has(Extra extra) {
        return extras.contains(extra);
    }

    public List<String> dlopens() {
        return workload.opened();
    }

    /** @deprecated as {@link Catalogue} is */
    @Deprecated
    public Catalogue catalogue() {
        return Catalogue.of(knowledge);
    }

    /** What a snapshot must hold for this to be asked of it. */
    @Internal
    public Coverage coverage() {
        return new SnapshotGuide(this).coverage();
    }

    public Scenario withChanges(List<Change> all) {
        return but().changes(all).build();
    }

    public Scenario plus(List<? extends Change> more) {
        return withChanges(
                Stream.<Change>concat(changes.stream(), more.stream()).toList());
    }

    public Scenario withoutGpu(boolean without) {
        return but().withoutGpu(without).build();
    }

    public Scenario checkingFixes(boolean checks) {
        return but().checksFixes(checks).build();
    }

    /** A scenario like another, but for what is set here. */
    @Internal
    public static final class Builder {
        private List<Change> changes;
        private Optional<String> cwd;
        private Optional<List<String>> hwcaps;
        private Optional<String> platform;
        private Workload workload;
        private boolean withoutGpu;
        private boolean linkTime;
        private List<String> ignored;
        private Knowledge catalogue;
        private boolean checksFixes;
        private final Set<Extra> extras = EnumSet.noneOf(Extra.class);

        private Builder(Scenario like) {
            changes = like.changes;
            cwd = like.cwd;
            hwcaps = like.hwcaps;
            platform = like.platform;
            workload = like.workload;
            withoutGpu = like.withoutGpu;
            linkTime = like.linkTime;
            ignored = like.ignored;
            catalogue = like.knowledge;
            checksFixes = like.checksFixes;
            extras.addAll(like.extras);
        }

        public Builder changes(List<Change> value) {
            changes = List.copyOf(value);
            return this;
        }

        public Builder cwd(Optional<String> value) {
            cwd = value;
            return this;
        }

        public Builder hwcaps(Optional<List<String>> value) {
            hwcaps = value;
            return this;
        }

        public Builder platform(Optional<String> value) {
            platform = value;
            return this;
        }

        public Builder workload(Workload value) {
            workload = value;
            return this;
        }

        public Builder withoutGpu(boolean value) {
            withoutGpu = value;
            return this;
        }

        public Builder linkTime(boolean value) {
            linkTime = value;
            return this;
        }

        public Builder ignored(List<String> value) {
            ignored = List.copyOf(value);
            return this;
        }

        public Builder catalogue(Knowledge value) {
            catalogue = value;
            return this;
        }

        public Builder checksFixes(boolean value) {
            checksFixes = value;
            return this;
        }

        public Builder with(Extra extra, boolean wanted) {
            if (wanted) {
                extras.add(extra);
            }
            return this;
        }

        public Scenario build() {
            return new Scenario(
                    changes,
                    cwd,
                    hwcaps,
                    platform,
                    workload,
                    withoutGpu,
                    linkTime,
                    ignored,
                    catalogue,
                    checksFixes,
                    Set.copyOf(extras));
        }
    }
}
