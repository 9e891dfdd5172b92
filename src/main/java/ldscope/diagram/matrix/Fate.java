package ldscope.diagram.matrix;

import java.util.List;
import ldscope.analysis.Analysis;
import ldscope.drawing.Ink;
import ldscope.drawing.Pen;
import ldscope.loader.Outcome;
import ldscope.loader.Request;
import ldscope.loader.Status;
import ldscope.plugin.Plugin;
import ldscope.plugin.Program;
import org.jspecify.annotations.Nullable;

/** What becomes of a component. Each has a colour and an outline or glyph, so it survives greyscale. */
public enum Fate {
    LOADS("loads", "load", "", Ink.TINT_4, Pen.solid(Ink.ADDED, 1), Ink.TEXT),
    BUILT_IN("built in", "built in", "", Ink.TINT_1, null, Ink.TEXT),
    /** It fails, but only for want of a GPU library, as it should on such a node. */
    LACKS_GPU(
            "fails: no GPU library",
            "fail: no GPU library",
            "",
            Ink.PAPER,
            Pen.dashed(Ink.OPTIONAL_GPU, 1.8, 2.0, 2.0),
            Ink.OPTIONAL_GPU),
    FAILS("fails", "fail", "✕ ", Ink.NOT_FOUND, null, Ink.PAPER),
    UNKNOWN("unknown", "unknown", "? ", Ink.PAPER, Pen.dashed(Ink.UNKNOWN, 1, 6.0, 2.0, 2.0, 2.0), Ink.MUTED),
    /** Nothing is wrong with it, but no program that has it gets far enough to open it. */
    NOT_REACHED(
            "not reached: the program fails first",
            "not reached: the program fails first",
            "",
            Ink.PAPER,
            Pen.dashed(Ink.NOT_FOUND, 1.2, 4.0, 3.0),
            Ink.MUTED),
    OFF("switched off", "switched off", "⊘ ", Ink.TINT_0, Pen.solid(Ink.CROWD, 1), Ink.MUTED);

    private final String ofOne;
    private final String ofMany;
    final String glyph;
    final Ink fill;
    final @Nullable Pen pen;
    final Ink text;

    Fate(String ofOne, String ofMany, String glyph, Ink fill, @Nullable Pen pen, Ink text) {
        this.ofOne = ofOne;
        this.ofMany = ofMany;
        this.glyph = glyph;
        this.fill = fill;
        this.pen = pen;
        this.text = text;
    }

    public static Fate of(Plugin plugin, Analysis analysis) {
        return switch (plugin.state()) {
            case LOADABLE -> LOADS;
            case BUILT_IN -> BUILT_IN;
            case FAILS -> lacksOnlyGpuLibraries(plugin, analysis) ? LACKS_GPU : FAILS;
            case FAILS_LATER, REJECTED -> FAILS;
            case UNKNOWN -> UNKNOWN;
            case EXCLUDED, OUTRANKED, OFF_PATH -> OFF;
        };
    }

    /** In one process. */
    static Fate of(Plugin plugin, Program program, Analysis analysis) {
        Fate fate = of(plugin, analysis);
        return (fate.works() || fate == LACKS_GPU) && program.image().startup().status() == Status.FAILS
                ? NOT_REACHED
                : fate;
    }

    private static boolean lacksOnlyGpuLibraries(Plugin plugin, Analysis analysis) {
        List<Request> failed = plugin.load().stream()
                .flatMap(load -> load.requests().stream())
                .filter(request -> request.provider().isEmpty())
                .toList();
        return !failed.isEmpty()
                && failed.stream()
                        .allMatch(request -> request.outcome() instanceof Outcome.NotFound
                                && analysis.scenario()
                                        .knowledge()
                                        .gpu(request.name())
                                        .isPresent());
    }

    public boolean works() {
        return this == LOADS || this == BUILT_IN;
    }

    public String words() {
        return ofOne;
    }

    /** Such as "1 loads" or "3 fail". */
    String counted(long count) {
        return count + " " + (count == 1 ? ofOne : ofMany);
    }
}
