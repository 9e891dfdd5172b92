package ldscope.paste;

import java.util.List;
import java.util.stream.Stream;
import ldscope.diagnosis.Fix;
import ldscope.diagnosis.Harm;
import ldscope.shell.Quoting;

/** Why something in the text may have happened, and what would then cure it. */
record Cause(Confidence confidence, String text, List<Fix> fixes) {
    static Cause certain(String text) {
        return new Cause(Confidence.CERTAIN, text, List.of());
    }

    static Cause likely(String text) {
        return new Cause(Confidence.LIKELY, text, List.of());
    }

    static Cause possible(String text) {
        return new Cause(Confidence.POSSIBLE, text, List.of());
    }

    /** Likely where a clue points to it, and else possible. */
    static Cause likelyIf(boolean clue, String text) {
        return clue ? likely(text) : possible(text);
    }

    /** Empty advice is none, as when the catalogue has no word on it. */
    Cause fix(String advice) {
        return advice.isEmpty() ? this : fix(Fix.advice(advice));
    }

    /** Puts a folder first on the library path, and keeps what is there. */
    Cause prepend(String text, String folder) {
        return fix(Fix.running(
                text,
                "export LD_LIBRARY_PATH=" + Quoting.quote(folder) + "${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}",
                Harm.VARIABLE));
    }

    Cause takeOff(String folder) {
        return fix("Take " + folder + " off LD_LIBRARY_PATH");
    }

    Cause fix(Fix fix) {
        return new Cause(
                confidence, text, Stream.concat(fixes.stream(), Stream.of(fix)).toList());
    }
}
