/** An image as its runtime starts it: with binds, GPU libraries and variables. */
@Internal
package ldscope.source.container;

import ldscope.Internal;
