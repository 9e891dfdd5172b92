/** What an install is made of, by package. */
@Internal
package ldscope.analysis.stack;

import ldscope.Internal;
