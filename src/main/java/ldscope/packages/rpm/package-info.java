/** The binary files of rpm and dnf, read without them. */
@Internal
package ldscope.packages.rpm;

import ldscope.Internal;
