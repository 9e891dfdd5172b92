/** Each package manager: where its records are, what they list, and how its commands are worded. */
@Internal
package ldscope.packages.managers;

import ldscope.Internal;
