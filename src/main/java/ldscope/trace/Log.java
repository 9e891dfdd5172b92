package ldscope.trace;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * One log, without the lines that tell nothing of loading.
 *
 * @param pids of the processes that wrote exactly this log, as the ranks of a job do
 * @param lines the loader's messages; {@code @PID} turns to another process in the same log, and {@code @} back
 */
public record Log(List<String> pids, List<String> lines) {
    static final String TURN = "@";

    Log map(UnaryOperator<String> text) {
        return new Log(pids, lines.stream().map(text).toList());
    }

    /** As the loader would have written it, with only one of the processes that wrote the same. */
    public String text() {
        Map<String, List<String>> byPid = new LinkedHashMap<>();
        String pid = pids.get(0);
        for (String line : lines) {
            if (line.startsWith(TURN)) {
                pid = line.equals(TURN) ? pids.get(0) : line.substring(1);
            } else {
                byPid.computeIfAbsent(pid, unused -> new ArrayList<>()).add(line);
            }
        }
        Set<List<String>> written = new HashSet<>();
        StringBuilder text = new StringBuilder();
        byPid.forEach((writer, own) -> {
            if (written.add(own)) {
                own.forEach(line -> text.append(writer.replace("/", ": ") + ":\t" + line + "\n"));
            }
        });
        return text.toString();
    }
}
