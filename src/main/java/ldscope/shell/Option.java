package ldscope.shell;

import java.util.List;
import java.util.Set;
import ldscope.catalogue.Starters.Effect;

/**
 * One option of a launcher or a wrapper.
 *
 * @param typed its name, with its dashes
 * @param syntaxes the names of those that have it
 */
public record Option(String typed, Effect effect, List<String> values, Set<String> syntaxes) {

    public String value() {
        return values.get(values.size() - 1);
    }
}
