/** The package of a file that no manager lists. */
@Internal
package ldscope.packages.inference;

import ldscope.Internal;
