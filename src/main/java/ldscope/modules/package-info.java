/** A site's modules, as its own module tool tells of them. No modulefile is read here: they are programs. */
@Internal
package ldscope.modules;

import ldscope.Internal;
