package ldscope.paste;

import java.util.List;
import ldscope.Internal;
import ldscope.diagnosis.Finding;

/**
 * A finding drawn from pasted text.
 *
 * @param confidence that of its first cause
 * @param lines the lines of the paste that it rests on, counted from 1
 * @param causes the names of those that it gives, as the catalogue has them
 * @param lead by how much the first outweighs the next
 */
@Internal
public record Conclusion(Finding finding, Confidence confidence, List<Integer> lines, List<String> causes, int lead) {}
