/** A report with its pictures, as Markdown or as one web page. */
@Internal
package ldscope.share;

import ldscope.Internal;
