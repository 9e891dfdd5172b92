/** All of the modules of a site, each analysed on its own. */
@Internal
package ldscope.analysis.site;

import ldscope.Internal;
