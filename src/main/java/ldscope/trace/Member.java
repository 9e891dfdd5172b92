package ldscope.trace;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The processes of a run that are one program and loaded the same files, as its ranks usually do.
 *
 * @param program the absolute path
 * @param traced what one of them did
 * @param env that one's variables, as far as they are known
 * @param unlinked its mapped files that have been deleted or replaced since
 * @param watched what its steps were worked out from, if it wrote no log
 */
public record Member(
        String program,
        List<String> pids,
        TracedProcess traced,
        Map<String, String> env,
        String cwd,
        List<String> unlinked,
        Optional<Sighting> watched) {
    Member with(List<String> all) {
        return new Member(program, all, traced, env, cwd, unlinked, watched);
    }

    /** Whether its variables are only its parent's, since it ended too soon. */
    public boolean isGuessed() {
        return watched.filter(Sighting::guessed).isPresent();
    }

    /** With its variables settled. */
    public Member under(Map<String, String> variables) {
        return new Member(program, pids, traced, variables, cwd, unlinked, watched.map(Sighting::settled));
    }
}
