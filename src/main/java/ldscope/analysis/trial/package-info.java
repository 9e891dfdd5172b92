/** Tries a fix, by building again the processes that it can alter. */
@Internal
package ldscope.analysis.trial;

import ldscope.Internal;
