/** R as a host of the libraries of its packages. */
@Internal
package ldscope.plugin.r;

import ldscope.Internal;
