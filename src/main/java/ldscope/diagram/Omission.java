package ldscope.diagram;

import java.util.ArrayList;
import java.util.List;
import ldscope.Internal;
import ldscope.diagnosis.Words;

/** What a sketch leaves out. */
@Internal
public interface Omission {
    Omission NONE = new Told("");

    /** A sentence, or nothing. */
    String words();

    /** Once this many of the arrows that it counts are drawn after all. */
    Omission but(int drawn);

    record Told(String words) implements Omission {
        @Override
        public Omission but(int drawn) {
            return this;
        }
    }

    /**
     * Files and arrows, by number.
     *
     * @param files such as "3 of 40 files", or nothing
     * @param which what the arrows have in common, such as "that others imply"
     */
    record Counted(String files, int arrows, String which) implements Omission {
        @Override
        public String words() {
            List<String> parts = new ArrayList<>();
            if (!files.isEmpty()) {
                parts.add(files);
            }
            if (arrows > 0) {
                parts.add(Words.count(arrows, "arrow") + " " + which);
            }
            return parts.isEmpty() ? "" : "Not shown: " + String.join(", and ", parts) + ".";
        }

        @Override
        public Omission but(int drawn) {
            return new Counted(files, arrows - drawn, which);
        }
    }
}
