/** From a source and a scenario to the processes that would start. */
@Internal
package ldscope.analysis.world;

import ldscope.Internal;
