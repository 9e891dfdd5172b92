package ldscope.analysis.advice;

import java.util.Optional;
import java.util.function.UnaryOperator;
import ldscope.diagnosis.Finding;

/** Puts a finding in the terms of the step that made its process, such as a module or a container's runtime. */
interface Retelling {
    /**
     * The finding with that step's words and fixes; empty if the step has no part in it.
     *
     * @param tried ranks a finding's fixes, tries them, and drops those that do not work
     */
    Optional<Finding> of(Finding finding, UnaryOperator<Finding> tried);
}
