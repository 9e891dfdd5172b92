/** Puts a finding and its fixes in the terms of a module, a container or a line of a script. */
@Internal
package ldscope.analysis.advice;

import ldscope.Internal;
