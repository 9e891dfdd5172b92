/** What a shell does for a process: its words and quoting, and the steps that make its environment. */
@Internal
package ldscope.shell;

import ldscope.Internal;
