package ldscope.catalogue;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** {@code causes.ini}: the causes that pasted text can point to, and the features that weigh for and against each. */
public final class PasteCauses {
    /** A cause. It is likely from that lead over the next one, or never if that is 0. */
    public record Named(String name, List<String> says, List<String> fixes, int likelyFrom) {}

    /**
     * What speaks for or against some causes.
     *
     * @param when conditions, which must all hold
     * @param weights by cause; {@code because} and the fixes are for the first
     * @param proves whether the text can then mean nothing but the first
     */
    public record Feature(
            String name,
            List<String> when,
            Map<String, Integer> weights,
            boolean proves,
            List<String> because,
            List<String> fixes,
            List<String> tests) {}

    private static final List<Record> ALL = IniFile.builtIn("causes.ini", PasteCauses::read);
    public static final List<Named> CAUSES = IniFile.only(Named.class, ALL);
    public static final List<Feature> FEATURES = IniFile.only(Feature.class, ALL);

    private PasteCauses() {}

    private static Record read(Section s) {
        if (s.type.equals("cause")) {
            return new Named(s.name, s.lines("says"), s.lines("fix"), Integer.parseInt("0" + s.text("likely-from")));
        }
        Map<String, Integer> weights = new LinkedHashMap<>();
        s.pairs("weights").forEach((cause, weight) -> weights.put(cause, Integer.parseInt(weight)));
        return new Feature(
                s.name,
                s.words("when"),
                weights,
                s.says("proves"),
                s.lines("because"),
                s.lines("fix"),
                s.lines("test"));
    }
}
