/** Who owns a file, and which install it is in. Start from {@code Owners}. */
@Internal
package ldscope.packages;

import ldscope.Internal;
